"""What a run's `run.json` holds."""

from dataclasses import dataclass, field
from typing import Any

from workbench import __version__
from workbench.measure.spot_check import SpotCheck
from workbench.runs.defaults import Defaults
from workbench.runs.layout import Kind

FORMAT = 2


@dataclass
class Header:
    kind: Kind
    spec: dict[str, Any] = field(default_factory=dict)  # the options of its latest command that are not the defaults
    identity: dict[str, str] | None = None  # a hash of each part that must stay the same for it to go on
    defaults: Defaults = field(default_factory=Defaults)
    facts: dict[str, Any] = field(default_factory=dict)  # what `Run.remember` was given, as a document
    finished: bool = False  # whether its latest command came to its end
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # of each engine that is built, by their names
    spot_checks: dict[str, SpotCheck] = field(default_factory=dict)  # of each side
    spoiled: str = ""  # why its work is a mix of two versions of a side, if it is
    format: int = FORMAT  # that it was stored in, which says how its hashes were taken
    version: str = __version__  # of the release that stored it
