"""`combsearch lab`, up to the point where JupyterLab starts."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from combsearch.cli import main
from combsearch.course.files import COURSE, copy_course, create


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """The command lines that JupyterLab would have been started with."""
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    return launches


@contextmanager
def not_root():
    """Permissions do not bind root, so become nobody for a while."""
    was_root = os.geteuid() == 0
    if was_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if was_root:
            os.seteuid(0)


def test_the_first_run_copies_every_notebook(launches, tmp_path, capsys):
    assert main(["lab"]) == 0
    folder = tmp_path / "combsearch-course"
    copied = {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
    assert copied == {path.name: path.read_bytes() for path in COURSE.glob("*.ipynb")}
    assert "00_start.ipynb" in copied
    assert launches[0][0] == str(folder)
    assert str(folder) in capsys.readouterr().out


def test_a_second_run_keeps_an_edit_and_adds_what_is_missing(launches, capsys):
    main(["lab", "mine"])
    Path("mine/00_start.ipynb").write_text("my work")
    Path("mine/04_n_queens.ipynb").rename("mine/old.ipynb")
    assert main(["lab", "mine"]) == 0
    assert Path("mine/00_start.ipynb").read_text() == "my work"
    assert Path("mine/04_n_queens.ipynb").read_bytes() == Path("mine/old.ipynb").read_bytes()
    out = capsys.readouterr().out
    assert "Added 04_n_queens.ipynb." in out
    assert "fresh copy" in out


def test_an_upgrade_adds_its_new_files_and_changes_no_old_one(tmp_path):
    source, mine = tmp_path / "source", tmp_path / "mine"
    create(source / "a.ipynb", b"old")
    copy_course(mine, source)
    (source / "a.ipynb").write_bytes(b"new")
    for name in ["b.ipynb", "data/words.txt", ".ipynb_checkpoints/a.ipynb", "__pycache__/a.pyc"]:
        create(source / name, b"new")
    copy_course(mine, source)
    files = {path.name: path.read_bytes() for path in mine.rglob("*") if path.is_file()}
    assert files == {"a.ipynb": b"old", "b.ipynb": b"new", "words.txt": b"new"}


def test_a_failed_write_leaves_no_half_of_a_file(tmp_path):
    with pytest.raises(TypeError):
        create(tmp_path / "a.ipynb", "not bytes")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["file", "file/inside"])
def test_a_file_in_the_way_is_a_clear_message(launches, capsys, name):
    Path("file").write_text("mine")
    assert (main(["lab", name]), launches) == (1, [])
    assert capsys.readouterr().err.startswith(f"combsearch: Cannot write to {name} (")


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions")
def test_an_unwritable_folder_is_a_clear_message(tmp_path):
    (tmp_path / "locked").mkdir(mode=0o555)
    with pytest.raises(ValueError, match="Permission denied.*another folder"), not_root():
        copy_course(tmp_path / "locked")


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port 9000", "combsearch-course", "--port 9000"),
        ("--port 9000 mine", "mine", "--port 9000"),
        ("--port=9000 mine", "mine", "--port=9000"),
        ("--no-browser mine -y", "mine", "--no-browser -y"),
        ("mine --ServerApp.base_url /x/", "mine", "--ServerApp.base_url /x/"),
    ],
)
def test_unknown_options_go_to_jupyterlab(launches, tmp_path, words, folder, options):
    main(["lab", *words.split()])
    assert launches[0][0] == str(tmp_path / folder)
    assert " ".join(launches[0]).endswith(options)
    assert os.listdir() == [folder]


def test_two_folders_are_refused(launches, capsys):
    assert (main(["lab", "My", "Course"]), os.listdir()) == (1, [])
    assert "Quote" in capsys.readouterr().err


def test_a_setting_of_the_users_replaces_ours(launches):
    main(["lab", "--LabApp.extension_manager=pypi"])
    assert [x for x in launches[0] if x.startswith("--LabApp.ext")] == [
        "--LabApp.extension_manager=pypi"
    ]


@pytest.mark.parametrize(("user", "allowed"), [(0, True), (1000, False)])
def test_allow_root_is_passed_only_as_root(launches, monkeypatch, user, allowed):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    main(["lab"])
    assert ("--allow-root" in launches[0]) == allowed
