"""Read Sudoku puzzles from text, a file, bytes, nested lists or an array.

The result is the right puzzles or a SudokuError. `source` turns anything into text. `layout` finds
the grids in it, with the help of `lines`, `table` and `cells`. `clues` turns grids into puzzles.
"""

import os
import re
from typing import Any

from combsearch.puzzles.reader import clues
from combsearch.puzzles.reader.complaints import excerpt
from combsearch.puzzles.reader.layout import find_grids
from combsearch.puzzles.reader.source import is_text, tables_of, text_of
from combsearch.puzzles.sudoku import BOXES, Sudoku, SudokuError


def read_sudoku(source: Any, *, size: int | None = None, blank: str | None = None) -> Sudoku:
    """The one puzzle in some text, a Path, bytes, nested lists or an array.

    Two keywords settle what is ambiguous. `size` is 4, 6, 9 or 16. `blank` holds every mark
    that stands for a blank; 0 is a digit unless it is among them.

    >>> read_sudoku("1... ..2. .3.. ...4").rows
    ((1, 0, 0, 0), (0, 0, 2, 0), (0, 3, 0, 0), (0, 0, 0, 4))
    """
    puzzles = read_sudokus(source, size=size, blank=blank)
    if len(puzzles) > 1:
        raise SudokuError(f"There are {len(puzzles):,} puzzles here. Use read_sudokus for a list.")
    return puzzles[0]


def read_sudokus(source: Any, *, size: int | None = None, blank: str | None = None) -> list[Sudoku]:
    """Every puzzle in the source, in order. The arguments are those of `read_sudoku`."""
    return read(source, size, blank, check=True)


def read_unchecked(
    source: Any, *, size: int | None = None, blank: str | None = None
) -> list[Sudoku]:
    """Like `read_sudokus`, but clues may clash, so that the playground can show where."""
    return read(source, size, blank, check=False)


def read(source: Any, size: int | None, blank: str | None, check: bool) -> list[Sudoku]:
    if size not in (None, *BOXES):
        raise SudokuError(f"size is 4, 6, 9 or 16, not {size!r}.")
    if blank is not None and (not isinstance(blank, str) or re.search("[1-9]", blank)):
        raise SudokuError(f'blank is a str of marks, such as "0" or ".", not {blank!r}.')
    if isinstance(source, Sudoku):
        if check and clues.has_clash(source):
            raise SudokuError(clues.clash(source, "this puzzle"))
        return [source]
    if isinstance(source, list | tuple) and source and all(isinstance(x, Sudoku) for x in source):
        return [read(puzzle, size, blank, check)[0] for puzzle in source]
    if not is_text(source):
        return read_tables(source, size, blank, check)
    try:
        return read_text(text_of(source), size, blank, check)
    except SudokuError:
        if isinstance(source, str) and is_file_name(source):
            raise SudokuError(
                f"A str is read as the puzzle itself. For a file, pass Path({source!r}), "
                "with Path from pathlib."
            ) from None
        raise


def read_text(text: str, size: int | None, blank: str | None, check: bool) -> list[Sudoku]:
    found = clues.without_solutions(
        clues.Found(clues.to_sudoku(grid, size, blank), grid.lines[0], clues.names_solution(title))
        for grid, title in find_grids(text, size)
    )
    if not found and not text.strip():
        raise SudokuError("There is no puzzle: the input is empty.")
    if not found:
        raise SudokuError(f"There is no puzzle from line 1 on. It starts {excerpt(text[:999])}.")
    if blank is None:
        clues.refuse_odd_one_out(found)
    for puzzle, line, _ in found if check else ():
        if clues.has_clash(puzzle):
            raise SudokuError(clues.clash(puzzle, f"the puzzle that starts on line {line}"))
    return [each.puzzle for each in found]


def read_tables(source: Any, size: int | None, blank: str | None, check: bool) -> list[Sudoku]:
    puzzles: list[Sudoku] = []
    for text in tables_of(source):
        only_numbers = "," in text and re.fullmatch(r"[0-9,\n]+", text.replace(".0", ""))
        marks = "0" if only_numbers and blank is None else blank
        try:
            puzzles += read_text(text, size, marks, check)
        except SudokuError as error:  # a list has rows where a text has lines
            message = str(error).replace("Line", "Row").replace(" line", " row")
            raise SudokuError(f"Puzzle {len(puzzles) + 1}: " * bool(puzzles) + message) from None
    return puzzles


def is_file_name(text: str) -> bool:
    if len(text) > 300 or "\n" in text or "://" in text:
        return False
    # No x, y or z at the start: 5.x.7 and xx/ are more likely cells.
    extension, folder = r"\w\.[a-w][a-z]+$", r"[a-w]{2}[/\\]"
    return os.path.isfile(text) or bool(re.search(f"{extension}|{folder}", text, re.IGNORECASE))
