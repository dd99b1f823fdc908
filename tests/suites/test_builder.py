import io
import json
import random
import sys
from itertools import combinations
from pathlib import Path

import chess
import chess.pgn
import pytest

from workbench.errors import InputError, InputWarning
from workbench.suites import Recipe, build, drawing, load, overlaps, shared_games

ROOT = Path(__file__).resolve().parents[2]
MASTER_GAMES = ROOT.parent / "shared" / "games" / "book_1.02.pgn.gz"
SETS = {"train": 12, "validation": 6, "test": 6}


def random_game(number):
    generator, board = random.Random(number), chess.Board()
    while board.ply() < 60 and not board.is_game_over():
        board.push(generator.choice(sorted(board.legal_moves, key=str)))
    game = chess.pgn.Game.from_board(board)
    game.headers.update(ECO=f"{'AB'[number % 2]}{number:02}", WhiteElo=str(2000 + 10 * number), BlackElo="2500")
    return game


@pytest.fixture(scope="module")
def games():
    return [random_game(number) for number in range(40)]


@pytest.fixture(scope="module")
def pgn(games, tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "games.pgn"
    path.write_text("\n\n".join(map(str, games)))
    return path


def drawn(result):
    return [position for suite in result.suites.values() for position in suite.positions]


def test_positions_come_from_their_games_and_sets_share_nothing(games, pgn, tmp_path):
    result = build(pgn, tmp_path, Recipe(SETS, per_game=3))
    suites = [load(tmp_path / f"{name}.epd") for name in SETS]
    assert [len(suite.positions) for suite in suites] == list(SETS.values())
    assert not any(overlaps(a, b) or shared_games(a, b) for a, b in combinations(suites, 2))
    for position in suites[0].positions:
        played = [node.board().fen() for node in games[int(position.tags["eco"][1:])].mainline()]
        assert position.fen in played[19:]
    manifest = json.loads(result.manifest_path.read_text())
    assert manifest["sets"]["train.epd"] == {"positions": 12, "games": 4, "digest": suites[0].digest}


def test_only_the_seed_decides(games, pgn, tmp_path, monkeypatch):
    first = drawn(build(pgn, tmp_path / "a", Recipe(SETS)))
    assert first != drawn(build(pgn, tmp_path / "b", Recipe(SETS, seed=1)))
    # Backwards, each game twice, through a pipe, and in several passes.
    monkeypatch.setattr(drawing, "LOT", 7)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(map(str, games[::-1] * 2)).encode())))
    assert first == drawn(build("-", tmp_path / "c", Recipe(SETS)))


def test_filters(pgn, tmp_path):
    recipe = Recipe({"few": 14}, per_game=2, eco=["b1", "A20-A24"], min_rating=2130, min_ply=4, max_ply=9)
    positions = drawn(build(pgn, tmp_path, recipe))
    assert {position.tags["eco"] for position in positions} == {"B13", "B15", "B17", "B19", "A20", "A22", "A24"}
    assert all(4 <= position.board().ply() <= 9 for position in positions)
    positions = drawn(build(pgn, tmp_path, Recipe({"middle": 5}, phases=["middlegame"])))
    assert {position.phase for position in positions} == {"middlegame"}


def test_a_game_recorded_twice_is_one_game_and_stays_excluded(games, tmp_path):
    board, path = games[0].end().board(), tmp_path / "twice.pgn"
    board.pop()
    path.write_text(f"{games[0]}\n\n{chess.pgn.Game.from_board(board)}")
    with pytest.raises(InputError, match="only 1 can be drawn"):
        build(path, tmp_path, Recipe({"a": 1, "b": 1}))
    assert list(tmp_path.iterdir()) == [path]
    build(path, tmp_path, Recipe({"a": 1}, max_ply=30))
    with pytest.raises(InputError, match="only 0 can be drawn"):
        build(path, tmp_path, Recipe({"b": 1}), exclude=tmp_path / "a.epd")


def test_from_epd_by_game_less_excluded_twins(tmp_path):
    source = load("games", limit=120)
    twins = [position.board().mirror() for position in source.positions[::2]]
    a, b = build(source, tmp_path, Recipe({"a": 36, "b": 24}, per_game=12), exclude=twins).suites.values()
    assert {*a.positions, *b.positions} == set(source.positions[1::2])
    assert not shared_games(a, b)


def test_a_faulty_game_is_refused_or_skipped(games, tmp_path):
    path = tmp_path / "faulty.pgn"
    path.write_text("".join(f"1. e4 Ke7 {file}6 *\n" for file in "abcdefgh") + str(games[0]))
    with pytest.raises(InputError, match=r"faulty.pgn:\d: game \d: 1... Ke7"):
        build(path, tmp_path, Recipe({"a": 1}))
    with pytest.warns(InputWarning, match="invalid, and skipped"):
        assert len(drawn(build(path, tmp_path, Recipe({"a": 1}), skip_invalid=True))) == 1


def test_nothing_is_overwritten_unasked(pgn, tmp_path):
    (tmp_path / "test.epd").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        build(pgn, tmp_path, Recipe(SETS))
    assert (tmp_path / "test.epd").read_text() == "mine"


@pytest.mark.parametrize(
    "options",
    [
        {"sets": {}},
        {"sets": {"../up": 1}},
        {"sets": {"a": 0}},
        {"eco": ["F00"]},
        {"phases": ["midgame"]},
        {"min_ply": 9, "max_ply": 3},
        {"per_game": 7, "consecutive": True},
    ],
)
def test_bad_recipes(options):
    with pytest.raises(InputError):
        Recipe(**options)


def test_a_manifest_of_format_1_still_gives_its_recipe():
    manifest = json.loads((ROOT / "tests" / "formats" / "positions-1.manifest.json").read_text())
    assert Recipe(**manifest["recipe"]) == Recipe({"games": 1200}, seed=2, per_game=12, consecutive=True)


def test_the_bundled_sets_match_their_manifests():
    manifests = [json.loads(path.read_text()) for path in (ROOT / "positions").glob("*.manifest.json")]
    digests = {name: entry["digest"] for manifest in manifests for name, entry in manifest["sets"].items()}
    assert len(digests) == 22
    assert digests == {name: load(ROOT / "positions" / name).digest for name in digests}


@pytest.mark.skipif(not MASTER_GAMES.exists(), reason="the master games are not beside the checkout")
def test_a_bundled_set_is_built_again_byte_for_byte(tmp_path):
    recipe = Recipe(**json.loads((ROOT / "positions" / "b84-train.manifest.json").read_text())["recipe"])
    exclude = ["train", "validation", "test", ROOT / "tests" / "cases" / "bench.fen"]
    for path in build(MASTER_GAMES, tmp_path, recipe, exclude=exclude).suites:
        assert path.read_bytes() == (ROOT / "positions" / path.name).read_bytes()
