"""`engine-2026` and `modern-2026`, and the moments that they need."""

import re
from pathlib import Path

import pytest

import workbench
from tests.support import BENCH, search_one
from workbench import InputError
from workbench.searches import rules

TODAY = {"extends": "engine-2026", "memory": "game"}
IDEAS = ("probcut", "correction_history", "multi_cut", "do_deeper")


def counted(search, orderer="modern-2026", depth=9, jobs=1):
    return workbench.count(orderer, "turns-train", depth, limit=32, search=search, jobs=jobs, cache=False)


def nodes(search, **how):
    return counted(search, **how).frame.nodes.tolist()


def test_four_ideas_count_the_same_as_a_users_plug_ins(tmp_path):
    for name in IDEAS:
        text = Path(rules.__file__).with_name(f"{name}.py").read_text()
        text = re.sub(r"from workbench\.\S+ import", "from workbench import", text)
        (tmp_path / f"{name}.py").write_text(text.replace(name, f"my_{name}"))
        workbench.load_plugin(tmp_path / f"{name}.py")
    own = TODAY | {"rules": {name: {"use": f"my_{name}"} for name in IDEAS}}
    assert nodes(own) == nodes(own, jobs=2) == nodes(TODAY)
    assert workbench.searcher("modern", own).describe()["plugins"] == sorted(f"my_{name}" for name in IDEAS)


def test_every_rule_acts():
    usual = nodes(TODAY)
    assert [name for name in workbench.search(TODAY).rules if nodes(TODAY | {"drop": [name]}) == usual] == []


@pytest.mark.parametrize("number", ["threat_history.evaluation", "threat_history.fail_low", "path_history.fail_low"])
def test_terms_learn_at_the_searchs_events(number):
    assert nodes(TODAY, orderer=workbench.orderer("modern-2026", set={number: 0})) != nodes(TODAY)


def test_the_audit_changes_no_count():
    audited = workbench.compare(
        "modern-2026", "modern", search=TODAY, positions="turns-train", limit=32, depth=6, audit=True
    )
    assert audited.counts.frame.missed.sum()
    searcher = workbench.measure.audit.audited(workbench.searcher("modern-2026", TODAY))
    assert nodes(None, orderer=searcher, depth=6) == nodes(TODAY, depth=6)


def test_the_null_move_is_verified_against_zugzwang():
    def score(**values):
        return search_one(
            "modern-2026", "5Kbk/6pp/6P1/8/8/8/8/7R w - - 0 1", 24, extends="engine-2026", set=values
        ).score

    assert score() == 31000 - 3 > score(**{"verified_null_move.verify": 64})


def test_events_come_in_pairs_with_the_nodes_result():
    @workbench.search_rule("lower", memory={"depths": 128})
    def watcher(node, own):
        return 0

    @watcher.on_enter
    def _(node, own):
        if node.ply and own.depths[node.ply - 1] == 0:
            raise ValueError("its parent was not entered")
        own.depths[node.ply] = node.depth

    @watcher.on_leave
    def _(node, own):
        if own.depths[node.ply] == 0 or (node.score >= node.beta and not node.has_best_move):
            raise ValueError("it was not entered, or failed high without a move")
        if node.ply == 0 and node.depth == 5:
            node.capture(node.capture_count)

    search = workbench.search("engine").with_rule(watcher)
    assert nodes(search, orderer="modern", depth=4) == nodes("engine", orderer="modern", depth=4)
    with pytest.raises(InputError, match=r"test_today.py:\d+: IndexError: capture\(\) takes an index below"):
        workbench.count("modern", BENCH[0], 5, search=search)


def test_a_rule_has_no_hooks_of_a_term():
    @workbench.search_rule("lower")
    def idle(node):
        return 0

    with pytest.raises(InputError, match="on_cutoff is for terms"):
        idle.on_cutoff(lambda node, move, own: None)


def test_export_says_why_it_cannot_write_the_code():
    assert "THREAT_HISTORY_BONUS" in workbench.export("modern-2026", "c").text
    with pytest.raises(InputError, match="cannot be exported as code: its term threat_history has the hook on_enter"):
        workbench.export("modern-2026", "c", code=True)


def test_a_heat_map_takes_its_axes_from_the_term():
    @workbench.term(memory={"seen": {"side": 2, "leaves": 64, "enemy_king": 64}})
    def named(node, move, own):
        return own.seen[node.side, move.origin, 0]

    @named.on_cutoff
    def _(node, move, own):
        own.seen[node.side, move.origin, 60] += 1

    memory = workbench.memory(workbench.orderer("hash").with_term(named), "startpos", 3)
    assert memory.frame["axes"][0] == "side, leaves, enemy_king"
    assert memory.board("named", by="enemy_king")[7, 4] == memory["named"].sum() > 0
    assert not memory.board("named", by="leaves", side="white")[6:].any()
    today = workbench.memory("modern-2026", "startpos", 6, search="engine-2026")
    assert today.board("threat_history", origin_attacked="no").any() and today.board("path_history").any()


def test_explain_follows_a_line_and_changes_no_count():
    root = workbench.explain("modern-2026", BENCH[0], 7, line="", search="engine-2026")
    before, after = (search_one("modern-2026", BENCH[0], depth, extends="engine-2026").nodes for depth in (6, 7))
    assert root.visits.nodes.sum() == after - before and "fine_reduction" in set(root.frame.reduced_by)
