import re
import runpy
from itertools import pairwise, permutations
from pathlib import Path

from combsearch import Puzzle, trace

PAGE = Path(__file__).parents[2] / "docs" / "puzzles.md"


def test_the_example_runs_as_written_and_its_tree_holds_every_legal_bench(tmp_path):
    (source,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "example.py").write_text(source, encoding="utf-8")
    names = runpy.run_path(str(tmp_path / "example.py"))

    def is_legal(bench):
        return all(set(pair) not in names["RIVALS"] for pair in pairwise(bench))

    levels = [list(filter(is_legal, permutations(names["GUESTS"], k))) for k in range(5)]
    puzzle = names["Bench"]()
    recorded = trace(names["seatings"], (), puzzle=puzzle)
    assert isinstance(puzzle, Puzzle)
    assert recorded.profile == [len(level) for level in levels]
    assert recorded.result == levels[-1]
    for bench in permutations(names["GUESTS"]):
        assert bool(puzzle.clashes(frozenset(puzzle.marks(bench)))) != is_legal(bench)
