"""Open a folder in JupyterLab, with settings that keep it off the network."""

import os
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import flags as server_flags
from jupyterlab.labapp import LabApp

from combsearch.course.execute import keep_stills

DEFAULTS = {
    "--LabApp.default_url": "/lab/tree/00_start.ipynb",
    "--LabApp.news_url": "None",
    "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager": "readonly",  # the usual one lists what PyPI offers
    "--ContentsManager.pre_save_hook": "combsearch.course.lab.before_save",
}


def split_arguments(words: list[str]) -> tuple[Path, list[str]]:
    """Tell the folder from JupyterLab's options. Only JupyterLab knows which take a value.

    >>> folder, options = split_arguments(["--port", "9000", "--no-browser", "week1"])
    >>> folder.name, options
    ('week1', ['--port', '9000', '--no-browser'])
    """
    flags = {*LabApp.flags, *server_flags}
    folders: list[str] = []
    options: list[str] = []
    value_due = False
    for word in words:
        is_option = word.startswith("-")
        (options if is_option or value_due else folders).append(word)
        value_due = is_option and "=" not in word and word.lstrip("-") not in flags
    if len(folders) > 1:
        raise ValueError(f"Name one folder, not {len(folders)}. Quote a name that has spaces.")
    return Path(folders[0] if folders else "combsearch-course"), options


def lab_arguments(folder: Path, options: list[str]) -> list[str]:
    """JupyterLab's command line. It refuses a setting given twice, so ours give way."""
    given = {word.partition("=")[0] for word in options}
    ours = [f"{name}={value}" for name, value in DEFAULTS.items() if name not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    return [str(folder.resolve()), *ours, *options]


def without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """With news turned off, the page would still open with a box that offers it."""
    disabled = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def before_save(model: dict[str, Any], **_: Any) -> None:
    """So that a notebook opened tomorrow shows pictures, and not "model not found"."""
    if model.get("type") == "notebook":
        keep_stills(model.get("content") or {})


def launch(folder: Path, options: list[str]) -> None:
    """Serve the folder until the user stops the server."""
    # Otherwise a "python3" kernel in the home folder may win, and it cannot import combsearch.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    LabApp.serverapp_config["tornado_settings"] = {"page_config_hook": without_news}
    LabApp.launch_instance(lab_arguments(folder, options))  # type: ignore[no-untyped-call]
