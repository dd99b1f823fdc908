"""Is 90% good? What three known orders reach, beside an engine whose probe reports its cutoffs."""

from collections.abc import Sequence

from workbench.comparing.findings.counts import Yardstick, first_move_rate
from workbench.measure import cutoffs
from workbench.measure.runner import Runner
from workbench.measure.searcher import Profile
from workbench.sides.resolving import searcher
from workbench.sides.side import Side
from workbench.suites import Position

PRESETS = ("mvv-lva", "classical", "modern")
MOST_DEPTH = 5  # the exact search cannot follow an engine that prunes


def _yardstick(name: str, depth: int, profile: Profile) -> Yardstick:
    stages = [stage for stage in cutoffs.by_stage({(name, depth): profile}) if stage["waste"]]
    worst = max(stages, key=lambda stage: stage["waste"], default={"stage": None})
    return Yardstick(name, depth, cutoffs.first_move_rate(profile), worst["stage"])


def yardsticks(
    runner: Runner, sides: Sequence[Side], positions: Sequence[Position], profiles: cutoffs.Profiles
) -> list[Yardstick]:
    """Measure each such engine at its deepest search, and then each preset. Without such an engine, measure nothing."""
    depth = max(depth for _, depth in profiles)
    engines = [side.name for side in sides if side.is_engine]
    engines = [name for name in engines if first_move_rate(profiles[name, depth]) is not None]
    if not engines:
        return []
    shallow = min(depth, MOST_DEPTH)
    found = runner.run_all([(searcher(name), shallow) for name in PRESETS], positions)
    totals = [Profile.total(count.profile for count in counts if count.profile) for counts in found]
    of_engines = [_yardstick(name, depth, profiles[name, depth]) for name in engines]
    return of_engines + [_yardstick(name, shallow, total) for name, total in zip(PRESETS, totals, strict=True)]
