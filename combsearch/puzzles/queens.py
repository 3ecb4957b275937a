"""The N-Queens puzzle: read a board however it is stored, find its clashes, draw it."""

from collections import Counter, deque
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from combsearch.puzzles.grid import CLASH, FOCUS, INK, RED, Square, grid_html
from combsearch.puzzles.protocol import Marks

LARGEST = 64  # beyond this a square is too small to see
LIGHT, DARK = "#f3e9d2", "#cdb38b"
EMPTY = {0, -1, None, "", " ", ".", "_", "-", "0", "*", "·", "□"}
SEQUENCES = (tuple, list, deque)
WHOLE = (int, Integral)  # NumPy's integers too; int comes first since it is quicker to test


@dataclass(frozen=True)
class Queens:
    """An n-by-n board. A mark is the (row, col) of a queen."""

    n: int
    _tries_are = "square"  # as in "22 squares tried"

    def __post_init__(self) -> None:
        if not isinstance(self.n, Integral) or isinstance(self.n, bool):
            raise TypeError(f"n must be a whole number, as in Queens(8), not {self.n!r}.")
        if not 0 <= self.n <= LARGEST:
            raise ValueError(f"n must be from 0 to {LARGEST}, as in Queens(8), not {self.n}.")

    def marks(self, value: Any) -> Marks | None:
        """Read a column per row, a grid, (row, col) pairs or a {row: col} dict.

        >>> Queens(3).marks([2, -1, -1]) == Queens(3).marks(["..Q"]) == {(0, 2)}
        True
        """
        is_usual = type(value) in (tuple, list) and set(map(type, value)) <= {int}
        if is_usual and len(value) <= self.n and all(-1 <= col <= self.n for col in value):
            return frozenset([x for x in enumerate(value) if x[1] >= 0])  # the quick way
        squares = self._squares(value.tolist() if hasattr(value, "tolist") else value)
        if squares is None or not all(map(self._is_square, squares)):
            return None
        return frozenset((int(row), int(col)) for row, col in squares)

    def _squares(self, value: Any) -> list[Any] | None:
        if isinstance(value, dict):
            if all(isinstance(key, tuple) for key in value):
                return _queens_in(value)
            value = [value.get(row) for row in range(self.n)] if len(value) <= self.n else None
        if isinstance(value, str) and (value.isdecimal() or not value):
            value = [int(digit) for digit in value]
        if isinstance(value, set | frozenset):
            return list(map(_as_pair, value))
        if not isinstance(value, SEQUENCES):
            return None
        n = self.n
        if len(value) == n * n > 4 and all(type(x) is int and x in (0, 1) for x in value):
            return [divmod(i, n) for i, x in enumerate(value) if x]
        if all(col is None or isinstance(col, WHOLE) for col in value):
            return [(row, col) for row, col in enumerate(value) if col not in (-1, None)]
        is_grid = all(isinstance(row, (str, *SEQUENCES)) and len(row) == n for row in value)
        if is_grid and not (n == 2 and isinstance(value[0], tuple)):  # those are pairs
            return _queens_in({(r, c): x for r, row in enumerate(value) for c, x in enumerate(row)})
        return list(map(_as_pair, value))

    def _is_square(self, square: Any) -> bool:
        """On the board, or one past its edge, where a slip of `range` can put a queen."""
        if not isinstance(square, SEQUENCES) or len(square) != 2:
            return False
        row, col = square
        is_whole = isinstance(row, WHOLE) and isinstance(col, WHOLE) and type(col) is not bool
        return is_whole and bool(0 <= row <= self.n and 0 <= col <= self.n)

    def clashes(self, marks: Marks) -> Marks:
        """The queens that attack one another, or are off the board."""
        lines: dict[tuple[int, int], Square] = {}
        found = {queen for queen in marks if self.n in queen}
        for queen in marks:
            row, col = queen
            for line in (0, row), (1, col), (2, row + col), (3, row - col):
                if (first := lines.setdefault(line, queen)) is not queen:
                    found |= {first, queen}
        return frozenset(found)

    def is_solution(self, marks: Marks) -> bool:
        return len(marks) == self.n

    def describe(self, mark: Square) -> str:
        return f"a queen in row {mark[0]}, column {mark[1]}"

    def explain(self, mark: Square, marks: Marks) -> str:
        if self.n in mark:
            return f"Row {mark[0]}, column {mark[1]} is off the board, which ends at {self.n - 1}."
        row, col = attackers(mark, marks)[0]
        if row == mark[0]:
            culprit = f"column {col}, along the row"
        else:
            culprit = f"row {row}, along {'the column' if col == mark[1] else 'a diagonal'}"
        return f"Row {mark[0]}, column {mark[1]} is attacked by the queen in {culprit}."

    def why_stuck(self, marks: Marks) -> str | None:
        lines = range(self.n)
        for row in sorted(set(lines) - {row for row, _ in marks}):
            if all(attackers((row, col), marks) for col in lines):
                return f"Every square in row {row} is attacked."
        for col in sorted(set(lines) - {col for _, col in marks}):
            if all(attackers((row, col), marks) for row in lines):
                return f"Every square in column {col} is attacked."
        return None

    def picture(self, marks: Marks, focus: Square | None = None, *, width: int = 256) -> str:
        """The board, with a line from the focus to the queen that attacks it."""
        return self._draw(marks, focus, attackers(focus, marks)[:1] if focus else [], "✓", width)

    def _picture_untested(self, marks: Marks, focus: Square) -> str:
        """The board one step before the test, which must not give the answer away."""
        return self._draw(marks, focus, [], "?", 256)

    def _draw(
        self,
        marks: Marks,
        focus: Square | None,
        attacker: list[Square],
        sign: str,
        width: int,
    ) -> str:
        line = _line_between(attacker[0], focus) if attacker and focus else {}
        alarmed = self.clashes(marks) | set(attacker)

        def draw(square: Square) -> tuple[str, str]:
            plain = f"background-color:{DARK if sum(square) % 2 else LIGHT};"
            ring = f"box-shadow:inset 0 0 0 3px {RED if attacker else INK};" * (square == focus)
            if square in alarmed:  # dashed, so that colour is not the only sign
                return "♛", CLASH + (ring or f"outline:2px dashed {RED};outline-offset:-3px;")
            if square in marks:
                return "♛", FOCUS + ring if ring else f"{plain}color:{INK}"
            if square == focus:
                return ("✕", CLASH + ring) if attacker else (sign, FOCUS + ring)
            return "", plain + line.get(square, "")

        side = max(8, min(width // max(self.n, 1), width // 4))
        return grid_html(self.n, side, draw, first_label=0 if side >= 20 else None)


def attackers(square: Square, queens: Marks) -> list[Square]:
    """The other queens on a line with this square, nearest first."""
    row, col = square
    found = [
        (r, c)
        for r, c in queens
        if (r, c) != square and (r == row or c == col or abs(r - row) == abs(c - col))
    ]
    return sorted(found, key=lambda q: (max(abs(q[0] - row), abs(q[1] - col)), q))


def _as_pair(queen: Any) -> Any:
    return (queen.row, queen.col) if hasattr(queen, "row") and hasattr(queen, "col") else queen


def _queens_in(grid: dict[Any, Any]) -> list[Square] | None:
    """The squares that hold a Q or, if none does, the one sign that is not a background."""
    if not set(map(type, grid.values())) <= {str, int, bool, float, type(None)}:
        return None
    counts = Counter(grid.values())
    signs = {x for x in counts if type(x) is str and x.strip() in ("Q", "q", "♛", "♕")} or {
        x
        for x, count in counts.items()
        if x not in EMPTY and not (type(x) is str and count > max(1, len(grid) / 2))
    }
    queens = [square for square, x in grid.items() if x in signs]
    # Numbered queens have a row each. A list of placements, which is no grid, does not.
    return queens if len(signs) < 2 or len(dict(queens)) == len(queens) else None


def _line_between(p: Square, q: Square) -> dict[Square, str]:
    """The style that draws a stroke through each square strictly between p and q."""
    length = max(abs(q[0] - p[0]), abs(q[1] - p[1]))
    down, right = (q[0] - p[0]) // length, (q[1] - p[1]) // length
    angle = 0 if not down else 90 if not right else 45 * down * right
    stroke = f"background-image:linear-gradient({angle}deg,#0000 46%,{RED} 46% 54%,#0000 54%)"
    return {(p[0] + i * down, p[1] + i * right): stroke for i in range(1, length)}
