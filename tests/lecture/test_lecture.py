"""The lecture's functions against oracles that share no code with them."""

from collections import Counter
from itertools import combinations, compress, count, islice, permutations, product
from math import hypot

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combsearch import count_calls
from combsearch.lecture import catalog, generate, queens, sudoku, words

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
BOARD = {divmod(i, 9): int(x) for i, x in enumerate(PUZZLE) if x != "."}
UNITS = (
    [[(r, c) for c in range(9)] for r in range(9)]
    + [[(r, c) for r in range(9)] for c in range(9)]
    + [list(product(range(r, r + 3), range(c, c + 3))) for r in (0, 3, 6) for c in (0, 3, 6)]
)


def brute_force(n, k):
    return [
        cols
        for cols in permutations(range(n), k)
        if len({r + c for r, c in enumerate(cols)}) == len({r - c for r, c in enumerate(cols)}) == k
    ]


@seeded
@given(st.text("abc!", max_size=6))
def test_freq_and_subsequences(word):
    assert generate.freq(iter(word)) == Counter(word)
    masks = product([0, 1], repeat=len(word))
    assert generate.subsequences(word) == ["".join(compress(word, mask)) for mask in masks]


@pytest.mark.parametrize("n", range(7))
def test_bit_strings(n):
    assert generate.bit_strings(n) == list(map("".join, product("01", repeat=n)))


def test_pythagorean_triples():
    sides = product(range(1, 27), repeat=2)
    expected = [(a, b, c) for a, b in sides if (c := hypot(a, b)) in range(27)]
    assert generate.pythagorean_triples(26) == expected


@seeded
@given(st.text("aGo1x!", max_size=5))
def test_word_variations(word):
    cases = product(*({x.lower(), x.upper()} for x in word))
    assert sorted(words.capitalizations(word)) == sorted(map("".join, cases))
    swaps = product(*({"a": "a4", "G": "G69", "o": "o0"}.get(x, x) for x in word))
    assert list(words.digit_swaps(word)) == list(map("".join, swaps))


def test_the_word_functions_are_lazy():
    assert next(words.capitalizations("a" * 200)) == "a" * 200
    assert next(words.digit_swaps("a" * 200)) == "a" * 200
    assert list(islice(words.with_reversals(map(str, count(12))), 3)) == ["12", "21", "13"]
    endless = ("aeio" + "u" * (i % 3 == 2) + str(i) for i in count())
    assert list(islice(words.with_all_vowels(endless), 2)) == ["aeiou2", "aeiou5"]


@seeded
@given(*[st.lists(st.sampled_from("ABC"), max_size=4)] * 3)
def test_triple_threats(authors, artists, actors):
    found = catalog.triple_threats(
        [catalog.Novel("", x) for x in authors],
        [catalog.Album("", x) for x in artists],
        [catalog.Movie("", (x, "Z")) for x in actors],
    )
    assert found == [x for x in authors for _ in range(artists.count(x) * actors.count(x))]


def test_can_kill_is_a_walk_in_one_of_eight_directions():
    for p, q in combinations(product(range(5), repeat=2), 2):
        walks = product([-1, 0, 1], [-1, 0, 1], range(1, 5))
        reaches = any((p[0] + down * k, p[1] + right * k) == q for down, right, k in walks)
        assert queens.can_kill(p, q) == queens.can_kill(q, p) == reaches


@pytest.mark.parametrize("n", range(8))
def test_queens_against_brute_force(n):
    assert list(queens.solutions(n)) == brute_force(n, n)
    for k in range(n + 1):
        assert queens.place_queens(n, k) == set(brute_force(n, k))


def test_the_work_that_the_lectures_quote():
    assert len(queens.place_queens(8, 8)) == 92  # OEIS A000170
    assert count_calls(queens.is_safe, lambda: queens.place_queens(8, 8)) == 15_720
    assert count_calls(generate.bit_strings, lambda: generate.bit_strings(10)) == 11
    assert count_calls(sudoku.solve, lambda: sudoku.solve(BOARD)) == 52


@pytest.mark.parametrize("n", [-1, 2.5, "4", None])
def test_a_bad_n_is_refused(n):
    for run in generate.bit_strings, lambda n: queens.place_queens(n, n), queens.solutions:
        with pytest.raises(ValueError, match="whole number"):
            list(run(n))


def test_candidates_are_the_digits_in_no_unit_of_the_cell():
    expected = {
        cell: set(range(1, 10)) - {BOARD.get(x) for unit in UNITS if cell in unit for x in unit}
        for cell in product(range(9), repeat=2)
        if cell not in BOARD
    }
    assert sudoku.candidates(BOARD) == expected


def test_solve_gives_every_completion():
    (solved,) = sudoku.solve(BOARD)
    assert BOARD.items() <= solved.items()
    assert all(sorted(solved[cell] for cell in unit) == list(range(1, 10)) for unit in UNITS)
    corners = [(3, 5), (3, 8), (4, 5), (4, 8)]  # 1 3 over 3 1, which can change places
    ambiguous = {cell: digit for cell, digit in solved.items() if cell not in corners}
    filled = [[board[cell] for cell in corners] for board in sudoku.solve(ambiguous)]
    assert filled == [[1, 3, 3, 1], [3, 1, 1, 3]]
