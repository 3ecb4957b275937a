"""Count the ways to fill the empty rows of many N-Queens boards at once.

A board is one bitmask for each empty row, with a 1 for each square that is still free. Boards
stand side by side in an array, so that one NumPy operation puts a queen on thousands of them.
"""

import numpy as np
from numpy.typing import NDArray

Rows = list[int]  # the empty rows, in the order in which they will be filled
Boards = NDArray[np.unsignedinteger]  # boards[i, b] holds the free squares of rows[i] on board b

BATCH_BYTES = 1_500_000  # big enough to keep NumPy busy, small enough for the processor's cache


def count_completions(rows: Rows, boards: Boards) -> int:
    """The number of solutions that grow from these boards, each of which must be viable.

    The search goes depth first, a batch at a time, so it never holds a whole level of the tree.
    """
    if len(rows) <= 1 or not boards.size:
        return int(boards.shape[1])  # a viable board with one row left has one way to finish
    children = place_next_queen(rows, boards)
    batches = np.array_split(children, 1 + children.nbytes // BATCH_BYTES, axis=1)
    return sum(count_completions(rows[1:], batch) for batch in batches)


def place_next_queen(rows: Rows, boards: Boards) -> Boards:
    """Every viable board that a queen in rows[0] makes of one of these."""
    distance = np.array([[abs(row - rows[0])] for row in rows[1:]], boards.dtype)
    column_and_diagonal = 1 + (1 << distance)  # times queen, it is queen | queen << distance
    untried, others, children = boards[0], boards[1:], []
    while True:
        queen = untried & -untried  # the lowest free square, on every board
        attacked = queen * column_and_diagonal | queen >> distance
        children.append(viable(others & ~attacked))
        untried = untried ^ queen
        untried, others = keep(untried != 0, untried, others)
        if not untried.size:
            return np.hstack(children)


def viable(boards: Boards) -> Boards:
    """Look ahead: drop a board as soon as any empty row or column has no free square."""
    rows_open = boards.min(axis=0, initial=1) != 0
    columns_open = np.bitwise_count(np.bitwise_or.reduce(boards, axis=0)) == len(boards)
    return keep(rows_open & columns_open, boards)[0]


def keep(wanted: NDArray[np.bool_], *arrays: Boards) -> list[Boards]:
    """The same as `array[..., wanted]` for each array, but several times as fast."""
    places = wanted.nonzero()[0]
    return [array.take(places, axis=-1, mode="wrap") for array in arrays]
