"""The commands that an experiment can run, and what it keeps of each one's result."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from workbench.comparing.saving import pack_frame
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.learning.spec import TrainSpec
from workbench.matches.spec import MatchSpec
from workbench.runs.job import Job
from workbench.specs.spec import Spec
from workbench.tuning.spec import TuneSpec

Frames = dict[str, dict[str, Any]]  # packed. `rows` are the command's own, and `summary` has a few of the main figures
BY_POSITION = ["orderer", "depth", "suite", "id", "fen", "game", "nodes"]
RATIOS = ["orderer", "suite", "depth", "positions", "ratio", "low", "high", "time_ratio", "missed_ratio", "verdict"]


def _packed(frames: dict[str, pd.DataFrame]) -> Frames:
    return {name: pack_frame(frame) for name, frame in frames.items()}


def _of_count(counts: Any) -> Frames:
    return {"rows": counts._packed_rows(), "summary": counts._packed_totals()}


def _of_comparison(comparison: Any) -> Frames:
    frames = {
        "rows": comparison.frame,
        "summary": comparison.frame.filter([*RATIOS, "match_elo", "match_low", "match_high"]),
        "nodes": comparison.counts.frame.filter(BY_POSITION),
    }
    return _packed(frames)


def _of_match(match: Any) -> Frames:
    summary = match.frame[["a", "b", "limit", "games", "wins", "draws", "losses", "elo", "low", "high", "verdict"]]
    return _packed({"rows": match.frame, "summary": summary})


def _of_study(tuning: Any) -> Frames:
    found = tuning.summary
    test = found["test"] or {}
    row = {f"{part}_ratio": found[part]["ratio"] for part in ("train", "validation") if part in found}
    row |= {key: test[key] for key in ("ratio", "elo", "low", "high") if key in test}
    carriers = (found.get("carriers") or {}).get("shares", {})
    changes = [
        {"parameter": own["name"], "start": str(own["start"]), "best": str(own["best"])}
        for own in found["parameters"]
        if own["best"] != own["start"] and (own["name"] in carriers or not carriers)
    ]
    frames = {
        "rows": tuning.frame,
        "summary": pd.DataFrame([row | {"verdict": tuning.verdict, "decision": tuning.decision.advice}]),
        "changes": pd.DataFrame(changes),
    }
    return _packed(frames)


def _of_training(training: Any) -> Frames:
    return _packed({"rows": training.frame, "summary": training.frame.filter(["round", "ratio", "low", "high"])})


class Command(NamedTuple):
    spec: type[Spec]
    module: str  # which has its function `prepare`, and is imported only if a cell needs it
    changed: tuple[str, ...]  # `set` and `drop` act on the first of these options that is given
    frames: Callable[[Any], Frames]

    def prepare(self, keys: dict[str, Any]) -> Job[Any]:
        return importlib.import_module(f"workbench.{self.module}").prepare(self.spec.of(keys))


COMMANDS = {
    "count": Command(CountSpec, "comparing.count", ("orderer",), _of_count),
    "compare": Command(CompareSpec, "comparing.compare", ("others", "baseline"), _of_comparison),
    "match": Command(MatchSpec, "matches.match", ("a",), _of_match),
    "tune": Command(TuneSpec, "tuning.tune", ("start",), _of_study),
    "train": Command(TrainSpec, "learning.train", ("orderer",), _of_training),
}
