"""Is 90% good? What three known orders reach, beside an engine whose probe reports its cutoffs."""

from collections.abc import Sequence

from workbench.measure import cutoffs
from workbench.measure.runner import Runner
from workbench.measure.searcher import Profile
from workbench.rows import Row
from workbench.sides.resolving import searcher
from workbench.sides.side import Side
from workbench.suites import Suite

PRESETS = ("mvv-lva", "classical", "modern")
MOST_DEPTH = 5  # the exact search cannot follow an engine that prunes


def _row(name: str, depth: int, profile: Profile) -> Row:
    stages = [stage for stage in cutoffs.by_stage({(name, depth): profile}) if stage["waste"]]
    worst = max(stages, key=lambda stage: stage["waste"], default={"stage": None})
    return {
        "orderer": name,
        "depth": depth,
        "first_move_rate": cutoffs.first_move_rate(profile),
        "stage": worst["stage"],
    }


def yardsticks(runner: Runner, sides: Sequence[Side], suite: Suite, profiles: cutoffs.Profiles) -> list[Row]:
    """A row for each such engine at its deepest search, and then, if there is any, one for each preset."""
    depth = max(depth for _, depth in profiles)
    engines = [
        side.name for side in sides if side.is_engine and cutoffs.first_move_rate(profiles[side.name, depth]) >= 0
    ]
    if not engines:
        return []
    shallow = min(depth, MOST_DEPTH)
    found = runner.run_all([(searcher(name), shallow) for name in PRESETS], suite.positions)
    totals = [Profile.total(count.profile for count in counts if count.profile) for counts in found]
    rows = [_row(name, depth, profiles[name, depth]) for name in engines]
    return rows + [_row(name, shallow, total) for name, total in zip(PRESETS, totals, strict=True)]
