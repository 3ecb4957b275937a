"""Run a notebook, and leave outputs that read well with no kernel."""

import os
import signal
from pathlib import Path
from subprocess import DEVNULL

from nbclient import NotebookClient
from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
CELL_TIMEOUT = 300  # seconds


def execute(notebook: NotebookNode, folder: Path, *, embed: bool = False) -> None:
    """Run every cell, in `folder`. With `embed`, a stepper's output works with no kernel."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": str(folder)}},
        timeout=CELL_TIMEOUT,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        # nbclient takes over Ctrl-C, and would report it as a dead kernel.
        on_notebook_start=lambda notebook: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    env = {name: value for name, value in os.environ.items() if name != "COMBSEARCH_EMBED"}
    client.execute(env=env | {"COMBSEARCH_EMBED": "1"} if embed else env, stderr=DEVNULL)
    notebook.metadata.update(METADATA)  # the kernel adds its version, which differs by machine
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)  # without its kernel it is an error
