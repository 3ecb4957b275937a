"""Make a Sudoku: fill a grid at random, then rub out digits while one solution is left."""

from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from random import Random
from typing import TypeVar

from combsearch.puzzles.sudoku import Sudoku, pencil_marks
from combsearch.solvers.sudoku import Grid, search
from combsearch.solvers.sudoku_work import count_placements

T = TypeVar("T")
SIZES = (4, 6, 9)
CLUES = {"easy": 4 / 9, "medium": 1 / 3, "hard": 0}  # the share of the cells to stop at


def make_sudoku(
    *, seed: int | str | None = None, size: int = 9, difficulty: str = "medium"
) -> Sudoku:
    """A puzzle with exactly one solution, the same for the same arguments unless `seed` is None.

    - "easy": there is always a cell with only one candidate.
    - "medium": at times there is none, but some digit has one place in a row, column or box.
    - "hard": at some point there is neither, and no clue can be spared.

    A 4x4 is too small for that: its difficulties differ only in the number of clues.

    >>> len(make_sudoku(seed=1, difficulty="easy"))
    36
    """
    if not isinstance(seed, Integral | str | None):
        raise TypeError(f"The seed must be a whole number or a string, not {seed!r:.30}.")
    if not isinstance(size, Integral) or size not in SIZES:
        raise ValueError(f"The size must be 4, 6 or 9, not {size!r:.30}.")
    if difficulty not in list(CLUES):
        raise ValueError(
            f'The difficulty must be "easy", "medium" or "hard", not {difficulty!r:.30}.'
        )
    random = Random(None if seed is None else f"{seed} {difficulty}")
    while True:
        solution = full_grid(int(size), random)
        for _ in range(10):  # rubbing out costs less than filling, so use a grid several times
            puzzle = Sudoku(rub_out(solution, round(CLUES[difficulty] * size**2), random))
            if size == 4 or rate(puzzle) == difficulty:
                return puzzle


def shuffled(items: Iterable[T], random: Random) -> list[T]:
    """Python promises that `random()` stays the same in every version, but not `shuffle`."""
    return sorted(items, key=lambda _: random.random())


def full_grid(size: int, random: Random) -> Grid:
    """Give each cell in turn a random digit with which the grid can still be completed.

    The solver only ever says yes or no, so tuning it cannot change the puzzle of a seed.
    """
    grid = [0] * size**2
    completion = next(search(grid.copy()))
    for cell in range(size**2):
        for grid[cell] in shuffled(range(1, size + 1), random):
            if grid[cell] == completion[cell]:
                break
            if found := next(search(grid.copy()), None):
                completion = found
                break
    return grid


def rub_out(solution: Grid, clues: int, random: Random) -> Grid:
    """Blank the cells in random order, down to this many clues, sparing those that are needed."""
    grid = solution.copy()
    for cell in shuffled(range(len(grid)), random):
        if len(grid) - grid.count(0) > clues:
            grid[cell] = 0
            if len(list(islice(search(grid.copy()), 2))) > 1:
                grid[cell] = solution[cell]
    return grid


def rate(puzzle: Sudoku) -> str:
    """The difficulty of a puzzle that has one solution."""
    if count_placements(puzzle) > puzzle.size**2 - len(puzzle):
        return "hard"  # the solver wrote a wrong digit, so it had to guess
    board = dict(puzzle)
    while marks := pencil_marks(board, puzzle.size):
        singles = {cell: min(digits) for cell, digits in marks.items() if len(digits) == 1}
        if not singles:
            return "medium"
        board |= singles
    return "easy"
