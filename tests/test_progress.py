import io
import os
import time

import nbformat
import pytest

from combsearch import progress as module
from combsearch.course.execute import execute
from combsearch.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def slowly(items):
    for item in items:
        time.sleep(0.11)  # tqdm redraws ten times a second at most
        yield item


def run(monkeypatch, screen, items, delay):
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(module, "DELAY", delay)
    return list(progress(items, total=2))


def test_a_long_run_draws_a_bar_on_a_terminal_and_wipes_it(monkeypatch):
    assert run(monkeypatch, screen := Terminal(), slowly("ab"), 0.01) == ["a", "b"]
    *_, last_line, after = screen.getvalue().split("\r")
    assert " 50% |" in screen.getvalue()
    assert last_line.isspace() and not after


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="Windows has no pseudo-terminals.")
def test_a_terminal_of_unknown_size_gets_the_bar(monkeypatch):
    reader, writer = os.openpty()
    with open(reader, "rb", buffering=0) as shown, open(writer, "w", encoding="utf-8") as screen:
        run(monkeypatch, screen, slowly("ab"), 0.01)
        print("end", file=screen, flush=True)
        assert b"50%" in shown.readline()


def test_an_interrupt_wipes_the_bar(monkeypatch):
    def interrupted():
        yield from slowly("a")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(monkeypatch, screen := Terminal(), interrupted(), 0.01)
    assert "50%" in screen.getvalue()
    assert screen.getvalue().split("\r")[-2].isspace()


@pytest.mark.parametrize(("screen", "delay"), [(Terminal, 3600), (io.StringIO, 0)])
def test_a_short_run_or_a_pipe_gets_nothing(monkeypatch, capsys, screen, delay):
    assert run(monkeypatch, screen := screen(), slowly("ab"), delay) == ["a", "b"]
    assert screen.getvalue() == capsys.readouterr().out == ""


def test_a_notebook_that_a_program_runs_gets_nothing(tmp_path):
    source = "import combsearch.progress as p; p.DELAY = 0; print(*p.progress('ab'))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    execute(notebook, tmp_path)
    assert [output.get("text") for output in notebook.cells[0].outputs] == ["a b\n"]
