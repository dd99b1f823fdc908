import io
import json
import sys
from pathlib import Path

import chess.pgn
import pytest

import workbench
from workbench import InputError
from workbench.files import sole_writer
from workbench.matches import record as records

HERE = Path(__file__).parent
QUICK = {"nodes": 400, "adjudicate": 400, "jobs": 1}


def read_games(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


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


def test_a_resumed_match_is_the_match_played_at_once(tmp_path):
    whole = workbench.match("classical", "none", games=8, **QUICK | {"jobs": 2})
    workbench.match("classical", "none", games=6, out=tmp_path, **QUICK)
    record = tmp_path / "match.jsonl"
    kept = record.read_bytes().splitlines(keepends=True)[:3]
    record.write_bytes(record.read_bytes()[:-20])  # as a kill would leave it
    resumed = workbench.match("classical", "none", games=8, out=tmp_path, **QUICK)
    assert resumed.pgn == whole.pgn == (tmp_path / "games.pgn").read_text()
    assert record.read_bytes().splitlines(keepends=True)[:3] == kept  # with their times: not played again
    assert len(records.read(record)[1]) == 4


def test_another_match_may_not_use_the_folder(tmp_path):
    workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    before = (tmp_path / "games.pgn").read_text()
    changes = {"limit": {"nodes": 500}, "positions": {"positions": "train"}, "sides": {"search": {"lmr": True}}}
    for key, change in changes.items():
        with pytest.raises(InputError, match=f"another match .it differs in {key}"):
            workbench.match("classical", "none", games=2, out=tmp_path, **QUICK | change)
    with sole_writer(tmp_path), pytest.raises(InputError, match="another run is writing"):
        workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    (tmp_path / "match.jsonl").write_text((tmp_path / "match.jsonl").read_text() + "{}\n")
    with pytest.raises(InputError, match=r"match\.jsonl:3: not a line"):
        workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    (tmp_path / "match.jsonl").unlink()
    with pytest.raises(InputError, match="would be overwritten"):
        workbench.match("classical", "none", games=2, out=tmp_path, **QUICK)
    assert (tmp_path / "games.pgn").read_text() == before


def test_the_sprt_stops_a_match_with_a_weak_engine(cli, tmp_path):
    weak = f"uci:'{sys.executable}' '{HERE.parent / 'uci/mock_engine.py'}' good '{tmp_path}'"
    words = ["--nodes", 300, "--sprt", "0,200", "--positions", "b84-validation", "--jobs", 1, "--json", "-"]
    status, out, _ = cli("match", "classical", weak, *words)
    [row] = json.loads(out)
    assert (status, row["sprt"], row["verdict"], row["losses"]) == (0, "H1", "better", 0)
    assert row["llr"] > 2.94 and row["games"] < 40


def test_a_match_at_fixed_time_and_one_out_of_time(cli):
    status, out, _ = cli("match", "classical", "none", "--movetime", 0.5, "--minutes", 0, "--jobs", 1)
    assert (status, "at 0.5 ms a move" in out, "2 games" in out) == (0, True, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--games", 3], "odd"),
        (["--nodes", 5, "--movetime", 5], "not both"),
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


def test_the_sample_record_opens():
    terms, [pair] = records.read(HERE.parent / "formats" / "match-1.jsonl")
    assert terms["names"] == ["classical", "none"]
    assert [len(list(game.mainline_moves())) for game in read_games("".join(it.pgn for it in pair.games))] == [
        sum(game.moves) for game in pair.games
    ]


def test_the_sample_match_goes_on(tmp_path):
    stored = (HERE.parent / "formats" / "match-1.jsonl").read_bytes()
    (tmp_path / "match.jsonl").write_bytes(stored)
    resumed = workbench.match("classical", "none", games=4, out=tmp_path, **QUICK)
    assert (tmp_path / "match.jsonl").read_bytes().startswith(stored)
    assert resumed.pgn == workbench.match("classical", "none", games=4, **QUICK).pgn
