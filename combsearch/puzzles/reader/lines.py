"""Tidy a text into numbered lines, and tell the lines with cells from titles and ratings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from combsearch.puzzles.reader.cells import BAD, NOTHING, SEPARATOR, TOKEN, WIDTHS, cell
from combsearch.puzzles.sudoku import SudokuError
from combsearch.puzzles.sudoku_symbols import HEX, LETTERS


class Line(NamedTuple):
    number: int  # from 1, as an editor counts
    text: str


LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
PLAIN = re.compile(r"[0-9.]{81}")  # the commonest line of all, which skips every other rule
SECTION = re.compile(r"\s*\[([A-Za-z][A-Za-z 0-9]{3,})\]\s*")
WORKINGS = {"state", "pencilmarks", "colours", "colors"}  # a saved game's sections: no clues
COMMENT = re.compile(
    r"""^\s*+ \# (?!\d+[\s:.)])            # a whole line, though #12 may number a puzzle
    | ^\s*+ /\*\s                          # a whole line in C
    | (?<![^\s,\]]) //                     # the end of a line in C
    | (?<![^\s,\]]) \#\s++ (?![,;|]|$)     # the end of a line, unless the # fills a field
    | (?<=[\d.]{16}) \# (?=\s*[A-Za-z])    # hard up against a puzzle
    """,
    re.VERBOSE,
)
SPREADSHEET_ERROR = re.compile(r"\s*+#(?:[A-Z/0]{3,6}[!?]|N/A)")  # like #NAME? or #DIV/0!
BRACKET = re.compile(r"([\[\]{}()])")
BRACKETED_CELLS = re.compile(r"(?:[\s|]*+\[[^\[\]]{1,3}\]){4,}[\s|]*")  # [5][3][ ][ ][7]
QUOTED_ROW = re.compile(r"""([^"']*+["'][^"']{4,}+["']) ?[,;+]\s*""")  # "53..7....",
ROUNDED = re.compile(r"\b\d(?:[.,]\d{1,20})?[eE]\+[1-9]\d\b")  # 4.30021E+78
ABRIDGED = re.compile(r"\[ *\d+\.?(?:,? +\d+\.?){2},? \.\.\.,? +\d")  # [5 3 0 ... 0 0 0]

# What word processors, terminals and web pages make of plain characters.
PLAINER = str.maketrans(
    {chr(code): "=" for code in range(0x2500, 0x2580)}  # box-drawing
    | dict.fromkeys("│┃║┆┇┊┋╎╏¦‖", "|")
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full width
    | dict.fromkeys("\"'`‘’“”\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\ufe0f\u20e3\x1a", "")
    | dict.fromkeys("‐‑–—−", "-")
    | {"…": "..."}
)
WRAPPING = re.compile(  # what a terminal, a web page or a program puts around cells
    r"""\x1b\[[0-9;]*m                                  # a colour on a terminal
    | </?(?:br|p|pre|code)\ ?/?>                        # a tag in HTML
    | \\\\\ *+(?:\\hline\ *+)*$                         # the end of a row in LaTeX
    | \b(?:np|numpy)\.\w{1,9}\((?P<cell>[^()]{1,9})\)   # np.int64(5), of which the 5 stays
    | \b(?:np|numpy)\.(?=nan)                           # the np. of np.nan
    | \b[A-Za-z]{4,20}(?=\() | \bvec!                   # the name in array(...)
    | ["'](?:\d++|\w)["']:                              # "0": as a key in JSON
    | ^\ *+\w[\w\ ]{0,30}=\ ?(?=["']{1,3}[\d._*,\ -])   # grid = before a quoted row
    | ^\ *+(?i:row|line)\ ?\d\d?\ ?[:=,]                # Row 3:
    """,
    re.VERBOSE,
)
NUMBER = re.compile(  # many digits, but a single thing
    r"""(?<![\w.*?-])  # no cell before it
    (?:
        (?: (?:19|20)\d\d [-/.] \d\d? [-/.] \d\d?       # 2024-03-05
          | \d\d? [-/.] \d\d? [-/.] (?:19|20)?\d\d      # 5/3/24
        ) (?:T[\d:.]+Z?)?                               # and perhaps the time
        | \d{1,6} \. \d{1,20} (?:[eE]-\d+)?             # a rating: 7.2
        | [1-9]\d{0,7} | 0\d{0,2}                       # a count, shorter than a row: 96, 07
        | 1\d{9,12}                                     # a Unix time
        | [A-WYZa-wyz\#]\d{1,6}                         # an id: #12 or p12, but x is a blank
        | (?=[0-9-]{0,63}[a-f]) [0-9a-f-]{32,64}        # a checksum or a UUID
    )
    (?![\w*?-]|\.\S)  # no cell after it
    """,
    re.VERBOSE,
)
WORD = re.compile(r"[^\W\d_]{2,}")  # two letters or more, of any language
RULE = re.compile(rf"[{SEPARATOR}_*~#.+-]*+|[o|+ ]*+---[o|+ -]*+")  # +---+ or o---o


def lines_of(text: str) -> Iterator[Line]:
    """The lines without their comments, and with each innermost list on a line of its own."""
    held: list[Line] | None = None  # what has come since a bracket opened
    opened: list[int] = []  # the line of each [ or { that is still open
    in_workings = False
    for number, match in enumerate(LINE.finditer(text), 1):
        line = match[1]
        if held is None and not in_workings and PLAIN.fullmatch(line):
            yield Line(number, line)
            continue
        if (section := SECTION.fullmatch(line)) and has_words(line):
            in_workings = section[1].lower() in WORKINGS
        line = "" if in_workings else tidy(line)
        refuse_lost_cells(number, line)
        for piece in BRACKET.split(line) if line else [""]:
            if piece in ("[", "{"):
                opened.append(number)
            elif piece in ("]", "}"):
                del opened[-1:]
            if piece in ("[", "{", "("):
                yield from held or []
                held = []
            elif piece in ("]", "}", ")"):
                yield from [Line(number, "")] if held is None else joined(held)
                held = None
            elif piece == line or piece.strip(" \t,;") or held is not None and "," in piece:
                if held is None:
                    yield Line(number, piece)
                else:
                    held.append(Line(number, piece))
    if opened:
        raise SudokuError(f"Line {opened[-1]} opens a list that never closes. Is the end cut off?")
    yield from held or []


def refuse_lost_cells(number: int, line: str) -> None:
    """Two programs shorten a puzzle without a word, and what is left can pass for cells."""
    if "+" in line and (rounded := ROUNDED.search(line)) and not has_words(line):
        raise SudokuError(
            f"Line {number} holds {rounded[0]}: a spreadsheet has rounded the puzzle as a number. "
            "Import the column as text."
        )
    if ABRIDGED.search(line):
        raise SudokuError(f"Line {number} has ... where NumPy left cells out. Pass the array.")


def joined(items: list[Line]) -> list[Line]:
    """A list's items as one line, unless they are rows already, or whole puzzles."""
    items = [item for item in items if item.text.strip()]
    text = " ".join(item.text for item in items)
    if not items or len(text) > 20_000 or re.search(r"[\w.*-]{16}", text):
        return items
    if len(items) > 3 and all(x.count(",") <= 16 and cell(x.strip(" ,")) == BAD for _, x in items):
        return items
    return [Line(items[0].number, text.rstrip(" ,") if NOTHING.search(text) else text)]


def tidy(line: str) -> str:
    """The line in plain characters, without its quotes and whatever else is wrapped round it."""
    if re.fullmatch(r"[0-9.,;|+_* -]*", line):  # plain already
        return line
    line = re.sub(r"&nbsp;|\\n(?![a-w])", " ", WRAPPING.sub(r"\g<cell>", line))
    if row_in_quotes := QUOTED_ROW.fullmatch(line):
        line = row_in_quotes[1]  # the comma after it is not an empty field
    line = line.translate(PLAINER)
    if BRACKETED_CELLS.fullmatch(line):
        return ",".join(re.findall(r"\[(.*?)\]", line))
    return without_comment(line)


def without_comment(line: str) -> str:
    comment = COMMENT.search(line)
    if not comment or SPREADSHEET_ERROR.match(line):
        return line
    before, after = line[: comment.start()], line[comment.start() :]
    # A # can also be the mark of a blank, or a slip in a puzzle.
    cells = "".join(TOKEN.findall(line))
    is_blank = re.fullmatch(r"[1-9#]*", cells) and (len(cells) in WIDTHS or cells.count("#") > 1)
    hides_cells = before and not has_words(after) and not is_slight(after)
    is_slip = hides_cells or re.fullmatch(r"#\S{80}", line)
    return line if is_blank or is_slip or has_words(before) else before


def has_words(text: str) -> bool:
    """Do its letters make words? They may be blanks, like xx, or digits, like 9C..E7."""
    if not WORD.search(text):
        return False
    words = "".join(WORD.findall(NUMBER.sub("", NOTHING.sub("", text))))
    letters = set(words.upper()) - {"X"}
    cells = len("".join(TOKEN.findall(text)))
    if cells >= 16 and letters <= set(LETTERS if words.replace("x", "").isupper() else HEX):
        return False
    return len(letters) > 1 and not (cells == 9 and set(words) <= set(LETTERS[:9] + "Xx"))


def is_rule(text: str) -> bool:
    """Is it empty, or a line ruled between rows? It might yet be a row of blanks: - - - -"""
    return bool(RULE.fullmatch(text)) and set("".join(TOKEN.findall(text))) != {"."}


def weight(text: str) -> int:
    """Roughly how many cells the text would be, with a number or a date as one."""
    text = NUMBER.sub("1", NOTHING.sub(".", text.rstrip(",;\t ")))
    text = re.sub(r"^[-*_~#=]++ | [-*_~#=]++$", "", text.strip(" "))  # --- 12 ---
    marks = re.findall(rf"[^{SEPARATOR}A-WYZa-wyz]", text)  # of the letters, only x counts
    empty_fields = re.findall(r"[,;\t] *+(?=[,;\t])", text)
    return len(marks) + len(empty_fields)


def is_slight(text: str) -> bool:
    """Is it too little to be a row? A size, a count or a rating may stand among the puzzles."""
    return weight(text) < 4 and len(re.findall(r"[,;|\t]", text)) < 3
