import numpy as np
import pytest

import workbench
from tests.support import BENCH, flat
from workbench import Position, suites
from workbench.measure.audit import audited
from workbench.measure.paired import Measured, Paired
from workbench.measure.searcher import Profile, Stop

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


def test_a_comparison_sees_through_saved_nodes(tmp_path):
    blind = workbench.orderer("modern", drop=["term.see", "term.threat_left", "term.threat_made", "term.safe_check"])
    comparison = workbench.compare("modern", blind, depth=[4, 5], limit=320, audit=True, **TURNS)
    row = comparison.pooled.iloc[0]
    assert (row.verdict, comparison.decision.action) == ("better", "play a match")
    assert row.missed_low > 1
    assert comparison.missed_by_rule.missed.sum() == comparison.counts.frame.missed.sum()
    assert "misses in 100 cutoffs" in comparison.save(tmp_path).read_text()
    assert workbench.load_result(tmp_path).pooled.missed_ratio[0] == pytest.approx(row.missed_ratio)


def test_a_comparison_ends_with_its_match_and_resumes_it(cli, tmp_path):
    words = "compare modern none --search engine --limit 4 --depth 2 --confirm-with nodes=200 --confirm-with sprt=0,200"
    for _ in range(2):
        status, output, errors = cli(*words.split(), "--out", tmp_path / "result", "--fail-if-worse")
        assert (status, "none lost its match: -" in flat(output)) == (1, True), errors
    saved = workbench.load_result(tmp_path / "result")
    assert (saved.frame.match_outcome[0], saved.frame.match_looks[0]) == ("lost", 1)
    assert "--confirm-with sprt=0,200" in saved.counts.provenance["command"]
    assert len(list(tmp_path.glob("result/match-*/match.jsonl"))) == 1


def test_the_interval_of_the_misses_covers_their_true_ratio():
    random, covered = np.random.default_rng(1), 0

    def rates(chance):
        cutoffs = random.integers(200, 600, 60)
        ones = np.ones((1, 60))
        return Measured(ones, ones, ones, ones * random.binomial(cutoffs, chance), ones * cutoffs, ones, 0 * ones)

    for _ in range(400):
        found = Paired(rates(0.06), rates(0.04), range(60)).misses
        covered += found.low < 1.5 < found.high
    assert 360 <= covered < 400


def test_the_audit_is_only_made_on_request():
    assert "missed_ratio" not in workbench.compare("modern", "none", search="engine", limit=2, depth=2).frame
    with pytest.raises(workbench.InputError, match="cannot be audited"):
        workbench.compare("modern", "none", audit=True)
