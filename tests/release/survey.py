"""What the importable `workbench` offers, as flat facts. It runs against the release and against today's code."""

import argparse
import csv
import dataclasses
import inspect
import json
from pathlib import Path

import pandas as pd

import workbench
from workbench import cli
from workbench.orderers.term import Term
from workbench.reports import figures
from workbench.tuning import experiment

TESTS = Path(__file__).parents[1]
BENCH = (TESTS / "cases" / "bench.fen").read_text().splitlines()
QUIET = {"jobs": 1, "progress": False}
UNFINISHED = {"93ccf95": TESTS / "formats" / "unfinished-1", "edbbab7": TESTS / "formats" / "unfinished-2"}
MATCHES = {
    "93ccf95": {"a": "classical", "b": "mvv-lva", "nodes": 1000, "games": 12, "search": {"null_move": True}},
    "edbbab7": {"a": "tournament", "b": "modern", "nodes": 1000, "games": 12, "search": "engine"},
}


def recorded(name):
    """What each release gave."""
    return {release: json.loads(Path(__file__).with_name(release).joinpath(name).read_text()) for release in UNFINISHED}


def lost(released, today):
    """The released facts that no longer hold. A list may have grown, and a call may require less."""

    def holds(key, old, new):
        if key.endswith(" requires") and new is not None:
            return set(new.split()) <= set(old.split())
        if not isinstance(old, list) or not isinstance(new, list):
            return old == new
        rest = iter(new)
        return all(item in rest for item in old)  # in the same order

    today = json.loads(json.dumps(today))
    return {key: (old, today.get(key)) for key, old in released.items() if not holds(key, old, today.get(key))}


def _signature(name, function):
    parameters = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    facts = {}
    for place, it in enumerate(parameters):
        if it.kind in (it.VAR_POSITIONAL, it.VAR_KEYWORD):
            facts[f"{name}({'*' if it.kind == it.VAR_POSITIONAL else '**'})"] = "any number"
            continue
        ways = [f"place {place}"] * (it.kind != it.KEYWORD_ONLY) + ["keyword"] * (it.kind != it.POSITIONAL_ONLY)
        facts[f"{name}({it.name})"] = ways + [f"default {it.default!r}"] * (it.default is not it.empty)
    required = [it.name for it in parameters if it.default is it.empty and f"{name}({it.name})" in facts]
    return facts | {f"{name} requires": " ".join(required)}


def _members(name, thing):
    """Of a class or an instance, but for what Python's own classes give it."""
    kind = thing if inspect.isclass(thing) else type(thing)
    inherited = {member for base in kind.__mro__ if base.__module__ == "builtins" for member in dir(base)}
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    members = sorted(member for member in {*dir(thing), *fields} - inherited if not member.startswith("_"))
    facts = {f"{name} has": members}
    for member in members:
        if inspect.isroutine(method := getattr(kind, member, None)) and callable(method):
            facts |= _signature(f"{name}.{member}", method)
    return facts


def names():
    facts = {}
    for module in (workbench, figures):
        facts[f"{module.__name__} has"] = sorted(module.__all__)
        for name in module.__all__:
            thing, name = getattr(module, name), f"{module.__name__}.{name}"
            if isinstance(thing, int):
                facts[name] = thing
            elif not inspect.isclass(thing):
                facts |= _signature(name, getattr(thing, "py_func", thing))
            else:
                facts[f"{name} is"] = [base.__name__ for base in thing.__mro__ if base.__module__ == "builtins"]
                facts |= _members(name, thing)
                if dataclasses.is_dataclass(thing):
                    facts |= _signature(name, thing)
    for name, view in (("stored", workbench.Node.stored.fget), ("previous", workbench.Node.previous)):
        facts[f"workbench.Node.{name} has"] = list(inspect.get_annotations(view, eval_str=True)["return"]._fields)
    facts |= _signature("engine().serve", workbench.engine().serve)
    return facts | {"term() has": [name for name in dir(Term) if name.startswith("on_")]}


def flags(parser=None):
    parser, facts, place = parser or cli.make_parser(), {}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                facts |= flags(command)
            continue
        repeats = isinstance(action, argparse._AppendAction)
        takes = {None: [1], "+": [1, "+"]}.get(action.nargs, [action.nargs]) if not action.option_strings else []
        ways = [f"takes {it}" for it in takes or [1 if action.nargs is None else action.nargs]] + ["repeats"] * repeats
        place += not action.option_strings
        for word in action.option_strings or [f"argument {place}"]:
            facts[f"{parser.prog} {word}"] = ways + ["optional"] * (not action.required)
    return facts


def vocabulary():
    """The names that users' files and `--set` refer to."""
    presets = workbench.list_orderers().frame.orderer
    facts = {"experiment keys": sorted(experiment.KEYS)}
    facts |= {f"preset {name}": sorted(workbench.orderer(name).parameters) for name in presets}
    searches = workbench.list_searches().frame.search
    facts |= {f"search {name}": sorted(workbench.search(name).parameters) for name in searches}
    facts |= {f"rule {it.rule}": it.moment for it in workbench.list_searches(rules=True).frame.itertuples()}
    return facts | {
        f"term {it.term}": sorted(it.parameters.split()) for it in workbench.list_terms().frame.itertuples()
    }


def _run_every_call(folder):
    (folder / "suite.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n")
    mixed, small = [folder / "suite.epd", *BENCH[:3]], {"depth": 2, "cache": False, **QUIET}
    comparison = workbench.compare("hash", "classical", positions=mixed, oracle=2, **small)
    sets = {name: {"from": name, "limit": 6} for name in ("train", "validation", "test")}
    engine, confirm = {"search": "engine", **small}, {"nodes": 200, "games": 2}
    openings = {name: {"from": f"openings-{name}", "limit": 4} for name in ("train", "test")}
    games = {"objective": "games", "games": 4, "test_games": 2, "nodes": 200, "rate": 20, **openings}
    return {
        "count(engine)": workbench.count("modern", mixed, **engine),
        "compare(engine)": workbench.compare("classical", "modern", positions=mixed, confirm=confirm, **engine),
        "explain(line)": workbench.explain("modern", BENCH[0], 2, search="engine", line=""),
        "memory": workbench.memory("classical", BENCH[0], 2),
        "list_searches": workbench.list_searches(),
        "list_searches(source)": workbench.list_searches("engine"),
        "list_searches(rules)": workbench.list_searches(rules=True),
        "export(code)": workbench.export("classical", "c", code=True),
        "tune(games)": workbench.tune(
            start="mvv-lva",
            parameters={"rule.captures.add.mvv_lva": [-9, 9]},
            confirm={"games": 2},
            out=folder / "by-games",
            **games,
            **QUIET,
        ),
        "count": workbench.count("classical", mixed, **small),
        "compare": comparison,
        "compare(oracle).limit": comparison.limit,
        "compare().worst": comparison.worst(),
        "compare(lmr)": workbench.compare("hash", "classical", positions=mixed, search={"lmr": True}, **small),
        "explain": workbench.explain("classical", BENCH[0], 2, against="hash"),
        "perft": workbench.perft(depth=1, **QUIET),
        "list_orderers": workbench.list_orderers(),
        "list_orderers(source)": workbench.list_orderers("classical"),
        "list_terms": workbench.list_terms(),
        "check_positions": workbench.check_positions(BENCH[0], BENCH[1]),
        "build_positions": workbench.build_positions(BENCH[:9], out=folder / "sets", sets={"a": 2}, progress=False),
        "tune": workbench.tune(
            start="classical",
            parameters="rule.killers.base",
            trials=3,
            transfer=[],
            out=folder / "study",
            **sets,
            **small,
        ),
        "train": workbench.train(
            "classical", limit=20, validation_limit=10, depth=3, rounds=1, epochs=1, out=folder / "trained", **QUIET
        ),
        "export": workbench.export("classical", "json"),
        "import_table": workbench.import_table(TESTS / "formats" / "export-1.json"),
        "match": workbench.match("classical", "hash", nodes=200, games=2, sprt=(0, 20), out=folder / "match", **QUIET),
    }


def _keys(name, table, depth):
    facts = {f"{name} keys": sorted(table)}
    for key, value in table.items():
        if isinstance(value, dict) and depth > 1:
            facts |= _keys(f"{name}.{key}", value, depth - 1)
    return facts


def results(folder):
    """Each result's members, its frames' columns and its dictionaries' keys; and the files that the calls write."""
    facts = {}
    for call, result in _run_every_call(folder).items():
        facts |= _members(call, result)
        for member in facts[f"{call} has"]:
            if member == "waste" and "oracle" not in call:
                continue
            if isinstance(value := getattr(result, member), pd.DataFrame):
                facts[f"{call}.{member} columns"] = list(value.columns)
            elif member in ("summary", "manifest", "provenance"):
                facts |= _keys(f"{call}.{member}", value, depth=2 if member == "summary" else 1)
            elif member == "tables":
                facts[f"{call}.tables"] = sorted(value)
    for path in sorted(set(folder.glob("*/[!.]*")) - set(folder.glob("*/match-*"))):
        header = next(csv.reader(path.read_text().splitlines())) if path.suffix == ".csv" else []
        facts[f"file {path.relative_to(folder).as_posix()}"] = header
    return facts


def counts(orderer, search):
    """A search with a memory along the game gets consecutive turns."""
    positions = "games" if search.get("memory") == "game" else BENCH
    depth = 10 if "extends" in search else 5 if search.get("null_move") or search.get("lmr") else 4
    frame = workbench.count(orderer, positions, depth, search=search, limit=4, cache=False, **QUIET).frame
    return [f"{it.nodes} {it.quiescence_nodes} {it.score} {it.best_move}" for it in frame.itertuples()]


def _finish_study(experiment_file, folder):
    tuning = workbench.tune(experiment_file, out=folder, report=False, **QUIET)
    test = {
        key: tuning.summary["test"][key] for key in ("ratio", "elo", "low", "high") if key in tuning.summary["test"]
    }
    return {
        "trials": tuning.frame.drop(columns="seconds").round(9).to_csv(index=False).splitlines(),
        "winner": tuning.summary["winner"],
        "best": {row["name"]: row["best"] for row in tuning.summary["parameters"]},
        "test": {key: value and round(value, 9) for key, value in test.items()},
        "verdict": tuning.verdict,
    }


def _finish_match(release, folder):
    played = workbench.match(**MATCHES[release], out=folder, **QUIET)
    row = played.frame.iloc[0]
    return {
        "games": played.games[["pair", "opening", "white", "points", "ending", "plies"]].to_numpy().tolist(),
        "figures": {name: round(float(row[name]), 6) for name in ("elo", "low", "high", "nodes_a", "nodes_b")},
    }


def finish(release, name, folder):
    """Run one of a release's unfinished samples to its end."""
    if name == "match":
        return _finish_match(release, folder)
    return _finish_study(UNFINISHED[release] / f"{name}.toml", folder)
