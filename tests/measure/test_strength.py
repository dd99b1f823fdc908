import numpy as np
import pytest

import workbench
from tests.support import BENCH, flat
from workbench import Position, suites
from workbench.judging.strength import judge, pace_of
from workbench.measure import paired, strength
from workbench.measure.audit import audited
from workbench.measure.searcher import Count, Profile, Stop
from workbench.tuning.objective import PairedCounts

ENGINE = workbench.search("engine")
TURNS = {"positions": "turns-train", "search": {"extends": "engine", "memory": "game"}}


def audit_of(search, depth=5):
    counts = audited(workbench.searcher("modern", search)).search(list(map(Position, BENCH[:20])), depth, Stop())
    return Profile.total(count.profile for count in counts).counters


@pytest.mark.parametrize("settings", [{"memory": "game"}, {"max_nodes": 900}])
def test_auditing_changes_no_count(settings):
    searcher, turns = workbench.searcher("modern", ENGINE.extended(settings)), suites.load("turns-train", limit=32)
    plain, twins = (it.search(turns.positions, 7, Stop()) for it in (searcher, audited(searcher)))
    for count, twin in zip(plain, twins, strict=True):
        assert (count.nodes, count.score, count.best_move) == (twin.nodes, twin.score, twin.best_move)
        assert count.profile.nodes_by_ply == twin.profile.nodes_by_ply
        assert count.profile.counters.items() <= twin.profile.counters.items()
    assert sum(twin.profile.counters.get("missed", 0) for twin in twins) > 0


def test_a_search_with_no_rule_misses_nothing():
    found = audit_of(ENGINE.without(*ENGINE.rules), 4)
    assert found["audited_cutoffs"] > 1000
    assert "missed" not in found


@pytest.mark.parametrize("rule", ["late_move_pruning", "late_move_reduction", "reverse_futility", "futility"])
def test_a_miss_is_laid_at_the_rule_that_caused_it(rule):
    rash = ENGINE.with_parameters({"reverse_futility.margin": 0, "futility.base": 0, "futility.margin": 0})
    found = audit_of(rash.without(*set(ENGINE.rules) - {rule}))
    assert {name for name in found if name.startswith("missed_by_rule")} == {f"missed_by_rule.{rule}"}
    assert found[f"missed_by_rule.{rule}"] == found["missed"]


def test_a_tuner_is_charged_for_misses_that_only_change_their_rule():
    def counts(**missed):
        counters = {f"missed_by_rule.{rule}": number for rule, number in missed.items()}
        return [Count(1, 0, profile=Profile([], [], {}, counters | {"audited_cutoffs": 1000}))]

    base = counts(futility=20, razoring=20)
    assert strength.swap_cost(counts(futility=5, razoring=10), base) == 0
    assert strength.swap_cost(counts(futility=20, razoring=30), base) == 0
    swapped = counts(futility=5, razoring=24, null_move=3)
    assert strength.swap_cost(swapped, base) == pytest.approx(strength.MISS_COST * 0.007)
    plain, charged = (PairedCounts([None], [swapped], [base], "strength", it).at([0]).logs()[0] for it in (False, True))
    assert charged - plain == pytest.approx(strength.swap_cost(swapped, base))


def simulated(random, nodes=1.0, rate=0.04, size=2000):
    cutoffs = random.integers(200, 600, (1, size))
    missed = random.binomial(cutoffs, rate)
    return strength.Work(nodes * random.lognormal(8, 0.3, (1, size)), missed, cutoffs)


def judged(ours, theirs, slowness=1.0):
    games = list(range(ours.nodes.size))
    return judge(ours, theirs, pace_of(ours, theirs, (slowness * ours.nodes[0], theirs.nodes[0]), games), games)


def test_each_call():
    random = np.random.default_rng(0)
    base, even = simulated(random), 0.04 - np.log(0.7) / strength.MISS_COST
    assert judged(simulated(random, nodes=0.8), base).strength == "stronger"
    assert judged(base, simulated(random, rate=0.05)).strength == "stronger"
    assert judged(simulated(random, nodes=1.5, rate=0.01), base).strength == "weaker"
    assert judged(simulated(random, nodes=0.95, rate=0.08), base).strength == "weaker"
    assert judged(simulated(random, nodes=0.7, rate=even), base).strength == "trade-off"
    assert judged(simulated(random, nodes=0.8), base, slowness=2).strength == "trade-off"
    assert judged(base, base).strength == "unknown"


def test_equal_sides_rarely_get_a_call_and_the_interval_covers():
    random, calls, covered = np.random.default_rng(1), 0, 0
    for _ in range(400):
        base = simulated(random, size=60)
        calls += judged(simulated(random, size=60), base).strength in ("stronger", "weaker")
        found = strength.missed_ratio(simulated(random, rate=0.06, size=60), base, list(range(60)))
        covered += found.low < 1.5 < found.high
    assert calls <= 32
    assert 360 <= covered < 400


def test_a_comparison_sees_through_saved_nodes(tmp_path):
    blind = workbench.orderer("modern", drop=["term.see", "term.threat_left", "term.threat_made", "term.safe_check"])
    comparison = workbench.compare("modern", blind, depth=[4, 5], limit=320, **TURNS)
    row = comparison.pooled.iloc[0]
    assert (row.verdict, row.strength) == ("better", "weaker")
    assert row.missed_low > 1
    assert "it looks weaker" in flat(comparison) and comparison.decision.worse
    assert comparison.missed_by_rule.missed.sum() == comparison.counts.frame.missed.sum()
    assert "misses in 100 cutoffs" in comparison.save(tmp_path).read_text()
    assert workbench.load_result(tmp_path).pooled.elo[0] == pytest.approx(row.elo)


def test_a_comparison_ends_with_its_match_and_resumes_it(cli, tmp_path):
    words = "compare modern none --search engine --limit 4 --depth 2 --confirm-with nodes=200 --confirm-with sprt=0,200"
    for _ in range(2):
        status, output, errors = cli(*words.split(), "--out", tmp_path / "result", "--fail-if-worse")
        assert (status, "none lost its match: -" in flat(output)) == (1, True), errors
    saved = workbench.load_result(tmp_path / "result")
    assert (saved.frame.match_outcome[0], saved.frame.match_looks[0]) == ("lost", 1)
    assert "--confirm-with sprt=0,200" in saved.counts.provenance["command"]
    assert len(list(tmp_path.glob("result/match-*/match.jsonl"))) == 1


def test_what_the_audit_cannot_see_gets_no_call_and_is_not_tuned(tmp_path):
    other = workbench.searcher("modern", ENGINE.without("check_extension"))
    comparison = workbench.compare("modern", other, search="engine", limit=20, depth=5)
    assert comparison.frame.strength[0] == "unknown"
    assert "differs in search.check_extension.enabled, which the audit cannot judge" in flat(comparison)
    with pytest.raises(workbench.InputError, match=r"cannot judge search\.singular_extension\.margin, search\.delta"):
        workbench.tune(start="modern", search="engine", parameters="search.*.margin", out=tmp_path)


@pytest.mark.parametrize(("nodes", "call"), [(0.8, "stronger"), (1.25, "weaker")])
def test_the_error_of_the_time_counts(nodes, call):
    random = np.random.default_rng(0)
    sides, games = (simulated(random, nodes=nodes), simulated(random)), list(range(2000))
    sure, unsure = (judge(*sides, paired.Estimate(2000, 0.95, *ends), games) for ends in ((0.94, 0.96), (0.6, 1.5)))
    assert (sure.strength, unsure.strength) == (call, "unknown")
    assert unsure.strength_positions_needed > 2000


def test_another_search_than_the_fitted_one_gets_its_measurements_but_no_call():
    search = {"extends": "engine", "set": {"late_move_reduction.base": 250}}
    comparison = workbench.compare("modern", "none", search=search, limit=40, depth=5)
    row = comparison.pooled.iloc[0]
    assert (row.missed_low > 1, row.strength, np.isnan(row.elo), comparison.decision.worse) == (
        True,
        "unknown",
        True,
        False,
    )
    assert "makes calls only in" in flat(comparison) and "Elo by the audit" not in str(comparison)
