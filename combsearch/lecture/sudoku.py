"""Sudoku: fill the blank with the fewest choices, and recurse."""

from collections.abc import Iterator, Mapping

Cell = tuple[int, int]  # (row, col)
Board = Mapping[Cell, int]  # a blank is a missing key

DIGITS = set(range(1, 10))
CELLS = [(row, col) for row in range(9) for col in range(9)]


def already_taken(board: Board, cell: Cell) -> set[int]:
    """The digits in the row, the column and the box of a cell.

    >>> sorted(already_taken({(0, 8): 1, (8, 0): 2, (1, 1): 3, (4, 4): 4}, (0, 0)))
    [1, 2, 3]
    """
    row, col = cell
    return {
        digit
        for (r, c), digit in board.items()
        if r == row or c == col or (r // 3 == row // 3 and c // 3 == col // 3)
    }


def candidates(board: Board) -> dict[Cell, set[int]]:
    """The digits that each blank could take.

    >>> candidates({(0, col): col + 1 for col in range(8)})[0, 8]
    {9}
    """
    return {cell: DIGITS - already_taken(board, cell) for cell in CELLS if cell not in board}


def solve(board: Board) -> Iterator[Board]:
    """Every way to fill the blanks. The clues are trusted not to clash.

    >>> first = next(solve({}))
    >>> [first[0, col] for col in range(9)]
    [1, 2, 3, 4, 5, 6, 7, 8, 9]
    """
    choices = candidates(board)
    if not choices:
        yield board
        return
    cell = min(choices, key=lambda blank: len(choices[blank]))
    for digit in sorted(choices[cell]):
        yield from solve({**board, cell: digit})
