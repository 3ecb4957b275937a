"""What nbval cannot see: that the notebooks are whole, and teach the package's own code."""

import ast
import re
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOKS = {x.name: nbformat.read(x, as_version=4) for x in sorted(ROOT.glob("notebooks/*.ipynb"))}
every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)


def code_cells(name):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == "code"]


def essence(node):
    """A definition without the annotations, docstring and argument checks that a cell omits."""
    if isinstance(node, ast.FunctionDef):
        node.returns, node.body = None, node.body[bool(ast.get_docstring(node)) :]
        while isinstance(node.body[0], ast.If) and isinstance(node.body[0].body[0], ast.Raise):
            del node.body[0]
        for argument in node.args.args:
            argument.annotation = None
        node.body = [
            ast.Assign([x.target], x.value, lineno=0) if isinstance(x, ast.AnnAssign) else x
            for x in node.body
        ]
    return ast.unparse(node)


def definitions(source):
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, essence(node)
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).isupper():
            yield ast.unparse(node.targets[0]), essence(node)


LECTURE = {
    name: text
    for module in ROOT.glob("combsearch/lecture/*.py")
    for name, text in definitions(module.read_text(encoding="utf-8"))
}
TAUGHT = [
    (name, *definition)
    for name in NOTEBOOKS
    for cell in code_cells(name)
    for definition in definitions(cell.source)
    if definition[0] in LECTURE
]


@pytest.mark.parametrize(
    ("notebook", "name", "text"), TAUGHT, ids=[f"{x[0]}:{x[1]}" for x in TAUGHT]
)
def test_a_cell_defines_what_the_package_does(notebook, name, text):
    assert text == LECTURE[name]


def test_every_lecture_function_is_a_def_in_some_cell():
    functions = {name for name, text in LECTURE.items() if text.startswith("def ")}
    assert len(functions) > 10
    assert functions <= {name for _, name, _ in TAUGHT}


@every_notebook
def test_every_cell_has_run_in_order_and_cleanly(name):
    cells = code_cells(name)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"


@every_notebook
def test_outputs_read_well_with_no_kernel(name):
    assert "widgets" not in NOTEBOOKS[name].metadata
    for cell in code_cells(name):
        for output in cell.outputs:
            data = output.get("data", {})
            assert set(data) <= {"text/plain", "text/html", "text/markdown", "image/png"}
            assert "<script" not in data.get("text/html", "")


@every_notebook
def test_nbval_compares_nearly_every_cell(name):
    cells = code_cells(name)
    excused = [x for x in cells if "nbval" in f"{x.source} {x.metadata.get('tags')}".lower()]
    assert len(excused) <= len(cells) / 20


@every_notebook
def test_links_lead_to_the_next_notebook(name):
    prose = "\n".join(x.source for x in NOTEBOOKS[name].cells if x.cell_type == "markdown")
    links = set(re.findall(r"\]\((?!https://)([^)#]+)", prose))
    assert links <= set(NOTEBOOKS)
    assert links >= set(list(NOTEBOOKS)[list(NOTEBOOKS).index(name) + 1 :][:1])
