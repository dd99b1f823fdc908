"""The cases and the public suites give what their expected.tsv files say."""

import csv
import re
import warnings
from pathlib import Path

import chess
import pytest

import workbench
from workbench.errors import InputError
from workbench.suites import duplicates, load

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
PUBLIC = ROOT.parent / "shared" / "public"
needs_public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public suites are not beside the checkout")


def each_row(folder):
    path = folder / "expected.tsv"
    rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []
    return pytest.mark.parametrize("row", rows, ids=[row["file"] for row in rows])


def read(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return load(path, **options).positions, [str(warning.message) for warning in caught]


@each_row(CASES / "dialects")
def test_dialect(row):
    positions, told = read(CASES / "dialects" / row["file"])
    clean = (CASES / "dialects" / "clean.epd").read_text().splitlines()
    assert [position.fen.split()[:4] for position in positions] == [line.split()[:4] for line in clean]
    best = " | ".join(" ".join(position.best_moves) for position in positions)
    assert best == row["best_moves"].replace("-", " |  | ")
    if row["warning"] != "-":
        assert len(told) == 1
        assert row["warning"].replace("line ", row["file"] + ":") in told[0]
    else:
        assert len(told) == (row["file"] == "title-line.epd")


@each_row(CASES / "refuse")
def test_refusal(row):
    with pytest.raises(InputError) as refusal:
        load(CASES / "refuse" / row["file"])
    place = row["file"] + ("" if row["line"] == "-" else f":{row['line']}")
    cause = row["cause"].replace("the gzip stream", "the packed stream")
    assert f"{place}: {cause}" in re.sub(r" \(\w+\)", "", str(refusal.value))


@each_row(CASES / "pgn")
def test_games(row):
    positions, told = read(CASES / "pgn" / row["file"])
    assert ",".join(str(len(position.moves)) for position in positions) == row["plies"]
    assert positions[-1].root_fen == row["final_fen"]
    assert len({position.game for position in positions}) == int(row["games"])
    assert not told


@each_row(CASES / "misread")
def test_what_other_programs_misread(row):
    positions, told = read(CASES / "misread" / row["file"])
    assert [position.board().board_fen() for position in positions] == row["boards"].split()
    assert (" ".join(move for position in positions for move in position.best_moves) or "-") == row["best_moves"]
    assert len(told) == ("with a warning" in row["note"])
    if "mate targets" in row["note"]:
        assert [position.mate_in for position in positions] == [1, 2]
    if "with their tags" in row["note"]:
        assert [position.tags["event"] for position in positions] == ["B", "A"]


@pytest.mark.parametrize("name", ["rules.tsv", "search.tsv", "see.tsv"])
def test_edge_positions_pass_unchanged(name):
    rows = list(csv.DictReader((CASES / name).read_text().splitlines(), delimiter="\t"))
    positions, _ = read(CASES / name)
    assert [(p.fen, " ".join(p.moves)) for p in positions] == [(row["fen"], row.get("moves", "")) for row in rows]


@needs_public
@each_row(PUBLIC)
def test_public_suite(row):
    positions, told = read(PUBLIC / row["file"], skip_invalid=True)
    startpos = row["file"] == "suites/mixed.epd"
    assert len(positions) == int(row["legal"]) + startpos
    assert len(positions) - len(list(duplicates(positions))) == int(row["distinct"]) + startpos
    skipped = re.search(r"(\d+) invalid", " ".join(told))
    assert (int(skipped[1]) if skipped else 0) == int(row["position_lines"]) - int(row["legal"])
    if row["file"].startswith("perft/"):
        assert all(any(re.fullmatch(r"D\d+", tag) for tag in position.tags) for position in positions)
        assert all(leaves.isdigit() for p in positions for tag, leaves in p.tags.items() if tag.startswith("D"))
        for position in positions[:50]:
            if "D1" in position.tags:
                assert int(position.tags["D1"]) == chess.Board(position.fen).legal_moves.count()


@needs_public
@pytest.mark.parametrize(("name", "games"), [("2moves_v2.pgn", 200), ("MATE-POS.PGN", 67)])
def test_public_games(name, games):
    assert len(read(PUBLIC / "books" / name)[0]) == games


def test_mate_targets_count_for_solved():
    suite = CASES / "misread" / "mate-targets.epd"
    assert workbench.count("classical", suite, [2, 4]).frame.solved.tolist() == [True, False, True, True]
    assert workbench.compare("classical", "hash", positions=suite, depth=4).frame.solved[0] == 2
