import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

import workbench
from tests.engines.test_revisions import git
from tests.support import FORMATS, faulty, flat, need
from workbench import InputError
from workbench.engines.traces.snippets import lines_to_add

ROOT = Path(__file__).parents[2]
SMALL = {"lines": 60_000, "progress": False}

# An engine in Python that looks two plies ahead, and takes the victims in the order of SIGN.
TOY = """
import sys, chess
SIGN = -1
board = chess.Board()
for line in sys.stdin:
    word, *rest = line.split()
    if word == "uci":
        print("uciok")
    if word == "isready":
        print("readyok")
    if word == "position":
        board = chess.Board(" ".join(rest[1:7]))
        for move in rest[8:]:
            board.push_uci(move)
    if word == "go":
        for move in list(board.legal_moves):
            print("try", 0, move)
            board.push(move)
            for reply in sorted(board.legal_moves, key=lambda it: SIGN * (board.piece_type_at(it.to_square) or 0)):
                print("try", 1, reply)
            print("cut", 1)
            board.pop()
        print("info depth 2 nodes 1 score cp 0\\nbestmove", move)
    sys.stdout.flush()
"""


def toy(folder, text=TOY):
    (folder / "engine.py").write_text(text)
    return f"uci:{sys.executable} {folder / 'engine.py'}"


def test_a_working_copy_is_held_against_its_commit(tmp_path, monkeypatch, cli):
    need("git")
    repo = tmp_path / "repo"
    repo.mkdir()
    monkeypatch.chdir(repo)
    toy(repo)
    git(repo, "init")
    git(repo, "add", ".")
    git(repo, "commit", "-m", "Sound")
    toy(repo, TOY.replace("SIGN = -1", "SIGN = 1"))
    status, out, _ = cli("diagnose", "git:HEAD", "src:.", "--run", f"{sys.executable} engine.py", "--lines", 20_000)
    assert status == 0
    assert "victims from holds (100%) to reversed (0%)" in flat(out)
    assert "No fault was found" not in flat(out)


def test_a_result_is_stored_with_its_report_and_its_picture(patient, tmp_path):
    found = workbench.diagnose(patient("swapped"), out=tmp_path / "run", tree=tmp_path / "tree.png", **SMALL)
    stored = workbench.load_result(tmp_path / "run")
    assert stored.findings == found.findings
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert "victims (a fault)" in (tmp_path / "run/report.html").read_text()
    assert found.cutoffs.part.tolist() == ["main search", "quiescence search"]
    assert 0 < found.tree.wasted.sum() < found.tree.nodes.sum()
    with pytest.raises(InputError, match="sides"):
        workbench.diagnose(patient(), out=tmp_path / "run", **SMALL)


def test_two_sides_are_pictured_at_one_depth_though_the_better_searches_deeper():
    def pictured(*sides, **options):
        tree = workbench.diagnose(*sides, limit=1, lines=30_000, progress=False, **options).tree
        return tree.groupby("orderer").nodes.sum()

    both = pictured("mvv-lva", "classical")
    assert both["classical"] < both["mvv-lva"] < pictured("classical").item()
    assert both.to_dict() == {name: pictured(name, depth=5).item() for name in both.index}


def test_an_orderer_needs_no_trace_and_its_change_is_named():
    diagnosis = workbench.diagnose("history", "history", set={"hash_move": False}, lines=150_000, progress=False)
    whole, changed = diagnosis.findings.orders
    assert whole.findings == []
    assert [(result.check, result.verdict) for result in changed.findings] == [("hash-move", "absent")]
    assert "For comparison, this heuristic saves" in flat(diagnosis)
    assert "the change has broken hash-move" in flat(diagnosis)
    assert "No fault was found" not in flat(diagnosis)


def test_a_fixed_order_of_squares_is_not_taken_for_killers():
    by_squares = {"extends": "hash", "rule": [{"name": "quiets", "add": {"piece_square": 1}}]}
    [order] = workbench.diagnose(workbench.orderer(by_squares), lines=150_000, progress=False).findings.orders
    killers = order.result_of("killers")
    assert killers.verdict == "absent"
    assert killers.groups["overtaking"] < 0.3


def test_an_engine_without_a_trace_is_shown_the_lines_in_its_language(cli):
    status, _, errors = cli("diagnose", faulty("none"))
    assert status == 2
    assert "prints no trace" in errors
    assert 'print("qtry", ply, move.uci())' in errors


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (["Cargo.toml", "src/main.rs", "src/search.rs", "tune.py"], 'println!("cut {}", ply);'),
        (["java", "-jar", "Engine.jar"], 'System.out.println("cut " + ply);'),
        (["./engine"], 'printf("cut %d\\n", ply);'),
    ],
)
def test_the_language_is_that_of_most_files(files, line):
    assert line in lines_to_add(files)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('print("cut", 1)', "", "its trace has no cutoff"),
        ('print("try", 0, move)', "", "root's own moves are not printed"),
        ("1, reply)", "1, board.san(reply))", "not in UCI's notation"),
        (
            "SIGN = -1",
            "SIGN = -1\n" + "say = print\nprint = lambda *a: say(*a, file=sys.stderr if a[0] in 'try cut' else None)",
            "standard error",
        ),
    ],
    ids=["no cut", "no root", "SAN", "stderr"],
)
def test_a_trace_with_a_slip_gets_one_message(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        workbench.diagnose(toy(tmp_path, TOY.replace(old, new)), lines=2000, progress=False)


def test_compare_points_here_only_if_a_rival_needs_many_more_nodes():
    size = {"depth": [2, 3], "limit": 20, "jobs": 1, "progress": False}
    assert "workbench diagnose" in flat(workbench.compare("classical", "mvv-lva", **size | {"depth": [3, 4]}))
    assert "workbench diagnose" not in flat(workbench.compare("mvv-lva", "classical", **size))


def test_the_saving_that_it_quotes_is_still_measured():
    quoted = tomllib.loads((ROOT / "workbench/diagnosing/savings.toml").read_text())
    script = runpy.run_path(str(ROOT / "benchmarks/savings.py"))
    assert list(quoted) == list(script["WITHOUT"])
    _, low, high = script["saving"]("hash-move", limit=60, jobs=1, progress=False)
    assert 0 < low < quoted["hash-move"] < high


def test_what_a_probe_counted_still_opens(tmp_path):
    stored = workbench.load_result(shutil.copytree(FORMATS / "756c28a/comparison-with-a-probe", tmp_path / "run"))
    assert set(stored.counts.cutoffs_by_stage.stage) >= {"quiets", "hash move"}
    assert stored.frame.first_move_rate.between(0.5, 1).all()
    assert stored.frame.missed_ratio.notna().all()
