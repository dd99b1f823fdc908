"""What a study or a training found, as its summary holds it, and the decision that follows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from workbench.judging.decision import Decision, decide
from workbench.judging.evidence import Evidence, Games, slower
from workbench.matches.score import MatchFigures
from workbench.measure.paired import Estimate, Figures

WORTH = 10  # Elo, of the value that `games_needed` would show


class Change(TypedDict):
    name: str
    start: float | str
    best: float | str
    low: float | None
    high: float | None


class Carriers(TypedDict):
    """The changes that carry a winner's gain on validation."""

    shares: dict[str, float | None]  # of the gain, that is lost without each; None where it was not tried alone
    validation: Figures  # of the winner with its other changes put back


class StudySummary(TypedDict, total=False):
    """What summary.json holds. An estimate has `positions, ratio, low, high, verdict, positions_needed`."""

    format: int  # 1; or 2 for a study by games
    kind: str
    name: str
    description: str
    verdict: str  # from test, at the tuning depth
    sentence: str  # the decision
    objective: str
    exact: bool  # whether the search is exact
    best_search: bool  # whether there is a best-search.toml
    seed: Figures | None  # only by 0.2.0: the estimate for a tie seed alone, if that beat the start
    winner: int  # a trial's or a step's number; 0 is the start
    trials: dict[str, Any]  # `total`, the count of each state, `seconds`, and why it `stopped`
    parameters: list[Change]  # `name`, `start`, `best`, `low` and `high` of each
    test: Any  # an estimate with the totals; in a study by games a match, or null
    confirmation: MatchFigures | None  # the confirming match
    warnings: list[str]
    provenance: dict[str, Any]  # the release, the method, each set's hash, and both searchers
    limit: str  # by games: of a move
    test_games: int  # by games
    moved: list[str]  # by games: the values that moved by more than chance
    games_needed: int  # by games: to show a value whose two shifts differ by 10 Elo
    depths: list[int]
    train: Figures  # an estimate; a study by games lacks this key, `depths`, and all below
    validation: Figures  # an estimate
    carriers: Carriers | None  # the changes that carry the gain
    phases: list[dict[str, Any]]  # estimates on test, by `phase`
    transfer: list[dict[str, Any]]  # estimates on test, by `depth`
    noise_floor: Figures | None  # the start against itself, under two tie seeds
    random_ties: Figures | None  # the winner against the start, under one seed
    reference: dict[str, Any] | None  # its `name`, and the estimates `against_start` and `winner_against`
    curve: list[dict[str, Any]]  # the best trial on train and on validation, at each check
    finalists: list[dict[str, Any]]  # each `trial`, its `train` ratio, and its estimate on validation
    looks: int  # at this test set so far, this one included
    budget_hits: list[str]  # the positions that hit the node budget


class TrainingSummary(TypedDict):
    """What training.json holds."""

    format: int
    version: str
    sentence: str
    rounds: list[dict[str, Any]]
    plan: dict[str, Any]
    start: dict[str, Any]
    sets: list[dict[str, Any]]


def unit(summary: StudySummary) -> str:
    return "effective nodes" if summary["objective"] == "strength" else summary["objective"]


def _against_all(summary: StudySummary) -> str:
    first = next(iter(summary.get("finalists", ())), None)
    if first is None or first["train"] >= 1:
        return "Nothing beat the start."
    return f"The best trial was overfitted: {first['train'] - 1:+.1%} on train, {Estimate.of(first)} on validation."


def _objection(summary: StudySummary) -> str:
    test, train, ties = summary["test"], summary["train"], summary["random_ties"]
    if test["verdict"] != "better":
        overfitted = test["low"] is not None and train["ratio"] < min(test["low"], 1)
        return f"It was overfitted: train showed {train['ratio'] - 1:+.1%}." if overfitted else ""
    if ties and ties["verdict"] != "better" and ties["ratio"] > test["ratio"] ** 0.5:
        return f"But the gain rests on the order of equal moves: with random ties it is {Estimate.of(ties)}."
    return ""


def decide_study(summary: StudySummary) -> Decision:
    evidence, test = Evidence("The winner", "the start", tuned=True), summary["test"]
    if not summary["winner"]:
        evidence = replace(evidence, objection=_against_all(summary))
    elif summary["objective"] == "games":
        evidence = replace(evidence, games=[Games.of(test)])
    else:
        evidence = replace(
            evidence,
            cost=Estimate.of(test),
            unit=unit(summary),
            exact=summary.get("exact", summary.get("agreement") is None),  # the first release did not record it
            slower=slower(test["time_ratio"], test.get("time_verdict", "")),
            dearer_at=tuple(row["depth"] for row in summary["transfer"] if row["verdict"] == "worse"),
            objection=_objection(summary),
        )
    if (match := summary.get("confirmation")) and (
        match["outcome"] != "undecided" or match.get("faults_a") or not evidence.games
    ):
        evidence = replace(evidence, games=[Games.of(match)])
    return decide(evidence, as_tuned=True)


def round_cost(row: Mapping[str, Any]) -> Estimate:
    """Of a training's round on validation: effective nodes where 0.2.0 stored those, or else nodes."""
    if "effective_ratio" not in row:
        return Estimate.of(row)
    return Estimate(row["positions"], row["effective_ratio"], row.get("effective_low"), row.get("effective_high"))


def decide_training(rounds: Sequence[Mapping[str, Any]]) -> Decision:
    best = min(rounds, key=lambda row: round_cost(row).ratio)
    if "scale" in best:  # of an add-on
        return decide(Evidence(f"Round {best['round']}", "its history alone", cost=round_cost(best), unit="tries"))
    evidence = Evidence(f"Round {best['round']}", "the start", tuned=True, held_out=False)
    if round_cost(best).ratio >= 1:
        return decide(replace(evidence, objection="No round beat the start."), as_tuned=True)
    unit = "effective nodes" if "effective_ratio" in best else "nodes"
    return decide(replace(evidence, cost=round_cost(best), unit=unit), as_tuned=True)
