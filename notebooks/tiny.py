"""Runs a notebook at its tiny size, for the numbers that `renew.py` records and tests/test_notebooks.py checks.

A cell's metadata `shrink` has the pieces of its source that are then replaced, so a reader sees none of this.
Both sizes are run at a renewal. So when the tiny numbers change, the stored outputs are stale too.
A cell with the tag `timed` has no recorded numbers, since what it finds depends on measured times.
"""

import ast
import json
import os
import re
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

from workbench.files import digest

PATIENCE = 600  # seconds; a first run compiles the search
COLUMNS = ("nodes", "score", "ratio", "low", "high", "gap_closed", "cutoffs", "waste", "missed_ratio")  # no time
FIGURE = re.compile(r"\d+\.\d+%?|\d+%")
ASK = f"__import__('runpy').run_path({__file__!r})['numbers_in'](globals())"


def numbers_in(names):
    """In the kernel: those of every result and frame that has a name, or that the last cell showed."""
    named, found = {name: value for name, value in names.items() if not name.startswith("_")}, {}
    if not any(value is names.get("_") for value in named.values()):
        named["shown"] = names.get("_")
    for name, value in named.items():
        for at, item in enumerate(value if isinstance(value, list) else [value]):
            frame = getattr(item, "frame", item)
            if type(frame).__name__ == "DataFrame":
                for column in frame.columns.intersection(COLUMNS):
                    cells = " ".join(f"{cell:.7g}" for cell in frame[column].astype(float))
                    found[f"{name}[{at}].{column}" if at else f"{name}.{column}"] = cells
    return json.dumps(found)


@contextmanager
def kernel(folder):
    private = {"WORKBENCH_DATA": str(folder / "data"), "IPYTHONDIR": str(folder / "ipython")}
    manager, client = start_new_kernel(cwd=folder, env=os.environ | private, startup_timeout=PATIENCE)
    try:
        yield manager, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def run(client, source, watch=None, **options):
    """A cell's reply, and what it displayed."""
    shown = {}

    def hook(message):
        content = message["content"]
        if not content.get("transient"):
            shown.update(content.get("data", {}))
        elif watch:  # a progress bar, which is written over in place
            watch(content["data"].get("text/plain", ""))

    reply = client.execute_interactive(source, output_hook=hook, timeout=PATIENCE, stop_on_error=False, **options)
    return reply["content"], shown


def shrunk(cell):
    source = cell.source
    for full, small in cell.metadata.get("shrink", {}).items():
        assert full in source, f"the metadata `shrink` names {full!r}, which is not in\n{source}"
        source = source.replace(full, small)
    return source


def records(client, notebook):
    """Each code cell, the kinds of its output, and what to record of it: its source, and the numbers that are new."""
    run(client, "%reset -f")
    before = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            reply, shown = run(client, shrunk(cell), user_expressions={"numbers": ASK})
            if reply["status"] != "ok":
                raise RuntimeError("\n".join(reply["traceback"]))
            now = json.loads(ast.literal_eval(reply["user_expressions"]["numbers"]["data"]["text/plain"]))
            new = {name: cells for name, cells in now.items() if cells != before.get(name)}
            if "timed" in cell.metadata.get("tags", ()):
                new = {}
            before = now
            yield cell, set(shown), {"source": digest(cell.source), "numbers": new}


def unfounded(notebook):
    """The finding's decimals and percentages that neither the last code cell printed nor the introduction quotes."""
    introduction, *_, last, finding = notebook.cells
    printed = "".join(output.get("text", "") for output in last.get("outputs", ()))
    return set(FIGURE.findall(finding.source)) - set(FIGURE.findall(f"{printed} {introduction.source}"))
