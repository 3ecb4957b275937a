"""Use the eight symmetries of a board, four turns and their mirror images, to search less."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.bool_]  # n by n, and True where a queen stands or still may


def images(grid: Grid) -> Iterator[Grid]:
    for _ in range(4):
        grid = grid.T[::-1]  # a quarter turn
        yield from (grid, grid.T)


def openings(n: int) -> list[tuple[int, Grid]]:
    """Split the search into cases, and keep one of each family, with the size of its family.

    Each round takes a square near the centre and its images, and decides which of them have a
    queen. A case with no symmetry left stands for eight, and needs no more splitting.
    """
    row, col = np.indices((n, n))
    lopsided, symmetric = [], [(1, np.ones((n, n), bool))]
    middle = range((n - 1) // 2, n // 2 - 2, -1)  # one row if n is even, and two if it is odd
    for start in [(row == r) & (col == c) for r in middle for c in range(r, -1, -1)]:
        cases = [grid for _, grid in symmetric]
        for r, c in np.argwhere(sum(images(start))):
            elsewhere = (row != r) | (col != c)
            safe = ~elsewhere | (row != r) & (col != c) & (abs(row - r) != abs(col - c))
            cases = [g & elsewhere for g in cases] + [g & safe for g in cases if g[r, c]]
        cases = [g for g in cases if g.any(axis=0).all() and g.any(axis=1).all()]
        families = {frozenset(image.tobytes() for image in images(g)): g for g in cases}
        lopsided += [(8, g) for family, g in families.items() if len(family) == 8]
        symmetric = [(len(family), g) for family, g in families.items() if len(family) < 8]
    return lopsided + symmetric


def count_unchanged(n: int, degrees: int) -> int:
    """The number of solutions that look the same after a turn of 90, 180 or 270 degrees."""
    # Such a solution is made of rings: a queen, and the queens that the turn carries it to.
    # A ring is stored as a bitmask of the rows, columns and diagonals that it takes.
    rings: list[list[int]] = [[] for _ in range(n)]
    for r, c in product(range(n), repeat=2):
        turns = [(r, c), (c, n - 1 - r), (n - 1 - r, n - 1 - c), (n - 1 - c, r)]
        queens = set(turns[::2] if degrees == 180 else turns)
        lines = {line for r, c in queens for line in (r, n + c, 2 * n + r + c, 5 * n + r - c)}
        if len(lines) == 4 * len(queens):  # no two of them share a line
            rings[r].append(sum(1 << line for line in lines))

    def fill(row: int, taken: int) -> int:
        if row == n:
            return 1
        if taken >> row & 1:
            return fill(row + 1, taken)
        return sum(fill(row + 1, taken | ring) for ring in rings[row] if not taken & ring)

    return fill(n // 2, 0)  # the rings through one half of the rows fill the other half too
