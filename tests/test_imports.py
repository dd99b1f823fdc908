"""The import check of `make lint` can fail."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
CIRCLES = {
    "kernel": "import workbench.kernel.{}",
    "runs": "def late():\n    import workbench.runs.{}",
    "reports": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import workbench.reports.{}",
    "orderers": "from workbench.orderers import {}",
}


def test_a_circle_inside_a_package_is_found_however_it_is_written(tmp_path):
    shutil.copytree(ROOT / "workbench", tmp_path / "workbench", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for package, line in CIRCLES.items():
        (tmp_path / "workbench" / package / "hen.py").write_text(line.format("egg"))
        (tmp_path / "workbench" / package / "egg.py").write_text(line.format("hen"))
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONUTF8": "1"}, capture_output=True)
    assert run.returncode == 1
    for package in CIRCLES:
        assert f"No cycles are allowed in workbench.{package}." in run.stdout.decode()
