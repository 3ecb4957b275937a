"""Count N-Queens solutions: cut the search into independent tasks, run them and add up."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, as_completed
from functools import partial
from numbers import Integral

import numpy as np

from combsearch.progress import progress
from combsearch.solvers.queens_published import FAMILIES, SOLUTIONS
from combsearch.solvers.queens_search import (
    Boards,
    Rows,
    count_completions,
    place_next_queen,
    viable,
)
from combsearch.solvers.queens_symmetry import count_unchanged, openings

Task = Callable[[], int]

ONE_CORE_LIMIT = 20  # 21 takes hours, and 22 takes days
WIDEST = 64  # a row must fit in one of NumPy's integers


def count_queens(n: int, *, up_to_symmetry: bool = False, executor: Executor | None = None) -> int:
    """The number of ways to place n queens on an n-by-n board so that none attacks another.

    With `up_to_symmetry`, solutions that are turns or mirror images of each other count as one.
    Any `concurrent.futures` executor shares out the work, and lifts the limit on n from 20 to 64.

    >>> count_queens(8), count_queens(8, up_to_symmetry=True)
    (92, 12)
    """
    _check(n, up_to_symmetry, executor)
    n = int(n)
    tasks = list(_search_tasks(n))
    if not up_to_symmetry or n < 2:
        return _add_up(tasks, executor)
    # Burnside's lemma: the number of families is the average, over the eight symmetries, of the
    # solutions that each leaves unchanged. A mirror leaves none: a queen would attack its image.
    turns = [partial(count_unchanged, n, degrees) for degrees in (90, 180, 270)]
    return _add_up([*tasks, *turns], executor) // 8


def _search_tasks(n: int) -> Iterator[Task]:
    """Tasks whose results add up to the count. A bigger board gets more, so each stays short."""
    rows = sorted(range(n), key=lambda row: abs(2 * row - n + 1))  # central queens attack most
    bits = np.array([1 << col for col in range(n)], np.min_scalar_type(2**n - 1))
    groups: dict[int, list[Boards]] = {}
    for weight, grid in openings(n):
        groups.setdefault(weight, []).append(grid[rows] @ bits)
    level = {weight: viable(np.stack(group, axis=1)) for weight, group in groups.items()}
    wanted = 4 ** min(max(n - 14, 0), 6)
    while 0 < (total := sum(boards.shape[1] for boards in level.values())) < wanted:
        level = {weight: place_next_queen(rows, boards) for weight, boards in level.items()}
        rows = rows[1:]
    for weight, boards in level.items():
        parts = -(-wanted * boards.shape[1] // max(total, 1))
        yield from (partial(_search, weight, rows, boards[:, i::parts]) for i in range(parts))


def _search(weight: int, rows: Rows, boards: Boards) -> int:
    # Linux's allocator hands memory back after every batch, and fetching it again is slow.
    # Once it has seen one big block come and go, it keeps that much at hand.
    np.empty(30_000_000, np.uint8)
    return weight * count_completions(rows, boards)


def _add_up(tasks: list[Task], executor: Executor | None) -> int:
    if executor is None:
        return sum(progress((task() for task in tasks), total=len(tasks)))
    futures = []
    try:
        for task in tasks:
            futures.append(executor.submit(task))
        return sum(progress((done.result() for done in as_completed(futures)), total=len(tasks)))
    finally:  # after an interrupt or an error, leave the executor nothing more to do
        for future in futures:
            future.cancel()


def _check(n: int, up_to_symmetry: bool, executor: Executor | None) -> None:
    if isinstance(n, bool) or not isinstance(n, Integral):
        raise TypeError(f"n must be a whole number, as in count_queens(8), not {n!r:.40}.")
    if n < 0:
        raise ValueError(f"n is the size of the board, so it must be 0 or more, not {n}.")
    if not isinstance(executor, Executor | None):
        raise TypeError(
            "executor must be a concurrent.futures executor, such as ProcessPoolExecutor() "
            f"or Dask's client.get_executor(), not {executor!r:.60}."
        )
    if n > (ONE_CORE_LIMIT if executor is None else WIDEST):
        published = (FAMILIES if up_to_symmetry else SOLUTIONS).get(n)
        raise ValueError(
            f"n = {n} would take too long: the limit is {ONE_CORE_LIMIT} on one core, "
            f"and {WIDEST} with an executor."
            + (f" The published count is {published:,}." if published else "")
        )
