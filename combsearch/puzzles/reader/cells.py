"""The ways to cut lines into cells. Each gives a str a line, with one character a cell."""

import re
from collections import Counter
from functools import lru_cache
from math import isqrt

from combsearch.puzzles.sudoku import BOXES
from combsearch.puzzles.sudoku_symbols import NUMBERS

WHOLE = {size**2 for size in BOXES}  # the cells in a puzzle
WIDTHS = WHOLE | set(BOXES)  # the cells on a line, which is a puzzle or a row
WIDTHS_IN_WORDS = "a row has 4, 6, 9 or 16, and a whole puzzle 16, 36, 81 or 256"
BAD = "\0"  # stands for text that is no cell

SEPARATOR = r"\s,;:|!=&/\\<>\[\]{}()"
TOKEN = re.compile(rf"[^{SEPARATOR}]+")
DRAWN = re.compile(r"[0-9 |]+")  # a row whose blanks may be spaces
EMPTY_FIELD = re.compile(r"[,;] *+[,;] *+\S")
NOTHING = re.compile(r"(?<![\w.*-])(?:none|null|nil|nan|na)(?![\w.*-])", re.IGNORECASE)
DIGIT = re.compile(
    r"""([01]?[0-9]) (?:[.,]0*)? (?:[eE]\+0+)?    # 5, 05, 5.0, 5,0 or 5.0e+00
    | 1 (?:[.,]([0-6])0*)? [eE]\+0*1              # 1.2e+01, which is 12
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=1024)
def cell(text: str) -> str:
    """The one character for a cell's text: 5, 05, 5.0 and 5.0e+00 are all 5."""
    text = re.sub(r"^\*\*(\w+)\*\*$", r"\1", text.strip())  # bold, in Markdown
    if number := DIGIT.fullmatch(text):
        value = int(number[1] or "1" + (number[2] or "0"))
        return NUMBERS[value] if value < len(NUMBERS) else BAD
    if text in ("", "-1", "-1.", "-1.0") or NOTHING.fullmatch(text):
        return " "
    is_mark = text in (text[0], text[0] * 2) and text[0] not in NUMBERS  # a wide cell has ..
    return text.upper()[0] if is_mark else BAD


def by_fields(lines: list[str]) -> list[str]:
    """Cut at the commonest delimiter, so that an empty field is a cell:  5,3,,,7,,,,"""
    mark = delimiter(lines)
    rows = ["".join(map(cell, line.split(mark))) if mark in line else "" for line in lines]
    clued = [i for i, row in enumerate(rows) if BAD not in row and row.strip(" -=")]
    if clued and mark != "|":
        rows = padded(rows, clued)
    width = commonest([len(rows[i]) for i in clued] or [len(row) for row in rows])
    full = [rows[i] for i in clued if len(rows[i]) == width]
    keep = grid_columns(full, width, framed=mark == "|") if width >= 4 else []
    if not keep:
        return []
    if len(keep) < width:
        rows = ["".join([row[i] for i in keep]) if len(row) == width else BAD for row in rows]
    if any(rows[i].endswith(" ") for i in clued) and not any(" " in rows[i][:-1] for i in clued):
        marked = re.search(r"[._*?X-]", "".join(full))
        return [] if marked else rows  # where blanks have a mark, that is a missing cell
    return rows


def delimiter(lines: list[str]) -> str:
    return max(";,|\t&", key="".join(lines).count)


def padded(rows: list[str], clued: list[int]) -> list[str]:
    """Put back the empty fields that a program left off the ends of the rows."""
    width = max(len(rows[i]) for i in clued)
    short = [i for i in clued if len(rows[i]) < width]
    if not any(rows[i].endswith(" ") for i in clued):
        # Two short rows are a habit, but one is a slip.
        is_habit = len(short) > 1 and width in WIDTHS and any(" " in rows[i] for i in clued)
        return [row and row.ljust(width) for row in rows] if is_habit else rows
    if short == clued[-1:] and width - 1 in WIDTHS and not rows[short[0]].endswith(" "):
        rows[short[0]] += " "  # every row but the last ends in a comma
    return rows


def grid_columns(rows: list[str], width: int, framed: bool) -> list[int]:
    """The columns that hold the grid, less any margin or spacer; none if that is unclear."""
    filled = [i for i in range(width) if any(row[i] != " " for row in rows)]
    n = max(size for size in WIDTHS if size <= width)
    if framed and width - 2 in WIDTHS | {2} and not {0, width - 1} & {*filled}:
        return list(range(1, width - 1))
    if len(filled) == n:
        return filled
    spans = [range(start, start + n) for start in range(width - n + 1)]
    spans = [span for span in spans if not filled or filled[0] in span and filled[-1] in span]
    return list(spans[0]) if len(spans) == 1 else []


def by_tokens(lines: list[str]) -> list[str]:
    """Cut at every separator:  5 3 0 | 0 12 None"""
    return [BAD if EMPTY_FIELD.search(x) else "".join(map(cell, TOKEN.findall(x))) for x in lines]


def by_characters(lines: list[str]) -> list[str]:
    """Every character but a separator is a cell:  53.|.7.|..."""
    return [BAD if EMPTY_FIELD.search(x) or NOTHING.search(x) else characters(x) for x in lines]


def characters(line: str) -> str:
    groups = TOKEN.findall(line)
    row = "".join(groups).upper()
    size = isqrt(len(row))
    if len(row) > 16 and len(row) in WHOLE:
        # Eighty cells and a rating of 3 also make 81, so a puzzle must come in even groups.
        lengths = {len(group) for group in groups}
        even = len(lengths) == 1 and (size % min(lengths) == 0 or min(lengths) % size == 0)
        return row if even else BAD
    if len(row) == 89 and re.fullmatch(r"\d{9}(\D)(\d{9}\1){7}\d{9}", row):
        return row.replace(row[9], "")  # that mark stands between the rows
    return row


def by_position(lines: list[str]) -> list[str]:
    """Digits keep to their columns, and a space is a blank:  | 5 3   |   7   |       |"""
    drawn = [line for line in lines if DRAWN.fullmatch(line) and line.count("0") < 2]
    places = {i for line in drawn for i, char in enumerate(line) if char.isdigit()}
    if not places or len({line.count("|") for line in drawn if line.strip()}) > 1:
        return []
    for columns in likely_columns(drawn, sorted(places)):
        if len(columns) in WIDTHS - {16} and places.issubset(columns):
            row_of = {line: "".join(line[i : i + 1] or " " for i in columns) for line in drawn}
            # Digits all pushed to the left have lost their places.
            if sum(" " in row.rstrip() for row in row_of.values()) > (len(drawn) > 1):
                return [row_of.get(line, BAD) for line in lines]
    return []


def likely_columns(lines: list[str], places: list[int]) -> list[list[int]]:
    """Where the cells may be, given the places of the digits. A column can be without any."""
    longest = max(lines, key=len)
    bars = [i for i, char in enumerate(longest) if char == "|"]
    if len(bars) > 1:  # the cells stand alike in every box
        box = bars[1] - bars[0]
        offsets = {place % box for place in places}
        spans = [range(bars[0], bars[-1]), range(max(bars[0] - box, 0), bars[-1] + box)]
        return [places] + [[i for i in span if i % box in offsets] for span in spans]
    if len({place % 2 for place in places}) == 1:
        return [places, list(range(places[0], places[-1] + 1, 2))]
    return [list(range(len(longest))), list(range(places[0], places[-1] + 1)), places]


def commonest(values: list[int]) -> int:
    return Counter(values).most_common(1)[0][0] if values else 0
