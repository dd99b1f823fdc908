"""Every bundled experiment is planned whole, and run at a tiny size."""

import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w

import workbench
from workbench.experiments.grid import cells_of
from workbench.experiments.tasks import Planner

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "experiments").glob("*.toml"))
FEW = {part: {"from": part, "limit": 8} for part in ("train", "validation", "test")}
TINY = {
    "count": {"depth": 2, "limit": 2},
    "compare": {"depth": 2, "limit": 2},
    "match": {"games": 2, "nodes": 100, "adjudicate": 50},
    "train": {"depth": 3, "limit": 16, "validation_limit": 16, "rounds": 1, "epochs": 1},
    "tune": {"depth": 2, "trials": 2, "transfer": [], "ties": 0, **FEW},
}
NOT_TINY = ("tc", "movetime", "equal_time", "searches", "positions", "steps", "sampler")


@pytest.fixture
def copy(tmp_path):
    for folder in ("experiments", "results/tournament"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    for number, name in enumerate(tomllib.loads((ROOT / "experiments/public-suites.toml").read_text())["positions"]):
        (tmp_path / "experiments" / name).write_text(f"{workbench.count('none', depth=1, limit=4).frame.fen[number]}\n")
    return tmp_path / "experiments"


def tiny(cells):
    """One cell of each command, and those that train a winner for it."""
    first = {cell.command: cell for cell in reversed(cells)}
    cases = {}
    for cell in cells:
        if cell is first[cell.command] or cell.command == "train":
            by_games = cell.command == "tune" and "games" in cell.keys
            keys = {key: value for key, value in cell.keys.items() if key not in NOT_TINY}
            keys |= {"games": 2, "test_games": 2, "nodes": 100} if by_games else TINY[cell.command]
            if isinstance(keys.get("others"), list):
                keys["others"] = keys["others"][0]
            cases[cell.case or "only"] = {"command": cell.command} | keys
    return {"cases": cases}


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize("name", [path.name for path in FILES])
def test_it_runs(name, copy):
    path = copy / name
    text = path.read_text()
    for engine in ("stockfish", "ethereal-chess", "toga2", "glaurung"):
        if f"uci:{engine}" in text and not (shutil.which(engine) or Path("/usr/games", engine).exists()):
            text = text.replace(f"uci:{engine}", "classical") if name != "engines.toml" else pytest.skip(engine)
    cells = cells_of(path, {key: value for key, value in tomllib.loads(text).items() if key != "format"})
    planner = Planner(path, copy / "out")
    for cell in cells:
        planner.add(cell)
    path.write_text(tomli_w.dumps(tiny(cells)))
    found = workbench.run(path, out=copy / "out")
    assert len(found.frame) and not found.failures


def test_few_scripts_serve_the_findings():
    assert len(list((ROOT / "results").rglob("*.py"))) <= 8
