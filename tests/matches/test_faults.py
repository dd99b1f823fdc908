"""A fault loses a game, and a run that stops loses nothing."""

import re
import shlex
import signal
import subprocess
import sys

import pytest

import workbench
from tests.engines.test_external import eventually
from tests.matches.test_match import mock, read_games
from tests.support import faulty, flat
from workbench import InputError
from workbench.matches import record
from workbench.matches.games import Arena

ENDINGS = {"crashes": "crash", "hangs": "hang", "plays-illegal": "illegal move"}
SHORT = {"nodes": 100, "draw": (1, 4, 10)}  # the mock always says 5
SETS = {part: {"from": f"openings-{part}", "limit": 20} for part in ("train", "test")}
SPSA = {"parameters": "Margin", "objective": "games", "games": 16, "test_games": 2, "report": False, **SHORT, **SETS}

pytestmark = pytest.mark.filterwarnings("ignore:the training set")


@pytest.mark.parametrize("fault", ENDINGS)
def test_a_match_counts_the_faults_and_keeps_what_repeats_them(tmp_path, fault):
    a = faulty(fault, ",Margin=7,uci.timeout=1.5")
    played = workbench.match(a, faulty("sound"), games=16, out=tmp_path, **SHORT)
    row, lost = played.frame.iloc[0], played.games[played.games.ending == ENDINGS[fault]]
    assert (row.games, row.faults_a, row.faults_b, lost.points.sum()) == (16, len(lost), 0, 0)
    assert len(lost) and f"an illegal move: {len(lost)} by" in flat(played)
    kept = (tmp_path / "faults.txt").read_text().split("\n\n")
    assert len(kept) == len(lost) and "setoption name Margin value 7" in kept[0]
    if fault == "crashes":
        program = shlex.split(faulty(fault).removeprefix("uci:"))
        assert subprocess.run(program, input=kept[0], text=True, capture_output=True).returncode == 139


@pytest.mark.parametrize("fault", ENDINGS)
def test_spsa_counts_the_faults_and_names_the_values_that_had_them(tmp_path, fault):
    with pytest.warns(workbench.InputWarning, match="games were lost by a fault"):
        found = workbench.tune(start=faulty(fault, ",uci.timeout=1.5"), out=tmp_path, **SPSA)
    margins = re.findall(r"Margin value (\d+)", (tmp_path / "faults.txt").read_text())
    assert (found.summary["trials"]["games"], found.summary["trials"]["faults"]) == (16, len(margins))
    assert set(margins) - {"50"}
    assert (tmp_path / "spsa.txt").read_text().startswith(f"Margin, int, {found.frame.Margin.iloc[-1]}, 0, 100, ")


def test_a_match_of_nothing_but_faults_stops_and_goes_on_with_a_longer_timeout(tmp_path):
    how = {"games": 14, "out": tmp_path / "match", "positions": "b84-validation", "jobs": 1, **SHORT}
    (script := tmp_path / "engine.sh").write_text(
        f"while read line; do case $line in go\\ nodes*) [ -e '{tmp_path}/busy' ] && sleep 5;; esac; echo $line; done"
        f" | {faulty('sound').removeprefix('uci:')}"
    )
    (tmp_path / "busy").touch()
    engine = workbench.searcher(f"uci:sh '{script}'")
    with pytest.raises(InputError, match=r"10 of 10 games ended in a fault .*, which is too many") as caught:
        workbench.match(engine.with_parameters({"uci.timeout": 0.5}), "none", **how)
    assert "So far: 10 games, +0 =0 -10" in caught.value.__notes__[0]
    (tmp_path / "busy").unlink()
    row = workbench.match(engine.with_parameters({"uci.timeout": 30}), "none", **how).frame.iloc[0]
    assert (row.games, row.faults_a) == (14, 10)


def test_spsa_refuses_an_engine_that_does_not_keep_the_limit(tmp_path):
    with pytest.raises(InputError, match="does not keep the limit of 100 nodes: it used 6 nodes"):
        workbench.tune(start=mock("idle", tmp_path), out=tmp_path / "out", **SPSA | {"parameters": "Width"})


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_match_that_is_killed_leaves_its_score_and_a_whole_pgn(tmp_path, how):
    words = ["match", faulty("sound"), faulty("sound"), "--nodes", "9", "--draw", "1,4,10", "--games", "50000"]
    command, pgn = [sys.executable, "-m", "workbench", *words, "--out", tmp_path], tmp_path / "games.pgn"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        eventually(lambda: pgn.exists() and pgn.read_text().count("[Event") >= 4)
        run.send_signal(how)
        said = run.stderr.read()
    games, pairs = read_games(pgn.read_text()), record.score_in(tmp_path).pairs
    assert len(games) >= 4 and not any(game.errors or game.headers["Result"] == "*" for game in games)
    if how == signal.SIGTERM:
        assert (run.returncode, len(games)) == (143, 2 * len(pairs))
        assert re.search(r"So far: \d+ games, .* Elo", said)


def test_referees_in_processes_of_their_own_play_the_same_games(monkeypatch):
    sides, how = (faulty("crashes"), faulty("sound")), {"games": 12, "jobs": 2, **SHORT}
    in_threads = workbench.match(*sides, **how)
    monkeypatch.setattr("workbench.matches.playing.GAMES_A_PROCESS", 0)
    monkeypatch.setattr(Arena, "_game", None)  # in this process
    assert workbench.match(*sides, **how).pgn == in_threads.pgn
