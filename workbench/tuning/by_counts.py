"""A study by counts: Optuna's trials on train, a winner by validation, and one look at test."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
from optuna.trial import TrialState

from workbench.judging.comparisons import listed
from workbench.measure.runner import Runner
from workbench.suites.looks import record_look
from workbench.tuning import attribution, held_out
from workbench.tuning.method import Findings
from workbench.tuning.objective import Objective
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point
from workbench.tuning.trial_log import TrialLog
from workbench.tuning.trials import Trials

FACTS = ("number", "value", "state", "train_ratio", "positions", "budget_hits", "seconds")
STATES = {TrialState.COMPLETE: "complete", TrialState.PRUNED: "pruned", TrialState.FAIL: "failed"}


class ByCounts:
    def __init__(self, plan: Plan, folder: Path, runner: Runner, parallel: int | None) -> None:
        plans = [plan, *plan.earlier()]  # a stored study keeps its ranges and its objective
        identities = [it.identity for it in plans]
        self.log, self.runner, self.folder = TrialLog(folder, *identities), runner, folder
        self.plan, self.id = plans[identities.index(self.log.identity)], self.log.id
        self.trying = Trials(Objective(self.plan, runner), self.log, parallel)

    def move(self) -> int:
        self.stopped = self.trying.run(self.folder, self.runner.progress)
        return len(self.log.trials)

    def point(self, number: int) -> Point:
        return self.log.trials[number].params

    def _rows(self) -> pd.DataFrame:
        rows = []
        for trial in self.log.trials:
            facts, values = trial.user_attrs, self.plan.space.plain_values(trial.params)
            row: dict[str, Any] = {"number": trial.number, "value": trial.value}
            row |= {f"parameter.{name}" if name in FACTS else name: value for name, value in values.items()}
            row |= {"state": STATES[trial.state], "train_ratio": facts.get("train_ratio")}
            row |= {"positions": facts["positions"], "budget_hits": len(facts.get("budget_hits", ()))}
            rows.append(row | {"seconds": facts["seconds"]})
        return pd.DataFrame(rows)

    def conclude(self, plan: Plan) -> Findings:
        trials, standing = self.log.trials, self.trying.standing
        objective = self.trying.objective if plan is self.plan else Objective(plan, self.runner)
        finalists = held_out.finalists(objective, trials, standing.best_check["incumbent"])
        winner = min([{"trial": 0, "ratio": 1}, *finalists], key=lambda row: row["ratio"])["trial"]
        if plan.experiment.select == "train":
            winner = standing.incumbent.number if standing.incumbent else 0
        best = plan.searcher(self.point(winner))
        facts: Any = {"depths": list(plan.experiment.depth), "winner": winner, "finalists": finalists}
        for part in ("train", "validation"):
            facts[part] = objective.against_start(best, plan.sets[part].positions, cache=True).estimate.figures
        facts["carriers"] = attribution.carriers(objective, self.point(winner))
        facts["looks"] = record_look(plan.sets["test"], plan.experiment.name, self.id, len(trials))
        test, figures = held_out.look_at_test(objective, best)

        recorded = [*(trial.user_attrs for trial in trials), *standing.curve]
        hits = sorted(objective.budget_hits.union(*(own.get("budget_hits", ()) for own in recorded)))
        errors = [trial.user_attrs["error"] for trial in trials if trial.state == TrialState.FAIL]
        warnings = [f"{len(errors):,} trials had values that were refused, such as: {error}" for error in errors[:1]]
        warnings += [f"searches hit the node budget, and are counted at it, in {listed(hits, 10)}"] if hits else []
        states = Counter(trial.state for trial in trials)
        tally = {"total": len(trials)} | {word: states[state] for state, word in STATES.items()}
        facts["trials"] = tally | {"seconds": round(standing.seconds, 1), "stopped": self.stopped}
        facts["curve"] = [{key: it for key, it in check.items() if key != "budget_hits"} for check in standing.curve]
        facts |= figures | {"budget_hits": hits, "warnings": warnings}
        return Findings(facts, {"trials.csv": self._rows(), "test.csv": held_out.rows(test, plan.experiment.depth)})
