"""Over every mix of evidence, the terminal, the report and the exit status tell one decision.

The searches and the games are made up, so that each mix can be asked for.
"""

import itertools
import zlib

import pytest

import workbench
from tests.support import flat
from workbench import Count, suites
from workbench.browsing.report import render
from workbench.matches.games import Arena, Game, Pair, opening_of
from workbench.measure.kernel_searcher import KernelSearcher

KNOB = "rule.quiets.add.see"  # 30 in the baseline
SEARCHES = {"exact": [], "pruning": ["--search", "lmr=true"], "engine": ["--search", "engine"]}
NODES = {"fewer": 0.8, "same": 1, "more": 1.25}
GAMES = {"none": [], "won": [4, 4, 3], "lost": [0, 1, 0], "even": [2], "undecided": [4, 0]}  # each pair's half points
ADVICE = {"use": "Decision: use ", "keep": "Decision: keep ", "play": "Decision: play "}

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


@pytest.fixture
def world(monkeypatch):
    def make(nodes, slow, games):
        def search(self, positions, depth, stop):
            counts, is_changed = [], self.parameters[KNOB] != 30
            for position in positions:
                luck = 1 + zlib.crc32(f"{position.fen} {is_changed}".encode()) % 100 / 10**4 * (nodes != "same")
                share = 1 if not is_changed else NODES[nodes] if "test" in position.source else 0.7
                size = round(10**4 * share * luck)
                counts.append(Count(size, seconds=size * (2 if slow and is_changed else 1) / 10**7))
            return counts

        def play(self, opening, number, stop):
            cycle = GAMES.get(games, [3, 2, 2])
            points = cycle[number % len(cycle)] / 4
            points = [points + 0.25, points - 0.25] if points * 4 % 2 else [points] * 2
            seconds = [2.0 if slow else 1.0, 1.0]
            return Pair(
                opening_of(opening), [Game(it, "made up", [1, 1], [1, 1], [9, 9], seconds, "") for it in points]
            )

        monkeypatch.setattr(KernelSearcher, "search", search)
        monkeypatch.setattr(Arena, "play", play)
        monkeypatch.setattr("workbench.runs.cards.as_html", lambda page: "")  # it is slow to write

    return make


def expected(search, nodes, slow, games, tuned=False):
    """What docs/decisions.md promises: the advice, and whether a loss is shown."""
    if games in ("won", "lost", "even"):
        return {"won": "play" if slow else "use", "lost": "keep", "even": "keep"}[games], games == "lost"
    if search == "exact" and not (slow and games == "undecided"):
        return "keep" if nodes != "fewer" else "play" if slow else "use", nodes == "more"
    if games == "undecided":
        return "play", False
    return "keep" if tuned and nodes != "fewer" else "play", False


def check(status, output, result, advice, worse):
    decision = result.decision
    assert (status, decision.worse) == (int(worse), worse)
    assert flat(output).endswith(str(decision)) and output.splitlines()[-1].startswith(ADVICE[advice])
    for text in (result._repr_html_(), render(result, "markdown")):
        assert f"Decision: {decision.advice}." in text and text.count("Decision:") == 1
    assert ('advice loss"' in result._repr_html_()) == (worse and advice == "keep")


def mixes():
    """Each kind of games with each search and count; time where it can matter."""
    for search, nodes, games in itertools.product(SEARCHES, NODES, GAMES):
        yield from ((search, nodes, slow, games) for slow in (False, True)[: 1 + (nodes == "fewer")])


def confirming(games):
    length = 8 if games == "undecided" else 200
    return [] if games == "none" else ["--confirm-with", f"games={length}", "--confirm-with", "sprt=0,100"]


@pytest.fixture(autouse=True)
def _few_openings(monkeypatch):
    few = suites.load("openings-test", limit=100)
    monkeypatch.setattr("workbench.comparing.confirmation.OPENINGS", few)
    monkeypatch.setattr("workbench.tuning.planning.plan.load_openings", lambda *_: few)


@pytest.mark.parametrize(("search", "nodes", "slow", "games"), list(mixes()))
def test_compare(world, cli, tmp_path, search, nodes, slow, games):
    world(nodes, slow, games)
    words = ["modern", "--set", f"{KNOB}=0", "--positions", "test", "--limit", 20, "--no-cache", *SEARCHES[search]]
    status, output, _ = cli("compare", *words, *confirming(games), "--fail-if-worse", "--out", tmp_path)
    check(status, output, workbench.load_result(tmp_path), *expected(search, nodes, slow, games))


@pytest.mark.parametrize(("search", "nodes", "slow", "games"), list(mixes()))
def test_tune(world, cli, tmp_path, search, nodes, slow, games):
    world(nodes, slow, games)
    sets = "\n".join(f'{it} = {{ from = "{it}", limit = 12 }}' for it in ("train", "validation", "test"))
    (tmp_path / "small.toml").write_text(f'start = "modern"\ntrials = 2\nsampler = "coordinate"\nties = 0\n{sets}')
    words = [tmp_path / "small.toml", "--parameters", KNOB, "--no-cache", *SEARCHES[search], *confirming(games)]
    status, output, _ = cli("tune", *words, "--fail-if-worse", "--out", tmp_path / "study")
    tuning = workbench.load_result(tmp_path / "study")
    check(status, output, tuning, *expected(search, nodes, slow, games, tuned=True))
    assert tuning.summary["sentence"].endswith(("use it.", "keep the original.", "play a match.", "play more games."))


@pytest.mark.parametrize("sprt", [None, "0,100"])
@pytest.mark.parametrize("games", list(GAMES)[1:])
def test_match(world, cli, games, sprt):
    world("same", False, games)
    keys = {"games": 8 if games == "undecided" else 200} | ({"sprt": sprt} if sprt else {})
    status, output, _ = cli("match", "modern", "hash", *(f"--{it}={keys[it]}" for it in keys), "--fail-if-worse")
    games = "undecided" if games == "even" and not sprt else games
    check(status, output, workbench.match("modern", "hash", **keys), *expected("pruning", "same", False, games))


@pytest.mark.parametrize(("games", "action"), [("won", "use it"), ("narrow", "play a match")])
def test_only_a_wide_win_at_equal_nodes_pays_for_a_slow_side(world, games, action):
    world("same", True, games)
    played = workbench.match("modern", "hash", games=600 if games == "won" else 200)
    assert (played.frame.verdict[0], played.decision.action) == ("better", action)
