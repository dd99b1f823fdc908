"""The notebooks run, at a tiny size, in one real kernel; and that kernel survives an interrupt."""

import os
import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
PATIENCE = 600  # seconds; a first run compiles the search


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    private = {"WORKBENCH_TINY": "1", "WORKBENCH_DATA": str(folder / "data"), "IPYTHONDIR": str(folder / "ipython")}
    manager, client = start_new_kernel(cwd=folder, env=os.environ | private, startup_timeout=PATIENCE)
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def run(client, source, watch=None):
    """A cell's reply, and what it displayed."""
    shown = {}

    def hook(message):
        shown.update(message["content"].get("data", {}))
        if watch and message["msg_type"] == "stream":
            watch(message["content"]["text"])

    reply = client.execute_interactive(source, output_hook=hook, timeout=PATIENCE, stop_on_error=False)
    return reply["content"], shown


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_what_it_was_committed_with(kernel, path):
    run(kernel[1], "%reset -f")
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            reply, shown = run(kernel[1], cell.source)
            assert reply["status"] == "ok", "\n".join(reply["traceback"])
            assert set(shown) == {kind for output in cell.outputs for kind in output.get("data", ())}, cell.source


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_clean_and_ends_in_a_finding(path):
    cells = nbformat.read(path, as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert not any(output.get("name") == "stderr" for output in outputs)
    assert cells[-1].source.startswith("## Finding")


def test_a_cell_shows_progress_and_can_be_interrupted(kernel):
    manager, client = kernel
    bars = []

    def interrupt_at_the_first_bar(text):
        if not bars and re.search(r"\d+/2000 .* searches", text):
            bars.append(text)
            manager.interrupt_kernel()

    endless = "import workbench; workbench.count('classical', depth=7, cache=False, jobs=1)"
    reply, _ = run(client, endless, interrupt_at_the_first_bar)
    assert bars
    assert reply["ename"] == "KeyboardInterrupt"
    _, shown = run(client, "int(workbench.count('classical', 'startpos', 1, cache=False).frame.nodes[0]) > 20")
    assert shown["text/plain"] == "True"
    wait = "import threading; [t.join(60) or t.is_alive() for t in threading.enumerate() if 'search' in t.name]"
    assert "True" not in run(client, wait)[1]["text/plain"]
