"""Solve Sudoku in plain Python by keeping the whole puzzle in one big integer.

A *choice* puts a digit in a cell. A *rule* lists choices of which exactly one must be made: each
cell needs one digit, and each row, column and box needs each digit once. The *state* gives every
rule a field: a flag that stays 1 until the rule is met, then one slot per choice, 1 while the
choice is possible. A 9x9 puzzle has 324 fields like these:

    1 001000100   two choices left          1 000000000   none left: a dead end
    1 000010000   one left: it is forced    0 000000000   the rule is met

Making a choice is one AND with a mask. Adding 111111111 to a field's slots subtracts one from
them, and carries into the flag unless they were all 0, so one addition examines every rule.
"""

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from itertools import product
from operator import and_, getitem, or_
from typing import Any

from combsearch.puzzles.reader import read_sudoku
from combsearch.puzzles.sudoku import BOXES, Sudoku, from_mapping

MEMORY = 100  # forget the dead ends when this many rules have been one, to follow the search
Grid = list[int]  # row by row, with 0 for a blank


def solve_sudoku(puzzle: Any) -> Sudoku | None:
    """A solution, or None if there is none.

    >>> solve_sudoku("1... ..2. .3.. ...4").rows
    ((1, 2, 4, 3), (3, 4, 2, 1), (4, 3, 1, 2), (2, 1, 3, 4))
    """
    return next(sudoku_solutions(puzzle), None)


def sudoku_solutions(puzzle: Any) -> Iterator[Sudoku]:
    """Every solution, lazily, of a Sudoku, a {(row, col): digit} or what `read_sudoku` reads.

    >>> sum(1 for _ in sudoku_solutions("." * 16))
    288
    """
    sudoku = as_sudoku(puzzle)
    return (Sudoku(bytes(grid), sudoku.symbols) for grid in search(list(sudoku._digits)))


def as_sudoku(puzzle: Any) -> Sudoku:
    return from_mapping(puzzle) if isinstance(puzzle, Mapping) else read_sudoku(puzzle)


def search(grid: Grid) -> Iterator[Grid]:
    """Fill the blanks of `grid` in place, and yield it whenever it is a solution.

    Nothing is ever undone: each path to a solution overwrites every blank.
    """
    flags, slots, keep_of, slots_under, choice_at = masks(round(len(grid) ** 0.5))
    state = reduce(and_, map(getitem, keep_of, grid))
    if (state & flags).bit_count() != 4 * grid.count(0):
        return  # a clue meets four rules, unless it clashes and so shares one with another clue
    untried: list[tuple[int, int]] = []  # (state, slot): the guesses to come back to
    troubled = 0  # the flags of the rules that were dead ends recently
    while True:
        spare = state & slots
        spare &= spare + slots  # drop one choice from every rule
        carries = spare + slots
        if forced := (carries ^ state) & flags:  # the unmet rules with no choice to spare
            while slot := (state & slots_under[forced.bit_length()]).bit_length():
                cell, grid[cell], keep = choice_at[slot]
                state &= keep
                forced &= keep  # the choice may meet other forced rules too
            if not forced:
                continue  # all are met, which may have forced more
            dead_end = 1 << (forced.bit_length() - 1)
            troubled = dead_end | (troubled if troubled.bit_count() < MEMORY else 0)
        elif state:
            fewest = 0
            while not fewest:  # drop more choices until some rule runs out
                spare &= carries
                carries = spare + slots
                fewest = (carries ^ state) & flags
            # Guess where the search has been failing, for that is where the difficulty is.
            options = state & slots_under[(fewest & troubled or fewest).bit_length()]
            while slot := options.bit_length():
                untried.append((state, slot))
                options ^= 1 << (slot - 1)
        else:
            yield grid
        if not untried:
            return
        state, slot = untried.pop()
        cell, grid[cell], keep = choice_at[slot]
        state &= keep


@cache
def masks(size: int) -> tuple[int, int, list[list[int]], list[int], list[tuple[int, int, int]]]:
    """The tables for one size of grid. Bit positions count from 1, like `int.bit_length`.

    - `flags`, `slots`: every flag, and every slot.
    - `keep_of[cell][digit]`: the bits that survive a choice. All survive a blank, digit 0.
    - `slots_under[flag]`: the slots of a rule.
    - `choice_at[slot]`: the (cell, digit, keep) that a slot stands for.
    """
    height, width = BOXES[size]
    rules: list[list[tuple[int, int]]] = [[] for _ in range(4 * size**2)]
    for row, col, d in product(range(size), repeat=3):
        box = row // height * height + col // width
        for kind, (i, j) in enumerate([(box, d), (col, d), (row, d), (row, col)]):
            rules[(kind * size + i) * size + j].append((row * size + col, d + 1))
    fields = {index * (size + 1): rule for index, rule in enumerate(rules)}  # by bit offset
    length = len(fields) * (size + 1)

    slots_under, bits = [0] * (length + 1), [[0] * (size + 1) for _ in range(size**2)]
    for start, rule in fields.items():
        slots_under[start + size + 1] = (2**size - 1) << start
        for place, (cell, digit) in enumerate(rule):
            bits[cell][digit] |= 1 << (start + place)  # a choice has a slot in four rules

    everything, slots = 2**length - 1, reduce(or_, slots_under)
    keep_of = [[everything] * (size + 1) for _ in range(size**2)]
    for start, rule in fields.items():
        settled = 1 << (start + size) | sum(bits[cell][digit] for cell, digit in rule)
        for cell, digit in rule:
            keep_of[cell][digit] &= ~settled

    choice_at = [(0, 0, 0)]
    for rule in rules:  # its slots, then a filler for its flag
        choice_at += [(cell, digit, keep_of[cell][digit]) for cell, digit in rule] + [(0, 0, 0)]
    return everything ^ slots, slots, keep_of, slots_under, choice_at
