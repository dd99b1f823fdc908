"""What users bring from other tools. The first test of each kind has a row of cases/brought/expected.tsv."""

import os
import shlex
import sys
import time
from collections import Counter

import pytest

import workbench
from tests.engines.test_revisions import built, git, repo  # noqa: F401
from tests.support import CASES, cases, faulty, flat, need, planned
from workbench import InputError, suites
from workbench.matches.games import Arena
from workbench.matches.spec import Terms
from workbench.measure import executors
from workbench.measure.elo import Sprt
from workbench.measure.searcher import Stop
from workbench.runs.defaults import Defaults
from workbench.tuning.methods.spsa import Walk

BROUGHT = CASES / "brought"
pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def engine(kind):
    return f"uci:{shlex.join([sys.executable, str(CASES / 'engines/options.py'), kind])}"


def roots(path):
    return [(" ".join(own.root_fen.split()[:2]), *own.best_moves) for own in suites.load(path).positions]


@pytest.mark.parametrize("first_line", [0, 1], ids=["header", "none"])
def test_a_puzzle_is_searched_after_the_opponent_s_move(first_line, tmp_path):
    lines = (BROUGHT / "lichess-puzzles.csv").read_text().splitlines()
    (tmp_path / "puzzles.csv").write_text("\r\n".join(lines[first_line:]))
    assert roots(tmp_path / "puzzles.csv") == [
        ("6k1/5ppp/8/8/8/8/3r1PPP/4R1K1 w", "e1e8"),
        ("rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b", "d8h4"),
    ]


def test_an_exercise_is_its_first_position_and_a_finished_game_is_refused(tmp_path):
    assert roots(BROUGHT / "mate-exercises.pgn") == [
        ("6k1/5ppp/8/8/8/8/3r1PPP/4R1K1 w", "e1e8"),
        ("k7/2K5/8/8/8/8/8/1R6 w", "b1a1"),
    ]
    (tmp_path / "fork.pgn").write_text(
        '[Event "Tactics"]\n[FEN "r3k3/8/8/3N4/8/8/7P/4K3 w - - 0 1"]\n\n1. Nc7+ Kd7 2. Nxa8 *'
    )
    assert roots(tmp_path / "fork.pgn") == [("r3k3/8/8/3N4/8/8/7P/4K3 w", "d5c7")]
    (tmp_path / "game.pgn").write_text("1. f3 e5 2. g4 Qh4# 0-1")
    with pytest.raises(InputError, match=r"game\.pgn:1: game 1 is over"):
        suites.load(tmp_path / "game.pgn")


@pytest.mark.parametrize("name", ["fishtest.txt", "weather-factory.json"])
def test_other_tools_values_for_spsa(name):
    axes = planned(None, {"start": engine("plain"), "parameters": BROUGHT / name}).space.axes
    found = {name: (axis.start, axis.low, axis.high, axis.c_end) for name, axis in axes.items()}
    assert found == {"Guard[0][1]": (12, -60, 90, 7.5), "HistCut": (-1500, -6000, -100, 250)}


def test_a_fraction_in_a_text_option():
    walk = Walk(planned(None, {"start": engine("fractions"), "parameters": BROUGHT / "text-float.txt", "games": 2}))
    assert sorted(point["LmrDivisor"] for point in walk.shifted_points(1)[1]) == pytest.approx([2.1, 2.4])
    assert workbench.compare(engine("fractions"), set={"LmrBase": 1.5}, depth=3, limit=2).frame.ratio[0] < 0.8


def test_spsa_rounds_a_whole_number_at_random(tmp_path):
    (tmp_path / "lines.txt").write_text(
        "Guard[0][1], int, 3.37, -60, 90, 0.5, 0.002\nHistCut, int, -900, -6000, -100, 0, 0.002"
    )
    walk = Walk(
        planned(None, {"start": engine("plain"), "parameters": tmp_path / "lines.txt", "games": 2000, "lag": 1000})
    )
    pairs = Counter(
        tuple(sorted(point["Guard[0][1]"] for point in walk.shifted_points(number)[1])) for number in range(800, 1001)
    )
    assert pairs[2, 3] > 70 and pairs[3, 4] > 70


def test_a_name_that_exists_is_no_pattern():
    assert planned(None, {"start": engine("brackets"), "parameters": "Weight[2]"}).space.names == ("Weight[2]",)
    assert planned(None, {"start": engine("plain"), "parameters": "Guard[0]"}).space.names == ("Guard[0][1]",)


@pytest.mark.parametrize(
    "keys",
    [
        {"searches": 500},
        {"trials": 4},
        {"objective": "games", "games": 8, "test_games": 8, "nodes": 9, "draw": "1,2,9"},
    ],
)
def test_a_study_of_an_option_that_is_ignored_says_so(keys, tmp_path):
    sets = {"positions": "train", "limit": 40, "out": tmp_path, "report": False}
    assert "changed nothing" in flat(workbench.tune(start=engine("ignored"), parameters="KillerBonus", **sets, **keys))


def test_so_does_a_match():
    played = workbench.match(
        engine("ignored"), engine("ignored"), set={"KillerBonus": 9}, games=8, nodes=9, draw="1,2,9"
    )
    assert "changed nothing" in played.decision.reason and played.decision.action == "keep the original"


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("typed-literal.go", {}),
        ("thirteen.js", {"rows": "attackers", "pieces": ".PNBRQK"}),
        ("twelve-by-eleven.cs", {"rows": "attackers", "pieces": "PNBRQK"}),
    ],
)
def test_tables_in_other_languages_and_sizes(name, keys):
    table = workbench.import_table(BROUGHT / name, **keys).orderer.terms["mvv_lva"].values["table"]
    assert [list(table[0]), list(table[4])] == [[27, 25, 24, 23, 22, 21], [187, 185, 184, 183, 182, 181]]


def test_a_table_in_java_and_one_that_cannot_be_read():
    go = (BROUGHT / "typed-literal.go").read_text()
    java = go.replace("var captureRank = [7][6]int16", "static final int[][] CAPTURES = new int[][] ")
    assert workbench.import_table(java).orderer.parameters["mvv_lva.table.queen.king"] == 181
    with pytest.raises(InputError, match=r"cannot read '\?"):
        workbench.import_table(go.replace("27,", "27 ? 1 : 2,"))


def test_our_llr_is_openbench_s():
    test = Terms.of({"sprt": "0,5"}).under(Defaults()).test
    assert test.llr([100, 5000, 12000, 5200, 120]) == pytest.approx(2.31, abs=0.005)
    for row in cases("openbench-llr.tsv"):
        assert test.llr(list(map(int, row["pairs"].split()))) == pytest.approx(float(row["llr"]), abs=2e-3, rel=1e-4), (
            row
        )


def test_a_stored_match_keeps_its_logistic_bounds_and_units_are_not_mixed():
    assert Terms.of({"sprt": "0,5"}).under(Defaults(elo="logistic")).test.llr(
        [100, 5000, 12000, 5200, 120]
    ) == pytest.approx(-4.81, abs=0.005)
    assert Sprt(0, 10).logistic_bounds([1, 4, 6, 4, 1]) == pytest.approx((0, 10 / 2**0.5), abs=0.01)


def test_a_clock_of_only_an_increment_and_an_empty_text():
    assert workbench.match(faulty("sound"), faulty("sound"), tc="0+1", games=2, draw="1,2,9").frame.draws[0] == 2
    with workbench.searcher(engine("fractions")).with_parameters({}).start(Stop()) as client:
        assert client.options["LmrDivisor"].high == 4
    with workbench.searcher(f"uci:{need('stockfish')},SyzygyPath=").start(Stop()) as client:
        assert "setoption name SyzygyPath value <empty>" in client.settings


def test_no_pair_plays_on_after_a_decision(monkeypatch):
    stops = []
    play = Arena.play
    monkeypatch.setattr(Arena, "play", lambda *given: stops.append(given[-1]) or play(*given))
    ladder = workbench.match("classical", "none", nodes=[200, 300], sprt="0,200", jobs=2)
    assert len(stops) <= ladder.frame.games.sum() / 2 + 2 * executors.AHEAD * 2 and len(set(stops)) == 2
    assert all(stop.is_set() for stop in stops)


@pytest.mark.parametrize(
    "setting",
    ["[grep]\nlineNumber = true", "[color]\nui = always", "[submodule]\nrecurse = true", "[core]\nautocrlf = true"],
)
def test_no_git_setting_changes_a_build(repo, tmp_path, monkeypatch, setting):  # noqa: F811
    (repo / "src/Makefile").write_text((repo / "src/Makefile").read_text() + "\ttest -n '$(NETWORK)'\n")
    git(repo, "commit", "-am", "A network")
    (tmp_path / "config").write_text(setting)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    for network in ("one", "two"):
        monkeypatch.setenv("NETWORK", network)
        workbench.revision("HEAD", repo=repo / "src")
    assert len(built()) == 2


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, dashboard_address=None, protocol="tcp://", host="127.0.0.1") as own:
        yield own


def test_a_worker_with_another_python_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("distributed.versions.get_system_info", lambda: {"python": "3.4.1.final.0"})
    with pytest.raises(InputError, match=r"has Python 3\.4, and this machine"):
        workbench.count("none", "startpos", 1, scheduler=cluster.scheduler_address)


def test_a_cluster_without_workers_ends_the_run(cluster, monkeypatch):
    monkeypatch.setattr(executors, "DESERTED_SECONDS", 1)
    monkeypatch.setattr(executors, "COUNT_SECONDS", 0.1)
    with executors.cluster(cluster.scheduler_address) as workers:
        cluster.scale(0)
        while cluster.scheduler.workers:
            time.sleep(0.05)
        with pytest.raises(InputError, match="no worker for 1 s"):
            list(workers.in_order([(os.getpid,)]))
