"""For a grid, the workbench tests whether an effect changes from one depth to another, or from one suite to another.
It tests both the figure `alone` and the figure `last` of each effect.

Each pair of depths is compared by a t test on the logarithms of the effect. The test is paired, since the depths share
their positions. Two suites are compared in the same way, but only the games that are in both are paired. The degrees of
freedom are those of the suite with fewer games. Each p-value is multiplied by the number of all the tests (Bonferroni's
rule), and an effect *differs* if the result is under 0.05. So a grid in which nothing differs reports a difference at
most 1 time in 20. A difference that is not found may still exist, and may need more positions.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import pandas as pd

from workbench.measure.effects import contrasts
from workbench.measure.estimates import CONFIDENCE, Floats

COLUMNS = ["effect", "setting", "between", "first", "second", "first_ratio", "second_ratio", "p", "differs"]
ROUNDING = 1e-12


class _Mean(NamedTuple):
    """The mean logarithm of an effect, at one depth or on one suite."""

    level: Any
    log: float
    errors: "pd.Series[float]"  # each game's part in its error: their squares add up to its variance

    @classmethod
    def of(cls, level: Any, logs: Floats, games: Sequence[Any]) -> Self:
        errors = pd.Series((logs - logs.mean()) / len(logs)).groupby(list(games)).sum()
        correction = len(errors) / max(len(errors) - 1, 1)
        return cls(level, float(logs.mean()), errors * math.sqrt(correction))


def _p_value(first: _Mean, second: _Mean) -> float:
    """Test whether two means are equal. A single game allows no test, and gives NaN."""
    from scipy.special import stdtr

    games = min(len(first.errors), len(second.errors))
    if games < 2:
        return math.nan
    errors = first.errors.sub(second.errors, fill_value=0)
    error = max(math.sqrt(errors @ errors), ROUNDING)
    return float(2 * stdtr(games - 1, -abs(first.log - second.log) / error))


def _means(
    frame: pd.DataFrame, factors: Sequence[str], between: str, names: Mapping[str, str]
) -> Mapping[tuple[str, str], list[_Mean]]:
    """Give each effect and setting its mean at each value of the column `between`."""
    means = defaultdict(list)
    for level, rows in frame.groupby(between, sort=False):
        for effect in contrasts(rows, factors, "nodes", names, size=1):
            has_other_factors = effect.logs.shape[1] > 1
            for setting, logs in effect.by_setting.items():
                if setting == "alone" or has_other_factors:
                    means[effect.names[0], setting].append(_Mean.of(level, logs, effect.games))
    return means


def _tests(means: Sequence[_Mean]) -> Iterator[dict[str, Any]]:
    for first, second in itertools.combinations(means, 2):
        if not math.isnan(p := _p_value(first, second)):
            ratios = {"first_ratio": math.exp(first.log), "second_ratio": math.exp(second.log)}
            yield {"first": first.level, "second": second.level, **ratios, "p": p}


def differences(
    frame: pd.DataFrame, factors: Sequence[str], panels: Sequence[str], names: Mapping[str, str]
) -> pd.DataFrame:
    """Make a row for each effect, setting and column of `panels`, with the two values that differ most surely."""
    rows: list[dict[str, Any]] = []
    test_count = 0
    for between in panels:
        for (effect, setting), means in _means(frame, factors, between, names).items():
            if tests := list(_tests(means)):
                test_count += len(tests)
                surest = min(tests, key=lambda test: test["p"])
                rows.append({"effect": effect, "setting": setting, "between": between} | surest)
    for row in rows:
        row["p"] = min(row["p"] * test_count, 1)
        row["differs"] = row["p"] < 1 - CONFIDENCE
    return pd.DataFrame(rows, columns=COLUMNS, dtype=object).astype({"p": float, "differs": bool})
