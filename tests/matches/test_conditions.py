"""Clocks, draws, odds, ladders and openings."""

import json
import math
from itertools import islice

import pytest

import workbench
from tests.matches.test_match import QUICK, mock, read_games
from tests.support import FORMATS, faulty, flat
from workbench import InputError, suites
from workbench.decisions.decision import decide
from workbench.decisions.evidence import Evidence, Games
from workbench.decisions.ladders import trend
from workbench.matches import speeds
from workbench.matches.book import Book
from workbench.matches.games import Arena
from workbench.matches.limits import Odds
from workbench.matches.rules import Draw, TimeControl
from workbench.matches.seats import Clocks
from workbench.matches.spec import Terms
from workbench.matches.thinker import Thinker
from workbench.measure.searcher import Stop


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("40/60+0.6", (60, 0.6, 40)), ("1:30+1", (90, 1, 0)), ("40/2:00", (120, 0, 40)), (8, (8, 0, 0))],
)
def test_clocks_are_read_as_cutechess_writes_them(text, wanted):
    assert TimeControl.parse(text) == wanted == TimeControl.parse(str(TimeControl.parse(text)))


def test_a_clock_is_filled_anew_and_may_be_overstepped_by_the_margin():
    clocks = Clocks(Terms(tc="2/10+1", time_margin=500))
    assert [(clocks.charge(True, it), clocks.left[True], clocks.to_go[True]) for it in (4, 7.5, 11.6)] == [
        (True, 7, 1),
        (True, 11, 2),
        (False, 11, 2),
    ]


def test_an_engine_is_told_the_moves_to_go(tmp_path):
    workbench.match(mock("good", tmp_path), faulty("sound"), tc="2/100", games=2, jobs=1, adjudicate=1)
    assert [line.split()[-1] for line in (tmp_path / "clocks").read_text().splitlines()[:3]] == ["2", "1", "2"]


@pytest.mark.parametrize("draw", ["12,3,5", "movenumber=12 movecount=3 score=5", (12, 3, 5)])
def test_a_draw_is_adjudicated_after_its_move(draw):
    assert Draw.parse(draw) == (12, 3, 5)
    start = "r3k3/8/8/p7/P7/8/8/4K2R w - - 0 10"
    played = workbench.match(faulty("sound"), faulty("sound"), nodes=9, games=2, positions=start, draw=draw, jobs=1)
    assert played.games[["points", "ending", "plies"]].to_numpy().tolist() == [[0.5, "adjudication", 6]] * 2


def test_a_score_past_the_draws_is_played_on():
    played = workbench.match(faulty("sound"), faulty("sound"), nodes=9, games=2, draw="1,1,4", jobs=1)
    assert "adjudication" not in set(played.games.ending)


@pytest.mark.parametrize(("odds", "nodes"), [(0.25, (100, 400)), (2, (400, 200))])
def test_odds_take_nodes_from_one_side(odds, nodes):
    row = workbench.match(faulty("sound"), faulty("sound"), odds=odds, games=2, draw="1,1,9", **QUICK).frame.iloc[0]
    assert (row.nodes_a, row.nodes_b, row.odds, row.caveat) == (*nodes, odds, "")


def test_the_speeds_are_those_of_the_games_processor_time(monkeypatch):
    think, slow = Thinker.think, workbench.searcher("classical", {"table_bits": 12})

    def timed(self, *arguments):
        thought = think(self, *arguments)
        return thought._replace(seconds=thought.nodes * (3e-6 if self.settings.table_bits == 12 else 2e-6))

    monkeypatch.setattr(Thinker, "think", timed)
    row = workbench.match(slow, "classical", equal_time=True, games=2, **QUICK).frame.iloc[0]
    assert (row.odds, row.limit) == (pytest.approx(2 / 3, abs=1e-3), "400 nodes, equal time")
    assert row.nodes_a <= 267 < row.nodes_b


def test_speeds_are_measured_once_and_their_error_widens_the_interval(tmp_path, monkeypatch):
    monkeypatch.setattr(speeds, "odds", lambda *_: Odds(0.5, 0.25, 1))
    workbench.match("classical", "none", equal_time=True, games=2, out=tmp_path, **QUICK)
    monkeypatch.setattr(speeds, "odds", None)
    measured = workbench.match("classical", "none", equal_time=True, games=12, out=tmp_path, **QUICK)
    given = workbench.match("classical", "none", odds=0.5, games=12, **QUICK)
    ours, exact = measured.frame.iloc[0], given.frame.iloc[0]
    assert (measured.pgn, ours.elo) == (given.pgn, exact.elo) and ours.low < exact.low
    assert "0.500 (0.250 to 1.000) of its opponent's speed" in flat(measured)


def test_the_sample_match_at_equal_time_goes_on_with_its_odds(tmp_path):
    stored = (FORMATS / "match-2.jsonl").read_bytes()
    (tmp_path / "match.jsonl").write_bytes(stored)
    resumed = workbench.match("classical", "none", equal_time=True, draw="30,4,20", games=4, out=tmp_path, **QUICK)
    odds = json.loads(stored.splitlines()[0])["measured"]["odds"][0]
    assert (tmp_path / "match.jsonl").read_bytes().startswith(stored)
    assert resumed.pgn == workbench.match("classical", "none", odds=odds, draw="30,4,20", games=4, **QUICK).pgn


def test_a_slower_worker_gives_more_time(tmp_path, monkeypatch):
    monkeypatch.setattr(speeds, "speed", lambda *_: 500)
    sides = [workbench.searcher(it) for it in (mock("good", tmp_path), faulty("sound"))]
    arena = Arena(sides, "ab", Terms(tc="100+1", adjudicate=1))
    speeds.play_scaled(arena, suites.load("startpos").positions[0], 1, Stop(), sides[1], 1000)
    assert (tmp_path / "clocks").read_text().startswith("wtime 200000 btime 200000 winc 2000 binc 2000")


def test_a_ladder_is_its_matches(cli, tmp_path):
    words = ["--games", 4, "--adjudicate", 400, "--out", tmp_path]
    status, out, _ = cli("match", "classical", "none", "--nodes", "400,200", *words)
    assert (status, "at 2 sizes" in out, "as each move gets more search" in flat(out)) == (0, True, True)
    for nodes in (200, 400):
        alone = workbench.match("classical", "none", games=4, **QUICK | {"nodes": nodes})
        assert (tmp_path / f"nodes-{nodes}" / "games.pgn").read_text() == alone.pgn


@pytest.mark.parametrize(
    ("elos", "word", "action"),
    [
        ((0, 20, 40), "grows", "use it"),
        ((30, 32, 29), "holds", "use it"),
        ((60, 25, 0), "fades", "play a match"),
        ((3, -2, 4), "unknown", "play a match"),
    ],
)
def test_a_ladders_trend_and_its_largest_size_decide(elos, word, action):
    def games(nodes, elo):
        return Games("won" if elo > 10 else "undecided", elo, elo - 10, elo + 10, 2000, f"{nodes:,} nodes", nodes)

    ladder = [games(nodes, elo) for nodes, elo in zip((5000, 20000, 80000), elos, strict=True)]
    assert trend(ladder) == (word, pytest.approx((elos[2] - elos[0]) / 4), pytest.approx(10 / math.sqrt(8)))
    assert decide(Evidence("a", "b", games=ladder)).action == action


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"nodes": "20,000"}, "write 20,000 as 20000"),
        ({"tc": 1, "equal_time": True}, "give only one of equal_time, odds, movetime and tc"),
        ({"odds": 0.5, "equal_time": True}, "give only one of equal_time, odds, movetime and tc"),
        ({"time_margin": 5}, "needs tc"),
        ({"draw": "40,8"}, "expected MOVENUMBER,MOVECOUNT,SCORE"),
        ({"tc": "0/60"}, "tc: the moves"),
    ],
)
def test_conditions_that_make_no_sense_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        workbench.match("classical", "none", **keys)


def test_a_bundled_set_goes_on_with_openings_that_are_new_and_as_even():
    suite = suites.load("openings-final")
    book, size = Book(suite), len(suite.positions)
    book.check(50_000)
    openings = list(islice(book, size + 300))
    assert openings[:size] == list(suite.positions)
    assert len({it.board().epd() for it in openings}) == len(openings)
    for varied in openings[size:]:
        board = varied.board()
        assert board.is_valid() and len(board.piece_map()) == len(board.root().piece_map())
    with pytest.raises(InputError, match="has openings for 400 games"):
        Book(suites.load("openings-final", limit=200)).check(402)


def test_a_match_prints_the_block_of_a_commit_message():
    played = workbench.match("classical", "none", games=8, sprt=(0, 5), **QUICK)
    row, results = played.frame.iloc[0], [game.headers["Result"] for game in read_games(played.pgn)]
    assert f"LLR   | {row.llr:.2f} (-2.94, 2.94) [0.00, 5.00]" in str(played)
    assert f"Games | N: 8 W: {row.wins} L: {row.losses} D: {results.count('1/2-1/2')}" in str(played)
    assert f"Penta | [{row.pair_scores.replace(' ', ', ')}]" in str(played)
