"""Time and memory of read_sudokus on long files:  python -m tests.benchmarks.reading [COUNT]

The peer is the least that a student would write, with no checks: a list of ints for each line.
"""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from combsearch import read_sudokus
from tests.puzzles.sudoku_layouts import LAYOUTS, solved


def bare_lists(path):
    with path.open() as file:
        return [[int(char) for char in line[:81]] for line in file]


def measure(read, path):
    start = time.process_time()
    count = len(read(path))
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return count, seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_new_process(read, path):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(measure, read, path).result()


def main(most):
    rng = random.Random(0)
    full = [solved(9, rng) for _ in range(1000)]
    puzzles = [[[d * (rng.random() < 0.3) for d in row] for row in grid] for grid in full]
    lines, solutions = ([LAYOUTS["line"](g, "0") for g in grids] for grids in (puzzles, full))
    files = {
        "a puzzle a line": lines,
        "puzzle,solution": map(",".join, zip(lines, solutions, strict=True)),
    }
    print("| File | Puzzles | µs a puzzle | Time / peer's | Peak MB | Memory / peer's |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "puzzles.txt")
        for name, sample in files.items():
            sample = [line + "\n" for line in sample]
            for count in (most // 10, most):
                with path.open("w") as file:
                    file.writelines(islice(cycle(sample), count))
                found, seconds, peak = in_new_process(read_sudokus, path)
                _, peer_seconds, peer_peak = in_new_process(bare_lists, path)
                assert found == count
                print(
                    f"| {name} | {count:,} | {seconds / count * 1e6:.0f} | "
                    f"{seconds / peer_seconds:.1f} | {peak:.0f} | {peak / peer_peak:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
