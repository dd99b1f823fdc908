"""The defaults under which a run was begun. It goes on under them, whatever a later release would choose."""

from dataclasses import dataclass, field
from typing import Any, Literal

from workbench.specs.shared import USUAL_DEPTHS


@dataclass(frozen=True)
class Defaults:
    """A new run has `Defaults()`, but for its sampler, its steps and its clocks."""

    search: dict[str, Any] = field(default_factory=dict)  # settings of our search
    depths: tuple[int, ...] = USUAL_DEPTHS  # of a comparison or a study
    skips_choosers: bool = True  # a match plays no opening that chose one of its sides
    tries_clocks: bool = True  # for an engine that ignores `go nodes`
    clocks: dict[str, str] = field(default_factory=dict)  # that were found for such an engine, by the nodes a move
    nodes: int | None = None  # a move; None stands for the usual number
    elo: str = "normalized"  # the kind of Elo that an SPRT's bounds are in
    in_matches: dict[str, Any] = field(default_factory=dict)  # parameters that every orderer gets when it plays
    ranges: dict[str, dict[str, Any]] = field(default_factory=dict)  # the ends of a study's parameters, by their names
    sampler: str | None = None  # that a study has chosen for itself
    steps: dict[str, dict[str, Any]] | None = None  # the built-in steps of `--grow`, by their names
    rounding: Literal["random", "nearest"] = "random"  # of SPSA's shifts, to a grid
