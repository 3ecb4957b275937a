"""Find the next forced move as a person would, and say why it is forced."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from combsearch.puzzles.grid import Square
from combsearch.puzzles.sudoku import BOXES, Sudoku, peers, pencil_marks


class Move(NamedTuple):
    reason: str
    cell: Square | None = None
    digit: int | None = None  # None if nothing is forced
    because: Sequence[Square] = ()  # the cells to look at


def next_move(board: Sudoku) -> Move:
    """A dead end if there is one, else a forced move, else where to guess. Nothing may clash.

    >>> next_move(Sudoku([1, 2, 3, 0] + [0] * 12)).reason
    'Row 0, column 3 must be 4: its row, column and box hold every other digit.'
    """
    marks = pencil_marks(board, board.size)
    if not marks:
        return Move("The grid is full, and nothing clashes: it is solved.")
    cell = min(marks, key=lambda blank: len(marks[blank]))
    digits, where = sorted(marks[cell]), f"row {cell[0]}, column {cell[1]}"
    seen = [other for other in peers(board.size)[cell] if other in board]
    if not digits:
        return Move(f"A dead end: no digit is left for {where}.", cell, None, seen)

    needs = [
        ([blank for blank in unit if digit in marks.get(blank, ())], digit, name, unit)
        for name, unit in units(board.size)
        for digit in range(1, board.size + 1)
        if digit not in map(board.get, unit)
    ]
    places, digit, name, unit = min(needs, key=lambda need: len(need[0]))
    symbol = board.symbols[digit - 1]
    if not places:
        return Move(f"A dead end: {name} has no place left for its {symbol}.", None, None, unit)
    if len(digits) == 1:
        why = "its row, column and box hold every other digit"
        only = board.symbols[digits[0] - 1]
        return Move(f"{where.capitalize()} must be {only}: {why}.", cell, digits[0], seen)
    if len(places) == 1:
        row, col = places[0]
        why = f"{name} has no other place for its {symbol}"
        return Move(f"Row {row}, column {col} must be {symbol}: {why}.", places[0], digit, unit)
    options = ", ".join(board.symbols[d - 1] for d in digits)
    return Move(
        f"No cell has a single candidate, and no digit has a single place. The solver would guess "
        f"at {where}, which has the fewest candidates: {options}.",
        cell,
    )


def units(size: int) -> Iterator[tuple[str, list[Square]]]:
    """The name and the cells of every box, row and column. Boxes are the easiest to scan."""
    height, width = BOXES[size]
    for top in range(0, size, height):
        for left in range(0, size, width):
            name = f"the box of rows {top} to {top + height - 1}, columns {left} to "
            cells = [(top + r, left + c) for r in range(height) for c in range(width)]
            yield f"{name}{left + width - 1}", cells
    for i in range(size):
        yield f"row {i}", [(i, col) for col in range(size)]
        yield f"column {i}", [(row, i) for row in range(size)]
