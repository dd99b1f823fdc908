"""Patches whose true Elo is known, and other ways to be told "use it" wrongly."""

import json
import random
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from benchmarks import verdicts
from tests.support import CASES, coins, flat
from workbench import InputWarning, suites
from workbench.matches.games import Arena
from workbench.measure import elo, executors

SMALL = {"depth": 1, "limit": 2}


@pytest.fixture
def untimed(monkeypatch):
    """A coin moves at once, so its time is only the machine's noise."""
    monkeypatch.setattr("workbench.matches.score.SLOWER", float("inf"))


def test_a_gain_that_holds_is_used_at_the_default_size(untimed):
    played = workbench.match(*coins("holds"))
    assert (played.frame.limit.item(), played.decision.action) == ("20,000 nodes", "use it")


def test_a_gain_that_holds_is_used_after_a_ladder(untimed):
    assert workbench.match(*coins("holds"), nodes=[5000, 20_000]).decision.action == "use it"


@pytest.mark.parametrize(("kind", "nodes"), [("fades", 500), ("holds", 19_999)])
def test_a_small_win_asks_for_larger_games(kind, nodes):
    played = workbench.match(*coins(kind), nodes=nodes)
    assert (played.frame.outcome.item(), played.decision.advice) == ("won", "play larger games")


def test_a_win_that_fades_asks_for_larger_games():
    played = workbench.match(*coins("fades"), nodes=[5000, 20_000], games=600)
    assert list(played.frame.outcome) == ["won", "won"]
    assert (played.trend, played.decision.advice) == ("fades", "play larger games")


@pytest.mark.parametrize(
    ("kind", "size", "action"), [("fades", "80,000", "keep the original"), ("holds", "20,000", "use it")]
)
def test_a_confirmation_plays_on_while_the_gain_fades(kind, size, action):
    patch, base = coins(kind)
    comparison = workbench.compare(base, patch, confirm={"odds": 1}, **SMALL)
    assert comparison.frame.match_limit.item().startswith(size)
    assert comparison.decision.action == action


def test_a_patch_that_crashes_is_to_be_mended(cli):
    status, said, _ = cli("match", *coins("crashes"), "--games", 60, "--fail-if-worse")
    assert status == 1
    assert "Decision: mend" in said and "crash" in flat(said)


def test_a_win_that_the_baselines_crashes_explain_is_no_gain(tmp_path):
    source = (CASES / "engines/coin.py").read_text()
    source = source.replace('kind == "crashes" and is_patch', "not is_patch").replace("< 0.1:", "< 0.45:")
    (tmp_path / "coin.py").write_text(source)
    sides = [
        "uci:" + shlex.join([sys.executable, "-O", str(tmp_path / "coin.py"), it, "equal"]) for it in ("patch", "base")
    ]
    played = workbench.match(*sides, games=100)
    assert played.frame.low.item() > 0
    assert played.decision.advice == f"mend {played.frame.b.item()}"


@pytest.mark.parametrize("chances", verdicts.CHANCES.values(), ids=verdicts.CHANCES)
def test_looking_again_and_again_seldom_decides_an_equal_match(chances, monkeypatch):
    monkeypatch.setattr(verdicts, "MATCHES", 300)
    assert verdicts.false_decisions(chances) <= 15


def test_a_lead_that_would_do_for_one_look_decides_nothing():
    tally = [17, 0, 50, 0, 33]
    assert elo.estimate(tally)[1] > 0
    assert (elo.winner(tally), elo.winner([10 * count for count in tally])) == (0, 1)


def stop_after(pairs, monkeypatch):
    play, played = Arena.play, []

    def interrupted(*arguments):
        if len(played) == pairs:
            raise KeyboardInterrupt
        played.append(arguments)
        return play(*arguments)

    monkeypatch.setattr(Arena, "play", interrupted)


@pytest.mark.parametrize(
    ("how", "pairs"),
    [({"nodes": [20_000, 80_000], "games": 40}, 20), ({"games": 400}, 20), ({"minutes": 10}, 20)],
    ids=["ladder", "match", "match by the clock"],
)
def test_a_stopped_run_says_so_in_every_format(how, pairs, tmp_path, monkeypatch):
    stop_after(pairs, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        workbench.match(*reversed(coins("loses")), out=tmp_path / "run", jobs=1, **how)
    result = workbench.load_result(tmp_path / "run")
    assert (result.frame.outcome.item(), result.decision.advice) == ("won", "play more games")
    files = {kind: tmp_path / f"report.{kind}" for kind in ("out", "markdown", "latex", "csv")}
    workbench.report(tmp_path / "run", **files)
    assert result.frame.stopped.item()
    for text in [str(result), *map(Path.read_text, files.values())]:
        assert "stopped" in text


def test_several_rivals_share_the_chance_of_a_false_win():
    confirm = {"nodes": 100, "games": 2}
    for rivals in (["hash"], ["hash", "killers"]):
        comparison = workbench.compare("mvv-lva", *rivals, confirm=confirm, **SMALL)
        for rival in comparison.findings.rivals.values():
            assert rival.checks.matches[-1].sprt.alpha == 0.05 / len(rivals)


def test_openings_of_one_game_count_as_one():
    own = suites.load("openings-train", limit=40).positions
    related = [replace(position, game=f"game {at // 20}") for at, position in enumerate(own)]
    apart, together = (workbench.match(*reversed(coins("loses")), games=80, positions=it) for it in (own, related))
    assert apart.frame.elo.item() == pytest.approx(together.frame.elo.item())
    assert (apart.decision.action, together.decision.action) == ("use it", "play a match")
    assert "40 pairs count as 2" in flat(together)


def test_a_match_takes_its_openings_from_different_games_first():
    played = workbench.match(*coins("equal"), games=20, positions="turns-train")
    games = {" ".join((it.fen, *it.moves)): it.game for it in suites.load("turns-train").positions}
    assert len({games[opening] for opening in played.games.opening}) == 10


@pytest.mark.parametrize("search", ["engine", "null_move=true"])
def test_more_nodes_fail_no_build_where_nodes_cannot_judge(cli, search):
    words = ("compare", "classical", "none", "--depth", 3, "--limit", 10, "--fail-if-worse")
    status, said, _ = cli(*words, "--search", search, "--json", "-")
    assert (json.loads(said)[0]["verdict"], status) == ("worse", 0)
    assert cli(*words)[0] == 1


@pytest.mark.parametrize("limit", [{"tc": "10+1"}, {"movetime": 1}])
def test_games_on_the_clock_get_a_core_each(limit, monkeypatch):
    play, at_play, most = Arena.play, [], []

    def counted(*arguments):
        at_play.append(None)
        most.append(len(at_play))
        try:
            return play(*arguments)
        finally:
            at_play.pop()

    monkeypatch.setattr(Arena, "play", counted)
    monkeypatch.setattr(executors, "cores", lambda: 1)
    with pytest.warns(InputWarning, match="a core to itself"):
        workbench.match(*coins("equal"), games=8, jobs=4, **limit)
    assert max(most) == 1


def test_cached_counts_have_seconds_that_sum_to_the_totals(tmp_path):
    fresh, cached = (workbench.count("classical", depth=3, limit=20) for _ in range(2))
    cached.save(tmp_path / "run")
    assert not fresh.frame.seconds_estimated.any()
    for counts in (cached, workbench.load_result(tmp_path / "run")):
        assert counts.frame.seconds_estimated.all() and (counts.frame.seconds > 0).all()
        assert counts.frame.seconds.sum() == pytest.approx(counts.totals.seconds.item(), rel=0.01)


def test_a_search_with_rules_breaks_ties_at_random():
    def nodes(orderer, **settings):
        return list(workbench.count(orderer, depth=5, limit=4, search={"extends": "engine", **settings}).frame.nodes)

    seeded = workbench.orderer("classical", set={"tie_seed": 1})
    assert nodes("classical") == nodes(seeded, ties="square") != nodes("classical", ties="square")


def test_a_searchs_constants_are_tuned_by_games(tmp_path):
    how = {"games": 2, "test_games": 2, "nodes": 200, "out": tmp_path}
    tuning = workbench.tune(start="modern", search="engine", parameters=["*futility.margin"], **how)
    assert tuning.summary["objective"] == "games"


@pytest.mark.parametrize("seed", range(3))
def test_a_term_of_weight_0_is_not_computed_and_changes_no_count(seed):
    chance = random.Random(seed)
    modern = workbench.orderer("modern")
    names = chance.sample(sorted(modern.rules[-1].add), 3)
    searcher = workbench.searcher(modern.with_parameters({f"rule.quiets.add.{name}": 0 for name in names}))
    whole = searcher.with_all_terms()
    assert len(searcher.program.terms) < len(whole.program.terms)
    frame = workbench.count([searcher, whole], depth=3, limit=10, cache=False).frame
    assert list(frame.nodes[:10]) == list(frame.nodes[10:])
