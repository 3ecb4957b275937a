"""Run the notebooks and save their outputs: python -m tests.tools.refresh [NOTEBOOK ...]"""

import sys
import time
from pathlib import Path

import nbformat

from combsearch.course.execute import execute

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"

if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(NOTEBOOKS.glob("*.ipynb"))):
        notebook, started = nbformat.read(path, as_version=4), time.monotonic()
        execute(notebook, path.parent)
        nbformat.write(notebook, path)
        print(f"{path.name}: {time.monotonic() - started:.1f} s")
