"""Generate combinations: with a loop, with nested comprehensions, with recursion."""

from collections.abc import Hashable, Iterable


def freq(items: Iterable[Hashable]) -> dict[Hashable, int]:
    """How often each item occurs.

    >>> freq("noon")
    {'n': 2, 'o': 2}
    """
    counts: dict[Hashable, int] = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def pythagorean_triples(n: int) -> list[tuple[int, int, int]]:
    """Every right triangle whose sides are whole numbers from 1 to n.

    >>> pythagorean_triples(5)
    [(3, 4, 5), (4, 3, 5)]
    """
    return [
        (a, b, c)
        for a in range(1, n + 1)
        for b in range(1, n + 1)
        for c in range(1, n + 1)
        if a * a + b * b == c * c
    ]


def bit_strings(n: int) -> list[str]:
    """Every string of n bits, in counting order.

    >>> bit_strings(2)
    ['00', '01', '10', '11']
    """
    if not isinstance(n, int) or n < 0:
        raise ValueError(f"n must be a whole number, 0 or more, not {n!r}.")
    if n == 0:
        return [""]  # one string has no bits, which is not the same as no string
    shorter = bit_strings(n - 1)
    return [bit + rest for bit in "01" for rest in shorter]


def subsequences(word: str) -> list[str]:
    """Every way to keep some letters of a word, in order, and drop the others.

    >>> subsequences("go")
    ['', 'o', 'g', 'go']
    """
    if not word:
        return [""]
    shorter = subsequences(word[1:])
    return [first + rest for first in ("", word[0]) for rest in shorter]
