"""Older results: of counts and comparisons, of studies and of trainings. Each function returns today's format."""

from typing import Any

from workbench.runs.older.peeking import limit_keys
from workbench.runs.storing import Document

SETUP = ("version", "positions", "depths", "searchers", "identities", "suite", "spec", "command", "remarks", "files")
SERIES = {  # today's name of each column
    "nodes": "nodes",
    "quiescence_nodes": "quiescence_nodes",
    "score": "scores",
    "best_move": "best_moves",
    "path_draws": "path_draws",
    "budget_hit": "budget_hits",
    "seconds": "seconds",
    "solved": "solved",
    "first_move_rate": "first_move_rates",
    "reached": "reached",
    "missed": "missed",
    "audited_cutoffs": "audited_cutoffs",
}
WHOLE_NUMBERS = ("reached", "missed", "audited_cutoffs")  # these were stored as floats where some were missing
AGREEMENT = ("move_agreement", "score_agreement", "baseline_move_agreement", "baseline_score_agreement")
GONE_COLUMNS = ("strength", "elo", "elo_low", "elo_high", "timed_elo", "strength_positions_needed")


def _match(stored: Document) -> Document:
    limit = limit_keys(stored["limit"])
    time_ratio = stored.get("time_ratio") or 0
    is_slower = limit.keys() == {"nodes"} and time_ratio > 1.05
    inferred = {
        "nodes": int(limit["nodes"]) if "nodes" in limit else None,
        "slowness": time_ratio if is_slower else None,
        "outcome": {"better": "won", "worse": "lost"}.get(stored.get("verdict", ""), "undecided"),
    }
    if stored.get("sprt"):
        stored["sprt"].setdefault("model", "logistic")
    return inferred | stored


def _about(about: Document) -> Document:
    """A search with rules broke its ties by square, and did not say so."""
    if about.get("search", {}).get("algorithm") != "selective":
        return about
    return about | {"search": {"ties": "square"} | about["search"]}


def _mend_third_format(provenance: Document) -> None:
    abouts = {name: _about(about) for name, about in provenance.get("searchers", {}).items()}
    if abouts:
        provenance["searchers"] = abouts
    if any("uci" in about for about in abouts.values()):  # its command holds paths, and perhaps a build's tokens
        provenance["private_command"] = provenance.pop("command", "")
    elif provenance.get("command") and any("rules" in about for about in abouts.values()):
        lines = provenance["command"].split("\n")
        provenance["command"] = "\n".join(f"{line} --search ties=square" for line in lines)


def _rows(columns: Document, size: int) -> list[Document]:
    """A column that is shorter than `size` repeats."""
    lists = [column["values"] * (size // len(column["values"])) for column in columns.values()]
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*lists, strict=True)]


def _series(rows: list[Document], profile: Document | None) -> Document:
    series = {"orderer": rows[0]["orderer"], "depth": rows[0]["depth"], "profile": profile}
    for column, name in SERIES.items():
        cells = [row.get(column) for row in rows]
        series[name] = [cell and int(cell) for cell in cells] if column in WHOLE_NUMBERS else cells
    return series


def _counts(stored: Document, provenance: Document) -> Document:
    groups: dict[tuple[str, int], list[Document]] = {}
    for row in _rows(stored["columns"], stored["size"]):
        groups.setdefault((row["orderer"], row["depth"]), []).append(row)
    first_rows = next(iter(groups.values()))
    profiles = {(profile["orderer"], profile["depth"]): profile for profile in stored["profiles"]}
    short = provenance.pop("short", [])
    yardsticks = provenance.pop("yardsticks", [])
    setup = {key: provenance.pop(key) for key in SETUP if key in provenance}
    return {
        "positions": first_rows,
        "series": [_series(rows, profiles.get(key)) for key, rows in groups.items()],
        "setup": setup | {"other": provenance} if "searchers" in setup else None,
        "sample": stored.get("sample"),
        "are_times_estimated": bool(stored.get("sample") or first_rows[0].get("seconds_estimated")),
        "short": short,
        "yardsticks": yardsticks,
    }


def _matches(rows: list[Document], provenance: Document) -> dict[str, list[Document]]:
    """The second release kept a match's figures only among the ratios."""
    if "matches" in provenance or "match_outcome" not in rows[0]:
        return provenance.pop("matches", {})
    matches = {}
    for row in rows:
        figures = {name.removeprefix("match_"): cell for name, cell in row.items() if name.startswith("match_")}
        matches[row["orderer"]] = [figures]
    return matches


def _checks(stored: Document, provenance: Document) -> dict[str, Document]:
    columns = stored["columns"]
    names = columns["orderer"]["values"]
    rows = _rows(columns, len(names))
    exact = provenance.pop("exact", [] if columns.keys() & {"strength", "move_agreement"} else names)
    unplayable = provenance.pop("unplayable", [])
    matches = _matches(rows, provenance)
    checks = {}
    for name in dict.fromkeys(names):
        own_rows = [row for row in rows if row["orderer"] == name]
        checks[name] = {
            "is_exact": name in exact,
            "can_play": name not in unplayable,
            "agreement": own_rows if set(AGREEMENT) <= columns.keys() else [],
            "matches": [_match(match) for match in matches.get(name, ())],
        }
    return checks


def _findings(stored: Document, is_limit: bool = False) -> Document:
    provenance = stored["counts"]["provenance"]
    if stored.get("format", 1) < 4:
        _mend_third_format(provenance)
    if stored["kind"] == "count":
        return _counts(stored["counts"], provenance)
    findings: dict[str, Any] = {"baseline": stored["baseline"], "is_ablation": stored["ablation"]}
    findings["checks"] = _checks(stored, provenance)
    findings["looks"] = provenance.pop("looks", 0)
    findings["counts"] = _counts(stored["counts"], provenance)
    findings["oracle"] = list(findings["checks"])[-1] if is_limit else ""
    findings["other_columns"] = {name: stored["columns"][name] for name in GONE_COLUMNS if name in stored["columns"]}
    for part, name in (("limit", "with_oracle"), ("seeded", "seeded")):
        if stored.get(part):
            findings[name] = _findings(stored[part] | {"format": stored.get("format", 1)}, is_limit=part == "limit")
    return findings


def result(stored: Document) -> Document:
    """Convert a count or a comparison of formats 1 to 4. Its ratios are left out, since they follow from its counts."""
    heading = stored["counts"]["provenance"].pop("heading", {})
    return {"caption": heading, stored["kind"]: _findings(stored)}


def summary(stored: Document) -> Document:
    """Convert a study's summary of formats 1 and 2."""
    stored.setdefault("exact", stored.get("agreement") is None)
    if stored["objective"] == "strength":
        stored["objective"] = "effective nodes"
    if stored["objective"] == "games" and stored["test"]:
        stored["test"] = _match(stored["test"])
    if stored.get("confirmation"):
        stored["confirmation"] = _match(stored["confirmation"])
    provenance = stored["provenance"]
    provenance |= {side: _about(provenance[side]) for side in ("start", "best")}
    if names := provenance["start"].get("plugins"):  # their files were not kept
        remark = f"plugin.py stands for your own file that defines {', '.join(sorted(names))}."
        provenance.setdefault("plugins", {"load": ["plugin.py"], "remarks": [remark]})
    return stored


def training(stored: Document) -> Document:
    """Convert a training's summary of format 1. Its rounds are then judged by their nodes."""
    is_of_an_engine = "scale" in stored["rounds"][0]
    return {"unit": "tries" if is_of_an_engine else "nodes"} | stored
