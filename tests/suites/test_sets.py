from itertools import combinations, groupby

import chess
import pytest

from tests.support import BENCH
from workbench.errors import InputError, InputWarning
from workbench.suites import Position, Suite, bundled_names, load, overlaps, shared_games, split

OPENINGS = {
    f"{eco}-{part}": size
    for eco in ("a30", "b84", "d85", "e97")
    for part, size in (("train", 2000), ("validation", 500), ("test", 500))
}
TURNS = {"turns-train": 6400, "turns-validation": 4800, "turns-test": 4800}
STARTS = {"openings-train": 3000, "openings-test": 2000, "openings-final": 1500}
SIZES = {"train": 4000, "validation": 2000, "test": 2000, "games": 1200, "startpos": 1, **OPENINGS, **TURNS, **STARTS}


@pytest.fixture(scope="module")
def sets():
    return {name: load(name) for name in bundled_names()}


def suite(*fens):
    return Suite("suite", tuple(map(Position, fens)))


def ply(position):
    _, side, *_, number = position.fen.split()
    return 2 * (int(number) - 1) + (side == "b")


def test_overlaps_know_twins_and_ignore_clocks():
    board = chess.Board("r3k2r/8/8/8/3pP3/8/8/R3K2R b Kq e3 0 9")
    same, twin = board.fen().replace("0 9", "0 1"), board.mirror().fen()
    others = [same.replace("Kq", "K"), same.replace("e3", "-"), same.replace(" b Kq e3", " w Kq -")]
    found = overlaps(suite(board.fen()), suite(*others, same, twin))
    assert [(a.fen, b.fen) for a, b in found] == [(board.fen(), same), (board.fen(), twin)]


def test_overlaps_look_at_the_root():
    played = Suite("played", (Position(chess.STARTING_FEN, ("e2e4",)),))
    assert not overlaps(played, suite(chess.STARTING_FEN))
    assert overlaps(played, suite("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"))


def test_split_keeps_games_whole_and_twins_out(sets):
    positions = sets["games"].positions
    twins = tuple(Position(position.board().mirror().fen()) for position in positions[:30])
    with pytest.warns(InputWarning, match="leaves out 30"):
        parts = split(Suite("mine", positions + twins), seed=3)
    assert [len(part.positions) for part in parts] == [600, 300, 300]
    assert {position for part in parts for position in part.positions} == set(positions)
    assert not any(overlaps(a, b) or shared_games(a, b) for a, b in combinations(parts, 2))
    assert len({position.game for position in parts[0].positions[:12]}) > 6
    assert shared_games(parts[1], sets["games"]) == sorted({position.game for position in parts[1].positions})


def test_split_is_seeded(sets):
    assert split(sets["games"], seed=1) == split(sets["games"], seed=1) != split(sets["games"], seed=2)


def test_split_refuses_what_it_cannot_do(sets):
    with pytest.raises(InputError, match="needs three games"):
        split(load("games", limit=24))
    with pytest.raises(InputError, match="shares"):
        split(sets["games"], shares=(1, 0, 1))


def test_the_bundled_sets_share_nothing(sets):
    assert {name: len(suite.positions) for name, suite in sets.items()} == SIZES
    everything = [position for suite in sets.values() for position in suite.positions]
    pieces = {tuple(position.fen.split()[:2]) for position in everything}
    flipped = {("/".join(board.swapcase().split("/")[::-1]), "wb"[side == "w"]) for board, side in pieces}
    assert len(pieces) == len(everything) and not pieces & flipped
    assert not any(shared_games(a, b) for a, b in combinations(sets.values(), 2))
    assert not {tuple(fen.split()[:2]) for fen in BENCH} & (pieces | flipped)


def test_the_main_sets_never_change(sets):
    digests = {"train": "146990b76279fe11", "validation": "86ecfcc008527347", "test": "6425fe4d874dd258"}
    for name, digest in digests.items():
        assert sets[name].digest == digest
        assert len({position.game for position in sets[name].positions}) == SIZES[name]


def test_the_opening_sets_are_middlegames_of_their_opening(sets):
    for name in OPENINGS:
        assert {(p.tags["eco"], p.phase) for p in sets[name].positions} == {(name[:3].upper(), "middlegame")}


@pytest.mark.parametrize(("name", "turns"), [("games", 12), *((name, 16) for name in TURNS)])
def test_games_go_on_two_plies_at_a_time(sets, name, turns):
    runs = [list(run) for _, run in groupby(sets[name].positions, lambda position: position.game)]
    assert len(runs) == SIZES[name] // turns
    for run in runs:
        plies = list(map(ply, run))
        assert plies == list(range(plies[0], plies[0] + 2 * turns, 2))


@pytest.mark.parametrize("name", STARTS)
def test_games_start_from_plies_16_to_24_of_different_games(sets, name):
    assert set(map(ply, sets[name].positions)) == set(range(16, 25))
    assert len({position.game for position in sets[name].positions}) == SIZES[name]
