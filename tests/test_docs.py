"""The README's and the docs' examples, run page by page in an empty folder; the output they show; and their links."""

import os
import re
import runpy
from pathlib import Path

import pytest

from tests import examples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if examples.blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    examples.run(page, cli)


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted(ROOT.glob("results/**/*.md")), ROOT / "positions/README.md", ROOT / "CHANGELOG.md"],
    ids=lambda it: os.path.relpath(it, ROOT),
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], anchor


def test_the_reference_is_what_the_code_says():
    for path, text in runpy.run_path(str(ROOT / "docs/reference.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def test_a_wrong_figure_in_the_readme_would_be_noticed(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    [python] = [text for _, text in examples.blocks(ROOT / "README.md", ["python"])]
    (tmp_path / "page.md").write_text(f"```python\n{python.replace('0.61', '0.51')}```\n")
    with pytest.raises(AssertionError, match="the page shows"):
        examples.run(tmp_path / "page.md", cli)
