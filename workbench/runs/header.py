"""What a run's `run.json` holds."""

from dataclasses import dataclass, field
from typing import Any

FORMAT = 2


@dataclass
class Header:
    kind: str  # count, comparison, match, study, training or experiment
    spec: dict[str, Any] = field(default_factory=dict)  # the options of its latest command that are not the defaults
    identity: dict[str, str] | None = None  # a hash of each part that must stay the same for it to go on
    defaults: dict[str, Any] = field(default_factory=dict)  # those of the release that began it, where today's differ
    facts: dict[str, Any] = field(default_factory=dict)  # what it found out once and keeps, such as measured odds
    finished: bool = False  # whether its latest command came to its end
    files: dict[str, Any] = field(default_factory=dict)  # for each engine that is built, the hashes of its files
    spot_checks: dict[str, Any] = field(default_factory=dict)  # for each side, a few searches with their results
    spoiled: str = ""  # why its work is a mix of two versions of a side, if it is
    format: int = FORMAT
