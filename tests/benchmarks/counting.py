"""count_queens against the usual C program: python -m tests.benchmarks.counting

Needs gcc, and Linux or macOS. Every count is checked against the published one.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from combsearch import count_queens
from combsearch.solvers.queens_published import FAMILIES, SOLUTIONS

ONE_COUNT = """
import resource, sys, combsearch
count = combsearch.count_queens(int(sys.argv[1]), up_to_symmetry=len(sys.argv) > 2)
print(count, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def cpu_time():
    """Of this process and of the programs that it has run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def run(*command):
    """The numbers that a program prints."""
    return [int(word) for word in subprocess.check_output(list(map(str, command))).split()]


def confirm(count, published):
    if count != published:
        sys.exit(f"Counted {count:,}, but the published count is {published:,}.")


def race(entrants, runs, clock):
    """Time each (function, its right answer) in turn, again and again. A list of times for each."""
    times = [[] for _ in entrants]
    for _ in range(runs):
        for (function, published), own in zip(entrants, times, strict=True):
            started = clock()
            count = function()
            own.append(clock() - started)
            confirm(count, published)
    return times


def ratio(slow, fast):
    return median(a / b for a, b in zip(slow, fast, strict=True))


def against_c(n, program, runs):
    entrants = [
        (lambda: run(program, n)[0], SOLUTIONS[n]),
        (lambda: count_queens(n), SOLUTIONS[n]),
        (lambda: count_queens(n, up_to_symmetry=True), FAMILIES[n]),
        (lambda: run(sys.executable, "-c", ONE_COUNT, n)[0], SOLUTIONS[n]),
    ]
    c, ours, families, cold = race(entrants, runs, cpu_time)
    print(
        f"| {n} | {median(c):.3f} s | {median(ours):.3f} s | {ratio(c, ours):.1f} "
        f"| {ratio(c, cold):.2f} | {ratio(families, ours):.2f} |",
        flush=True,
    )


def peak_memory(n):
    count, peak = run(sys.executable, "-c", ONE_COUNT, n, "families")
    confirm(count, FAMILIES[n])
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def gain_from_two_processes(n, runs):
    def with_pool():
        with ProcessPoolExecutor(2) as pool:
            return count_queens(n, executor=pool)

    entrants = [(lambda: count_queens(n), SOLUTIONS[n]), (with_pool, SOLUTIONS[n])]
    return ratio(*race(entrants, runs, time.perf_counter))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", type=int, default=16, choices=range(12, 21), metavar="N")
    parser.add_argument("--runs", type=int, default=5, choices=range(1, 100), metavar="RUNS")
    args = parser.parse_args()
    if not shutil.which("gcc"):
        sys.exit("The baseline is a C program: install gcc.")
    memory = peak_memory(args.largest)  # first, since a new process inherits its parent's peak
    for n in range(12):
        confirm(count_queens(n), SOLUTIONS[n])
        confirm(count_queens(n, up_to_symmetry=True), FAMILIES[n])
    with TemporaryDirectory() as folder:
        program = Path(folder, "queens")
        run("gcc", "-O2", Path(__file__).with_name("queens_baseline.c"), "-o", program)
        print("| n | C | `count_queens` | Speed-up | From a cold start | Cost of families |")
        print("|---|---|---|---|---|---|")
        for n in range(12, args.largest + 1):
            against_c(n, program, args.runs)
    print(f"Both counts equal the published ones for n = 0 to {args.largest}.")
    print(f"Peak memory at n = {args.largest}: {memory:.0f} MB")
    gain = gain_from_two_processes(args.largest, args.runs)
    print(f"Gain from two processes at n = {args.largest}: {gain:.2f}")


if __name__ == "__main__":
    main()
