"""What a study found, as its summary holds it, and the decision that follows."""

from dataclasses import replace
from typing import Any, TypedDict

from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence, slower
from workbench.matches.held_out import MatchFigures, evidence_of
from workbench.measure.estimates import Estimate, Figures

FORMAT = 3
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

    format: int  # 3
    kind: str
    name: str
    description: str
    verdict: str  # from test, at the tuning depth
    sentence: str  # the decision
    objective: str
    exact: bool  # whether the search is exact
    best_search: bool  # whether there is a best-search.toml
    winner: int  # a trial's or a step's number; 0 is the start
    trials: dict[
        str, Any
    ]  # `total`, the count of each state, `searches` until the choice, `seconds`, and why it `stopped`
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
    by_depth: list[dict[str, Any]]  # estimates on test at each tuning depth, where there are several
    transfer: list[dict[str, Any]]  # estimates on test, by a greater `depth`
    noise_floor: Figures | None  # the start against itself, under two tie seeds
    random_ties: Figures | None  # the winner against the start, under one seed
    reference: dict[str, Any] | None  # its `name`, and the estimates `against_start` and `winner_against`
    curve: list[dict[str, Any]]  # the best trial on train and on validation, at each check
    finalists: list[dict[str, Any]]  # each `trial`, its `train` ratio, and its estimate on validation
    can_play: bool  # whether a match can be played
    idle: list[str]  # the values that changed no count
    patch: bool  # whether there is a best.patch
    looks: int  # at this test set so far, this one included
    budget_hits: list[str]  # the positions that hit the node budget


def _against_all(summary: StudySummary) -> str:
    if len(summary.get("idle", ())) == len(summary["parameters"]) > 0:
        return "These values changed nothing in any search, so the searcher may ignore them."
    first = next(iter(summary.get("finalists", ())), None)
    if first is None or first["train"] >= 1:
        return "Nothing beat the start."
    return f"The best trial was overfitted: {first['train'] - 1:+.1%} on train, {Estimate.of(first)} on validation."


def _objection(summary: StudySummary) -> str:
    test = summary["test"]
    train = summary["train"]
    ties = summary["random_ties"]
    if test["verdict"] != "better":
        overfitted = test["low"] is not None and train["ratio"] < min(test["low"], 1)
        return f"It was overfitted: train showed {train['ratio'] - 1:+.1%}." if overfitted else ""
    if ties and ties["verdict"] != "better" and ties["ratio"] > test["ratio"] ** 0.5:
        return f"But the gain rests on the order of equal moves: with random ties it is {Estimate.of(ties)}."
    return ""


def _evidence(summary: StudySummary) -> Evidence:
    evidence = Evidence("The winner", "the start", tuned=True, can_play=summary.get("can_play", True))
    test = summary["test"]
    if not summary["winner"]:
        return replace(evidence, objection=_against_all(summary))
    if summary["objective"] == "games":
        return replace(evidence, games=[evidence_of(test)])
    return replace(
        evidence,
        cost=Estimate.of(test),
        unit=summary["objective"],
        exact=summary["exact"],
        slower=slower(test["time_ratio"], test["time_verdict"]),
        dearer_at=tuple(
            row["depth"] for row in (*summary.get("by_depth", ()), *summary["transfer"]) if row["verdict"] == "worse"
        ),
        objection=_objection(summary),
    )


def decide_study(summary: StudySummary) -> Decision:
    """A confirming match has the last word, unless it says nothing and the test match does."""
    evidence = _evidence(summary)
    match = summary["confirmation"]
    if match and (match["outcome"] != "undecided" or match["faults_a"] or not evidence.games):
        evidence = replace(evidence, games=[evidence_of(match)])
    return decide(evidence, as_tuned=True)
