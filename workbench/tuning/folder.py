"""The files in a study's folder, but for the journal and the report.

| file | holds |
|---|---|
| `best.toml`, `start.toml` | the winner and the start: orderer files, engine files, or a `[parameters]` table |
| `trimmed.toml` | the winner with only the changes that carry its gain |
| `best-search.toml`, `start-search.toml` | the winner's search, if it differs; and the start's, if it has rules |
| `experiment.toml` | the experiment with every default filled in. Its sets are beside it, unless they are bundled |
| `summary.json` | written last, so it marks a finished study |
| `trials.csv` | `number, value`, the parameters, `state, train_ratio, positions, budget_hits, seconds` |
| `test.csv` | the nodes, score, move and seconds of start and winner, for each test position and depth |
| `study.log` | an Optuna journal, which `optuna-dashboard` can read while the study runs |
| `spsa.jsonl` | by games, in its place: `format` (2), `id, identity`, then `signs, lead, seconds, error, faults` |
| `spsa.txt` | by games: the values so far, as OpenBench's lines |
| `progress.csv` | while it runs, what its report shows |
| `match-…/` | a test match or a confirming match |

By games, `trials.csv` has a row a step, whose `lead` is the wins less the losses, and `test.csv` has a row a game.
A study that 0.1.0 began does not notice an edit to a plug-in's enum, or to some constants of a shared module.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from workbench import documents, suites
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.judging.studies import StudySummary
from workbench.matches.faults import FAULTS
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Adopted, Searcher
from workbench.progress import PROGRESS
from workbench.rows import as_csv
from workbench.suites import Suite
from workbench.tuning import experiment
from workbench.tuning.by_games import STEPS, VALUES
from workbench.tuning.experiment import Selection
from workbench.tuning.plan import Plan, search_of
from workbench.tuning.splits import selections
from workbench.tuning.trial_log import JOURNAL, another_study
from workbench.uci.external import without_timeout

FORMAT, FORMAT_OF_GAMES = 1, 2  # of a summary
BEST_SEARCH, START_SEARCH, REFERENCE = "best-search.toml", "start-search.toml", "start-reference.toml"
FOUND = ("best.toml", BEST_SEARCH, "trimmed.toml", "trimmed-search.toml")
RESULTS = ("summary.json", *FOUND, "trials.csv", "test.csv")
INPUTS = ("experiment.toml", "start.toml", START_SEARCH, REFERENCE, "train.epd", "validation.epd", "test.epd")
FILES = (*RESULTS, "report.html", *INPUTS, VALUES, FAULTS, PROGRESS)


def default_folder(name: str) -> Path:
    spelled = (re.sub(r"[^\w.+-]+", "-", it).strip(".-")[:100] or "study" for it in (name, without_timeout(name)))
    earlier, folder = (Path("runs", it) for it in spelled)
    return earlier if documents.exists(earlier) else folder


def refuse_foreign_files(plan: Plan, folder: Path) -> None:
    """The journal is a study's first file, so without one these files are somebody else's."""
    own, other = (STEPS, JOURNAL) if plan.test_match else (JOURNAL, STEPS)
    if documents.exists(folder / other):
        raise another_study(folder, ["objective"])
    if not documents.exists(folder / own):
        for path in (folder / name for name in FILES if documents.exists(folder / name)):
            raise InputError(f"{path}: is no part of a study, and would be overwritten; choose another --out")


def unwrapped(searcher: Searcher, name: str | None = None) -> Any:
    """What the user gave: the kernel's orderer, under `name` if there is one, or their own searcher."""
    inner = searcher.inner if isinstance(searcher, Adopted) else searcher
    return inner.orderer.named(name or inner.orderer.name) if isinstance(inner, KernelSearcher) else inner


def save_searcher(searcher: Searcher, path: Path, name: str | None = None) -> None:
    """As an orderer file, in the searcher's own way, or else as its parameters."""
    if hasattr(own := unwrapped(searcher, name), "save"):
        own.save(path)
    else:
        values = json.loads(json.dumps(dict(searcher.parameters), default=str))
        known = {key: value for key, value in values.items() if value is not None}
        write_whole(path, tomli_w.dumps({"format": FORMAT, "name": searcher.name, "parameters": known}))


def _save_set(suite: Suite, selection: Selection | None, path: Path) -> object:
    """A bundled set is only named."""
    if selection and all(source in suites.bundled_names() for source in selection.sources):
        sources = selection.sources
        return {"from": sources[0] if len(sources) == 1 else sources, "limit": len(suite.positions)}
    suites.write_epd(suite.positions, path)
    return path.name


def _save_sets(plan: Plan, folder: Path) -> dict[str, object]:
    given = plan.experiment
    chosen = {} if given.positions else selections(given, plan.whole_games)
    named = {part: _save_set(suite, chosen.get(part), folder / f"{part}.epd") for part, suite in plan.sets.items()}
    if plan.confirming_match and given.openings:
        named["openings"] = _save_set(plan.confirming_match.book.suite, given.openings, folder / "confirm-openings.epd")
    return named


def _save_search(plan: Plan, folder: Path) -> object:
    search = search_of(plan.start)
    if not search.parameters:
        return search.chosen
    search.save(folder / START_SEARCH)
    return START_SEARCH


def _save_reference(plan: Plan, folder: Path) -> str | None:
    """One that was set up in Python may have no file."""
    if plan.reference and hasattr(own := unwrapped(plan.reference), "save"):
        own.save(folder / REFERENCE)
        return REFERENCE
    return plan.experiment.reference if isinstance(plan.experiment.reference, str) else None


def save_experiment(plan: Plan, folder: Path) -> None:
    """An experiment file that needs nothing outside the folder, and gives this study again."""
    given, path = plan.experiment, folder / "experiment.toml"
    if documents.exists(Path(given.place)) and path.exists() and path.samefile(given.place):
        return
    save_searcher(plan.start, folder / "start.toml")
    document = {"format": experiment.FORMAT, "name": given.name, "description": given.description}
    length = ("test_games",) if plan.test_match else ("trials", "budget", "patience")
    document |= {"start": "start.toml", **{key: getattr(given, key) for key in length}, **plan.method}
    document |= given.limit | {"confirm": given.confirm or None} | _save_sets(plan, folder)
    if plan.reference:
        document["reference"] = _save_reference(plan, folder)
    document |= {"search": _save_search(plan, folder), "parameters": plan.space.document()}
    write_whole(path, tomli_w.dumps({key: value for key, value in document.items() if value not in (None, "", {})}))


def save_summary(summary: Mapping[str, Any], folder: Path) -> None:
    write_whole(folder / "summary.json", json.dumps(summary, indent=1, default=str) + "\n")


def save_findings(
    plan: Plan, found: Mapping[str, Searcher], summary: StudySummary, tables: Mapping[str, pd.DataFrame], folder: Path
) -> None:
    """The summary goes first and comes last, so that it never stands beside another run's files."""
    for name in RESULTS:
        (folder / name).unlink(missing_ok=True)
    for name, searcher in found.items():
        save_searcher(searcher, folder / f"{name}.toml", plan.best_name)
        if search := plan.new_search(searcher):
            search.save(folder / f"{name}-search.toml")
    for name, rows in tables.items():
        write_whole(folder / name, as_csv(rows))
    (folder / PROGRESS).unlink(missing_ok=True)
    save_summary(summary, folder)


def read_summary(folder: Path) -> StudySummary:
    path = folder / "summary.json"
    try:
        summary = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: not a finished study: {getattr(error, 'strerror', error)}") from None
    documents.check_format(documents.table(summary, str(path)), str(path), FORMAT_OF_GAMES)
    if summary.get("kind") != "tuning":
        raise InputError(f"{path}: not the summary of a study")
    return summary


def read_trials(folder: Path) -> pd.DataFrame:
    try:
        return pd.read_csv(folder / "trials.csv", keep_default_na=False, na_values=[""])
    except (OSError, ValueError) as error:
        raise InputError(f"{folder / 'trials.csv'}: cannot be read: {getattr(error, 'strerror', error)}") from None


def is_concluded(folder: Path, plan: Plan, study_id: str, trials: int) -> bool:
    """Whether the folder already holds the findings of just these trials."""
    try:
        summary = read_summary(folder)
        judged = summary["provenance"]["study"], summary["trials"]["total"]
        is_as_long = summary.get("test_games") in (None, plan.experiment.test_games)
        is_beside = (summary.get("reference") or {}).get("key") == plan.reference_key
        wanted = {
            "best.toml": True,
            "trials.csv": True,
            BEST_SEARCH: summary.get("best_search"),
            "test.csv": summary["test"],
        }
    except (InputError, KeyError):
        return False
    is_whole = all((folder / name).exists() for name in wanted if wanted[name])
    return judged == (study_id, trials) and is_as_long and is_beside and is_whole
