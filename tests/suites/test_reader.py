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
from workbench.suites import Position, Suite, load, reader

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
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
    with pytest.warns(InputWarning, match="1 ignored: .*photo.png"):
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
        (f"{ITALIAN} \u2013 - 4 9 bm O-O", {"fen": f"{ITALIAN} 4 9", "best_moves": ("e1g1",), "tags": {}}),
        (f"{ITALIAN} 4 9 -am c3; - id x;", {"avoid_moves": ("c2c3",), "id": "x", "tags": {}}),
        (f"{ITALIAN} 1-0 bm c3;", {"best_moves": ("c2c3",), "tags": {"comment": "1-0"}}),
        (f"{ITALIAN} bm c3; # bm d3", {"best_moves": ("c2c3",)}),
        (f"{ENDING} bm c8=Q+, #9;", {"best_moves": ("c7c8q",), "mate_in": 9}),
        (f"{ENDING} bm #-12; id x;", {"best_moves": (), "mate_in": -12}),
        (f"{ENDING} bm M3", {"tags": {"dm": "3"}}),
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
        (f'{ENDING} reached_from "{ENDING} moves a1b1";', "lead to another position"),
        (f'{ENDING} reached_from "nowhere";', "reached_from: the board has one rank"),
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
    for part in ("1 ignored", "2 repaired", "square e6", "bm Qh5", "1 duplicated"):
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


@pytest.mark.parametrize(
    "title", ["FEN", "FEN list, part 2", "1. e4 e5: open games", "Positions; FEN format", "[White to move]"]
)
def test_a_title_is_not_a_header_or_a_game(read, title):
    with pytest.warns(InputWarning, match="1 ignored"):
        assert read(f"{title}\n{ITALIAN} bm O-O, c3, d3; id a;")[0].best_moves == ("e1g1", "c2c3", "d2d3")


def test_only_a_puzzles_first_move_is_played(read):
    (position,) = read(f"PuzzleId,FEN,Moves\n00a,{ITALIAN} 4 4,e1g1 g8f6\n")
    assert (position.id, position.moves, position.tags) == ("00a", ("e1g1",), {"solution": "g8f6"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Sf3 *", r"1: game 1: 2\. Sf3 is not a legal move"),
        ('[Event "a"]\n1. e4 {oh\n\n[Event "b"]\n1. d4 *', "2: game 1: a comment is not closed"),
        ("1. e4 (1. d4 e5 *", "a variation is not closed"),
        ('[Variant "Atomic"]\n1. e4 *', "not standard chess"),
        (f'[Event "a"]\n[FEN "{ENDING}\n*', "2: game 1: the tag .* is damaged"),
        ('[Result "0-0"]\n1. e4 e5 0-0 d5 0-0', "0-0 is not a legal move"),
        ('[Event "a"]\n1. e4 e5\n[see diagram]\n2. Nf3 *', "see is not a legal move"),
    ],
)
def test_faulty_games(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "games.pgn")


OPENED = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5"


@pytest.mark.parametrize(
    ("result", "ending", "plies"),
    [
        ("0-0", "0-0 {both forfeit}", 6),
        ("0-0", "4. 0-0 0\u20130", 7),
        ("0-0", "4. 0-0 *", 7),
        ("0-0", "4. O-O", 7),
        ("*", "4. 0-0", 7),
        ("--+", "--+", 6),
        ("-/-", "-/-", 6),
    ],
)
def test_a_forfeit_is_no_move(read, result, ending, plies):
    games = read(f'[Result "{result}"]\n{OPENED} {ending}\n\n[Site "b"]\n1. d4 *')
    assert [len(game.moves) for game in games] == [plies, 1]


@pytest.mark.parametrize("rest", ["1-0", "{no show} 0-1", "*", "-/+", "0-0", "--+", "1. -- e5 *"])
def test_a_game_that_was_not_played_is_no_position(read, rest):
    with pytest.warns(InputWarning, match="1 ignored: .*:1: game 1, which has no moves"):
        (game,) = read(f'[White "a"]\n\n{rest}\n\n[Site "b"]\n1. d4 *')
    assert (game.moves, game.tags) == (("d2d4",), {})


@pytest.mark.parametrize("null", ["--", "Z0", "0000", "@@@@"])
def test_a_game_ends_before_its_null_move(read, null):
    with pytest.warns(InputWarning, match="1 cut short: .*:2: game 1 ends before its null move"):
        games = read(f"1. e4 (1. {null} e5) e5\n2. {null} d5 *\n1. d4 +-- d5 *")
    assert [game.moves for game in games] == [("e2e4", "e7e5"), ("d2d4", "d7d5")]


@pytest.mark.parametrize("joint", ["1/2-1/2 ", "*", "0-1 {resigns}", ""])
def test_a_tag_may_follow_a_game_on_its_line(read, joint):
    _, second = read(f'[White "a"]\n1. e4 c5 {joint}[White "b (c); d"][FEN "{ENDING} 0 1"] 1. Kb1 *')
    assert (second.fen, second.moves, second.tags) == (f"{ENDING} 0 1", ("a1b1",), {"white": "b (c); d"})


@pytest.mark.parametrize("tags", ['[Event "b"]', '\n [Event "b"]', '\n[White "b"] [Black "c"]', "\n\n[Event b]"])
def test_the_game_after_one_cut_in_a_comment_is_read(read, tags):
    with pytest.warns(InputWarning, match="1 invalid, and skipped: .*:2: game 1: a comment is not closed"):
        (game,) = read(f'[Event "a"]\n1. e4 {{cut he{tags}\n1. d4 {{sound}} d5 *', skip_invalid=True)
    assert game.moves == ("d2d4", "d7d5") and "b" in game.tags.values()


def test_a_comment_may_hold_brackets(read):
    (game,) = read('1. e4 {[%clk 0:01]\n[White is better]\nas in [Event "x"] } e5 *')
    assert game.moves == ("e2e4", "e7e5")


def test_tag_values_need_no_quotes(read):
    first, second = read(f"[White Tal, M.]\n[WhiteElo 2700]\n[FEN {ENDING} 0 1]\n*\n[Event ]\n[ECO 'A40']\n1. d4 *")
    assert (first.fen, first.tags) == (f"{ENDING} 0 1", {"white": "Tal, M.", "whiteelo": "2700"})
    assert (second.moves, second.tags) == (("d2d4",), {"eco": "A40"})


@pytest.mark.parametrize(
    ("operations", "move", "score", "solved"),
    [
        ("id x", "a1b1", 0, None),
        ("bm Kb1", "a1b1", None, True),
        ("am Kb1", "a1b1", 0, False),
        ("am Kb1", "", 0, False),
        ("bm #2", "a1b1", 30997, True),  # a mate scores 31,000 less its plies
        ("bm #2", "a1b1", 30999, True),
        ("dm 2", "a1b1", 30995, False),
        ("dm 2", "a1b1", None, None),
        ("bm #-2", "a1b1", -30996, True),
        ("bm #-2", "a1b1", -30994, False),
        ("bm #-2", "a1b1", 30997, False),
        ("bm Kb1; dm 2", "a1b1", 900, False),
        ("bm Kb1; dm 2", "a1a2", 30997, False),
    ],
)
def test_a_position_is_solved_when_every_target_is_met(read, operations, move, score, solved):
    assert read(f"{ENDING} {operations};")[0].solved_by(move, score) is solved


def test_a_fraction_is_no_mate_target(read):
    with pytest.warns(InputWarning, match="dm '2.5' is not a whole number"):
        assert not read(f"{ENDING} dm 2.5;")[0].has_target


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
    cut = gzip.compress((TWO + "# filler\n" * 500_000).encode())[:-20]
    assert fens(read(cut, limit=2)) == TWO


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match=":3: the line is longer"):
        read(TWO + "x" * 2_000_000)
    with pytest.raises(InputError, match="lines in a row"):
        read(gzip.compress(b"\n" * 10_000_000))
    with pytest.raises(InputError, match="no byte order mark"):
        read(TWO.encode("utf-16-le"))
    monkeypatch.setattr(reader, "MAX_SIZE", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB unpacked"):
        read(gzip.compress((b"#" * 999 + b"\n") * 2000))
    monkeypatch.setattr(reader, "MAX_POSITIONS", 1)
    with pytest.raises(InputError, match="limit of 1 positions"):
        read(TWO)
