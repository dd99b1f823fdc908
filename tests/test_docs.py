"""The README's and the docs' examples, run page by page in an empty folder, and their links."""

import os
import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|toml|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:py|toml))\n")


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, text in BLOCK.findall(page.read_text()):
        if named := FILE_NAME.match(text):
            Path(named[1]).write_text(text)
        elif language == "python":
            exec(compile(text, str(page), "exec"), names)
        elif language == "console":
            for command in re.findall(r"^\$ workbench (.*)", text.replace("\\\n", ""), re.MULTILINE):
                status, _, errors = cli(*shlex.split(command, comments=True))
                assert status == 0, f"{command}: {errors}"


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted(ROOT.glob("results/**/*.md")), ROOT / "positions/README.md"],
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
