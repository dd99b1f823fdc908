"""What a type checker makes of a user's script."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import workbench

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(__file__).with_name("scripts")


@pytest.fixture(scope="module")
def complaints():
    command = [sys.executable, "-m", "mypy", *sorted(SCRIPTS.glob("*.py"))]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.search(r"^(Found|Success)", said, re.MULTILINE), said
    return set(re.findall(r"(\w+\.py):(\d+): error: .*\[([\w-]+)\]$", said, re.MULTILINE))


def test_each_mistake_is_found_and_the_right_script_passes(complaints):
    lines = enumerate((SCRIPTS / "wrong.py").read_text().splitlines(), 1)
    marked = {("wrong.py", str(number), line.partition("  # ")[2]) for number, line in lines if "  # " in line}
    assert complaints == marked


@pytest.mark.parametrize("name", [name for name in workbench.__all__ if not name.isupper()])
def test_a_public_name_has_a_docstring(name):
    assert (text := getattr(workbench, name).__doc__) and not text.startswith(f"{name}(")  # a dataclass's stand-in
