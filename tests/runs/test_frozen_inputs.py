"""Whatever input changes, and whenever, a run gives the figures of a fresh run or is refused with the cause.

Each kind of input is a function that lays out a `Case` in a folder. Its `change` takes 1 or -1, and gives the input one
of its two states. The figures of the two states differ, so a stale figure cannot pass.
"""

import random
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field

import pytest
import tomli_w

import workbench
from benchmarks import board_search
from tests.engines.test_revisions import git
from tests.support import BENCH, CASES, need
from workbench import InputError
from workbench.measure.executors import Workers

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")

FIRST, SECOND = 1, -1
LIGHT = sorted(BENCH, key=lambda fen: sum(map(str.isalpha, fen.split()[0])))[20:52]  # few pieces, so quick to search
QUIET = {"jobs": 1, "progress": False}
BUILD = "cc engine.c -o {exe}"
ORDER = """#define KILLER 50
static int order_score(int victim, int attacker, int killer, int history) {
  %s
  return victim ? 999 * victim - attacker : killer * KILLER + SIGN * attacker;
}
"""
READS_DATA = 'static int SIGN; if (!SIGN && fscanf(fopen("%s", "r"), "%%d", &SIGN) != 1) abort();'
CAUSES = ("these differ", "changed while this command ran", "no longer searches", "no longer gives", "has changed")


@dataclass
class Case:
    change: Callable[[int], object]
    side: object = "killers"
    parameters: object = None
    keys: dict = field(default_factory=dict)
    positions: object = None
    usual_positions: object = None
    is_frozen: bool = True  # so a change during a run must not even stop it


def engine_folder(home, header):
    need("cc")
    folder = home / "engine"
    folder.mkdir()
    shutil.copy(CASES / "sources/engine.c", folder)
    (folder / "order.h").write_text(header)
    return folder


def writes(path, text):
    return lambda sign: path.write_text(text % sign)


def replaces(path, text):
    """For a file that a running program may be reading, and so must never find half written."""

    def change(sign):
        draft = path.with_suffix(".draft")
        draft.write_text(text % sign)
        draft.replace(path)

    return change


def built(folder, change, build=BUILD, **more):
    return Case(change, f"src:{folder}", {"order.h:KILLER": [-500, 500]}, {"build": build}, **more)


def header(home, _):
    folder = engine_folder(home, "")
    return built(folder, lambda sign: (folder / "order.h").write_text(ORDER % f"int SIGN = {sign};"))


def included_file(home, _):
    folder = engine_folder(home, ORDER % '#include "sign.inc"')
    return built(folder, writes(folder / "sign.inc", "int SIGN = %d;"))


def data_file(home, _):
    folder = engine_folder(home, ORDER % (READS_DATA % "sign.txt"))
    return built(folder, writes(folder / "sign.txt", "%d"))


def variable(home, monkeypatch):
    folder = engine_folder(home, ORDER % "")
    (folder / "Makefile").write_text("mine:\n\tcc -DSIGN=$(MY_SIGN) engine.c -o mine\n")
    return built(folder, lambda sign: monkeypatch.setenv("MY_SIGN", str(sign)), "make")


def header_beside_the_folder(home, _):
    folder = engine_folder(home, ORDER % '#include "../sign.h"')
    return built(folder, writes(home / "sign.h", "int SIGN = %d;"))


def file_that_the_build_names(home, _):
    folder = engine_folder(home, ORDER % "")
    build = f"cc -include {home}/sign.h engine.c -o {{exe}}"
    return built(folder, replaces(home / "sign.h", "#define SIGN %d"), build, is_frozen=False)


def data_file_outside(home, _):
    folder = engine_folder(home, ORDER % (READS_DATA % (home / "sign.txt")))
    return built(folder, replaces(home / "sign.txt", "%d"), is_frozen=False)


def branch(home, _):
    folder = engine_folder(home, "")
    git(folder, "init")
    commits = {}
    for sign in (FIRST, SECOND):
        (folder / "order.h").write_text(ORDER % f"int SIGN = {sign};")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "A sign")
        commits[sign] = git(folder, "rev-parse", "HEAD")
    keys = {"repo": str(folder), "build": BUILD}
    return Case(lambda sign: git(folder, "branch", "-f", "mine", commits[sign]), "git:mine", "order.h:KILLER", keys)


def program(home, _):
    folder = engine_folder(home, ORDER % "")

    def rebuild(sign):
        subprocess.run(["cc", f"-DSIGN={sign}", "engine.c", "-o", "mine"], cwd=folder, check=True)

    return Case(rebuild, f"uci:{folder}/mine,uci.restart=true", is_frozen=False)


def data_file_of_a_program(home, _):
    folder = engine_folder(home, ORDER % (READS_DATA % (home / "sign.txt")))
    subprocess.run(["cc", "engine.c", "-o", "mine"], cwd=folder, check=True)
    return Case(replaces(home / "sign.txt", "%d"), f"uci:{folder}/mine,uci.restart=true", is_frozen=False)


def extended_orderer(home, _):
    (home / "mine.toml").write_text('extends = "parent.toml"')
    change = writes(home / "parent.toml", 'extends = "killers"\nset = { rule.captures.base = %d00000 }')
    return Case(change, str(home / "mine.toml"), "rule.killers.base")


def search_file(home, _):
    def change(sign):
        (home / "search.toml").write_text(f"quiescence = {str(sign == FIRST).lower()}")

    return Case(change, parameters="rule.killers.base", keys={"search": str(home / "search.toml")})


def global_of_a_term(_home, _):
    notebook = {"workbench": workbench}
    exec("@workbench.term\ndef forward(node, move):\n    return SIGN * move.target", notebook)
    orderer = workbench.orderer("hash").with_term(notebook["forward"], rule="quiets")
    return Case(lambda sign: notebook.update(SIGN=sign), orderer, "rule.captures.base", is_frozen=False)


OWN_SEARCH = """
@workbench.algorithm
def shallow(board, depth, ordering):
    return helper(board)
"""


def helper_of_a_search(_home, _):
    notebook = {"workbench": workbench}
    exec(OWN_SEARCH, notebook)

    def change(sign):
        notebook["helper"] = lambda board: 5000 + sign * board_search.evaluate(board)

    return Case(change, parameters="rule.killers.base", keys={"search": "shallow"}, is_frozen=False)


def global_of_a_space(_home, _):
    notebook = {}

    def space(trial):
        base = notebook["sign"] * trial.suggest_int("base", 10**5, 10**6)
        return workbench.orderer("killers", set={"rule.captures.base": base})

    return Case(lambda sign: notebook.update(sign=sign), parameters=space, is_frozen=False)


def positions(home, _):
    def change(sign):
        (home / "mine.epd").write_text("\n".join(LIGHT[8 + 8 * sign :][:16]))

    return Case(change, parameters="rule.killers.base", positions=str(home / "mine.epd"))


def game_opcodes(home, _):
    def change(sign):
        lines = [f'{fen} game "g{number // (2 if sign == FIRST else 4)}";' for number, fen in enumerate(LIGHT[:16])]
        (home / "mine.epd").write_text("\n".join(lines))

    return Case(change, parameters="rule.killers.base", positions=str(home / "mine.epd"))


def figures(frame):
    wanted = ["nodes", "game", "low", "high", "nodes_a", "value", "ratio"]
    return frame.filter(wanted).round(9).to_csv()


def on_positions(case):
    return {"positions": case.positions or case.usual_positions, "limit": 16 if case.positions else 4, **case.keys}


def count(case, out):
    return figures(workbench.count(case.side, depth=2, out=out, **on_positions(case), **QUIET).frame)


def compare(case, out):
    found = workbench.compare(case.side, "none", depth=2, out=out, **on_positions(case), **QUIET)
    return figures(found.frame), figures(found.counts.frame)


def match(case, out):
    is_engine = isinstance(case.side, str) and ":" in case.side
    limit = {"tc": "600+0", "draw": "1,2,9999"} if is_engine else {"nodes": 300, "adjudicate": 100}
    found = workbench.match(case.side, case.side, games=6, out=out, **limit, **on_positions(case), **QUIET)
    return figures(found.frame), found.pgn.count(" "), [pair.source for pair in found._scores[0].pairs]


def held_out(tuning):
    return tuning._test_rows().filter(["game", "start_nodes", "best_nodes"]).to_csv()


def study(case, out):
    keys = on_positions(case) | {"limit": 16, "depth": 2, "trials": 3, "sampler": "random", "transfer": [], "ties": 0}
    found = workbench.tune(start=case.side, parameters=case.parameters, out=out, report=False, **keys, **QUIET)
    return figures(found.frame), held_out(found)


def training(case, out):
    size = {
        "depth": 3,
        "density": 500,
        "epochs": 1,
        "rounds": 2,
        "validation_limit": 4,
        "terms": ["history", "piece_square"],
    }
    return workbench.train(case.side, out=out, **size, **on_positions(case), **QUIET).frame.ratio.tolist()


def grid(case, out):
    """Where the source has a number, each cell needs a build of its own."""
    levels = {"order.h:KILLER": [50, -50, 500]} if "build" in case.keys else {"depth": [2, 3]}
    keys = {"command": "count", "orderer": case.side, "depth": 2, **on_positions(case), "grid": levels}
    file = out.with_suffix(".toml")
    file.write_text(tomli_w.dumps(keys))
    found = workbench.run(file, out=out, **QUIET)
    if found.failures:
        raise InputError("\n".join(found.failures.values()))
    return figures(found.frame)


def grid_of_studies(case, out):
    keys = on_positions(case) | {"limit": 16, "depth": 2, "trials": 2, "sampler": "random", "transfer": [], "ties": 0}
    file = out.with_suffix(".toml")
    file.write_text(
        tomli_w.dumps({"start": case.side, "parameters": case.parameters, **keys, "grid": {"seed": [0, 1]}})
    )
    found = workbench.run(file, out=out, **QUIET)
    assert not found.failures
    studies = [workbench.Tuning.read(out / "cells" / cell.folder) for cell in found._notes.cells]
    return figures(found.frame), list(map(held_out, studies))


OF_ANY_SIDE = (count, compare, match, study, grid)
RUNS = {
    header: (*OF_ANY_SIDE, grid_of_studies),
    included_file: OF_ANY_SIDE,
    data_file: OF_ANY_SIDE,
    variable: OF_ANY_SIDE,
    header_beside_the_folder: OF_ANY_SIDE,
    file_that_the_build_names: OF_ANY_SIDE,
    data_file_outside: OF_ANY_SIDE,
    branch: OF_ANY_SIDE,
    program: (count, compare, match, grid),  # it has nothing to tune
    data_file_of_a_program: (count, compare, match, grid),
    extended_orderer: (*OF_ANY_SIDE, training, grid_of_studies),
    search_file: (*OF_ANY_SIDE, training),
    global_of_a_term: (count, compare, match, study, training),  # a file cannot name this orderer
    helper_of_a_search: (count, compare, study, grid),  # it plays no games
    global_of_a_space: (study,),
    positions: (*OF_ANY_SIDE, training, grid_of_studies),
    game_opcodes: (*OF_ANY_SIDE, grid_of_studies),
}


class Killed(BaseException):
    pass


class Clock:
    """Counts the batches of searches and the pairs of games that have ended, and acts after one of them."""

    def __init__(self, monkeypatch):
        self.set(0, None)
        result = Workers.result

        def counted(workers, future):
            found = result(workers, future)
            self.ticks += 1
            if self.ticks == self.due:
                self.action()
            return found

        monkeypatch.setattr(Workers, "result", counted)

    def set(self, due, action):
        self.ticks, self.due, self.action = 0, due, action


def kill():
    raise Killed


def outcome(run, case, out):
    """Its figures, or None where it is refused with a cause."""
    try:
        return run(case, out)
    except InputError as error:
        assert any(cause in str(error) for cause in CAUSES), error
        return None


@pytest.mark.parametrize(
    ("kind", "run"), [(kind, run) for kind, runs in RUNS.items() for run in runs], ids=lambda part: part.__name__
)
def test_the_figures_are_those_of_a_fresh_run(kind, run, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.measure.spot_check.PAUSE_SECONDS", 0)
    monkeypatch.setattr("workbench.measure.spot_check.MOST_SEARCHES", 8)
    monkeypatch.setattr("workbench.measure.spot_check.MOST_DEPTH", 2)
    monkeypatch.setattr("workbench.engines.building.builder.PAUSE_SECONDS", 0)
    monkeypatch.setattr("workbench.measure.runner.Cache", lambda: None)  # so that each run has searches to interrupt
    monkeypatch.setattr("workbench.measure.runner._Job.next_batch", lambda job, *_: job.waiting.popleft())
    case = kind(tmp_path, monkeypatch)
    case.usual_positions = str(tmp_path / "light.epd")
    (tmp_path / "light.epd").write_text("\n".join(LIGHT))
    clock = Clock(monkeypatch)
    chance = random.Random(f"{kind.__name__} {run.__name__}")

    case.change(FIRST)
    first = run(case, tmp_path / "first")
    moment = chance.randint(1, clock.ticks - 1)
    assert run(case, tmp_path / "first") == first  # with no change, nothing is refused

    case.change(SECOND)  # before one run, and after another
    second = run(case, tmp_path / "second")
    assert second != first
    assert outcome(run, case, tmp_path / "first") in (second, None)

    case.change(FIRST)  # during a run, and then back again
    clock.set(moment, lambda: case.change(SECOND))
    assert outcome(run, case, tmp_path / "during") in ((first,) if case.is_frozen else (first, None))
    case.change(FIRST)
    assert outcome(run, case, tmp_path / "during") in ((first,) if case.is_frozen else (first, None))

    clock.set(moment, kill)  # while a run is stopped
    with pytest.raises(Killed):
        run(case, tmp_path / "killed")
    case.change(SECOND)
    assert outcome(run, case, tmp_path / "killed") in (second, None)
