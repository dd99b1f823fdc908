"""`workbench.judge`: a study whose trials are the user's own candidates, so that they get an honest verdict."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import optuna
from optuna.trial import BaseTrial, FixedTrial, FrozenTrial, TrialState

from workbench.errors import InputError
from workbench.files import digest
from workbench.sides.arguments import SearcherSource
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.specs.shared import Building, Changes
from workbench.tuning.methods.trial_notes import is_feasible
from workbench.tuning.result import Tuning
from workbench.tuning.tune import tune

MAX_CANDIDATES = 100
FROM_A_STUDY = 10


class InOrder(optuna.samplers.RandomSampler):
    """It gives the first trial 1, the second 2, and so on."""

    def sample_independent(self, study: optuna.Study, trial: FrozenTrial, *_parameter: Any, **_named: Any) -> int:
        return trial.number + 1


class _Candidates:
    """It stands for a space: given trial number N, it returns the Nth candidate."""

    def __init__(self, sides: list[Side]) -> None:
        self.sides = sides
        self.key = digest([side.identity for side in sides])

    def __call__(self, trial: BaseTrial) -> Any:
        return self.sides[trial.suggest_int("candidate", 0, len(self.sides)) - 1].searcher


def _best_of(study: optuna.Study) -> list[dict[str, Any]]:
    if len(study.directions) > 1:
        return [trial.params for trial in study.best_trials]
    trials = filter(is_feasible, study.get_trials(deepcopy=False, states=[TrialState.COMPLETE]))
    is_maximised = study.direction == optuna.study.StudyDirection.MAXIMIZE
    ranked = sorted(trials, key=lambda trial: trial.values[0], reverse=is_maximised)
    return [trial.params for trial in ranked[:FROM_A_STUDY]]


def _made_by(space: Callable[[BaseTrial], SearcherSource], params: Mapping[str, Any]) -> SearcherSource:
    try:
        return space(FixedTrial(dict(params)))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"space: does not fit the candidate {dict(params)}: {error}") from None


def judge(
    start: SearcherSource,
    candidates: optuna.Study | Iterable[SearcherSource | Mapping[str, Any]],
    space: Callable[[BaseTrial], SearcherSource] | None = None,
    **keys: Any,
) -> Tuning:
    """Pick the best of your own candidates on the validation set, and compare it with `start` on the test set.

    Use this to get an unbiased verdict on candidates that you found in some other way. It takes the keywords of `tune`,
    and returns a `Tuning`.

    `candidates` is a list of at most 100 items. Each is an orderer, any other searcher, or a dictionary of new values
    for the parameters of `start`. `candidates` can also be an Optuna study. Then the candidates are the ten best trials
    that meet the study's constraints, or its Pareto front if it has several objectives. If the study's parameters are
    not those of `start`, also pass `space`: the function that takes a trial and returns its orderer.

    Pass the positions on which you found the candidates as `train`. An overlap between those positions and the
    validation or test set is then refused.
    """
    if "parameters" in keys:
        raise InputError(
            "parameters: `judge` does not tune parameters. Pass a function that makes a trial's orderer as `space`"
        )
    sources: list[Any] = _best_of(candidates) if isinstance(candidates, optuna.Study) else list(candidates)
    if space:
        sources = [_made_by(space, source) if isinstance(source, Mapping) else source for source in sources]
    if not 0 < len(sources) <= MAX_CANDIDATES:
        raise InputError(f"candidates: expected 1 to {MAX_CANDIDATES}, not {len(sources):,}")
    building = Building.among(keys)
    setting = Setting.of(keys.get("search"), [start], building)
    origin = setting.side(start, Changes.among(keys))
    sides = []
    for source in sources:
        sides.append(origin.with_parameters(source) if isinstance(source, Mapping) else setting.side(source))
    method: dict[str, Any] = {"trials": len(sides) + 1, "finalists": len(sides), "prune": False, "patience": 0}
    return tune(start=start, parameters=_Candidates(sides), sampler=InOrder(), **method | keys)
