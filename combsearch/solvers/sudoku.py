"""Solve Sudoku in plain Python by keeping the whole puzzle in one big integer.

A *choice* puts a digit in a cell. A *rule* lists choices of which exactly one must be
made: each cell needs one digit, and each row, column and box needs each digit once.
The state gives every rule a field: a flag that stays 1 until the rule is met, then one
slot per choice, 1 while the choice is possible. A 9x9 puzzle has 324 fields like these:

    1 001000100   two choices left          1 000000000   none left: a dead end
    1 000010000   one left: it is forced    0 000000000   the rule is met

Making a choice is one AND with a precomputed mask. Adding 111111111 to a field's slots
subtracts one from them and carries into the flag unless they were all 0, so a single
addition examines every rule at once. When nothing is forced we branch on a rule with the
fewest choices, preferring a recent dead end: that is where the difficulty is.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, product
from typing import Any

from combsearch.puzzles.sudoku import BOXES, Sudoku, SudokuError, peers

MEMORY = 100  # forget the dead ends when this many rules have been one, to follow the search
Choice = tuple[int, int]  # (cell, digit)


def solve_sudoku(puzzle: Any) -> Sudoku | None:
    """A solution, or None if there is none."""
    return next(sudoku_solutions(puzzle), None)


def sudoku_solutions(puzzle: Any) -> Iterator[Sudoku]:
    """Every solution, lazily, of a Sudoku, a {(row, col): digit} or what `read_sudoku` reads."""
    sudoku = as_sudoku(puzzle)
    grids = layout(sudoku.size).search(list(chain(*sudoku.rows)))
    return (Sudoku(grid, sudoku.symbols) for grid in grids)


def as_sudoku(puzzle: Any) -> Sudoku:
    if isinstance(puzzle, Sudoku):
        return puzzle
    if not isinstance(puzzle, Mapping):
        from combsearch.puzzles.reader import read_sudoku

        return read_sudoku(puzzle)
    for cell, digit in puzzle.items():
        if cell not in peers(9) or digit not in range(1, 10):
            raise SudokuError("A board maps (row, col), each 0 to 8, to a digit from 1 to 9.")
    return Sudoku([puzzle.get(cell, 0) for cell in peers(9)])


class Layout:
    """The masks for one shape of grid. Bit positions count from 1, like `int.bit_length`."""

    def __init__(self, box_rows: int, box_cols: int) -> None:
        size = box_rows * box_cols
        rules: list[list[Choice]] = [[] for _ in range(4 * size**2)]
        for row, col, d in product(range(size), repeat=3):
            box = row // box_rows * box_rows + col // box_cols
            for kind, (i, j) in enumerate([(box, d), (col, d), (row, d), (row, col)]):
                rules[(kind * size + i) * size + j].append((row * size + col, d + 1))
        fields = {index * (size + 1): rule for index, rule in enumerate(rules)}  # by bit offset
        self.slots_under = {start + size + 1: (2**size - 1) << start for start in fields}
        self.slots = sum(self.slots_under.values())
        self.flags = sum(1 << (start + size) for start in fields)

        choice_at = {start + i: c for start, rule in fields.items() for i, c in enumerate(rule, 1)}
        self.bits: dict[Choice, int] = defaultdict(int)  # a choice has a slot in four rules
        for slot, choice in choice_at.items():
            self.bits[choice] |= 1 << (slot - 1)
        self.keep = dict.fromkeys(self.bits, self.flags | self.slots)  # what survives a choice
        for start, rule in fields.items():
            settled = 1 << (start + size) | sum(self.bits[choice] for choice in rule)
            for choice in rule:
                self.keep[choice] &= ~settled
        self.move_at = {slot: (*choice, self.keep[choice]) for slot, choice in choice_at.items()}

    def propagate(self, state: int, grid: list[int]) -> tuple[int, int]:
        """Make all forced choices. Return the new state, and the flag of a dead end or 0."""
        flags, slots, slots_under, move_at = self.flags, self.slots, self.slots_under, self.move_at
        while True:
            spare = state & slots
            spare &= spare + slots  # drop one choice from every rule
            forced = ((spare + slots) ^ state) & flags  # unmet rules with none to spare
            if not forced:
                return state, 0
            while forced:
                flag = forced.bit_length()
                slot = (state & slots_under[flag]).bit_length()
                if not slot:
                    return state, 1 << (flag - 1)
                cell, grid[cell], keep = move_at[slot]
                state &= keep
                forced &= keep  # a choice meets four rules, so skip the other three

    def branches(self, state: int, troubled: int) -> Iterator[tuple[int, int, int]]:
        """Pick a rule with the fewest choices; yield (new state, cell, digit) for each."""
        spare, fewest = state & self.slots, 0
        spare &= spare + self.slots  # nothing is forced, so every unmet rule has two or more
        while not fewest:
            spare &= spare + self.slots
            fewest = ((spare + self.slots) ^ state) & self.flags
        options = state & self.slots_under[(fewest & troubled or fewest).bit_length()]
        while slot := options.bit_length():
            options ^= 1 << (slot - 1)
            cell, digit, keep = self.move_at[slot]
            yield state & keep, cell, digit

    def search(self, grid: list[int]) -> Iterator[list[int]]:
        state = self.flags | self.slots
        for cell, digit in enumerate(grid):
            if digit:
                if not state & self.bits[cell, digit]:
                    return  # an earlier clue ruled this one out
                state &= self.keep[cell, digit]
        stack = [(state, 0, grid[0])]
        troubled = 0  # the flags of the rules that were dead ends recently
        while stack:
            state, cell, grid[cell] = stack.pop()  # no undo: each path overwrites every blank
            state, dead_end = self.propagate(state, grid)
            if dead_end:
                troubled = dead_end | (troubled if troubled.bit_count() < MEMORY else 0)
            elif state:
                stack += self.branches(state, troubled)
            else:
                yield grid.copy()


@cache
def layout(size: int) -> Layout:
    return Layout(*BOXES[size])
