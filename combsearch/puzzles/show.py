"""`show`: a picture of a board, or a gallery of boards."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from reprlib import repr as short
from typing import Any

from combsearch.puzzles.protocol import Marks
from combsearch.puzzles.queens import Queens
from combsearch.puzzles.sudoku import from_mapping

MOST_BOARDS = 100
MOST_SQUARES = 6_400  # in one gallery, so that large boards cannot swamp the page


@dataclass(frozen=True, repr=False)
class Picture:
    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def show(x: Any, n: int | None = None) -> Picture:
    """A picture of a placement, of many placements, or of a Sudoku.

    `n` is the size of the board, which a partial placement cannot tell.

    >>> show((1, 3), n=4)
    . Q . .
    . . . Q
    . . . .
    . . . .
    """
    if isinstance(x, Mapping):
        return _sudoku(x)
    if isinstance(x, str | bytes) or not isinstance(x, Iterable):
        raise TypeError(f"show takes a placement such as (1, 3, 0, 2) or a Sudoku, not {short(x)}.")
    items = list(islice(x, MOST_BOARDS + 1))  # an iterator may be endless
    if all(isinstance(item, Integral) for item in items) and (items or isinstance(x, tuple)):
        if isinstance(x, set | frozenset):
            raise TypeError("A set has no order, so it has no rows. Give the columns as a tuple.")
        return _queens(items, n, width=200)
    if not items:
        return Picture("<p>No boards to show.</p>", "No boards to show.")
    if isinstance(x, set | frozenset) and all(isinstance(item, tuple) for item in items):
        items = sorted(x)
    return _gallery(items, n)


def _gallery(boards: list[Any], n: int | None) -> Picture:
    pictures: list[Picture] = []
    squares = 0
    for board in boards[:MOST_BOARDS]:
        is_sudoku = isinstance(board, Mapping)
        pictures.append(_sudoku(board) if is_sudoku else _queens(board, n, width=128))
        squares += pictures[-1].html.count("<td")
        if squares >= MOST_SQUARES:
            break
    frame = '<div style="display:inline-block;vertical-align:top;margin:0 16px 12px 0">{}</div>'
    html = "".join(frame.format(picture.html) for picture in pictures)
    text = "\n\n".join(picture.text for picture in pictures)
    if len(pictures) < len(boards):
        note = f"These are the first {len(pictures)}; there are more."
        html, text = f"{html}<p>{note}</p>", f"{text}\n\n{note}"
    return Picture(f"<div>{html}</div>", text)


def _queens(placement: Any, n: int | None, width: int) -> Picture:
    columns = tuple(islice(placement, 1000)) if isinstance(placement, Iterable) else (None,)
    if not all(isinstance(col, Integral) for col in columns):
        raise TypeError(f"A placement holds whole numbers, as (1, 3) does, not {short(placement)}.")
    columns = tuple(map(int, columns))
    puzzle = Queens(len(columns) if n is None else n)
    marks: Marks | None = puzzle.marks(columns)
    if marks is None or len(columns) > puzzle.n or puzzle.n in columns:
        advice = "Columns count from 0; for a partial placement give the size, as in n=8."
        raise ValueError(f"{short(columns)} does not fit a board of size {puzzle.n}. {advice}")
    lines = range(puzzle.n)
    text = "\n".join(" ".join(".Q"[(row, col) in marks] for col in lines) for row in lines)
    caption = f'<div style="font-size:12px;font-family:monospace;margin-top:4px">{columns}</div>'
    return Picture(puzzle.picture(marks, width=width) + caption, text or "()")


def _sudoku(board: Mapping[Any, Any]) -> Picture:
    sudoku = from_mapping(board)
    return Picture(sudoku._repr_html_(), str(sudoku))
