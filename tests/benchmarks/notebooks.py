"""Each notebook's time and its kernel's peak memory: python -m tests.benchmarks.notebooks"""

import time

import nbformat

from combsearch.course.execute import execute
from tests.tools.refresh import NOTEBOOKS

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"  # Linux

if __name__ == "__main__":
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        notebook, started = nbformat.read(path, as_version=4), time.monotonic()
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        execute(notebook, NOTEBOOKS)
        peak = int(notebook.cells[-1].outputs[0].text)
        print(f"{path.name:34}{time.monotonic() - started:5.1f} s {peak:5} MB")
