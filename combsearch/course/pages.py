"""Turn executed notebooks into web pages that need neither Jupyter nor a network."""

import re
from copy import deepcopy
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from combsearch.course.answers import exercise_in, quiz_in
from combsearch.course.files import title

TEMPLATE = Path(__file__).with_name("template")


def web_pages(
    notebooks: dict[str, NotebookNode], folder: Path, *, slides: bool
) -> dict[str, bytes]:
    """A page or a deck of slides for each notebook, and an index. Pictures come from `folder`."""
    exporter = HTMLExporter(
        template_file="page.html.j2",
        extra_template_paths=[str(TEMPLATE)],
        anchor_link_text="",
        embed_images=True,
    )

    def relink(link: re.Match[str]) -> str:
        return f'href="{link[1]}.html' if unquote(link[1]) in notebooks else link[0]

    def render(name: str, notebook: NotebookNode, **options: bool) -> bytes:
        resources = {"metadata": {"path": str(folder)}, "title": title(name, notebook), **options}
        html, _ = exporter.from_notebook_node(notebook, resources)
        return re.sub(r'href="(?:\./)?([^"]+)\.ipynb', relink, html).encode()

    pages = {"index.html": render("index", contents(notebooks), index=True)}
    for name, notebook in notebooks.items():
        shown = deepcopy(notebook)
        shown.cells = [for_reading(cell) for cell in shown.cells if not slides or on_slides(cell)]
        pages[f"{name}.html"] = render(name, shown, slides=slides)
    return pages


def for_reading(cell: NotebookNode) -> NotebookNode:
    """Drop what is of use only with a kernel, and tag the questions for slides.js."""
    if exercise_in(cell):
        cell.outputs = []  # they say "not tried yet"
        cell.metadata.tags = ["question"]
    elif quiz_in(cell):
        cell.metadata.update(tags=["question"], transient={"remove_source": True})
    return cell


def on_slides(cell: NotebookNode) -> bool:
    """Imports stay off the slides, and so does what a lecturer has marked in JupyterLab."""
    lines = filter(None, cell.source.splitlines())
    if cell.cell_type == "code" and all(line.startswith(("import ", "from ")) for line in lines):
        return False
    return cell.metadata.get("slideshow", {}).get("slide_type") not in ("skip", "notes")


def contents(notebooks: dict[str, NotebookNode]) -> NotebookNode:
    items = "".join(
        f'<li><a href="{quote(name)}.html">{escape(title(name, notebook))}</a></li>'
        for name, notebook in notebooks.items()
    )
    note = "Steppers and quizzes work here. To run a cell, open the course with `combsearch lab`."
    text = f'# Combinatorial search\n\n<ul class="contents">{items}</ul>\n\n{note}'
    index: NotebookNode = new_notebook(cells=[new_markdown_cell(text)])
    return index
