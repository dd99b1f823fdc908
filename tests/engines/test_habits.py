"""Engines that remember, that have a book, that explode, or that cannot play on a short clock."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

import workbench
from tests.support import CASES, coins, flat, need
from workbench import InputError, InputWarning
from workbench.engines.engine import BOOK
from workbench.engines.silence import Silence, explanation

ENGINE = """import sys, time, chess
board, searches, book = chess.Board(), 0, True
for line in sys.stdin:
    words = line.split()
    if words[0] == "uci":
        print("option name Book type check default true\\nuciok")
    elif words[0] == "isready":
        print("readyok")
    elif words[0] == "setoption":
        book = words[-1] == "true"
    elif words[0] == "position":
        fen, _, moves = line.removeprefix("position fen ").partition(" moves ")
        board = chess.Board(fen)
        for move in moves.split():
            board.push_uci(move)
    elif words[0] == "go":
        searches += 1
        nodes, move = 1000 + len(board.fen()), min(move.uci() for move in board.legal_moves)
        {habit}
        print(f"info depth {{words[2]}} score cp 0 nodes {{nodes}}\\nbestmove {{move}}")
    elif words[0] == "quit":
        break
    sys.stdout.flush()
"""
# It ignores `go nodes`, and has no time for a move on a clock whose increment is under 20 ms.
NEEDS_TIME = 'nodes = 10**6; is_rushed = "winc" in words and int(words[words.index("winc") + 1]) < 20; '


@pytest.fixture
def engine(tmp_path):
    def written(habit, name="engine"):
        (tmp_path / f"{name}.py").write_text(ENGINE.format(habit=habit))
        return "uci:" + shlex.join([sys.executable, str(tmp_path / f"{name}.py")])

    return written


@pytest.mark.parametrize("kept", ["HISTORY", "KILLERS"])
def test_an_engine_whose_tables_outlive_ucinewgame_counts_as_a_sound_one(kept, tmp_path):
    source = shutil.copy(CASES / "sources/engine.c", tmp_path)
    header = (CASES / "sources/stale-history.h").read_text().replace("KEEP_HISTORY", f"KEEP_{kept}")
    (tmp_path / "order.h").write_text(header)
    subprocess.run([need("cc"), "-O1", source, "-o", tmp_path / "stale"], check=True)
    with pytest.warns(InputWarning, match="remembers earlier searches"):
        counts = workbench.count(f"uci:{tmp_path}/stale", depth=3, limit=30, out=tmp_path / "run")
    assert counts.frame.nodes.sum() == 108_534
    assert "started anew for each position" in flat(workbench.load_result(tmp_path / "run"))


def test_a_memory_that_shows_late_is_found_and_leaves_no_wrong_count(engine):
    with pytest.warns(InputWarning, match="remembers earlier searches"):
        frame = workbench.count(engine("nodes += searches > 26"), depth=2, limit=33, jobs=1).frame
    assert list(frame.nodes) == [1000 + len(fen) for fen in frame.fen]


def test_a_sound_engine_is_not_restarted(engine, recwarn):
    assert not workbench.count(engine("pass"), depth=2, limit=20, jobs=1).findings.restarted
    assert not recwarn


def test_a_book_is_switched_off_unless_it_is_asked_for(engine):
    spelled = engine("nodes = 7 if book else 1000")
    assert workbench.count([spelled, f"{spelled},Book=true"], "startpos", 2).frame.nodes.tolist() == [1000, 7]


def test_only_a_switch_that_is_plainly_a_book_is_one():
    books = ["Book", "OwnBook", "Use Book", "Use Opening Book", "Own_Book", "PolyBook", "BookEnabled", "EnableBook"]
    others = ["Best Book Move", "No Book", "Disable Book", "Book Learning", "BookRandom", "Ponder"]
    assert [name for name in books + others if BOOK.fullmatch(name)] == books


@pytest.mark.parametrize(
    ("habit", "words"),
    [
        (
            'print("info depth 2 nodes 9000000", flush=True); time.sleep(60)',
            "exploded: it had reported 9,000,000 nodes",
        ),
        ("sum(range(10**12))", "still searching .* may have exploded"),
        ("time.sleep(60)", "seems to hang"),
    ],
)
def test_an_engine_that_gives_no_move_is_told_why(engine, habit, words, monkeypatch):
    monkeypatch.setattr("workbench.engines.engine.SPOT_TIMEOUT", 0.01)
    with pytest.raises(InputError, match=words):
        workbench.count(engine(habit) + ",uci.timeout=1.5", "startpos", 3, jobs=1)


@pytest.mark.parametrize(
    ("nodes_by_depth", "last_heard", "has_exploded"),
    [({1: 40, 2: 900}, 0.01, True), ({4: 3000, 5: 400_000}, 20, True), ({19: 10**7, 20: 2 * 10**7}, 40, False)],
)
def test_a_search_that_is_only_deep_has_not_exploded(nodes_by_depth, last_heard, has_exploded):
    assert ("exploded" in explanation(Silence("", 60, last_heard, True), nodes_by_depth)) == has_exploded


@pytest.mark.parametrize("mishap", ['move = "a1a1" if is_rushed else move', "time.sleep(1.1 * is_rushed)"])
def test_our_own_clock_is_tried_and_lengthened_and_kept(engine, mishap, tmp_path, monkeypatch):
    sides = [engine(NEEDS_TIME + mishap, name) for name in ("patch", "base")]
    with pytest.warns(
        InputWarning, match=r"patch.py \(.*\) and .*base.py \(.*\) failed a trial on a clock of 0.5\+0.005"
    ):
        played = workbench.match(*sides, nodes=5000, games=2, out=tmp_path / "run")
    assert (played.frame.limit.item(), played.frame.faults_a.item()) == ("2+0.02 s", 0)
    monkeypatch.setattr("workbench.matches.clocks._mishap", lambda *_: "")  # as if a second trial had more luck
    with pytest.warns(InputWarning):
        assert workbench.match(*sides, nodes=5000, games=4, out=tmp_path / "run").frame.limit.item() == "2+0.02 s"


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_confirmation_skips_a_screen_that_the_engines_cannot_play(engine):
    sides = [engine(NEEDS_TIME + 'move = "a1a1" if is_rushed else move', name) for name in ("base", "patch")]
    comparison = workbench.compare(*sides, depth=1, limit=2, confirm={"games": 4})
    [rival] = comparison.findings.rivals.values()
    assert [(match.limit, match.faults_a) for match in rival.checks.matches] == [("2+0.02 s", 0)]


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_resumed_confirmation_on_a_clock_keeps_its_screen(engine, tmp_path):
    sides = [engine("nodes = 10**6", name) for name in ("base", "patch")]
    for games in (2, 4):
        comparison = workbench.compare(*sides, depth=1, limit=2, confirm={"games": games}, out=tmp_path / "run")
        [rival] = comparison.findings.rivals.values()
        played = [(match.limit, match.games) for match in rival.checks.matches]
        assert played == [("0.5+0.005 s", games), ("2+0.02 s", games)]


def test_a_confirmation_tells_of_losses_on_time(engine):
    base = engine("pass", "base")
    patch = engine('time.sleep(0.6 * ("wtime" in words))', "patch")
    comparison = workbench.compare(base, patch, depth=1, limit=2, confirm={"games": 2, "tc": "0.3+0"})
    assert re.search(r"Losses on time: 2 by \S+ patch.py, 0 by", flat(comparison))


@pytest.mark.parametrize(("fault", "kind"), [('move = "a1a1"', "an illegal move"), ("sys.exit()", "a crash")])
def test_faults_that_both_sides_have_are_not_blamed_on_the_patch(engine, fault, kind):
    habit = f"if len(board.move_stack) == 2 and len(board.root().fen()) % 3 == 0: {fault}"
    base, patch = (engine(habit, name) for name in ("base", "patch"))
    terms = {"games": 20, "tc": "1+0.01"}
    for result in (
        workbench.match(patch, base, **terms),
        workbench.compare(base, patch, depth=1, limit=2, confirm=terms),
    ):
        decision = result.decision
        assert (decision.advice, decision.worse) == ("mend both sides", False)
        assert f"by {kind}, and" in decision.trust and "base.py lost" in decision.trust
        assert "forfeits" in flat(result) and "+0 Elo" not in flat(result) and "0.00 +-" not in flat(result)


def test_a_patch_with_faults_of_its_own_is_still_to_be_mended():
    played = workbench.match(*coins("crashes"), games=60)
    assert (played.decision.advice, played.decision.worse) == (f"mend {played.frame.a.item()}", True)
    assert f"{played.frame.b.item()} lost 0 in that way" in played.decision.trust
