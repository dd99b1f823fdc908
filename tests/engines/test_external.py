import json
import pickle
import shlex
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path

import chess
import chess.engine
import pytest

import workbench
from tests.support import faulty, flat, need
from workbench import InputError
from workbench.engines.client import Option
from workbench.measure.searcher import Stop

HERE = Path(__file__).parent
BENCH = HERE.parent / "cases" / "bench.fen"
MATED = "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture
def mock(tmp_path):
    """Names a mock engine. Whatever the test does, none of its processes may remain."""
    pids = tmp_path / "pids"
    pids.touch()  # a mock may be killed before it has noted itself
    yield lambda mode="good": "uci:" + shlex.join([sys.executable, str(HERE / "mock_engine.py"), mode, str(tmp_path)])
    assert eventually(lambda: not any(map(is_running, pids.read_text().split())))


def test_the_last_count_and_the_first_lines_score_are_read(mock):
    frame = workbench.count(mock() + ",width=4", [chess.STARTING_FEN, MATED], 2, jobs=1).frame
    assert frame.nodes.tolist() == [2 * (100 + zlib.crc32(chess.STARTING_BOARD_FEN.encode()) % 50) * 2, 0]
    assert frame.score.tolist() == [-31000 + 4, -31000]
    assert frame.orderer[0].endswith("width=4")


def test_a_program_that_is_being_linked_as_it_starts_is_said_to_have_changed(tmp_path, monkeypatch):
    program = tmp_path / "mine"
    command = shlex.join([sys.executable, str(HERE / "mock_engine.py"), "good", str(tmp_path)])
    program.write_text(f"#!/bin/sh\nexec {command}")
    program.chmod(0o755)
    engine = workbench.searcher(f"uci:{program}")
    launch = engine.launch()

    def launch_as_the_linker_begins():
        program.unlink()
        program.touch()
        return launch

    monkeypatch.setattr(engine, "launch", launch_as_the_linker_begins)
    with pytest.raises(InputError, match="changed while this command ran"):
        engine.start(Stop())


def test_an_engine_cannot_be_audited(mock):
    with pytest.raises(InputError, match="audit"):
        workbench.compare(mock(), set={"Width": 4}, audit=True, depth=2, limit=8, jobs=1)


def test_two_settings_of_one_engine_are_compared(mock, cli):
    status, out, _ = cli("compare", mock(), "--set", "Width=6", "--limit", 4, "--depth", 2, "--jobs", 1, "--csv", "-")
    assert status == 0
    assert ",0.5,0.5,0.5," in out  # (1 + 3) / (1 + 7)


@pytest.mark.parametrize(
    ("mode", "setting", "message"),
    [
        ("hang", ",uci.timeout=2", r"sent no bestmove within 2 s on `go depth 2` in .*raise uci.timeout"),
        ("flood", ",uci.timeout=2", "sent no bestmove within 2 s"),
        ("mute", ",uci.timeout=0.5", "sent no uciok .* is it a UCI engine"),
        ("crash", "", "exited with status 1 .*out of memory"),
        ("per-iteration", "", "`nodes` fell from .* running total"),
        ("per-move", "", "`nodes` fell from .* running total"),
        ("needs-weights", "", "exited with status 1 .*goodbye.*weights.txt not found"),
        ("no-nodes", "", "reported no nodes"),
        ("good", ",OwnBook=true", "reported no nodes .* opening book"),
        ("illegal", "", "illegal move 'a1a1'"),
        ("good", ",Threads=2", "do not repeat.*Set Threads=1"),
        ("random", "", "do not repeat.*fixed random seeds"),
    ],
)
def test_a_misbehaving_engine_gets_a_clear_message(mock, mode, setting, message):
    with pytest.raises(InputError, match=message):
        workbench.count(mock(mode) + setting, "startpos", 2, jobs=1)


@pytest.mark.parametrize("bound", ["lowerbound", "upperbound"])
def test_a_bound_is_no_score_and_quiescence_is_unknown(mock, bound):
    frame = workbench.count(mock(bound), [chess.STARTING_FEN, MATED], 2, jobs=1).frame
    assert frame.score[0] == -31000 + 4
    assert frame.quiescence_nodes.isna().all()


def test_an_engine_file_runs_in_its_own_folder_wherever_it_is_saved(mock, tmp_path, monkeypatch):
    def nodes(source):
        return workbench.count(source, "startpos", 2, jobs=1).frame.nodes[0]

    (home := tmp_path / "home").mkdir()
    (home / "weights.txt").touch()
    (home / "mine.toml").write_text(f"[uci]\ncommand = {shlex.split(mock('weights')[4:])}")
    with pytest.warns(workbench.InputWarning, match="looks like an error: .*weights.txt not found") as heard:
        without = nodes(mock("weights"))
    assert len(heard) == 1
    workbench.searcher(home / "mine.toml").save(tmp_path / "copy.toml")
    with monkeypatch.context() as patch:
        patch.chdir(home)
        workbench.searcher(mock("weights")).save(tmp_path / "typed.toml")
    assert [10 * nodes(tmp_path / name) for name in ("home/mine.toml", "copy.toml", "typed.toml")] == [without] * 3
    home.rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"copy\.toml: uci\.folder: no such folder"):
        nodes(tmp_path / "copy.toml")


@pytest.mark.parametrize(
    "values", [{"Width": 4, "OwnBook": False, "uci.timeout": 9}, {"Width": 4, "Log File": "a,b=c"}]
)
def test_a_results_command_runs_the_engine_again(mock, cli, tmp_path, monkeypatch, values):
    counts = workbench.count(workbench.searcher(mock()).with_parameters(values), "startpos", 2, jobs=1)
    counts.save(tmp_path / "result")
    monkeypatch.chdir(tmp_path / "result")
    status, out, _ = cli(*shlex.split(counts.provenance["command"])[1:], "--json", "-")
    assert (status, json.loads(out)[0]["nodes"]) == (0, counts.frame.nodes[0])


def test_a_spin_may_have_decimals():
    option = Option.parse("option name C type spin default 0.75 min -.5 max 2.5e0")
    assert (option.default, option.low, option.high, option.check("1.25", "C")) == (0.75, -0.5, 2.5, 1.25)
    whole = Option.parse("option name Skill type spin default 20.000000 min 0.0 max 20.0")
    assert repr((whole.default, whole.high, whole.check("3", "Skill"))) == "(20, 20, 3)"
    with pytest.raises(InputError, match="out of range"):
        option.check(2.6, "C")


def test_one_node_in_a_million_is_only_a_warning(mock):
    with pytest.warns(workbench.InputWarning, match="do not repeat exactly"):
        assert workbench.count(mock("jitters"), "startpos", 2, jobs=1).frame.nodes[0] > 10**6


def test_a_restart_cures_an_engine_that_remembers(mock):
    boards = [chess.Board(), "startpos moves g1f3 g8f6 f3g1 f6g8"]
    with pytest.warns(workbench.InputWarning, match="duplicated"):
        nodes = workbench.count(mock("remembers") + ",uci.restart=true", boards, 2, jobs=1).frame.nodes
    assert nodes[0] == nodes[1]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(mock, tmp_path, how):
    words = [sys.executable, "-m", "workbench", "count", mock("hang"), "--positions", "startpos"]
    with subprocess.Popen(words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as command:
        pids = tmp_path / "pids"
        assert eventually(lambda: pids.exists() and len(pids.read_text().split()) == 5)  # the last is a grandchild
        assert is_running(pids.read_text().split()[-1]) or sys.platform != "linux"
        command.send_signal(how)
        assert command.wait(30) == (130 if how == signal.SIGINT else -how)


def test_options_are_checked_against_the_engines_own(mock):
    engine = workbench.searcher(mock())
    assert engine.parameters == {"Width": 10, "Threads": 1}
    assert (engine.declarations["Width"].low, engine.declarations["Width"].high) == (1, 20)
    for values, message in [
        ({"Width": 21}, "Width: 21 is out of range"),
        ({"Widht": 2}, "did you mean 'width'"),
        ({"Style": "Odd"}, "unknown value 'Odd'"),
        ({"Log File": "x\nquit"}, "control character"),
    ]:
        with pytest.raises(InputError, match=message):
            engine.with_parameters(values)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["count", "uci:./absent"], "no such program"),
        (["count", "uci:"], "expected an engine's path"),
        (["count", "uci:'open"], "No closing quotation"),
        (["count", "uci:any", "--search", "lmr=true"], "has its own search"),
        (["count", "uci:any", "--drop", "rule.x"], "has no rules"),
        (["explain", "uci:any", "startpos"], "needs an orderer"),
    ],
)
def test_bad_input_is_refused(cli, words, message):
    status, _, errors = cli(*words)
    assert (status, message in errors) == (2, True), errors


def test_a_saved_engine_is_the_same_engine(mock, tmp_path):
    engine = workbench.searcher(mock()).with_parameters({"style": "wild", "Width": "5", "uci.timeout": "7"})
    engine.save(tmp_path / "mine.toml")
    again = workbench.searcher(tmp_path / "mine.toml")
    assert (again.name, again.describe()) == (engine.name, engine.describe())
    assert pickle.loads(pickle.dumps(again)).describe() == again.describe()  # as a cluster sends it
    assert again.values == {"Threads": 1, "OwnBook": False, "Style": "Wild", "Width": 5}


@pytest.mark.parametrize("version", [1, 2])
def test_the_sample_engine_files_open(version):
    need("toga2")
    engine = workbench.searcher(HERE.parent / "formats" / f"engine-{version}.toml")
    assert (engine.name, engine.timeout, engine.parameters["History Threshold"]) == ("toga-sample", 30, 60)


def test_an_engines_option_is_tuned(mock, tmp_path):
    sets = {part: {"from": part, "limit": 6} for part in ("train", "validation", "test")}
    how = {"sampler": "coordinate", "trials": 2, "depth": 2, "jobs": 1}
    with pytest.warns(workbench.InputWarning):
        tuning = workbench.tune(start=mock(), parameters={"Width": [2, 10]}, out=tmp_path / "study", **how, **sets)
    width = workbench.searcher(tmp_path / "study" / "best.toml").parameters["Width"]
    assert tuning.verdict == "better"
    assert tuning.summary["test"]["ratio"] == pytest.approx((1 + abs(width - 3)) / 8)


@pytest.mark.parametrize("name", ["stockfish", "ethereal-chess", "toga2"])
def test_real_engines_count_as_through_python_chess(name):
    fens = [BENCH.read_text().splitlines()[line] for line in (0, 2, 3)]  # Toga's count of line 1 varies by a node
    with chess.engine.SimpleEngine.popen_uci(need(name)) as engine:
        engine.configure({"OwnBook": False} if "OwnBook" in engine.options else {})
        limit = chess.engine.Limit(depth=5)
        expected = [engine.play(chess.Board(fen), limit, game=object(), info=chess.engine.INFO_ALL) for fen in fens]
    frame = workbench.count(f"uci:{name}", fens, 5, jobs=1).frame
    assert frame.nodes.tolist() == [played.info["nodes"] for played in expected]
    assert frame.best_move.tolist() == [played.move.uci() for played in expected]


@pytest.mark.parametrize("fault", ["logs-nodes", "logs-bestmove", "logs-dots"])
def test_standard_error_is_no_part_of_uci(fault):
    assert workbench.count(faulty(fault), "startpos", 2, jobs=1).frame.nodes[0] == 100
    played = workbench.match(faulty(fault), "none", nodes=100, games=2, jobs=1)
    assert played.frame.nodes_a[0] == 100 and set(played.games.ending) <= {"adjudication", "checkmate", "repetition"}


@pytest.mark.parametrize("name", ["ENG.TOML", "engine.txt", "engine"])
def test_an_engine_file_is_known_by_what_it_holds(mock, tmp_path, name, cli):
    workbench.searcher(mock()).save(path := tmp_path / name)
    assert workbench.searcher(path).parameters["Width"] == 10
    for words, kind in ((["count", "hash", "--search", path], "a search"), (["tune", path], "an experiment")):
        assert f"this is an engine, not {kind}" in cli(*words)[2]


@pytest.fixture(scope="module")
def stockfish():
    return f"uci:{need('stockfish')}"


def test_with_memory_an_engine_counts_as_it_does_along_a_game(stockfish):
    turns, wanted = workbench.suites.load("turns-train", limit=32).positions, []
    with chess.engine.SimpleEngine.popen_uci(need("stockfish")) as engine:
        for turn in turns:
            info = engine.analyse(turn.board(), chess.engine.Limit(depth=6), game=turn.game)
            wanted.append(info["nodes"])
    for jobs in (1, 2):
        warm = workbench.count(stockfish, "turns-train", 6, limit=32, search={"memory": "game"}, jobs=jobs)
        assert warm.frame.nodes.tolist() == wanted
    assert "with memory through each game" in flat(warm) and "--search memory=game" in warm.provenance["command"]
    assert workbench.count(stockfish, "turns-train", 6, limit=32).frame.nodes.tolist() != wanted


def test_at_equal_nodes_the_depth_that_is_reached_is_compared(stockfish):
    comparison = workbench.compare(stockfish, f"{stockfish},MultiPV=4", nodes=3000, limit=12)
    rows = comparison.counts.frame
    assert rows.nodes[rows.budget_hit].between(3000, 3100).all() and comparison.pooled.deeper_high[0] < -1
    assert "at 3,000 nodes" in flat(comparison) and "plies deeper" in comparison.decision.measured


def test_a_change_with_no_effect_is_not_called_worthless(stockfish):
    for size in ({"depth": 4}, {"nodes": 500}):
        decision = workbench.compare(stockfish, f"{stockfish},Move Overhead=20", limit=4, **size).decision
        assert "had no effect at this size" in decision.measured and decision.action == "play a match"


def test_a_patch_plays_at_equal_time_up_a_ladder_until_it_is_decided(stockfish, monkeypatch, tmp_path):
    monkeypatch.setattr("workbench.comparing.confirmation.SIZES", (200, 400, 800))
    monkeypatch.setattr("workbench.matches.speeds.MOST_GAMES", 6)
    how = {"depth": 3, "limit": 2, "out": tmp_path}
    comparison = workbench.compare(
        stockfish, f"{stockfish},Hash=2", confirm={"sprt": "0,100", "games": 20, "odds": 0.05}, **how
    )
    [rival] = comparison.findings.rivals.values()
    played = rival.checks.matches
    assert [match.limit for match in played] == ["200 nodes, odds 0.05", "400 nodes, odds 0.05"]
    assert comparison.decision.action == "keep the original" and "at 400 nodes" in comparison.decision.measured
    hurried = workbench.compare(stockfish, f"{stockfish},Hash=1", confirm={"minutes": 1e-9}, depth=3, limit=2)
    assert hurried.frame.match_limit[0] == "400 nodes, equal time" and hurried.frame.match_games[0] == 2
    assert hurried.decision.advice == "play more games"
