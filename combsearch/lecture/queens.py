"""N-Queens: place n queens on an n-by-n board so that none attacks another."""

from collections.abc import Iterator

Square = tuple[int, int]  # (row, col)
Placement = tuple[int, ...]  # the column of the queen in each row so far


def can_kill(p: Square, q: Square) -> bool:
    """Do two squares share a row, a column or a diagonal?

    >>> can_kill((0, 1), (2, 3)), can_kill((0, 1), (1, 3))
    (True, False)
    """
    rows_apart, cols_apart = abs(p[0] - q[0]), abs(p[1] - q[1])
    return rows_apart == 0 or cols_apart == 0 or rows_apart == cols_apart


def is_safe(col: int, queens: Placement) -> bool:
    """May the next row take a queen in this column?

    >>> [col for col in range(4) if is_safe(col, (1,))]
    [3]
    """
    row = len(queens)
    return all(not can_kill(queen, (row, col)) for queen in enumerate(queens))


def place_queens(n: int, k: int) -> set[Placement]:
    """Every safe way to fill the first k rows of an n-by-n board.

    >>> sorted(place_queens(4, 4))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    if not (isinstance(n, int) and isinstance(k, int) and 0 <= k <= n):
        raise ValueError(f"n and k must be whole numbers with 0 <= k <= n, not {n!r} and {k!r}.")
    if k == 0:
        return {()}  # one way to place no queens, which is not the same as no way
    return {
        queens + (col,)
        for queens in place_queens(n, k - 1)
        for col in range(n)
        if is_safe(col, queens)
    }


def solutions(n: int, queens: Placement = ()) -> Iterator[Placement]:
    """Every way to complete a placement, one at a time, leftmost columns first.

    >>> next(solutions(8))
    (0, 4, 7, 5, 2, 6, 1, 3)
    """
    if not isinstance(n, int) or n < 0:
        raise ValueError(f"n must be a whole number, 0 or more, not {n!r}.")
    if len(queens) == n:
        yield queens
        return
    for col in range(n):
        if is_safe(col, queens):
            yield from solutions(n, queens + (col,))
