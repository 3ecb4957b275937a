from itertools import permutations

import numpy as np
import pytest

from combsearch import queens_playground


@pytest.mark.parametrize("n", range(1, 8))
def test_the_browser_is_given_every_solution(n):
    expected = [
        list(cols)
        for cols in permutations(range(n))
        if len({c + r for r, c in enumerate(cols)}) == n == len({c - r for r, c in enumerate(cols)})
    ]
    assert queens_playground(n).solutions == expected


def test_the_largest_board_has_the_published_count():
    assert len(queens_playground(10).solutions) == 724


def test_a_numpy_integer_is_a_whole_number():
    assert queens_playground(np.int64(4)).n == 4


@pytest.mark.parametrize("n", [-1, 0, 11, 10**9])
def test_a_size_past_the_limit_is_refused(n):
    with pytest.raises(ValueError, match="from 1 to 10"):
        queens_playground(n)


@pytest.mark.parametrize("n", [4.0, "4", None, True, (4,), np.array([4, 5])])
def test_a_size_must_be_a_whole_number(n):
    with pytest.raises(TypeError, match="whole number"):
        queens_playground(n)


def test_a_saved_notebook_shows_the_board_and_says_to_run_the_cell():
    data, _ = queens_playground(5)._repr_mimebundle_()
    assert data["text/html"].count("<td") == 25
    assert "Run this cell" in data["text/html"]
