"""How a budget of searches is shared out. Each depth of each position counts as a search."""

from time import perf_counter

from workbench.runs.run import Run
from workbench.tuning.climbing import PAIR
from workbench.tuning.measuring import Measurer
from workbench.tuning.plan import Plan
from workbench.tuning.standing import judging_positions

TIMED = 32  # positions, by whose pace a time becomes a number of searches
DEAR_PAIRS = 32  # where each change of values needs a build
DEAR_TRIALS = 160  # about, besides two for each value
SIDES = 3  # that go to train and validation in a round: the start, and what each stage ends with


def _searches_in_time(measurer: Measurer) -> int:
    """Up to half of the time is kept for the verdict."""
    plan = measurer.plan
    positions = plan.sets["train"].positions[:TIMED]
    measurer.search([plan.start], positions[:1], cache=False, progress=False)  # compiles
    began = perf_counter()
    measurer.search([plan.start], positions, cache=False, progress=False)
    pace = (perf_counter() - began) / len(positions)
    builds = (DEAR_TRIALS + 2 * len(plan.space.axes)) * plan.start.build_seconds / measurer.runner.workers.size
    seconds = float(plan.spec.budget or 0)
    seconds -= min(judging_positions(plan) * pace + builds, seconds / 2)
    return int(seconds / pace) * len(plan.depths)


def rounds_of(run: Run, measurer: Measurer) -> list[int]:
    """The searches of each round of `climb`. They are stored, so that it goes on alike; a raised budget adds one."""
    plan = measurer.plan
    rounds = list(run.facts.get("rounds", []))
    asked = [plan.spec.searches, plan.spec.budget]
    if asked != run.facts.get("asked"):
        total = plan.searches
        if plan.spec.budget:
            total = min(_searches_in_time(measurer), plan.spec.searches or 10**12)
        rounds += [total - sum(rounds)] if total > sum(rounds) else []
        run.remember(rounds=rounds, asked=asked)
    return rounds


def climbing_sizes(plan: Plan, rounds: list[int], turns: float) -> tuple[list[int], int]:
    """The games of each round, and of one side of a mirrored pair. A game has so many `turns`."""
    kept = SIDES * (len(plan.validation) + plan.train_size)
    games = [max(int((searches / len(plan.depths) - kept) / turns), 0) for searches in rounds]
    pair = max(round(PAIR / turns), 1)
    if plan.start.build_seconds and games:
        pair = max(pair, games[0] // (2 * DEAR_PAIRS))
    return games, pair
