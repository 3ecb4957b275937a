"""Run a notebook, and leave outputs that read well with no kernel."""

import os
from collections.abc import Mapping
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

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
    )
    env = {name: value for name, value in os.environ.items() if name != "COMBSEARCH_EMBED"}
    env |= {"COMBSEARCH_EMBED": "1"} if embed else {}
    # Cell by cell, because client.execute() takes over Ctrl-C and reports it as a dead kernel.
    with client.setup_kernel(env=env, stderr=DEVNULL):
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
    notebook.metadata.update(METADATA)  # the kernel adds its version, which differs by machine
    keep_stills(notebook)


def keep_stills(notebook: Mapping[str, Any]) -> None:
    """Drop the live view of each widget that has a still. Without its kernel it is an error."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "text/html" in data or "image/png" in data:
                data.pop(WIDGET_VIEW, None)
