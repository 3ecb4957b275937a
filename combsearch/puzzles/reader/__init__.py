"""Read Sudoku puzzles from text, a file, bytes, nested lists or an array."""

import re
from pathlib import Path
from typing import Any

from combsearch.puzzles.sudoku import Sudoku, SudokuError, repeats


def read_sudoku(source: Any) -> Sudoku:
    """The one puzzle that the source holds."""
    puzzles = read_sudokus(source)
    if len(puzzles) > 1:
        raise SudokuError(f"There are {len(puzzles)} puzzles here; read_sudokus reads them all.")
    return puzzles[0]


def read_sudokus(source: Any) -> list[Sudoku]:
    """Every puzzle that the source holds, in order."""
    puzzles = read_unchecked(source)
    for puzzle in puzzles:
        for (row, col), digit in puzzle.items():
            for r, c in repeats(puzzle, (row, col), digit, puzzle.size):
                raise SudokuError(
                    f"Row {row + 1}, column {col + 1} clashes with row {r + 1}, column {c + 1}."
                )
    return puzzles


def read_unchecked(source: Any) -> list[Sudoku]:
    """Like `read_sudokus`, but clues may clash: the playground shows them where they stand."""
    if isinstance(source, Sudoku):
        return [source]
    source = source.read_bytes() if isinstance(source, Path) else source
    text = source.decode() if isinstance(source, bytes) else str(source)
    cells = ""
    for line in text.splitlines():
        if line.count(",") == 8 and "[" not in line:
            line = "".join(field.strip() or "." for field in line.split(","))
        cells += "".join(re.findall(r"[0-9.]", line))
    size = {16: 4, 36: 6}.get(len(cells), 9)
    if not cells or len(cells) % size**2:
        raise SudokuError(f"There are {len(cells)} cells; a puzzle has 81.")
    puzzles = []
    for start in range(0, len(cells), size**2):
        grid = cells[start : start + size**2]
        symbols = "012345678" if "0" in grid and "." in grid else "123456789"[:size]
        puzzles.append(Sudoku([symbols.find(cell) + 1 for cell in grid], symbols))
    return puzzles
