"""Find the grids in a text. Every line that looks like cells ends in a grid or in an error."""

import re
from collections.abc import Iterator
from itertools import pairwise

from combsearch.puzzles.reader.cells import DRAWN, TOKEN, WHOLE, characters
from combsearch.puzzles.reader.complaints import complaint, excerpt, miscount
from combsearch.puzzles.reader.lines import (
    PLAIN,
    SPREADSHEET_ERROR,
    Line,
    has_words,
    is_rule,
    is_slight,
    lines_of,
    weight,
)
from combsearch.puzzles.reader.table import Grid, read_block
from combsearch.puzzles.sudoku import SudokuError

NO_LINE = Line(0, "")
REAL_WORD = re.compile(  # [^\W\d_] is a letter, of any language
    r"""[,;\t]? (?<![^\W\d_])                                  # at the start of a word,
    (?! (?:[A-PXx]++|(?i:none|null|nan)) (?![^\W\d_]) )        # unless it is cells: CA, xx, None,
    [^\W\d_]{2,} \ *+ [,;\t]?                                  # two letters or more
    """,
    re.VERBOSE,
)
RATING = re.compile(r"\d{1,3}(?:\.\d+)?")


def find_grids(text: str, size: int | None) -> Iterator[tuple[Grid, str]]:
    """Each grid, with the title that it stands under."""
    block: list[Line] = []  # the lines since the last title or one-line puzzle
    title = NO_LINE
    last = ""  # the one-line puzzle just above the block
    grids: list[Grid] = []  # those of the latest block that had any
    text = dotted_if_empty(text)

    def end_block(below: Line) -> Iterator[tuple[Grid, str]]:
        refuse_stub(block, last, at_end=below is NO_LINE)
        found = grids_in(block, size, [title, below])
        grids[:] = found or grids
        if below is NO_LINE and grids:
            refuse_cut_row(block, grids[-1])
        yield from ((grid, title.text) for grid in found)
        block.clear()

    for line in lines_of(text):
        runs = [line.text] if PLAIN.fullmatch(line.text) else whole_puzzles(line, last, text)
        if runs and len(runs[0]) == 16:  # 4×4 puzzles, or a row of a 16×16: the block will tell
            block += [Line(line.number, run) for run in runs]
        elif runs:
            if block:
                yield from end_block(line)
            name = title.text if line.text == runs[0] else f"{title.text},{line.text}"
            for last in runs:
                yield Grid((line.number,), last), name
        elif has_words(line.text):
            yield from end_block(line)
            yield from ((grid, line.text) for grid in grids_among_words(line, size, last))
            title, last = line, ""
        elif line.text or block and block[-1].text:
            block.append(line)
    yield from end_block(NO_LINE)


def dotted_if_empty(text: str) -> str:
    """An empty puzzle, alone on one line, gets dots for its blanks so as not to pass for a rule."""
    if len(text) >= 2000 or re.search(r"[^\W_]|\n", text.strip()):
        return text
    empty_field = r"(?<![^,]) *(?![^,])"
    return re.sub(f"[-_*]|{empty_field}" if "," in text else "[-_*]", ".", text.strip())


def whole_puzzles(line: Line, last: str, text: str) -> list[str]:
    """The unbroken runs as long as a puzzle. An id, a rating or a name may stand beside them."""
    tokens = TOKEN.findall(line.text)
    runs = [token for token in tokens if len(token) in WHOLE and not has_words(token)]
    if not runs:
        return []
    runs = [run for run in runs if not is_rule(run) or len(runs) == 16 or is_empty(run, last, text)]
    length = max(map(len, runs), default=0)
    runs = [run for run in runs if len(run) == length]
    # A damaged puzzle must not pass for an id, least of all beside its solution.
    limit = max(length / 2, 13) if re.search(r"[^1-9]", "".join(runs)) else 8
    known = set(runs)
    for token in tokens if runs else ():
        if len(token) >= limit and token not in known and weight(token) >= limit:
            if len(token) != length:
                raise SudokuError(miscount(Line(line.number, token), len(token), length))
            if has_words(token):
                raise SudokuError(f"Line {line.number} has a word in its cells: {excerpt(token)}.")
    return [run.upper() for run in runs] if length > 16 else runs


def is_empty(run: str, last: str, text: str) -> bool:
    """Is this run of dashes an empty puzzle? Only in a list that has dashes for its blanks."""
    others = [last] if last else text[:999].split()
    return len(run) > 16 and any(len(x) == len(run) and {*run} < {*x} for x in others)


def grids_among_words(line: Line, size: int | None, last: str) -> Iterator[Grid]:
    """A title holds few cells. If it holds many, they must be a puzzle."""
    if error := SPREADSHEET_ERROR.match(line.text):
        raise SudokuError(f"Line {line.number} has a spreadsheet's error, {excerpt(error[0])}.")
    fault = SudokuError(
        f"Line {line.number} has too many cells for a title, but is no puzzle: "
        f"{excerpt(line.text)}. Mend it, or start it with # if it is a remark."
    )
    stretches = REAL_WORD.split(line.text)
    weights = [weight(stretch.strip(" -*_~#=")) for stretch in stretches]
    for stretch, cells in zip(stretches, weights, strict=True):
        if cells >= 12:
            label, _, rest = stretch.rpartition(":")
            grids = read_block([Line(line.number, rest)], size)
            if not grids or weight(label) >= 12:
                raise fault
            yield from grids
        elif last and any(weight(token.strip("-*_~#")) >= 8 for token in TOKEN.findall(stretch)):
            raise fault  # among one-line puzzles, this is what is left of one
    if len(weights) == 2 and max(weights) < 12 <= sum(weights):
        raise fault


def grids_in(block: list[Line], size: int | None, beside: list[Line]) -> list[Grid]:
    """Read the block in one way if that works, or else a few paragraphs at a time."""
    if not any(line.text for line in block):
        return []
    if grids := read_block(block, size):
        return grids
    part: list[Line] = []
    paragraphs = 0  # in the part; a grid has at most one for each row and each rule
    for line, below in pairwise([*block, NO_LINE]):
        part.append(line)
        if line.text.strip() and not below.text.strip() and (paragraphs := paragraphs + 1) < 20:
            more = read_block(part, size)
            grids += more
            part, paragraphs = ([], 0) if more else (part, paragraphs)
    left = [line.text for line in part if not is_rule(line.text)]
    widths = [len(characters(text)) for text in left]
    spaced = [text for text in left if DRAWN.fullmatch(text) and " " in text.strip()]
    has_rows = 9 in widths or widths.count(4) + widths.count(6) > 1 or len(spaced) > 1
    if len(left) > 3 or has_rows or not all(map(is_slight, left)):
        raise SudokuError(complaint(part, beside))
    return grids


def refuse_stub(block: list[Line], last: str, at_end: bool) -> None:
    """In a list of one-line puzzles, a lone line like 4000 is what is left of one."""
    lines = [line for line in block if line.text.strip()]
    for line in lines if last and len(lines) <= 3 else ():
        stub = line.text.strip()
        is_cut = len(stub) not in WHOLE and (len(stub) >= 4 or at_end)
        if is_cut and set(stub) <= set(last + "0123456789"):
            raise SudokuError(miscount(line, len(stub), len(last)))


def refuse_cut_row(block: list[Line], above: Grid) -> None:
    """After the last grid, a line like 5 3 . is the start of a puzzle whose end was cut off."""
    for line in block:
        row = characters(line.text)
        if line.number > above.lines[-1] and not is_rule(line.text):
            is_cells = {*line.text.upper()} <= {*above.cells, *"123456789 \t,;|"}
            if is_cells and len(row) < len(above.lines) and not RATING.fullmatch(line.text.strip()):
                raise SudokuError(miscount(line, len(row), len(above.lines)))
