import csv
import io
import json
from pathlib import Path

import chess
import pytest

import workbench
from workbench.cli import main

CASES = Path(__file__).resolve().parents[1] / "cases"
CLEAN = CASES / "dialects" / "clean.epd"


@pytest.fixture
def run(capsys):
    def run(*words):
        return main(["positions", *map(str, words)]), *capsys.readouterr()

    return run


def test_check_writes_only_rows_and_reads_them_back(run, tmp_path):
    status, out, err = run("check", CASES / "dialects" / "impossible-castling-rights.epd", "--csv", "-")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert status == 0 and "castling rights Kk are impossible" in err
    assert [(row["id"], row["best_moves"]) for row in rows] == [
        ("case.1", "e1g1"),
        ("case.2", "d5d1"),
        ("case.3", "e5d6"),
    ]
    assert rows[1]["fen"] == "3r2k1/5ppp/8/3q4/8/8/1Q3PPP/2R3K1 b - - 0 1"
    (tmp_path / "rows.csv").write_text(out)
    assert run("check", tmp_path / "rows.csv", "--csv", "-") == (0, out, "")


def test_check_tells_the_faults_of_all_files(run):
    files = [CASES / "refuse" / name for name in ("no-king.epd", "bad-piece-letter.epd")]
    status, out, err = run("check", *files)
    assert (status, out) == (2, "")
    assert "no-king.epd:2: White has no king" in err and "bad-piece-letter.epd:3" in err
    status, out, err = run("check", *files, "--skip-invalid", "--json", "-")
    assert (status, len(json.loads(out)), err.count("1 invalid, and skipped")) == (0, 6, 2)


@pytest.mark.filterwarnings("ignore::workbench.errors.InputWarning")
def test_check_counts_duplicates_and_overlaps_within_a_folder(tmp_path):
    first, second, _ = (chess.Board.from_epd(line)[0] for line in CLEAN.read_text().splitlines())
    (tmp_path / "a.epd").write_text(CLEAN.read_text())
    (tmp_path / "b.fen").write_text("\n".join(b.fen() for b in (first, first, first.mirror(), second.mirror())))
    checked = workbench.check_positions(tmp_path, "startpos")
    counts = checked.summary[["positions", "duplicates", "twins", "opening"]]
    assert counts.to_numpy().tolist() == [[3, 0, 0, 2], [4, 1, 1, 3], [1, 0, 0, 1]]
    assert checked.overlaps.to_numpy().tolist() == [[str(tmp_path / "a.epd"), str(tmp_path / "b.fen"), 2, 0]]
    assert "Shared" in str(checked)


def test_build_then_check(run, tmp_path):
    words = ["games", "--out", tmp_path, "--sets", "train=20,test=10", "--per-game", 2, "--phase", "endgame"]
    status, out, _ = run("build", *words, "--json", "-")
    assert status == 0
    assert [(row["positions"], row["endgame"]) for row in json.loads(out)] == [(20, 20), (10, 10)]
    checked = run("check", tmp_path / "train.epd", tmp_path / "test.epd")[1]
    assert "No two of these files share a game or a position, even with the colours flipped" in checked
    assert "exists already" in run("build", *words)[2]
    assert run("build", *words, "--overwrite")[0] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--sets", "train"], "expected NAME=VALUE"),
        (["--sets", "a=1,a=2"], "given twice"),
        (["--sets", "a=many"], "expected a number"),
        (["--phase", "endgam"], "did you mean 'endgame'"),
        (["--per-gam", "2"], "did you mean '--per-game'"),
        ([], "only 3 can be drawn"),
    ],
)
def test_build_refuses_and_writes_nothing(run, tmp_path, words, cause):
    status, _, err = run("build", CLEAN, "--out", tmp_path / "sets", *words)
    assert status == 2 and cause in err
    assert not (tmp_path / "sets").exists()
