"""The calls that make a sample of each thing that a release stores. Each runs under the releases that it names."""

import os
import shutil
import subprocess
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import workbench

RELEASES = ("93ccf95", "edbbab7", "b00e4f5", "0.3.0", "756c28a")
FIRST, SECOND, THIRD, FOURTH, FIFTH = RELEASES
FORMATS = Path(__file__).parents[1] / "formats"
QUIET = {"jobs": 1, "progress": False}
SETS = {part: {"from": part, "limit": 12} for part in ("train", "validation", "test")}
STUDY = {"depth": 3, "trials": 12, "sampler": "random", "transfer": [4], "ties": 4, **SETS, **QUIET}
IN_ENGINE = {"start": "classical", "search": "engine", "parameters": {"rule.quiets.add.history": [0, 4]}}


class Sample(NamedTuple):
    since: str  # the first release under which this call runs
    make: Callable[[Path], object]
    journal: str = ""  # the run is also killed, once the last file of this pattern has `lines` lines
    lines: int = 0
    until: str = RELEASES[-1]  # the last release that could make it


def count(out):
    return workbench.count(["classical", "killers"], "validation", [2, 3], limit=4, **QUIET).save(out)


def comparison(out):
    return workbench.compare("mvv-lva", "classical", depth=[2, 3], limit=6, oracle=2, **QUIET).save(out)


def comparison_in_engine(out):
    return workbench.compare("classical", "modern", search="engine", depth=[4, 5], limit=6, **QUIET).save(out)


def confirmed_comparison(out):
    confirm = {"games": 8, "nodes": 1000}
    result = workbench.compare(
        "classical", "modern", search="engine", depth=3, limit=4, confirm=confirm, out=out, **QUIET
    )
    result.save(out)
    return result


def study(out):
    return workbench.tune(start="vipermate", parameters={"mvv_lva.table.pawn.*": {"spread": 500}}, out=out, **STUDY)


def study_for_strength(out):
    return workbench.tune(objective="strength", out=out, **IN_ENGINE, **STUDY)


def study_in_engine(out):
    return workbench.tune(objective="nodes", out=out, **IN_ENGINE, **STUDY)


def study_by_games(out):
    """At the release's default size."""
    margin = {"search.futility.margin": [0, 300]}
    how = {"objective": "games", "games": 10, "test_games": 4, "lag": 1}
    return workbench.tune(start="modern", search="engine", parameters=margin, out=out, **how, **QUIET)


def study_of_an_engine(out):
    return workbench.tune(start="uci:toga2", parameters={"History Threshold": [40, 90]}, out=out, **STUDY)


def match(out):
    """At the release's default size."""
    return workbench.match("classical", "mvv-lva", games=8, out=out, **QUIET)


def match_of_engines(out):
    return workbench.match("uci:stockfish,uci.timeout=30", "uci:stockfish,Hash=1", nodes=500, games=8, out=out, **QUIET)


def ladder(out):
    return workbench.match("modern", "classical", search="engine", nodes=[500, 2000], games=6, out=out, **QUIET)


def training(out):
    size = {"limit": 40, "validation_limit": 10, "depth": 3, "density": 500, "epochs": 3}
    return workbench.train("classical", terms=["history", "safe_check"], out=out, **size, **QUIET)


def training_in_engine(out):
    size = {"limit": 40, "validation_limit": 10, "depth": 5, "density": 100, "epochs": 3}
    return workbench.train("classical", terms=["history", "safe_check"], search="engine", out=out, **size, **QUIET)


def experiment(out):
    file = shutil.copy(FORMATS / "experiment-grid-1.toml", out.parent)
    return workbench.run(file, out=out, **QUIET)


def toy_folder(out):
    folder = out.parent / "toy"
    folder.mkdir(exist_ok=True)
    shutil.copyfile(FORMATS / "toy-engine.py", folder / "engine.py")
    return folder


@contextmanager
def toy_repository(out):
    """Two commits, whose hashes are the same everywhere. No compiler is on the PATH, since a release hashed those."""
    home = out.parent.absolute() / "toy-repository"
    shutil.rmtree(home, ignore_errors=True)
    (home / "bin").mkdir(parents=True)
    (home / "bin/git").symlink_to(shutil.which("git"))
    variables = {name: value for name, value in os.environ.items() if name.startswith(("WORKBENCH", "PYTHON", "HOME"))}
    variables |= {"PATH": str(home / "bin"), "GIT_CONFIG_GLOBAL": os.devnull}
    for role in ("AUTHOR", "COMMITTER"):
        variables[f"GIT_{role}_NAME"] = "Test"
        variables[f"GIT_{role}_EMAIL"] = "test@example.org"
        variables[f"GIT_{role}_DATE"] = "2026-01-01T00:00:00Z"
    repository = toy_folder(home / "toy")
    script = repository / "engine.py"
    with mock.patch.dict(os.environ, variables, clear=True):
        for width in (9, 4):
            script.write_text(script.read_text().replace("WIDTH = 9", f"WIDTH = {width}"))
            for words in (["init"], ["add", "."], ["commit", "-m", f"Width {width}"]):
                subprocess.run(["git", *words], cwd=repository, check=True, capture_output=True)
        yield repository


def study_of_a_source(out):
    return workbench.tune(start=f"src:{toy_folder(out)}", parameters={"engine.py:8": [1, 12]}, out=out, **STUDY)


def match_of_revisions(out):
    with toy_repository(out) as repository:
        return workbench.match("git:HEAD", "git:HEAD~1", repo=repository, nodes=100, games=8, out=out, **QUIET)


def comparison_of_revisions(out):
    size = {"depth": 2, "limit": 4, "confirm": {"games": 8, "nodes": 100}}
    with toy_repository(out) as repository:
        return workbench.compare("git:HEAD~1", "git:HEAD", repo=repository, out=out, **size, **QUIET)


def comparison_with_a_probe(out):
    """The release's example engine, built with the probe that it had."""
    from workbench.porting.host import build

    source = Path(workbench.__file__).parents[1] / "examples/engine/main.cpp"
    for name in ("history", "see"):
        workbench.export(name, "cpp", code=True).save("order.hpp")
        build(source, Path(name), ["-O1", "-pthread", "-I.", "-DWORKBENCH_PROBE"])
    engines = [f"uci:./{name},Reductions=true" for name in ("history", "see")]
    return workbench.compare(*engines, audit=True, depth=[5, 6], limit=6, **QUIET).save(out)


def killers_space(trial):
    return workbench.orderer("classical", set={"rule.killers.base": trial.suggest_int("base", 0, 20_000)})


def study_of_a_function(out):
    return workbench.tune(start="classical", parameters=killers_space, out=out, **STUDY)


def study_by_climb(out, searches=1500):
    """It has default ranges for a table's cells, and the default sampler."""
    keys = {"depth": 2, "searches": searches, "transfer": [], "ties": 0, **SETS, **QUIET}
    keys["train"] = {"from": "train", "limit": 200}
    return workbench.tune(start="vipermate", parameters="mvv_lva.table.pawn.[qk]*", out=out, **keys)


def grown_study(out):
    keys = {"depth": 3, "searches": 3000, "transfer": [], "ties": 0, **SETS, **QUIET}
    steps = {"skip_steps": "*", "add_steps": ["hash-move", shutil.copy(FORMATS / "step-1.toml", out.parent)]}
    return workbench.tune(start="mvv-lva", grow=True, out=out, **steps, **keys)


def experiment_of_matches(out):
    file = out.parent / "matches.toml"
    file.write_text('command = "match"\na = "classical"\nb = "mvv-lva"\ngames = 8\ngrid.nodes = [1000, 2000]\n')
    return workbench.run(file, out=out, **QUIET)


def files(out):
    out.mkdir()
    workbench.orderer("classical").save(out / "orderer.toml")
    workbench.searcher("uci:toga2,Hash=16").save(out / "engine.toml")
    workbench.export("classical", "c").save(out / "export.h")
    workbench.export("classical", "json").save(out / "export.json")
    workbench.build_positions("train", out=out / "sets", sets={"train": 4, "test": 2}, progress=False)


def search_file(out):
    workbench.search("engine").save(out / "search.toml")


SAMPLES = {
    "count": Sample(FIRST, count),
    "comparison": Sample(FIRST, comparison),
    "comparison-in-engine": Sample(SECOND, comparison_in_engine),
    "confirmed-comparison": Sample(FOURTH, confirmed_comparison, "match-*/match.jsonl", 2),
    "study": Sample(FIRST, study, "study.log", 6),
    "study-for-strength": Sample(SECOND, study_for_strength, "study.log", 6, until=THIRD),
    "study-in-engine": Sample(SECOND, study_in_engine, "study.log", 6),
    "study-by-games": Sample(SECOND, study_by_games, "spsa.jsonl", 3),
    "study-of-an-engine": Sample(FIRST, study_of_an_engine, "study.log", 6),
    "match": Sample(FIRST, match, "match.jsonl", 2),
    "match-of-engines": Sample(FIRST, match_of_engines, "match.jsonl", 2),
    "ladder": Sample(THIRD, ladder, "nodes-500/match.jsonl", 3),
    "training": Sample(FIRST, training, "rounds.jsonl", 2),
    "training-in-engine": Sample(SECOND, training_in_engine, "rounds.jsonl", 2),
    "experiment": Sample(FOURTH, experiment, "cells.jsonl", 2),
    "experiment-of-matches": Sample(FIFTH, experiment_of_matches, "cells/*/match.jsonl", 3),
    "study-of-a-source": Sample(FIFTH, study_of_a_source, "study.log", 6),
    "study-of-a-function": Sample(FIFTH, study_of_a_function, "study.log", 6),
    "study-by-climb": Sample(FIFTH, study_by_climb, "study.log", 20, until=FIFTH),
    "match-of-revisions": Sample(FIFTH, match_of_revisions, "match.jsonl", 2),
    "comparison-of-revisions": Sample(FIFTH, comparison_of_revisions, "match-*/match.jsonl", 2),
    "comparison-with-a-probe": Sample(FIFTH, comparison_with_a_probe, until=FIFTH),
    "files": Sample(FIRST, files),
    "search": Sample(SECOND, search_file),
}
