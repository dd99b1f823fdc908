"""A program that follows the released manual keeps working. `manual/` has that manual's examples, page by page."""

from pathlib import Path

import pytest

from tests import examples
from workbench.cli import make_parser

ROOT = Path(__file__).parents[2]
PAGES = sorted(Path(__file__).with_name("manual").glob("*.md"))
TODAY = [examples.blocks(page) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
CHANGED = [page for page in PAGES if examples.blocks(page) not in TODAY]  # tests/test_docs.py runs the others


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize("page", CHANGED, ids=lambda page: page.name)
def test_its_examples_run(page, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    examples.run(page, cli)


def test_its_long_commands_are_still_understood():
    texts = [text for page in PAGES for _, text in examples.blocks(page, ["sh"])]
    commands = [words for text in texts for words in examples.commands(text)]
    assert len(commands) > 15
    for words in commands:
        make_parser().parse_args(words)
