import bz2
import gzip
import io
import lzma
import sys
import zipfile
from pathlib import Path

import chess
import chess.variant
import pytest
import zstandard

from workbench.errors import InputError, InputWarning
from workbench.suites import Position, Suite, load, reader, write_epd

pytestmark = pytest.mark.filterwarnings("error::workbench.errors.InputWarning")

ITALIAN = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq -"
ENDING = "8/2P5/8/8/8/2k5/8/K7 w - -"
TWO = f"{ITALIAN} 4 4\n{ENDING} 0 1\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="suite.epd", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / name, **options).positions

    return read


def fens(positions):
    return "".join(position.fen + "\n" for position in positions)


def zipped(data, names=("a.epd",)):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress, zipped]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, end):
    first, second = read(f'{ITALIAN} id "König";{end}{end}{ENDING}'.encode(encoding))
    assert (first.id, second.id) == ("König", "suite.epd:3")


@pytest.mark.parametrize("pack", PACKERS)
def test_packed_under_any_name_and_on_standard_input(read, pack, monkeypatch):
    assert fens(read(pack(TWO.encode()), "misnamed.txt")) == TWO
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(TWO.encode()))))
    assert fens(load("-").positions) == TWO


@pytest.mark.parametrize("pack", PACKERS)
def test_a_cut_archive_is_refused_even_when_skipping(read, pack):
    with pytest.raises(InputError, match=r"cut short|damaged"):
        read(pack(TWO.encode() * 50)[:-6], skip_invalid=True)


def test_zstd_frames_in_a_row(read):
    assert fens(read(b"".join(zstandard.compress(line.encode()) for line in TWO.splitlines(True)))) == TWO


def test_a_folder_in_order_of_names(tmp_path):
    (tmp_path / "b.fen").write_text(ENDING)
    (tmp_path / "a.zip").write_bytes(zipped(ITALIAN, ["in.epd", "__MACOSX/._in.epd"]))
    (tmp_path / "photo.png").write_text("no chess")
    with pytest.warns(InputWarning, match="1 passed over: .*photo.png"):
        assert [position.id for position in load(tmp_path).positions] == ["in.epd:1", "b.fen:1"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{ITALIAN} hmvc 7; fmvn 30;", {"fen": f"{ITALIAN} 7 30"}),
        (f"{ITALIAN} 0 0", {"fen": f"{ITALIAN} 0 1"}),
        (f"{ITALIAN} 1-0", {"fen": f"{ITALIAN} 0 1", "tags": {"comment": "1-0"}}),
        (f"{ITALIAN} 3 9,0.5", {"fen": f"{ITALIAN} 3 9", "tags": {"comment": "0.5"}}),
        (ITALIAN.replace(" w KQkq -", "\u00a0W  qkQK \u2013"), {"fen": f"{ITALIAN} 0 1"}),
        (ITALIAN.replace("KQkq", "HAha"), {"fen": f"{ITALIAN} 0 1"}),
        (f"Giuoco Piano: {ITALIAN}", {"id": "Giuoco Piano"}),
        (f"\x1b[32m{ITALIAN}\x1b[0m", {"id": "suite.epd:1", "tags": {}}),
        (f"{ITALIAN} id a; König am Rand", {"avoid_moves": (), "tags": {"comment": "König am Rand"}}),
        (f"12) {ITALIAN}", {"id": "suite.epd:1"}),
        (f"{ITALIAN} BM o-o; ID \u201cone; two\u201d;", {"best_moves": ("e1g1",), "id": "one; two"}),
        (f'{ITALIAN} bm Nf3-g5!? am ♗xf7+ id "x"', {"best_moves": ("f3g5",), "avoid_moves": ("c4f7",), "id": "x"}),
        (f"{ITALIAN} bm c3 dm 26", {"best_moves": ("c2c3",), "tags": {"dm": "26"}}),
        (f"{ENDING} bm c8 = R, c8(Q), C7C8N;", {"best_moves": ("c7c8r", "c7c8q", "c7c8n")}),
        (f"{ENDING} D1 7 D2 40", {"tags": {"D1": "7", "D2": "40"}}),
        (f"{ENDING} 0 1; 2; 40", {"tags": {"D2": "40"}}),
        ("position startpos moves e2e4 c7c5", {"fen": chess.STARTING_FEN, "moves": ("e2e4", "c7c5")}),
        (f"{ITALIAN} 4 4 moves e1h1; bm Nf6", {"moves": ("e1g1",), "best_moves": ("g8f6",)}),
    ],
)
def test_spellings(read, line, expected):
    (position,) = read(line)
    assert {name: getattr(position, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (ITALIAN.replace("/", " "), "not a whole position"),
        (ITALIAN.replace("/", "").split()[0], "not a whole position"),
        (ITALIAN.replace("/", "", 1), "seven ranks"),
        (ITALIAN.replace("KQkq", "KQxq"), "'KQxq' is not a valid castling field"),
        (ITALIAN.replace(" -", " e9"), "'e9' is not a valid en passant field"),
        (f"{ENDING} -3 1", "halfmove clock"),
        (f"{ENDING} 0 99999999999", "move number"),
        (f"{ENDING} 0 1 {ITALIAN}", "second position"),
        (f"{ENDING} moves c7c8q 0000", "0000 is not a legal move"),
        ("4k3/8/8/8/8/8/8/3KK3 w - -", "White has two kings"),
        ("4k3/8/8/8/P7/8/PPPPPPPP/4K3 w - -", "more material"),
        (f"https://example.org/analysis/{ENDING.split()[0]}", "ten ranks"),
        ('bm Qg6; id "WAC.001";', "not a whole position"),
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_damage_is_never_a_title(read, line, cause, first):
    with pytest.raises(InputError, match=f"suite.epd:{1 if first else 3}: .*{cause}"):
        read(f"{line}\n{TWO}" if first else f"{TWO}{line}")


def test_a_line_cut_anywhere_is_refused(read):
    for end in range(1, len(ITALIAN) - 2):
        with pytest.raises(InputError, match=r"suite\.epd:2"):
            read(f"{ENDING}\n{ITALIAN[:end]}")


def test_all_faults_in_one_go_up_to_a_limit(read):
    bad = "8/8/8/8/8/8/8/8 w - -\n"
    with pytest.raises(InputError, match=r"(?s)epd:1: .*epd:4: "):
        read(bad + TWO + bad)
    with pytest.raises(InputError, match=r"epd:20: .*\nstopped after 20 faults"):
        read(bad * 500)
    with pytest.warns(InputWarning, match="500 invalid, and skipped"):
        assert fens(read(bad * 500 + TWO, skip_invalid=True)) == TWO


def test_an_unreadable_file_does_not_hide_earlier_faults(tmp_path):
    (tmp_path / "a.epd").write_text("8/8/8/8/8/8/8/8 w - -")
    (tmp_path / "b.epd").write_text("<html>")
    with pytest.raises(InputError, match=r"a\.epd:1: White has no king\n.*b\.epd: an HTML page"):
        load(tmp_path)


def test_repairs_titles_and_duplicates_share_one_warning(read):
    with pytest.warns(InputWarning) as told:
        positions = read(f"Suite of 12/11/2021\n{ENDING[:-1]}e6 bm Qh5 Kb1;\n{ENDING} 5 9\n")
    assert [(p.fen, p.best_moves) for p in positions] == [(f"{ENDING} 0 1", ("a1b1",)), (f"{ENDING} 5 9", ())]
    (message,) = (str(warning.message) for warning in told)
    for part in ("1 passed over", "2 repaired", "square e6", "bm Qh5", "1 duplicated"):
        assert part in message


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_tables(read, separator):
    rows = [["", " Name", "FEN ", "Best Move", "My note"], ["0", "#1", ITALIAN, "O-O", '"two\nlines"'], [""] * 5]
    rows.append(["1", "", ENDING, "", ""])
    first, second = read("\n".join(separator.join(row) for row in rows), "t.csv")
    assert (first.id, first.best_moves, first.tags["my_note"]) == ("#1", ("e1g1",), "two\nlines")
    assert (second.id, second.fen) == ("t.csv:5", f"{ENDING} 0 1")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("a,,x", "column is empty"), ("a,soon,x", "not a position"), (f'a,{ENDING},"x\nb,{ITALIAN},y', "not closed")],
)
def test_a_table_loses_no_row(read, rows, cause):
    with pytest.raises(InputError, match=f":2: .*{cause}"):
        read(f"id,fen,note\n{rows}\nz,{ITALIAN},z")


@pytest.mark.parametrize("title", ["FEN", "FEN list, part 2", "1. e4 e5: open games", "Positions; FEN format"])
def test_a_title_is_not_a_header_or_a_game(read, title):
    with pytest.warns(InputWarning, match="1 passed over"):
        assert read(f"{title}\n{ITALIAN} bm O-O, c3, d3; id a;")[0].best_moves == ("e1g1", "c2c3", "d2d3")


def test_a_puzzles_solution_is_not_played(read):
    (position,) = read(f"PuzzleId,FEN,Moves\n00a,{ITALIAN} 4 4,e1g1 g8f6\n")
    assert (position.id, position.moves, position.tags) == ("00a", (), {"solution": "e1g1 g8f6"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Sf3 *", r"1: game 1: 2\. Sf3 is not a legal move"),
        ('[Event "a"]\n1. e4 {oh\n\n[Event "b"]\n1. d4 *', "2: game 1: a comment is not closed"),
        ("1. e4 (1. d4 e5 *", "a variation is not closed"),
        ('[Variant "Atomic"]\n1. e4 *', "not standard chess"),
        (f'[Event "a"]\n[FEN "{ENDING}\n*', "2: game 1: the tag .* is damaged"),
        ("1. e4 -- *", "-- is not a legal move"),
    ],
)
def test_faulty_games(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "games.pgn")


def test_games_are_named_by_their_moves_in_any_file(read):
    (one,) = read('[White "A"]\n\n1. e4 d5 2. exd5 *', "one.pgn")
    same, other = read("1.e4! {best} d5 2.ed5\n1.e4 d5 2.e5\n", "two.pgn")
    assert one.game == same.game != other.game


def test_numbered_games_belong_to_their_file(read):
    assert read(f"{ITALIAN} game 1;", "a.epd")[0].game != read(f"{ENDING} game 1;", "b.epd")[0].game


def test_python_sources():
    board = chess.Board()
    board.push_san("e4")
    suite = load([board, (fen for fen in [f"{ITALIAN} moves e1g1"]), Position(ENDING, game="g")])
    assert [(p.fen, p.moves, p.id) for p in suite.positions] == [
        (chess.STARTING_FEN, ("e2e4",), "position:1"),
        (f"{ITALIAN} 0 1", ("e1g1",), "position:2"),
        (f"{ENDING} 0 1", (), "position:3"),
    ]
    assert load(Suite("mine", suite.positions), limit=2) == Suite("mine", suite.positions[:2])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("trian", "did you mean 'train'"),
        ("missing.epd", "no such file"),
        ("", "empty"),
        ([], "no positions"),
        (7, "expected a name"),
        (chess.Board(None), "White has no king"),
        (chess.variant.AtomicBoard(), "not standard chess"),
        (chess.Board.from_chess960_pos(0), "Chess960"),
        (Suite("mine", (Position(ENDING, moves=("a1a8",)),)), "mine:1: .*a1a8 is not a legal move"),
    ],
)
def test_bad_sources(source, cause):
    with pytest.raises(InputError, match=cause):
        load(source)


def test_a_bundled_name_wins_over_a_file(tmp_path):
    (tmp_path / "startpos").write_text(ENDING)
    assert load("startpos", relative_to=tmp_path).positions[0].fen == chess.STARTING_FEN
    suite = load("./startpos", relative_to=tmp_path)
    assert (suite.name, suite.positions[0].fen) == ("./startpos", f"{ENDING} 0 1")
    assert load(Path("startpos"), relative_to=tmp_path).positions == suite.positions


def test_a_limit_leaves_the_rest_unread(read):
    cut = gzip.compress((TWO + "# filler\n" * 50_000).encode())[:-20]
    assert fens(read(cut, limit=2)) == TWO


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match=":3: the line is longer"):
        read(TWO + "x" * 2_000_000)
    with pytest.raises(InputError, match="lines in a row"):
        read(gzip.compress(b"\n" * 10_000_000))
    with pytest.raises(InputError, match="packed more than"):
        read(gzip.compress(gzip.compress(gzip.compress(gzip.compress(TWO.encode())))))
    monkeypatch.setattr(reader, "MAX_SIZE", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB unpacked"):
        read(gzip.compress((b"#" * 999 + b"\n") * 2000))
    monkeypatch.setattr(reader, "MAX_POSITIONS", 1)
    with pytest.raises(InputError, match="limit of 1 positions"):
        read(TWO)


def test_written_epd_reads_back_and_is_standard(tmp_path):
    tags = {"c0": 'say "hi"; bm a3\\\nKönig', "D1": "20", "empty": ""}
    positions = (
        Position(f"{ITALIAN} 4 4", ("e1g1",), "a; b", "g 1", ("g8f6", "d7d6"), ("c5f2",), tags),
        Position(f"{ENDING} 3 70", id="end", best_moves=("c7c8q",)),
    )
    write_epd(positions, tmp_path / "out.epd")
    again = load(tmp_path / "out.epd").positions
    assert (again, again[0].tags) == (positions, tags)
    board, operations = chess.Board.from_epd((tmp_path / "out.epd").read_text().splitlines()[1])
    assert (board.fen(), operations["bm"]) == (f"{ENDING} 3 70", [chess.Move.from_uci("c7c8q")])
