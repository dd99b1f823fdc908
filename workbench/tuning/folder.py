"""`tune` keeps a study's results in a folder, together with what it needs to resume after an interruption.

The *start* is the orderer or engine as it was before tuning. A study *by games* is one whose objective is `games`.

| file | contents |
|---|---|
| `best.toml`, `start.toml` | the winner and the start: orderer or engine files, or for other searchers `[parameters]` |
| `best.patch` | if an engine's source was tuned: the winner, as a patch to apply in the source folder |
| `trimmed.toml` | the winner with only the changes that its gain comes from. Its other values are the start's |
| `best-search.toml` | the winner's search, if it differs from the start's search |
| `start-search.toml` | the start's search, if that search has rules |
| `experiment.toml` | the study's options, with every default filled in. Sets that are not bundled are saved beside it |
| `summary.json` | the findings (format 3). This file is written last |
| `trials.csv` | a row for each trial |
| `test.csv` | the nodes, score, move and seconds of the start and the winner, for each test position and depth |
| `study.log` | the trials as an Optuna journal, which `optuna-dashboard` can read while the study runs |
| `probes.jsonl` | with `climb` or `--grow`: a line for each measurement on the training set (format 1) |
| `spsa.jsonl` | in a study by games, a line for each SPSA step (format 3). It replaces `study.log` and `probes.jsonl` |
| `spsa.txt` | in a study by games, the current values, in OpenBench's format |
| `progress.csv` | the progress so far, which the report of an unfinished study plots |
| `match-…/` | the folder of a test match or of a confirming match |

`best.patch` leaves out the changes that do not contribute to the gain. The verdict is measured on exactly that patch.

The columns of `trials.csv` are `number` and `value`, then the parameters, and then `state`, `train_ratio`, `positions`,
`budget_hits` and `seconds`.

In a line of `probes.jsonl`, `point` is a hash of the values that were tried, and `groups` lists the groups of positions
that were searched. A group is one position, or the positions of one game if the search keeps its memory from move to
move. `nodes` and `times` have the mean logarithm of the nodes and of the seconds in each group.

A line of `spsa.jsonl` describes one pair of games. It has the `signs` of the parameters' shifts, the `lead` (the first
side's wins minus its losses), the `seconds`, any `error` or `faults`, and `is_mirrored`, which is true if the two games
were identical. In a study by games, `trials.csv` has a row for each step, with that `lead`, and `test.csv` has a row
for each game of the test match.
"""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from workbench import documents, suites
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.matches.findings import MatchFindings
from workbench.matches.spec import GameRules
from workbench.rows import as_csv, read_csv
from workbench.runs import files, layout, storing
from workbench.runs.older import results as older
from workbench.runs.storing import Document
from workbench.sides.side import Side
from workbench.specs.spec import plain
from workbench.suites import Suite
from workbench.tuning.findings import Findings, FindingsByCounts, FindingsByGames
from workbench.tuning.planning.plan import Plan
from workbench.tuning.planning.splits import Selection, selections
from workbench.tuning.spaces.growth_space import GrowthSpace
from workbench.tuning.spec import Objective
from workbench.tuning.verdict.conclusion import Conclusion
from workbench.tuning.verdict.deciding import decide_study

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 3  # of the summary
BEST = "best.toml"
BEST_SEARCH = "best-search.toml"
START_SEARCH = "start-search.toml"
REFERENCE = "start-reference.toml"
PATCH = "best.patch"
WINNERS_FILES = (PATCH, BEST, BEST_SEARCH, "trimmed.toml", "trimmed-search.toml")
TEST_TYPES = {"depth": "int64", "start_nodes": "int64", "best_nodes": "int64", "ratio": "float64"}


def default_folder(name: str) -> Path:
    return Path("runs", re.sub(r"[^\w.+-]+", "-", name).strip(".-")[:100] or "study")


def _save_set(suite: Suite, selection: Selection | None, path: Path) -> object:
    """Save a set, and return what the experiment file calls it. A bundled set is only named."""
    if selection and not selection.sample and all(source in suites.bundled_names() for source in selection.sources):
        sources = selection.sources
        return {"from": sources[0] if len(sources) == 1 else sources, "limit": len(suite.positions)}
    suites.write_epd(suite.positions, path)
    return path.name


def _save_sets(plan: Plan, folder: Path) -> dict[str, object]:
    spec = plan.spec
    chosen = selections(spec, plan.objective, plan.whole_games, plan.probes) if spec.positions is None else {}
    named = {part: _save_set(suite, chosen.get(part), folder / f"{part}.epd") for part, suite in plan.sets.items()}
    if plan.confirming_match and spec.openings is not None:
        openings = plan.confirming_match.book.suite
        named["openings"] = _save_set(openings, Selection.of(spec.openings), folder / "confirm-openings.epd")
    return named


def _save_search(plan: Plan, folder: Path) -> object:
    search = plan.start.search
    if not (search.parameters or search.own):
        return search.chosen or dict(getattr(plan.start.searcher, "search_settings", {}))
    search.save(folder / START_SEARCH)
    return START_SEARCH


def _save_reference(plan: Plan, folder: Path) -> str | None:
    """Save the reference, and return what the experiment file calls it. One that was made in Python has no file."""
    if not (plan.reference and plan.reference.can_play):
        return plan.spec.reference if isinstance(plan.spec.reference, str) else None
    plan.reference.save(folder / REFERENCE)
    return REFERENCE


def save_experiment(plan: Plan, folder: Path) -> None:
    """Write an experiment file that needs nothing outside the folder, and gives this study again."""
    spec = plan.spec
    path = folder / layout.EXPERIMENT
    if spec.experiment and documents.exists(Path(spec.experiment)) and path.exists() and path.samefile(spec.experiment):
        return
    plan.start.save(folder / "start.toml")
    document: dict[str, Any] = {
        "format": files.FORMAT,
        "name": spec.name,
        "description": spec.description,
        "start": "start.toml",
    }
    lengths = ("test_games",) if plan.by_games else ("searches", "trials", "budget", "patience")
    document |= {name: getattr(spec, name) for name in lengths}
    document |= spec.changes(GameRules) | {"nodes": spec.nodes} | plan.method_options
    if spec.confirm_keys is not None:
        document["confirm"] = spec.confirm_keys or True
    document |= _save_sets(plan, folder)
    document |= {"reference": _save_reference(plan, folder), "search": _save_search(plan, folder)}
    document["parameters"] = plan.space.document() if plan.space.names else None
    if isinstance(plan.space, GrowthSpace):
        document["add_steps"] = [step.document for step in plan.space.catalogue.added] or None
        document["skip_steps"] = spec.skip_steps or None
    given = {key: value for key, value in document.items() if value not in (None, "", {})}
    write_whole(path, tomli_w.dumps(plain(given)))


def read_public_experiment(folder: Path) -> str:
    """Read the experiment file for a report, less any command of a build, since that may hold a token."""
    path = folder / layout.EXPERIMENT
    if not path.exists():
        return ""
    public = {}
    for key, value in tomllib.loads(documents.read_text(path)).items():
        has_command = key in ("build", "run") or re.search(r"git\.(build|run)", str(value))
        if not has_command:
            public[key] = value
    return tomli_w.dumps(public)


def _save_summary(findings: Findings, folder: Path, earlier: Document | None = None) -> None:
    """Write summary.json. Keys that only the `earlier` summary has are kept."""
    head = {"format": FORMAT, "kind": "tuning", "verdict": findings.verdict, "sentence": str(decide_study(findings))}
    summary = {**(earlier or {}), **head, **storing.as_document(findings)}
    write_whole(folder / layout.SUMMARY, json.dumps(summary, indent=1) + "\n")


def add_confirmation(match: MatchFindings, folder: Path) -> None:
    findings, summary = read_summary(folder)
    _save_summary(replace(findings, confirmation=match), folder, summary)


def _save_winner(plan: Plan, side: Side, stem: str, folder: Path) -> None:
    side.save(folder / f"{stem}.toml", plan.best_name)
    if search := plan.new_search(side):
        search.save(folder / f"{stem}-search.toml")


def save_conclusion(plan: Plan, conclusion: Conclusion, folder: Path) -> None:
    """Replace any earlier conclusion. The summary is deleted first and written last, so it vouches for the rest."""
    for name in (layout.SUMMARY, *WINNERS_FILES, layout.TRIAL_ROWS, layout.TEST_ROWS, layout.PROGRESS):
        (folder / name).unlink(missing_ok=True)
    for name, content in plan.plug_ins(conclusion.best).files.items():
        write_whole(folder / layout.INPUTS / name, content)
    best = plan.as_winner(conclusion.best) if conclusion.findings.winner else conclusion.best
    _save_winner(plan, best, "best", folder)
    if conclusion.trimmed:
        _save_winner(plan, plan.as_winner(conclusion.trimmed), "trimmed", folder)
    if conclusion.findings.patch:
        write_whole(folder / PATCH, conclusion.best.original.patch())
    for name, rows in conclusion.tables.items():
        write_whole(folder / name, as_csv(rows))
    _save_summary(conclusion.findings, folder)


def read_summary(folder: Path) -> tuple[Findings, Document]:
    """Read summary.json, as findings and as the document that it holds."""
    path = folder / layout.SUMMARY
    with storing.reading(f"{path}: not a finished study, or a damaged one"):
        summary = storing.upgraded_document(path.read_bytes(), path, FORMAT, older.summary)
        if summary.get("kind") != "tuning":
            raise InputError(f"{path}: not the summary of a study")
        if summary["objective"] == Objective.GAMES:
            return storing.from_document(FindingsByGames, summary), summary
        return storing.from_document(FindingsByCounts, summary), summary


def read_trials(folder: Path) -> "DataFrame":
    import pandas as pd

    with storing.reading(f"{folder / layout.TRIAL_ROWS}: cannot be read"):
        return pd.read_csv(folder / layout.TRIAL_ROWS, keep_default_na=False, na_values=[""])


def read_test_rows(folder: Path) -> "DataFrame | None":
    """Read the test.csv of a study by counts, if it is there."""
    path = folder / layout.TEST_ROWS
    return read_csv(path, ("id", "fen", "best_move"), TEST_TYPES) if path.exists() else None


def _has_all_files(findings: Findings, folder: Path) -> bool:
    is_needed = {
        BEST: True,
        layout.TRIAL_ROWS: True,
        BEST_SEARCH: findings.best_search,
        PATCH: findings.patch,
        layout.TEST_ROWS: findings.test is not None,
    }
    return all((folder / name).exists() for name in is_needed if is_needed[name])


def _has_the_same_test(findings: Findings, plan: Plan) -> bool:
    """Whether it was judged as the plan asks. These options may change while the study stays the same."""
    if isinstance(findings, FindingsByGames):
        return findings.test_games == plan.spec.test_games
    stored_reference = findings.reference.key if findings.reference else None
    return stored_reference == (plan.reference.identity if plan.reference else None)


def reusable_findings(folder: Path, plan: Plan, study_id: str, trials: int) -> Findings | None:
    """Read the folder's findings, if they are whole and are those of this study after so many trials or steps."""
    try:
        findings, _ = read_summary(folder)
    except InputError:
        return None
    is_up_to_date = findings.provenance.study == study_id and findings.trials.total == trials
    if is_up_to_date and _has_the_same_test(findings, plan) and _has_all_files(findings, folder):
        return findings
    return None
