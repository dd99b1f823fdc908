"""The notebooks give their recorded numbers at a tiny size, in one real kernel, which survives an interrupt."""

import re
from pathlib import Path

import nbformat
import pytest

from notebooks import tiny
from notebooks.tiny import run
from tests.support import need

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
FITTED = 0.1  # how far the numbers of a cell with the tag `fitted` may be out: another processor fits other weights


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with tiny.kernel(tmp_path_factory.mktemp("notebooks")) as started:
        yield started


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_gives_the_numbers_that_it_was_committed_with(kernel, path):
    if "your-engine" in path.stem:
        need("git"), need("c++")
    checked = 0
    for cell, kinds, found in tiny.records(kernel[1], nbformat.read(path, as_version=4)):
        stored, advice = cell.metadata.get("tiny", {}), f"run notebooks/renew.py on {path.name}, for\n{cell.source}"
        assert kinds == {kind for output in cell.outputs for kind in output.get("data", ())}, advice
        assert found["source"] == stored.get("source"), advice
        assert found["numbers"].keys() == stored["numbers"].keys(), advice
        margin = FITTED if "fitted" in cell.metadata.get("tags", ()) else 1e-6
        for name in found["numbers"]:
            now, then = (list(map(float, it["numbers"][name].split())) for it in (found, stored))
            assert now == pytest.approx(then, rel=margin, nan_ok=True), f"{name}: {advice}"
            checked += len(now)
    assert checked


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_findings_figures_are_those_that_its_notebook_printed(path):
    notebook = nbformat.read(path, as_version=4)
    assert not tiny.unfounded(notebook)
    notebook.cells[-2].outputs = []
    assert tiny.unfounded(notebook)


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


def test_progress_bars_leave_no_trail(kernel):
    written = []
    slow = "import time; from workbench.progress import progress_bar\n"
    slow += "[time.sleep(0.4) for _ in 'ab' for _ in progress_bar(2, 'x', True, iterable='ab')]"
    kernel[1].execute_interactive(slow, output_hook=written.append, timeout=tiny.PATIENCE)
    kinds = [message["msg_type"] for message in written]
    assert (kinds.count("display_data"), kinds.count("stream")) == (1, 0)
    assert [it["content"]["data"] for it in written if it["msg_type"] == "update_display_data"][-1] == {}
