import io
import queue
import runpy
import threading
from pathlib import Path

import chess
import numpy as np
import pytest

import workbench
from tests.support import search_one
from workbench.kernel.moves import encode
from workbench.matches.move_time import OVERHEAD, on_clock
from workbench.searches.player import Player
from workbench.serving.commands import read_limits, read_position
from workbench.serving.server import Server

ROOT = Path(__file__).parents[2]
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R w KQ - 4 12"


def talk(*lines, **options):
    output = io.StringIO()
    workbench.engine(**options).serve(lines, output)
    return output.getvalue().splitlines()


def answers(lines):
    """Each search's move, and the fields of its last `info` line."""
    found = []
    for before, line in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        if line.startswith("bestmove"):
            words = before.replace("score ", "").split()[1:]
            found.append({"move": line.split()[1]} | dict(zip(words[::2], words[1::2], strict=False)))
    return found


class Gui:
    """Types at an engine while it runs."""

    def __init__(self):
        self.typed, self.heard = queue.Queue(), queue.Queue()
        self.thread = threading.Thread(target=workbench.engine().serve, args=[iter(self.typed.get, None), self])
        self.thread.start()

    def write(self, text):
        self.heard.put(text)

    def flush(self):
        pass

    def ask(self, line, until):
        self.typed.put(line)
        lines = [self.heard.get(timeout=120)]
        while not lines[-1].startswith(until):
            lines.append(self.heard.get(timeout=120))
        return lines


@pytest.fixture
def gui():
    made = Gui()
    yield made
    made.typed.put("quit")
    made.thread.join()


def test_a_new_game_counts_as_count_does_and_memory_is_kept_within_one():
    search = [f"position fen {MIDDLEGAME}", "go depth 5"]
    first, again, anew = answers(talk(*search, *search, "ucinewgame", *search))
    row = workbench.count("classical", MIDDLEGAME, 5).frame.iloc[0]
    assert (first["move"], int(first["nodes"]), int(first["cp"])) == (row.best_move, row.nodes, row.score)
    assert int(again["nodes"]) < row.nodes == int(anew["nodes"])


def test_search_settings_and_the_hash_option_are_obeyed():
    search = {"lmr": True, "deepening": False}
    lines = talk(
        "setoption name hash value 0", f"position fen {MIDDLEGAME}", "go depth 4", orderer="see", search=search
    )
    expected = workbench.count("see", MIDDLEGAME, 4, search=search | {"table_bits": 0}).frame.nodes[0]
    assert int(answers(lines)[0]["nodes"]) == expected


@pytest.mark.parametrize("limit", ["nodes 1", "nodes 5000", "movetime 0", "wtime -5 btime 0", "depth x", "depth 0"])
def test_there_is_always_a_legal_move(limit):
    [answer] = answers(talk(f"position fen {MIDDLEGAME}", f"go {limit}"))
    assert chess.Move.from_uci(answer["move"]) in chess.Board(MIDDLEGAME).legal_moves
    assert not limit.startswith("nodes") or answer["nodes"] == limit.split()[1]


@pytest.mark.parametrize(
    ("fen", "go", "move", "score"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "mate 1", "a1a8", {"mate": "1"}),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "depth 3 searchmoves e1e2 a1a8", "a1a8", {"mate": "1"}),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "searchmoves a1a2 depth 3", "a1a2", {}),
        ("k7/8/1K6/8/8/8/8/7R b - - 0 1", "depth 4", "a8b8", {"mate": "-1"}),
        ("7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", "depth 4", "0000", {"mate": "0"}),
    ],
)
def test_mates_and_chosen_moves(fen, go, move, score):
    [answer] = answers(talk(f"position fen {fen}", f"go {go}"))
    assert answer.items() >= {"move": move, **score}.items()


def test_the_games_history_counts_for_repetition():
    fen, shuffle = "6k1/8/8/8/8/8/Q7/K7 b - - 0 1", "g8h8 a2a3 h8g7 a3a2"
    [answer] = answers(talk(f"position fen {fen} moves g8g7 a2a3 g7g8 a3a2 g8g7 a2a3 g7g8 a3a2", "go depth 2"))
    [without] = answers(talk(f"position fen {fen} moves {shuffle}", "go depth 2"))
    assert (answer["move"], answer["cp"]) == ("g8g7", "0")
    assert int(without["cp"]) < -800


def test_go_keeps_a_fraction_of_a_millisecond_and_refuses_one_of_a_count():
    assert read_limits(["movetime", "2.5"], chess.Board(), 0).seconds == 0.0025
    assert read_limits(["nodes", "1e3"], chess.Board(), 0).nodes == 1000
    lines = talk("position startpos", "go depth 2.9")
    assert "info string error: go depth: expected a whole number, not '2.9'" in lines
    assert lines[-1].startswith("bestmove")


@pytest.mark.parametrize(
    "position",
    ["fen 8/8/8/8/8/8/8/8 w - - 0 1", "fen k6R/8/8/8/8/8/8/K7 w - - 0 1", "fen a b", "startpos moves e2e5", "", "x"],
)
def test_a_bad_position_is_refused_and_the_engine_goes_on(position):
    lines = talk(f"position {position}", "go depth 2", "nonsense", "position startpos", "go depth 1 searchmoves g1f3")
    assert any(line.startswith("info string error") for line in lines)
    assert [line for line in lines if line.startswith("bestmove")] == ["bestmove 0000", "bestmove g1f3"]


@pytest.mark.parametrize("fen", [MIDDLEGAME, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"])
def test_an_endless_search_answers_isready_and_waits_for_stop(gui, fen):
    gui.typed.put(f"position fen {fen}")
    heard = gui.ask("go infinite", "info depth") + gui.ask("isready", "readyok") + gui.ask("isready", "readyok")
    assert not any(line.startswith("bestmove") for line in heard)
    assert chess.Board(fen).parse_uci(gui.ask("stop", "bestmove")[-1].split()[1])


def test_a_position_that_continues_the_last_is_the_same_as_one_read_anew():
    words = ["startpos", "moves", "e2e4", "e7e5", "g1f3"]
    board = read_position(words, words[:3], read_position(words[:3], [], None))
    assert board.move_stack == read_position(words, [], None).move_stack == list(map(chess.Move.from_uci, words[2:]))


@pytest.mark.parametrize("clock", [0, 50, 150, 1000, 600_000])
@pytest.mark.parametrize("more", ["", "winc 5000", "movestogo 1"])
def test_a_move_never_plans_to_empty_the_clock(clock, more):
    limits = read_limits(f"wtime {clock} btime 999999 {more}".split(), chess.Board(), 0.1)
    assert limits.seconds <= max(clock - 100, 0) / 2000 + 1e-9
    assert (limits.seconds > 0) == (clock > 100)


def test_a_long_game_keeps_a_reserve_though_every_move_runs_to_its_hard_limit():
    left = 2.0
    for _ in range(300):
        left += 0.02 - on_clock(chess.Board(), left, 0.02).seconds - 0.005  # each answer is 5 ms late, too
    assert left > OVERHEAD + 0.04


def test_the_increment_is_used_and_an_only_move_is_played_at_once():
    plain, more = (read_limits(f"wtime 2000 btime 9 winc {gain}".split(), chess.Board(), 0.1) for gain in (0, 20))
    assert 0 < plain.enough < more.enough < plain.seconds < more.seconds
    assert read_limits(["btime", "2000"], chess.Board("k7/8/1K6/8/8/8/8/7R b - - 0 1"), 0.1).enough == 0


@pytest.mark.parametrize(("movetime", "seconds"), [(1000, 0.9), (50, 0.025)])
def test_the_overhead_comes_off_a_movetime(movetime, seconds):
    assert read_limits(["movetime", str(movetime)], chess.Board(), 0.1).seconds == pytest.approx(seconds)


def test_bench_counts_as_count_does_and_threads_can_be_set(cli):
    lines = talk("uci", "setoption name Threads value 1", "bench 3", "bench x", "quit")
    assert "option name Threads type spin default 1 min 1 max 1" in lines
    assert lines[-2].startswith(f"{workbench.count('classical', 'validation', 3, limit=24).frame.nodes.sum()} nodes ")
    assert [line for line in lines if "error" in line] == lines[-1:]
    status, out, _ = cli("uci", "bench")
    assert (status, out.split()[1::2]) == (0, ["nodes", "nps"])


def test_the_whole_principal_variation_is_printed(monkeypatch):
    def line(player):
        return [int(player.state["best_move"]), encode(chess.Move.from_uci("e7e5"))]

    monkeypatch.setattr(Player, "principal_variation", line)
    *_, info, best = talk("go nodes 500")
    assert info.endswith(f" pv {best.split()[1]} e7e5")


def test_games_through_the_python_chess_client():
    play = runpy.run_path(str(ROOT / "benchmarks" / "uci_games.py"))["play"]
    games = play(2, clock=0.3, increment=0.002)
    assert [game["illegal"] for game in games] == [False, False]
    assert all(game["plies"] > 1 for game in games)


def test_isready_is_answered_while_the_search_still_compiles(monkeypatch):
    compiled, prepare = threading.Event(), Server._prepare
    monkeypatch.setattr("workbench.serving.server.PATIENCE", 0.01)
    monkeypatch.setattr(Server, "_prepare", lambda server: compiled.wait(60) and prepare(server))

    def typed():
        yield from ("isready", "go depth 2")
        compiled.set()

    output = io.StringIO()
    workbench.engine().serve(typed(), output)
    warning, ready, *_, info, best = output.getvalue().splitlines()
    assert warning.startswith("info string still compiling")
    assert (ready, info.split()[:3], best.split()[0]) == ("readyok", ["info", "depth", "2"], "bestmove")


def mates_in(board, moves):
    """By python-chess alone: whether the side that has just moved mates within so many more moves."""
    if board.is_checkmate() or not moves or board.is_game_over():
        return board.is_checkmate()

    def after(move, test):
        board.push(move)
        found = test()
        board.pop()
        return found

    def is_answered():
        return any(after(move, lambda: mates_in(board, moves - 1)) for move in list(board.legal_moves))

    return all(after(reply, is_answered) for reply in list(board.legal_moves))


@pytest.mark.parametrize("search", ["engine", {"null_move": True, "null_depth": 1, "lmr": True, "lmr_after": 1}])
@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("8/8/4K3/7k/R7/8/8/8 w - - 0 90", 3),
        ("5Kbk/6pp/6P1/8/8/8/8/7R w - - 0 1", 2),
        ("8/8/8/8/8/1K6/2R5/k7 w - - 0 1", 2),
    ],
)
def test_go_mate_finds_a_quiet_mate_in_a_search_that_prunes(search, fen, moves):
    [found] = answers(talk(f"position fen {fen}", f"go mate {moves}", orderer="modern", search=search))
    board = chess.Board(fen)
    board.push_uci(found["move"])
    assert 0 < int(found["mate"]) <= moves and mates_in(board, int(found["mate"]) - 1)


def test_go_mate_finds_the_mate_in_two_that_pruning_hid():
    [found] = answers(talk("position fen 8/8/4K3/7k/R7/8/8/8 w - - 0 90", "go mate 2", search="engine"))
    assert found["mate"] == "2"


@pytest.mark.parametrize("orderer", ["classical", "modern"])
@pytest.mark.parametrize(
    "fen", ["r3r1k1/2q2p1p/1nNb2pB/1ppP4/5P2/8/PQ4PP/3R1RK1 b - - 1 26", "3r2k1/5ppp/8/n7/8/8/R4PPP/6K1 w - - 0 1"]
)
def test_an_unfinished_iteration_proves_no_loss(fen, orderer):
    """Each position has a defence. Wherever the nodes run out, no mate is claimed, by `go` or by `count`."""
    budgets = range(20, 400, 4)
    lines = [line for nodes in budgets for line in ("ucinewgame", f"position fen {fen}", f"go nodes {nodes}")]
    said = talk(*lines, orderer=orderer, search="engine")
    assert not [line for line in said if "score mate -" in line]
    scores = [search_one(orderer, fen, 9, extends="engine", max_nodes=nodes).score for nodes in budgets[::3]]
    assert min(score or 0 for score in scores) > -30_000


def test_a_table_too_large_for_memory_is_named_and_an_engine_plays_on(monkeypatch, cli):
    zeros = np.zeros

    def scarce(size, kind=float):
        return zeros(2**60 if np.prod(size) > 2**24 else size, "u1" if np.prod(size) > 2**24 else kind)

    monkeypatch.setattr("workbench.kernel.machine.np.zeros", scarce)
    status, _, errors = cli("count", "hash", "--limit", 1, "--search", "table_bits=28")
    assert (status, "table_bits: 28 needs 4,096 MB a thread, and memory ran out" in errors) == (2, True)
    said = talk("setoption name Hash value 4096", "go depth 1")
    assert "memory ran out" in said[0] and said[-1].startswith("bestmove") and "0000" not in said[-1]
