"""The files in a study's folder.

| file | holds |
|---|---|
| `best.toml`, `start.toml` | the winner and the start: orderer files, engine files, or a `[parameters]` table |
| `best.patch` | for `src:`, the changes that carry the gain, to apply in that folder. They are the winner |
| `trimmed.toml` | the winner with only the changes that carry its gain |
| `best-search.toml`, `start-search.toml` | the winner's search, if it differs; and the start's, if it has rules |
| `experiment.toml` | the experiment with every default filled in. Its sets are beside it, unless they are bundled |
| `summary.json` | format 3. It is written last |
| `trials.csv` | `number, value`, the parameters, `state, train_ratio, positions, budget_hits, seconds` |
| `test.csv` | the nodes, score, move and seconds of start and winner, for each test position and depth |
| `study.log` | an Optuna journal, which `optuna-dashboard` can read while the study runs |
| `spsa.jsonl` | by games, in its place (format 3): a line a step, with `signs, lead, seconds, error, faults` |
| `spsa.txt` | by games: the values so far, as OpenBench's lines |
| `progress.csv` | while it runs, what its report shows |
| `match-…/` | a test match or a confirming match |

By games, `trials.csv` has a row a step, whose `lead` is the wins less the losses, and `test.csv` has a row a game.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import tomli_w

from workbench import documents, suites
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.matches.spec import GameRules
from workbench.rows import as_csv
from workbench.runs import files, layout, older
from workbench.sides.side import Side
from workbench.specs.spec import plain
from workbench.suites import Suite
from workbench.tuning.plan import Plan
from workbench.tuning.splits import Selection, selections
from workbench.tuning.summary import FORMAT, StudySummary

if TYPE_CHECKING:
    from pandas import DataFrame

EXPERIMENT = "experiment.toml"
BEST_SEARCH = "best-search.toml"
START_SEARCH = "start-search.toml"
REFERENCE = "start-reference.toml"
PATCH = "best.patch"
FOUND = (PATCH, "best.toml", BEST_SEARCH, "trimmed.toml", "trimmed-search.toml")


def default_folder(name: str) -> Path:
    return Path("runs", re.sub(r"[^\w.+-]+", "-", name).strip(".-")[:100] or "study")


def _save_set(suite: Suite, selection: Selection | None, path: Path) -> object:
    """A bundled set is only named."""
    if selection and not selection.sample and all(source in suites.bundled_names() for source in selection.sources):
        sources = selection.sources
        return {"from": sources[0] if len(sources) == 1 else sources, "limit": len(suite.positions)}
    suites.write_epd(suite.positions, path)
    return path.name


def _save_sets(plan: Plan, folder: Path) -> dict[str, object]:
    spec = plan.spec
    chosen = selections(spec, plan.objective, plan.whole_games, plan.climbs) if spec.positions is None else {}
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
    """One that was set up in Python has no file."""
    if not (plan.reference and plan.reference.can_play):
        return plan.spec.reference if isinstance(plan.spec.reference, str) else None
    plan.reference.save(folder / REFERENCE)
    return REFERENCE


def save_experiment(plan: Plan, folder: Path) -> None:
    """An experiment file that needs nothing outside the folder, and gives this study again."""
    spec = plan.spec
    path = folder / EXPERIMENT
    if spec.experiment and documents.exists(Path(spec.experiment)) and path.exists() and path.samefile(spec.experiment):
        return
    plan.start.save(folder / "start.toml")
    document: dict[str, Any] = {
        "format": files.FORMAT,
        "name": spec.name,
        "description": spec.description,
        "start": "start.toml",
    }
    for name in ("test_games",) if plan.test_match else ("searches", "trials", "budget", "patience"):
        document[name] = getattr(spec, name)
    document |= spec.changes(GameRules) | {"nodes": spec.nodes} | plan.method
    if spec.confirm_keys is not None:
        document["confirm"] = spec.confirm_keys or True
    document |= _save_sets(plan, folder)
    document |= {"reference": _save_reference(plan, folder), "search": _save_search(plan, folder)}
    document["parameters"] = plan.space.document() if plan.space.names else None
    write_whole(
        path, tomli_w.dumps(plain({key: value for key, value in document.items() if value not in (None, "", {})}))
    )


def save_summary(summary: Mapping[str, Any], folder: Path) -> None:
    write_whole(folder / layout.SUMMARY, json.dumps(summary, indent=1, default=str) + "\n")


def save_findings(
    plan: Plan, found: Mapping[str, Side], summary: StudySummary, tables: Mapping[str, "DataFrame"], folder: Path
) -> None:
    """The summary goes first and comes last, so that it never stands beside another conclusion's files."""
    for name in (layout.SUMMARY, *FOUND, "trials.csv", "test.csv", layout.PROGRESS):
        (folder / name).unlink(missing_ok=True)
    for name, side in found.items():
        side.save(folder / f"{name}.toml", plan.best_name)
        if search := plan.new_search(side):
            search.save(folder / f"{name}-search.toml")
    if summary["patch"]:
        write_whole(folder / PATCH, found["best"].original.patch())
    for name, rows in tables.items():
        write_whole(folder / name, as_csv(rows))
    save_summary(summary, folder)


def read_summary(folder: Path) -> StudySummary:
    path = folder / layout.SUMMARY
    try:
        summary = documents.table(json.loads(path.read_bytes()), str(path))
        documents.check_format(summary, str(path), FORMAT)
        if summary.get("kind") != "tuning":
            raise InputError(f"{path}: not the summary of a study")
        return cast(StudySummary, older.summary(summary))
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{folder}: a damaged study: summary.json lacks {error}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: not a finished study: {getattr(error, 'strerror', error)}") from None


def read_trials(folder: Path) -> "DataFrame":
    import pandas as pd

    try:
        return pd.read_csv(folder / "trials.csv", keep_default_na=False, na_values=[""])
    except (OSError, ValueError) as error:
        raise InputError(f"{folder / 'trials.csv'}: cannot be read: {getattr(error, 'strerror', error)}") from None


def conclusion_in(folder: Path, plan: Plan, study: str, trials: int) -> StudySummary | None:
    """The summary, if the folder already holds the findings of just these trials."""
    try:
        summary = read_summary(folder)
        is_of_these = (summary["provenance"]["study"], summary["trials"]["total"]) == (study, trials)
        needed = ["best.toml", "trials.csv"]
        needed += [BEST_SEARCH] if summary.get("best_search") else []
        needed += [PATCH] if summary.get("patch") else []
        needed += ["test.csv"] if summary["test"] else []
    except (InputError, KeyError):
        return None
    is_as_long = summary.get("test_games") in (None, plan.spec.test_games)
    is_beside = (summary.get("reference") or {}).get("key") == (plan.reference and plan.reference.identity)
    is_whole = all((folder / name).exists() for name in needed)
    return summary if is_of_these and is_as_long and is_beside and is_whole else None
