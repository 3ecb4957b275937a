"""Write every copy of the course from the one set of notebooks."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from combsearch.course.answers import answers_copy
from combsearch.course.execute import execute
from combsearch.course.files import (
    copy_course,
    course_files,
    create,
    read_notebooks,
    require_writable,
)
from combsearch.course.pages import web_pages

RECORD = ".combsearch-export.json"  # {path: SHA-256} of each file as an export wrote it


def export_course(source: Path, folder: Path) -> None:
    """Write student/, answers/, html/ and slides/. If a notebook fails, write nothing."""
    if folder.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{folder} is within the course itself. Name a folder outside {source}.")
    files = course_files(source)
    notebooks = read_notebooks(files)
    require_writable(folder)
    pages = [f"{name}.html" for name in ["index", *notebooks]]
    plan = {"student": [*files], "answers": [*files], "html": pages, "slides": pages}
    refuse_to_overwrite(folder, [copy for copy in plan if not (folder / copy).is_dir()])
    refuse_to_overwrite(folder, [f"{copy}/{name}" for copy in plan for name in plan[copy]])

    answers = dict(files)
    with TemporaryDirectory() as temp:  # a notebook may write files where it runs
        copy_course(Path(temp), source)
        for number, (name, notebook) in enumerate(notebooks.items(), 1):
            print(f"Running {name} ({number} of {len(notebooks)})", flush=True)
            answers[f"{name}.ipynb"] = run(name, notebook, Path(temp))
        html = web_pages(notebooks, Path(temp), slides=False)
        slides = web_pages(notebooks, Path(temp), slides=True)
    copies = {"student": files, "answers": answers, "html": html, "slides": slides}
    write(folder, {f"{copy}/{name}": copies[copy][name] for copy in plan for name in plan[copy]})


def run(name: str, notebook: NotebookNode, folder: Path) -> bytes:
    """Run a notebook, in place, for the pages; and return the file of its answers copy."""
    try:
        solved = answers_copy(notebook, folder)
        execute(notebook, folder, embed=True)
        return f"{nbformat.writes(solved)}\n".encode()
    except CellExecutionError as error:
        cause = f"{error.ename}: {' '.join(error.evalue.split())}"
    except CellTimeoutError:
        cause = "a cell did not end"
    except (DeadKernelError, SyntaxError, ValueError) as error:
        cause = str(error)
    raise ValueError(f"Nothing was exported, because {name}.ipynb failed: {cause}")


def read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # then no file counts as ours


def refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    """Fail if any of these files is there, unless it is just as an export left it."""
    record = read_record(folder)

    def is_ours(name: str) -> bool:
        path = folder / name
        is_file = path.is_file() and not path.is_symlink()
        return is_file and sha256(path.read_bytes()).hexdigest() == record.get(name)

    theirs = [name for name in names if os.path.lexists(folder / name) and not is_ours(name)]
    if theirs:
        why = "was edited after the last export" if theirs[0] in record else "is not from an export"
        others = f", and {len(theirs) - 1} more would be lost" if len(theirs) > 1 else ""
        raise ValueError(
            f"Nothing was exported: {folder / theirs[0]} {why}{others}. "
            "Move what you want to keep, or name another folder."
        )


def write(folder: Path, files: dict[str, bytes]) -> None:
    refuse_to_overwrite(folder, files)  # again: running the notebooks took minutes
    record = read_record(folder)
    try:
        for name, content in files.items():
            (folder / name).unlink(missing_ok=True)
            create(folder / name, content)
            record[name] = sha256(content).hexdigest()
    finally:
        (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
