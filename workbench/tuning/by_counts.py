"""A study by counts: Optuna's trials on train, a winner by validation, and one look at test."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np
from optuna.trial import FrozenTrial, TrialState

from workbench.errors import InputError
from workbench.measure.estimates import Estimate, Figures
from workbench.measure.runner import Runner
from workbench.measure.spot_check import JITTER
from workbench.reports.importance import FACTS
from workbench.rows import Row, frame_of, listed, read_csv
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.suites.looks import record_look
from workbench.tuning import attribution, choosing
from workbench.tuning.function_space import FunctionSpace
from workbench.tuning.idle import idle_values
from workbench.tuning.judging import Judge
from workbench.tuning.measuring import Measurer
from workbench.tuning.method import Findings
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point, Space
from workbench.tuning.trial_log import TrialLog
from workbench.tuning.trials import Trials

if TYPE_CHECKING:
    from pandas import DataFrame

STATES = {TrialState.COMPLETE: "complete", TrialState.PRUNED: "pruned", TrialState.FAIL: "failed"}
TEST_NODES = ["start_nodes", "best_nodes"]


def _has_same_nodes(rows: "DataFrame", others: "DataFrame") -> bool:
    return len(rows) == len(others) and np.allclose(rows[TEST_NODES], others[TEST_NODES], rtol=JITTER, atol=0)


class StudyByCounts:
    def __init__(self, plan: Plan, run: Run, runner: Runner) -> None:
        assert run.folder
        self.plan = plan
        self.run = run
        self.measurer = Measurer(plan, runner)
        self.log = TrialLog(run.folder / layout.TRIALS_JOURNAL, plan.objectives)
        self.trying = Trials(run, self.measurer, self.log)
        self.stopped = ""

    def move(self) -> int:
        stored = len(self.log.trials)
        self._check_space()
        self.stopped = self.trying.run()
        if len(self.log.trials) > stored:
            self._check_space()
        return len(self.log.trials)

    def _check_space(self) -> None:
        if isinstance(self.plan.space, FunctionSpace):
            self.plan.space.check(self.log.trials)

    def check_conclusion(self, best: Side) -> None:
        """Search test again, unless the identities vouch for an earlier command's verdict. This is no new look."""
        if isinstance(self.plan.space, Space) and best.is_seen_whole:
            return
        assert self.run.folder
        stored = read_csv(self.run.folder / "test.csv", (), dict.fromkeys(TEST_NODES, "int64"))
        again = Judge(self.measurer, best).rows()
        if _has_same_nodes(again, stored):
            return
        if _has_same_nodes(again, Judge(self.measurer, best).rows()):  # or else its searches never repeat
            cause = "its start or its winner now needs other nodes on test, so something that they read has changed"
            raise InputError(f"{self.run.folder}: holds another study: {cause}. Choose another --out.")

    def point(self, number: int) -> Point:
        return self.log.trials[number].params

    def _row(self, trial: FrozenTrial) -> Row:
        facts = trial.user_attrs
        values = trial.values or [None, None]
        row: Row = {"number": trial.number, "value": values[0]}
        if len(self.plan.objectives) > 1:
            row["time"] = values[1]
        for name, value in self.plan.space.plain_values(trial.params).items():
            row[f"parameter.{name}" if name in FACTS else name] = value
        row |= {"state": STATES[trial.state], "train_ratio": facts.get("train_ratio"), "positions": facts["positions"]}
        return row | {"budget_hits": len(facts.get("budget_hits", ())), "seconds": facts["seconds"]}

    def _trials(self) -> "DataFrame":
        frame = frame_of(map(self._row, self.log.trials))
        return frame[[*(name for name in frame if name not in FACTS[3:]), *FACTS[3:]]]

    def _on_train(self, trial: FrozenTrial) -> Figures:
        if "train" in trial.user_attrs:
            return trial.user_attrs["train"]
        paired = self.measurer.against_start(self.plan.side(trial.params), self.plan.sets["train"].positions)
        return self.measurer.cost(paired).figures

    def _troubles(self) -> dict[str, list[str]]:
        recorded = [*(trial.user_attrs for trial in self.log.trials), *self.trying.standing.curve]
        hits = sorted(self.measurer.budget_hits.union(*(facts.get("budget_hits", ()) for facts in recorded)))
        errors = [trial.user_attrs["error"] for trial in self.log.trials if "error" in trial.user_attrs]
        warnings = []
        if errors:
            warnings.append(f"{len(errors):,} trials had values that were refused, such as: {errors[0]}")
        if hits:
            warnings.append(f"searches hit the node budget, and are counted at it, in {listed(hits, 10)}")
        if short := sorted(self.measurer.short):
            warnings.append(f"searches ended short of their depth, and are left out, in {listed(short, 5)}")
        return {"budget_hits": hits, "warnings": warnings}

    def _tally(self, finalists: int) -> dict[str, Any]:
        states = Counter(trial.state for trial in self.log.trials)
        tally = {"total": len(self.log.trials)} | {word: states[state] for state, word in STATES.items()}
        standing = self.trying.standing
        checked = finalists + len({check["incumbent"] for check in standing.curve} | ({0} if finalists else set()))
        tally["searches"] = (standing.positions + checked * len(self.plan.validation)) * len(self.plan.depths)
        return tally | {"seconds": round(standing.seconds, 1), "stopped": self.stopped}

    def conclude(self) -> Findings:
        plan = self.plan
        standing = self.trying.standing
        finalists = choosing.finalists(self.measurer, self.log.trials, standing.best_check["incumbent"])
        winner = choosing.winner(finalists, plan.spec.select)
        unchanged = Estimate(len(plan.validation), 1.0, 1.0, 1.0).figures
        validation = next((row for row in finalists if row["trial"] == winner), unchanged)
        facts: Any = {
            "depths": plan.depths,
            "winner": winner,
            "finalists": finalists,
            "train": self._on_train(self.log.trials[winner]),
            "validation": {key: validation[key] for key in unchanged},  # type: ignore[literal-required]
            "carriers": attribution.carriers(self.measurer, self.point(winner)) if winner else None,
            "trials": self._tally(len(finalists)),
            "curve": [{key: value for key, value in check.items() if key != "budget_hits"} for check in standing.curve],
        }
        if isinstance(plan.space, Space):
            facts["idle"] = idle_values(plan.space, self.log.trials)
        point = plan.winning_point(self.point(winner), facts["carriers"])
        if point != self.point(winner):
            on_train = self.measurer.against_start(plan.side(point), tuple(self.trying.weigher.train))
            facts |= {"train": self.measurer.cost(on_train).figures, "validation": facts["carriers"]["validation"]}
        facts["looks"] = record_look(plan.sets["test"], plan.spec.name, self.run.facts["id"], len(self.log.trials))
        judge = Judge(self.measurer, plan.side(point))
        facts |= judge.facts()
        return Findings(facts | self._troubles(), {"trials.csv": self._trials(), "test.csv": judge.rows()})
