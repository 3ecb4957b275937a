"""The ways of writing a Sudoku's digits, and how to tell which one a grid uses.

Here a grid is a str with one character a cell, in capitals. A number from 10 to 16 is the one
character ⑩ to ⑯, and a space is a cell with nothing in it.
"""

from collections.abc import Sequence
from functools import lru_cache

NUMBERS = "0123456789⑩⑪⑫⑬⑭⑮⑯"
HEX = "0123456789ABCDEFG"
LETTERS = "ABCDEFGHIJKLMNOP"


def alphabets(size: int) -> list[str]:
    """Each way to write the digits of a grid of this size, the likeliest first."""
    from_one = [HEX[1 : size + 1], NUMBERS[1 : size + 1]]
    from_zero = [HEX[:size], NUMBERS[:size]]
    return from_one + from_zero + [LETTERS[:size]] * (size >= 9)


def alphabet_of(grid: str, size: int, blank: str | None = None) -> str | None:
    """The alphabet that leaves one mark over, the blank, or None if no alphabet does.

    >>> alphabet_of("1200" * 4, 4), alphabet_of("120." * 4, 4), alphabet_of("125." * 4, 4)
    ('1234', '0123', None)
    """
    used = frozenset(grid)
    if blank is not None:
        used = used.difference(blank.upper(), " ") | {"."}
    elif size >= 9 and len(used) == size == grid.count("0") and is_full_from_zero(grid, size):
        used |= {"."}
    alphabet = fitting_alphabet(used, size)
    zero_is_a_digit = alphabet is not None and alphabet[0] == "0"
    return None if zero_is_a_digit and blank is None and grid.count("0") > size else alphabet


def is_full_from_zero(grid: str, size: int) -> bool:
    """Is this a solved grid that counts from 0, and not a puzzle with 0 for a blank?"""
    rows = {frozenset(grid[start : start + size]) for start in range(0, len(grid), size)}
    return rows in ({frozenset(HEX[:size])}, {frozenset(NUMBERS[:size])})


@lru_cache(maxsize=4096)
def fitting_alphabet(used: frozenset[str], size: int) -> str | None:
    if len(used) == 1 and used != {"X"} and min(used).isalpha():
        return None  # more likely a key held down than an empty puzzle
    for alphabet in alphabets(size):
        left = used.difference(alphabet)
        if len(left) <= 1 and left.isdisjoint(NUMBERS[1:]):
            return alphabet
    return None


@lru_cache(maxsize=64)
def symbols_of(alphabet: str) -> Sequence[str]:
    """An alphabet as a person writes it, with ⑩ as 10."""
    return alphabet if alphabet.isascii() else tuple(str(NUMBERS.index(c)) for c in alphabet)


def reads_back(symbols: Sequence[str], digits: Sequence[int]) -> bool:
    """Would a reader take these digits, written in these symbols, for the same digits?"""
    for alphabet in alphabets(len(symbols)):
        if tuple(symbols_of(alphabet)) == tuple(symbols):
            grid = "".join(("." + alphabet)[digit] for digit in digits)
            guess = alphabet_of(grid, len(symbols))
            return guess is not None and guess[0] == alphabet[0]
    return False
