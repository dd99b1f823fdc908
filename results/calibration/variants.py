"""The searchers that variants.toml names."""

import tomllib
from pathlib import Path

import workbench
from workbench.api.resolving import variant

HERE = Path(__file__).parent
SEARCH = {"extends": "engine", "table_bits": 16, "memory": "game"}
HALVES = tomllib.loads((HERE / "variants.toml").read_text())
BASELINE = workbench.searcher("modern", SEARCH)


def searcher(half: str, name: str) -> workbench.Searcher:
    changes = HALVES[half][name]
    changed = variant(changes.get("orderer", "modern"), changes.get("set", {}), changes.get("drop", []))
    return workbench.searcher(changed, SEARCH)
