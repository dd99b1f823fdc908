"""Positions: read, sample, split."""

from workbench.suites.builder import Build, build
from workbench.suites.epd import write_epd
from workbench.suites.position import PHASES, Position, SetLabel, Suite
from workbench.suites.reader import Source, bundled_names, load, load_apart
from workbench.suites.recipe import Recipe
from workbench.suites.sets import duplicates, overlaps, shared_games, split, twin_identity

__all__ = [
    "PHASES",
    "Build",
    "Position",
    "Recipe",
    "SetLabel",
    "Source",
    "Suite",
    "build",
    "bundled_names",
    "duplicates",
    "load",
    "load_apart",
    "overlaps",
    "shared_games",
    "split",
    "twin_identity",
    "write_epd",
]
