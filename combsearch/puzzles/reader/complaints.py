"""Say what is wrong with lines that make no grid."""

import re

from combsearch.puzzles.reader import cells
from combsearch.puzzles.reader.cells import BAD, DRAWN, TOKEN, WIDTHS, WIDTHS_IN_WORDS
from combsearch.puzzles.reader.lines import WORD, Line, is_rule, is_slight
from combsearch.puzzles.reader.table import without_labels
from combsearch.puzzles.sudoku import BOXES

Row = tuple[Line, list[str]]  # a line, and the text of each of its cells


def complaint(block: list[Line], beside: list[Line]) -> str:
    """The fault in a block, as cut in the way that comes nearest to working."""
    texts = without_labels([line.text for line in block])
    lines = [Line(line.number, text) for line, text in zip(block, texts, strict=True)]
    lines = [line for line in lines if not is_rule(line.text) or re.search(r"[,;\t]{3}", line.text)]
    lines = lines or block
    if has_lost_its_spaces([line.text for line in lines]):
        return misaligned(lines[0])
    mark = cells.delimiter(texts)
    framed = all(line.text.strip().startswith("|") for line in lines)
    cuts = [
        [(x, (x.text.strip().strip("|") if framed else x.text).split(mark)) for x in lines],
        [(x, TOKEN.findall(x.text)) for x in lines],
        [(x, longest_run(x.text)) for x in lines],
    ]
    best, second, _ = sorted(cuts, key=merit, reverse=True)
    for rows in [best, second] if merit(second)[0] else [best]:
        if fault := first_fault(rows, block, beside):
            return fault
    return misaligned(lines[0])


def has_lost_its_spaces(lines: list[str]) -> bool:
    """Are the blanks spaces, in lines of uneven length? Then counting cells would mislead."""
    drawn = all(DRAWN.fullmatch(line) and "0" not in line for line in lines)
    return drawn and len(set(map(len, lines))) > 2 and sum("   " in line for line in lines) > 1


def misaligned(line: Line) -> str:
    return f"The cells from line {line.number} on do not line up. Mark each blank with a dot."


def longest_run(text: str) -> list[str]:
    """One cell a character, leaving out whatever stands beside a long run."""
    longest = max(TOKEN.findall(text), key=len, default="")
    return list(longest if len(longest) > 24 else "".join(TOKEN.findall(text)))


def merit(rows: list[Row]) -> tuple[int, int, int]:
    """Rows of a possible length count first, then rows of one length, then good cells."""
    lengths = [len(row) for _, row in rows if len(row) > 3]
    good = [len(row) for _, row in rows if BAD not in map(cells.cell, row)]
    return sum(n in WIDTHS for n in lengths), lengths.count(cells.commonest(lengths)), sum(good)


def first_fault(rows: list[Row], block: list[Line], beside: list[Line]) -> str | None:
    """A line of the wrong length, a cell that is none, or else the number of rows."""
    width = cells.commonest([len(row) for _, row in rows if len(row) in WIDTHS])
    numbers = [line.number for line, row in rows if len(row) == width]
    for line, row in rows:
        above = numbers and line.number <= numbers[0]
        if len(row) != width and not (above and is_slight(line.text) and len(row) < 5):
            return miscount(line, len(row), width)
        for text in row if len(row) == width else ():
            if cells.cell(text) == BAD:
                return f"Line {line.number} has {excerpt(text)} where a digit or a blank should be."
    if width not in BOXES:
        return None
    gaps = {line.number for line in block if not line.text.strip()} - set(numbers)
    ends = [k for k, number in enumerate(numbers, 1) if number + 1 in gaps and k >= width - 1]
    count = ends[0] if ends else len(numbers)
    if count % width == 0:
        return None
    for line in beside:
        adjoins = line.number in (numbers[0] - 1, numbers[-1] + 1)
        if adjoins and count < width and not is_slight(WORD.sub("1", line.text)):
            return f"Line {line.number} is not a row, so its grid is short: {excerpt(line.text)}."
    if count == 1:
        return f"Line {numbers[0]} is a row of {width} cells, but the rest of its grid is missing."
    return (
        f"The grid from line {numbers[0]} to line {numbers[count - 1]} has {count} rows, "
        f"but with {width} cells in a row it needs {width}."
    )


def miscount(line: Line, count: int, width: int) -> str:
    others = f"the other {'rows' if width in BOXES else 'puzzles'} have {width}"
    rule = others if width else WIDTHS_IN_WORDS
    return f"Line {line.number} has {count} cell{'s' * (count != 1)}; {rule}."


def excerpt(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")
