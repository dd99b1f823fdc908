import io
import itertools
import json
import math
import re
import sys
from functools import partial
from pathlib import Path

import chess.pgn
import pytest

import workbench
from tests.support import flat
from workbench import InputError
from workbench.files import sole_writer
from workbench.kernel.moves import encode
from workbench.kernel.tally import BudgetSpent
from workbench.matches import record as records
from workbench.matches.games import Arena
from workbench.matches.move_time import Limits
from workbench.matches.spec import Terms
from workbench.matches.thinker import Thinker
from workbench.measure.searcher import Stop
from workbench.measure.spot_check import SpotCheck
from workbench.runs.run import COMPILED_SAMPLE
from workbench.searches.rulebook import Rulebook

HERE = Path(__file__).parent
QUICK = {"nodes": 400, "adjudicate": 400, "jobs": 1}


def read_games(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def mock(mode, folder):
    return f"uci:'{sys.executable}' '{HERE.parent / 'engines/mock_engine.py'}' {mode} '{folder}'"


def test_the_pgn_bears_out_the_result():
    name = 'the "best"\n[Result "1-0"]'
    played = workbench.match(workbench.orderer("classical").named(name), "none", games=8, nodes=400, adjudicate=0)
    games, points = read_games(played.pgn), 0
    assert len(games) == 8
    for number, game in enumerate(games):
        assert not game.errors
        assert game.end().board().result(claim_draw=True) == game.headers["Result"]
        assert game.headers["FEN"] == games[number ^ 1].headers["FEN"]
        assert game.headers["White" if number % 2 else "Black"] == "none"
        white = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}[game.headers["Result"]]
        points += 1 - white if number % 2 else white
    row = played.frame.iloc[0]
    assert row.wins + row.draws / 2 == points == played.games.points.sum()
    assert 1 / (1 + 10 ** (-row.elo / 400)) == pytest.approx(points / 8)
    assert row.nodes_a <= 400


def test_an_orderer_ties_every_pair_with_itself():
    row = workbench.match("classical", "classical", games=6, **QUICK).frame.iloc[0]
    assert (row.pair_scores, row.elo, row.verdict) == ("0 0 3 0 0", 0, "inconclusive")


def test_following_a_game_is_setting_up_each_position(monkeypatch):
    how = {"games": 8, "nodes": 400, "adjudicate": 0, "jobs": 1}
    followed = workbench.match("modern", "classical", **how)
    monkeypatch.setattr(Thinker, "follow", Thinker.set_up)
    assert workbench.match("modern", "classical", **how).pgn == followed.pgn


@pytest.mark.parametrize("rank", ["KP5r", "1P5r"])
def test_a_pinned_pawn_has_no_en_passant_in_the_key(rank):
    board = chess.Board(f"7k/2p5/8/{rank}/8/8/8/{'8' if 'K' in rank else 'K7'} b - - 0 1")
    one, other = (Thinker(workbench.searcher("classical")) for _ in range(2))
    one.set_up(board)
    board.push_uci("c7c5")
    one.follow(board)
    other.set_up(board)
    assert one.player.root["board"]["key"] == other.player.root["board"]["key"]


@pytest.mark.parametrize("search", ["exact", "engine"])
@pytest.mark.parametrize("fen", [chess.STARTING_FEN, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"])
def test_thinking_in_one_call_is_thinking_depth_by_depth(search, fen):
    thinker, thoughts = Thinker(workbench.searcher("modern", search)), []
    for report in (None, lambda _thought: None):
        thinker.new_game()
        thinker.set_up(chess.Board(fen))
        thoughts.append(thinker.think(Limits(nodes=3000), Stop(), report=report)[:4])
    assert thoughts[0] == thoughts[1]


@pytest.mark.parametrize("seconds", [math.inf, 1000])
def test_a_move_from_an_iteration_that_was_cut_short_is_played(monkeypatch, seconds):
    thinker, better = Thinker(workbench.searcher("classical")), chess.Move.from_uci("h2h4")
    deepen = thinker.player.deepen

    def cut_short(first, last):
        deepen(first, min(last, 2))
        if last > 2:
            thinker.player.state["best_move"], thinker.player.state["best_score"] = encode(better), 77
            raise BudgetSpent

    monkeypatch.setattr(thinker.player, "deepen", cut_short)
    thinker.set_up(chess.Board())
    assert thinker.think(Limits(nodes=10**6, seconds=seconds), Stop())[:3] == (better, 77, 2)


@pytest.mark.parametrize(("fen", "points"), [("4k3/p7/8/8/8/8/P7/4K3", [0, 1]), ("4k3/8/8/8/8/8/P7/4K3", [0.5, 0.5])])
def test_a_side_that_oversteps_loses_unless_it_cannot_be_mated(monkeypatch, fen, points):
    ticks = itertools.count()
    monkeypatch.setattr("workbench.matches.games.thread_clock", lambda watched: lambda: next(ticks))
    played = workbench.match("classical", "none", tc="0.5+9", games=2, positions=f"{fen} w - - 0 1", jobs=1)
    losses = points.count(0)
    assert played.games.points.tolist() == points
    assert (f"Losses on time: {losses} by classical, {losses} by none" in str(played)) == bool(losses)
    for game in read_games(played.pgn):
        assert (game.headers["Termination"], game.headers["TimeControl"]) == ("time forfeit", "0.5+9")


def test_an_engine_is_told_both_clocks_and_both_are_on_the_wall_clock(monkeypatch, tmp_path):
    monkeypatch.setattr("workbench.matches.games.thread_clock", None)
    monkeypatch.setattr("workbench.matches.seats.on_clock", lambda *_: Limits(nodes=500))
    sides = [workbench.searcher(mock("good", tmp_path)), workbench.searcher("classical")]
    Arena(sides, "ab", Terms(tc="100+1000", adjudicate=400)).play(workbench.Position(chess.STARTING_FEN), 1, Stop())
    first, second, *_ = (tmp_path / "clocks").read_text().splitlines()
    assert first == "wtime 100000 btime 100000 winc 1000000 binc 1000000"
    assert all(1_000_000 < int(left) < 1_100_000 for left in second.split()[1:4:2])


def test_a_slow_engine_loses_on_time_and_the_match_resumes(tmp_path):
    sides, how = (mock("slow", tmp_path), mock("slow", tmp_path)), {"out": tmp_path / "match", "jobs": 1}
    workbench.match(*sides, tc=0.02, games=2, **how)
    row = workbench.match(*sides, tc="0.02+0", games=4, **how).frame.iloc[0]
    assert (row.time_losses_a, row.time_losses_b, row.wins) == (2, 2, 2)
    with pytest.raises(InputError, match="these differ: limit"):
        workbench.match(*sides, tc="0.02+0.001", games=4, **how)


@pytest.mark.parametrize(
    ("mode", "verdict", "caveat"),
    [
        ("idle", "inconclusive", "did not keep the limit: it used 6 nodes a move. That may account"),
        ("obedient", "worse", ""),
    ],
)
def test_an_engine_that_ignores_the_limit_is_named(tmp_path, mode, verdict, caveat):
    played = workbench.match(mock(mode, tmp_path), "classical", games=28, positions="b84-validation", jobs=1, nodes=300)
    row = played.frame.iloc[0]
    assert (row.high < 0, row.verdict, bool(row.caveat)) == (True, verdict, bool(caveat))
    assert caveat in flat(played)


def test_an_engine_that_overruns_its_movetime_is_named(tmp_path):
    how = {"games": 2, "positions": "7k/8/8/8/8/8/R7/K7 w - - 96 80", "jobs": 1}
    played = workbench.match("classical", mock("slow", tmp_path), movetime=5, sprt="0,5,normalized", **how)
    assert re.search(r"slow .* did not keep the limit: it used [\d,.]+ ms a move", flat(played))
    assert "[0.00, 5.00] normalized" in flat(played)


def test_a_resumed_match_is_the_match_played_at_once(tmp_path):
    whole = workbench.match("classical", "none", games=8, **QUICK | {"jobs": 2})
    workbench.match("classical", "none", games=6, out=tmp_path, **QUICK)
    record = tmp_path / "match.jsonl"
    kept = record.read_bytes().splitlines(keepends=True)[:3]
    record.write_bytes(record.read_bytes()[:-20])  # as a kill would leave it
    resumed = workbench.match("classical", "none", games=8, out=tmp_path, **QUICK)
    assert resumed.pgn == whole.pgn == (tmp_path / "games.pgn").read_text()
    assert record.read_bytes().splitlines(keepends=True)[:3] == kept  # with their times: not played again
    assert len(records.score_in(record.parent).pairs) == 4


def test_another_match_may_not_use_the_folder(tmp_path):
    workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    before = (tmp_path / "games.pgn").read_text()
    changes = {
        "limit": {"nodes": 500},
        "positions": {"positions": "train"},
        "the first side": {"search": {"lmr": True}},
    }
    for key, change in changes.items():
        with pytest.raises(InputError, match=f"another match; these differ: {key}"):
            workbench.match("classical", "none", games=2, out=tmp_path, **QUICK | change)
    with sole_writer(tmp_path), pytest.raises(InputError, match="another run is writing"):
        workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    (tmp_path / "match.jsonl").write_text((tmp_path / "match.jsonl").read_text() + "{}\n")
    with pytest.raises(InputError, match=r"match\.jsonl:3: damaged"):
        workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    (tmp_path / "match.jsonl").unlink()
    (tmp_path / "run.json").unlink()
    with pytest.raises(InputError, match="would be overwritten"):
        workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    assert (tmp_path / "games.pgn").read_text() == before


def test_the_sprt_stops_a_match_with_a_weak_engine(cli, tmp_path):
    weak = mock("good", tmp_path)
    words = ["--nodes", 300, "--sprt", "0,200", "--positions", "b84-validation", "--jobs", 1, "--json", "-"]
    status, out, _ = cli("match", "classical", weak, *words)
    [row] = json.loads(out)
    assert (status, row["sprt"], row["verdict"], row["losses"]) == (0, "H1", "better", 0)
    assert row["llr"] > 2.94 and row["games"] < 40


def test_a_match_at_fixed_time_and_one_out_of_time(cli):
    status, out, _ = cli("match", "classical", "none", "--movetime", 0.5, "--minutes", 0, "--jobs", 1)
    assert (status, "at 0.5 ms" in out, "N: 2 " in out) == (0, True, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--games", 3], "odd"),
        (["--nodes", 5, "--movetime", 5], "not both"),
        (["--nodes", 5, "--tc", 5], "not both"),
        (["--tc", "40/soon+1"], "tc: the seconds for a game: expected a number"),
        (["--tc", "1+2+3"], "SECONDS+INCREMENT"),
        (["--nodes", 0], "out of range"),
        (["--games", 4, "--positions", "startpos"], "has openings for 2 games"),
        (["--positions", "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1"], "has openings for 0 games"),
    ],
)
def test_bad_input_is_refused(cli, words, message):
    status, _, errors = cli("match", "classical", "none", *words)
    assert (status, message in errors) == (2, True), errors


def test_the_oracle_does_not_play():
    with pytest.raises(InputError, match="only an orderer or a UCI engine"):
        workbench.match("oracle", "none")


def test_the_sample_record_opens(tmp_path):
    (tmp_path / "match.jsonl").write_bytes((HERE.parent / "formats" / "match-1.jsonl").read_bytes())
    score = records.score_in(tmp_path)
    [pair] = score.pairs
    assert list(score.names) == ["classical", "none"]
    assert [len(list(game.mainline_moves())) for game in read_games("".join(it.pgn for it in pair.games))] == [
        sum(game.moves) for game in pair.games
    ]


def test_the_sample_match_goes_on(tmp_path):
    stored = (HERE.parent / "formats" / "match-1.jsonl").read_bytes()
    (tmp_path / "match.jsonl").write_bytes(stored)
    resumed = workbench.match("classical", "none", games=4, out=tmp_path, **QUICK)
    assert (tmp_path / "match.jsonl").read_bytes().startswith(stored)
    assert resumed.pgn == workbench.match("classical", "none", games=4, **QUICK).pgn


def test_a_match_and_a_study_do_not_go_on_after_a_built_in_rule_has_changed(tmp_path, monkeypatch):
    sets = {part: {"from": f"openings-{part}", "limit": 64} for part in ("train", "test")}
    spsa = {"start": "modern", "parameters": "rule.quiets.add.see", "objective": "games", "test_games": 2, **sets}
    runs = [
        partial(workbench.match, "modern", "tournament", games=2, out=tmp_path / "match"),
        partial(workbench.tune, games=2, out=tmp_path / "study", report=False, **spsa),
    ]
    for run in runs:
        run(nodes=200, search="engine")
    hooks = Rulebook.hook  # as if a release had reduced by another rule's code, with the same names and numbers
    monkeypatch.setattr(Rulebook, "hook", lambda self, name: hooks(self, "extend" if name == "reduce" else name))
    for run in runs:
        with pytest.raises(InputError, match=r"differ.* what the (first side|start) computes"):
            run(nodes=200, search="engine")


def test_a_spot_check_notices_every_rule():
    engine = workbench.search("engine")
    openings = workbench.suites.load("openings-test", limit=COMPILED_SAMPLE).positions
    check = SpotCheck.take(workbench.searcher("modern", engine), openings, 6, seconds=60)
    for rule in engine.rules:
        assert SpotCheck.take(workbench.searcher("modern", engine.without(rule)), openings, 6, seconds=60) != check
