"""Make the answers copy of a notebook: each starter gives way to its model answer."""

import ast
import re
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from combsearch.course.execute import execute
from combsearch.exercises.checker.catalogue import find
from combsearch.exercises.checker.format import Exercise

# One for each exercise runs after the last cell, and is then removed.
PROOF = "assert check({0}).passed, 'the model answer fails: ' + str(check({0}))"


def exercise_in(cell: NotebookNode) -> str | None:
    """The name of the function that a cell defines and then checks."""
    pattern = r"^def (my_\w+)\(.*^check\(\1\)"
    found = re.search(pattern, cell.source, re.MULTILINE | re.DOTALL)
    return found[1] if found and cell.cell_type == "code" else None


def with_answer(source: str, name: str) -> str:
    """The cell, with the model answer in place of its `def` of this name."""
    lines = source.splitlines()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            lines[node.lineno - 1 : node.end_lineno] = [find(Exercise, name).answer]
            break
    return "\n".join(lines)


def answers_copy(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """The notebook with every exercise solved, and run. A check that fails is an error."""
    solved, proofs = deepcopy(notebook), []
    for cell in solved.cells:
        if name := exercise_in(cell):
            cell.source = with_answer(cell.source, name)
            proofs.append(new_code_cell(PROOF.format(name)))
    solved.cells += proofs
    execute(solved, folder)
    del solved.cells[len(notebook.cells) :]
    return solved
