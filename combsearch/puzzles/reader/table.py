"""Read a block of lines as a table of cells, and cut the table into grids."""

import re
from itertools import pairwise
from typing import NamedTuple

from combsearch.puzzles.reader import cells
from combsearch.puzzles.reader.cells import BAD, TOKEN, WIDTHS
from combsearch.puzzles.reader.lines import Line, is_rule, is_slight
from combsearch.puzzles.sudoku import BOXES, SudokuError
from combsearch.puzzles.sudoku_symbols import HEX, LETTERS

CUTS = (cells.by_fields, cells.by_position, cells.by_tokens, cells.by_characters)
LABEL = re.compile(
    r"""\ *+ \|? \ *+ (?:\*\*)?          # perhaps a frame, and Markdown's bold
    (?:[rR](?=\d))? (\d\d?|[A-Za-z*-])   # 3, r3, C or a bullet
    (?:\*\*)? (?: \.(?=\ ) | \ *+[,;:|\t] | \ )
    """,
    re.VERBOSE,
)
NARROW_BOXES = re.compile(r"\|?(?:[^|]{2}\|){2}[^|]{2}\|?")  # 12|3.|..


class Grid(NamedTuple):
    lines: tuple[int, ...]  # the number of its one line, or of each row's
    cells: str


def read_block(block: list[Line], size: int | None) -> list[Grid]:
    """The grids that use up the block, or none if no way of cutting it does."""
    texts = [line.text for line in block]
    bare = without_labels(texts)
    for lines in [texts] if bare == texts else [bare, texts]:
        for cut in CUTS:
            if (rows := cut(lines)) and (grids := stack(block, lines, rows, size)):
                return grids
    return unwrapped(block)


def without_labels(lines: list[str]) -> list[str]:
    """Rub out a heading that counts the columns, and a margin of row numbers or bullets."""
    rows = [i for i, line in enumerate(lines) if not is_rule(line)]
    if len(rows) > 1 and len(cells.characters(lines[rows[0]])) < 4:
        del rows[0]  # the size or the puzzle's number
    if len(rows) > 1:
        names = TOKEN.findall(lines[rows[0]].replace("**", ""))
        heading = [re.sub(r"^[A-Za-z](?=\d)", "", name) for name in names]  # c1 counts as 1
        if len(heading) in WIDTHS and counts(heading) or heading in ([HEX[:16]], [HEX[1:]]):
            lines = ["" if line == lines[rows[0]] else line for line in lines]
            rows = [i for i in rows if lines[i]]
    labels = [LABEL.match(lines[i]) for i in rows]
    margin = [label[1] if label else "" for label in labels]
    bullets = all(re.match(r" *[-*] [^,;|]", lines[i]) for i in rows)
    if len(rows) >= 4 and (counts(margin) or bullets):
        rubbed = {i: LABEL.sub("", lines[i], count=1) for i in rows}
        return [rubbed.get(i, line) for i, line in enumerate(lines)]
    return lines


def counts(labels: list[str]) -> bool:
    """Are these 1, 2, 3, ... or 0, 1, 2, ... or A, B, C, ...?"""
    labels, n = [label.upper() for label in labels], len(labels)
    runs = [[str(i) for i in range(start, start + n)] for start in (0, 1)]
    return labels in runs or " ".join(labels) in map(" ".join, (LETTERS[:n], HEX[:n], HEX[1:][:n]))


def stack(block: list[Line], lines: list[str], rows: list[str], size: int | None) -> list[Grid]:
    """Grids from rows of one width, or none if a line would be left over."""
    width, shape = shape_of(lines, rows)
    every = [i for i, letter in enumerate(shape) if letter in "Ro"]
    many_numbers = re.search(r"n([ -]*+n){3}", shape)  # four in a row are a grid, cut wrongly
    if not width or not every or "?" in shape or many_numbers:
        return []
    if width > 16 or width == 16 and (size == 4 or not size and are_4x4([rows[i] for i in every])):
        numbers = [lines[i] for i, letter in enumerate(shape) if letter == "n" and i > every[0]]
        if "R" not in shape or any(re.fullmatch(r"[\d.]{4,}", line) for line in numbers):
            return []  # mere rules, or a puzzle cut down to a number
        return [Grid((block[i].number,), rows[i]) for i in every]
    chosen = choose_rows(shape, width)
    if width == 6 and chosen and NARROW_BOXES.fullmatch(lines[chosen[0]].replace(" ", "")):
        raise SudokuError(
            f"Line {block[chosen[0]].number} shows boxes two columns wide, but the boxes of a 6×6 "
            "are three wide. Swap the rows with the columns."
        )
    grids = [chosen[start : start + width] for start in range(0, len(chosen), width)]
    if any("n" in shape[g[0] : g[-1]] for g in grids):
        return []  # a number inside a grid is a row, cut wrongly or cut short
    return [Grid(tuple(block[i].number for i in g), "".join(rows[i] for i in g)) for g in grids]


def shape_of(lines: list[str], rows: list[str]) -> tuple[int, str]:
    """The width of a row, and a letter for each line.

    R is a row, - a rule and a space an empty line. An o is a rule or else a row of blanks, like
    the line - - - - where - is the blank. An n is a number on its own, and ? is a fault.
    """
    ruled = [is_rule(line) for line in lines]
    clued = [row for row, rule in zip(rows, ruled, strict=True) if not rule]
    widths = [len(row) for row in clued or rows if BAD not in row and len(row) in WIDTHS]
    width = max(set(widths), key=lambda n: n * widths.count(n), default=0)
    blanks = set("".join(row for row in clued if len(row) == width) if clued else " -_*")

    def letter(line: str, row: str, rule: bool) -> str:
        fits = len(row) == width and BAD not in row and row not in ("ABCD", "ABCDEF")
        if not rule:
            return "R" if fits else "n" if is_slight(line) else "?"
        if fits and len(set(row)) == 1 and row[0] in blanks and not re.search(":-|-:", line):
            return "o"
        return "-" if line.strip() else " "

    return width, "".join(map(letter, lines, rows, ruled))


def are_4x4(rows: list[str]) -> bool:
    """Are these lines of 16 cells a 4×4 puzzle each, and not the rows of a 16×16?"""
    large = sum(bool(re.search(r"[5-9A-P⑩-⑯]", row)) for row in rows)
    if len(rows) % 16:
        return large == 0 or len(rows) == 1 or large == 1 < len(rows) - 1
    units = rows + ["".join(column) for column in zip(*rows[:16], strict=True)]
    return large == 0 and any(unit.count(digit) > 1 for unit in units for digit in "1234")


def choose_rows(shape: str, n: int) -> list[int]:
    """Which lines are rows: every R, and each o that it takes to make whole grids."""
    height = BOXES[n][0]
    empty_grid = rf"(?<![^ ])-*+(?:o-*+){{{n}}}(?![^ ])"  # a paragraph of n o's
    shape = re.sub(empty_grid, lambda found: found[0].replace("o", "R"), shape)
    sure = [i for i, letter in enumerate(shape) if letter == "R"]
    every = [i for i, letter in enumerate(shape) if letter in "Ro"]
    if not sure:
        return []
    choices = [
        sure,
        [i for i in every if sure[0] <= i <= sure[-1]],
        every,
        # There may be a rule after or before each grid or each band, or several at one end.
        *(
            [i for k, i in enumerate(every, start) if k % (step + 1)]
            for step in (n, height)
            for start in (1, 0)
        ),
        every[:n] if every[0] == sure[0] else every[-n:] if every[-1] == sure[-1] else [],
    ]
    choices = [rows for rows in choices if len(rows) % n == 0 and set(rows).issuperset(sure)]

    def gaps(rows: list[int]) -> set[int]:
        return {k for k, (above, i) in enumerate(pairwise(rows), 1) if i > above + 1}

    # The gaps must bear the choice out, or grids of 8 rows and 10 would pass for two of 9.
    parted = [rows for rows in choices if gaps(rows).issuperset(range(n, len(rows), n))]
    banded = [rows for rows in choices if not any(k % height for k in gaps(rows))]
    if every in parted:
        return every
    best = banded or parted
    return best[0] if len(set(map(tuple, best))) == 1 else []  # of two, either could be meant


def unwrapped(block: list[Line]) -> list[Grid]:
    """One puzzle whose cells run on from line to line, as a paragraph's words do."""
    lines = [line for line in block if line.text.strip()]
    for cut in (cells.by_tokens, cells.by_characters) if 1 < len(lines) <= 256 else ():
        rows = cut([line.text for line in lines])
        width, grid = len(rows[0]), "".join(rows)
        even = {len(row) for row in rows[:-1]} == {width} and 0 < len(rows[-1]) <= width
        not_rows = width == 1 or width > 10 and width not in WIDTHS
        if even and not_rows and len(grid) in (81, 256) and BAD not in grid:
            return [Grid((lines[0].number,), grid)]
    return []
