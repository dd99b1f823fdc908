"""A study's folder as a report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from workbench import documents
from workbench.errors import InputError
from workbench.reports.page import Page
from workbench.reports.rows import FORMULA_STARTS
from workbench.reports.studies import study_page


def read_rows(path: Path, texts: tuple[str, ...], kinds: Mapping[str, str]) -> pd.DataFrame:
    """A CSV file of ours, without the apostrophes that kept spreadsheets from running its `texts`."""
    blanks = {name: [""] for name in kinds}
    frame = pd.read_csv(path, dtype={**kinds, **dict.fromkeys(texts, "str")}, keep_default_na=False, na_values=blanks)
    if missing := [name for name in (*texts, *kinds) if name not in frame]:
        raise ValueError(f"{path.name} has no column {missing[0]}")
    if frame.empty:
        raise ValueError(f"{path.name} has no rows")
    guard = "^'(?= *[" + "".join(FORMULA_STARTS).replace("-", r"\-") + "])"
    return frame.assign(**{name: frame[name].str.replace(guard, "", regex=True) for name in texts})


def page_of(summary: Mapping[str, Any], trials: pd.DataFrame, folder: Path) -> Page:
    test, experiment = folder / "test.csv", folder / "experiment.toml"
    kinds = {"depth": "int64", "start_nodes": "int64", "best_nodes": "int64", "ratio": "float64"}
    try:
        rows = read_rows(test, ("id", "fen", "best_move"), kinds) if test.exists() else None
        return study_page(summary, trials, rows, documents.read_text(experiment) if experiment.exists() else "")
    except (OSError, ValueError, LookupError, TypeError) as error:
        cause = f"summary.json lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{folder}: a damaged study: {cause}") from None
