import itertools
import json
import shutil

import pandas as pd
import pytest
import tomli_w

import workbench
from tests.support import BENCH, CASES, need
from workbench import InputError
from workbench.measure.kernel_searcher import KernelSearcher

GRID = """command = "count"
orderer = "classical"
limit = 6

[grid]
depth = [2, 3]
killer.slots = [1, 2]
search.table_bits = [0, 12]
"""
SAME = ["id", "orderer", "depth", "nodes", "score", "best_move"]


@pytest.fixture
def run(tmp_path):
    def run(text, **keys):
        (tmp_path / "mine.toml").write_text(text)
        return workbench.run(tmp_path / "mine.toml", out=tmp_path / "out", **keys)

    return run


@pytest.fixture
def searched(monkeypatch):
    """The depth of each search."""
    depths = []
    search = KernelSearcher.search

    def counted(self, positions, depth, stop):
        depths.extend([depth] * len(positions))
        return search(self, positions, depth, stop)

    monkeypatch.setattr(KernelSearcher, "search", counted)
    return depths


def single_commands():
    counts = [
        workbench.count("classical", depth=depth, limit=6, set={"killer.slots": slots}, search={"table_bits": bits})
        for depth, slots, bits in itertools.product([2, 3], [1, 2], [0, 12])
    ]
    return pd.concat([own.frame for own in counts], ignore_index=True)[SAME]


def test_the_rows_are_those_of_the_single_commands_also_after_a_kill(run, tmp_path, searched):
    whole = run(GRID).frame
    assert list(whole)[:3] == ["depth", "killer.slots", "search.table_bits"]
    pd.testing.assert_frame_equal(whole[SAME], single_commands())
    journal = tmp_path / "out/cells.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:-1]) + lines[-1][:50])
    searched.clear()
    pd.testing.assert_frame_equal(run(GRID).frame[SAME], whole[SAME])
    assert searched == [3] * 6
    pd.testing.assert_frame_equal(workbench.load_result(tmp_path / "out").frame[SAME], whole[SAME])


def test_on_dask_the_rows_are_the_same(run):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, dashboard_address=None, protocol="tcp://", host="127.0.0.1") as own:
        found = run("cache = false\n" + GRID, scheduler=own.scheduler_address)
    pd.testing.assert_frame_equal(found.frame[SAME], single_commands())


def test_only_an_added_depth_or_a_changed_file_is_searched(run, searched, tmp_path, capsys):
    (tmp_path / "order.toml").write_text('extends = "classical"')
    text = 'command = "count"\norderer = "order.toml"\nlimit = 3\ndepth = '
    run(text + "[1, 2]")
    searched.clear()
    assert run(text + "[1, 2, 3]").summary.depth.tolist() == [1, 2, 3]
    assert set(searched) == {3} and "3 cells, of which 1 to run" in capsys.readouterr().err
    (tmp_path / "order.toml").write_text('extends = "none"')
    assert run(text + "3").frame.nodes.tolist() == workbench.count("none", depth=3, limit=3).frame.nodes.tolist()


def test_a_failed_cell_is_counted_and_the_rest_go_on(run, monkeypatch):
    search = KernelSearcher.search
    with monkeypatch.context() as patch:
        patch.setattr(KernelSearcher, "search", lambda *given: search(*given) if given[2] == 2 else 1 / 0)
        found = run(GRID)
    assert len(found.failures) == 4 and "4 of 8 cells finished, and 4 failed" in str(found)
    assert not run(GRID).failures


def test_the_command_fails_if_a_cell_does(cli, tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(GRID)
    search = KernelSearcher.search
    with monkeypatch.context() as patch:
        patch.setattr(KernelSearcher, "search", lambda *given: search(*given) if given[2] == 2 else 1 / 0)
        status, output, _ = cli("run", tmp_path / "mine.toml", "--out", tmp_path / "out")
    assert status == 2 and "4 failed" in output
    assert cli("run", tmp_path / "mine.toml", "--out", tmp_path / "out")[0] == 0


def test_the_command_fails_if_it_cannot_write_its_journal(cli, tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(GRID)
    search = KernelSearcher.search

    def spoil_the_journal(*given):
        (tmp_path / "out/cells.jsonl").unlink(missing_ok=True)
        (tmp_path / "out/cells.jsonl").symlink_to(tmp_path / "no such folder/cells.jsonl")
        return search(*given)

    monkeypatch.setattr(KernelSearcher, "search", spoil_the_journal)
    status, _, errors = cli("run", tmp_path / "mine.toml", "--out", tmp_path / "out", "--jobs", 1)
    assert status == 2 and "cells.jsonl" in errors.splitlines()[-1]


def test_its_report_has_no_build_command_and_no_whole_path(cli, tmp_path):
    need("cc")
    shutil.copytree(CASES / "sources", tmp_path / "engine")
    (tmp_path / "engine/marked.h").rename(tmp_path / "engine/order.h")
    (tmp_path / "few.fen").write_text("\n".join(BENCH[:2]))
    builds = [f"TOKEN=hunter2 cc -O{level} engine.c -o {{exe}}" for level in (0, 1)]
    grid = {"build": builds, "positions": [str(tmp_path / "few.fen"), "startpos"]}
    keys = {"command": "count", "orderer": f"src:{tmp_path / 'engine'}", "depth": 1, "grid": grid}
    (tmp_path / "mine.toml").write_text(tomli_w.dumps(keys))
    assert cli("run", tmp_path / "mine.toml", "--out", tmp_path / "out")[0] == 0
    assert cli("report", tmp_path / "out")[0] == 0
    page = (tmp_path / "out/report.html").read_text()
    assert "few.fen" in page and "hunter2" not in page and str(tmp_path) not in page


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("limit", "limt", r"mine.toml:3: unknown key 'limt'; did you mean 'limit'"),
        ("depth", "dept", r"mine.toml:6: unknown key 'dept'; did you mean 'depth'"),
        ("killer.slots", "killer.slot", r"mine.toml:7: .*did you mean 'killer.slots'"),
        ("table_bits", "table_bit", r"mine.toml:8: .*did you mean 'table_bits'"),
        ('"count"', '"cont"', r"mine.toml:1: .*did you mean 'count'"),
        ("[2, 3]", "[2, 99]", r"mine.toml:6: depth"),
        ("[1, 2]", "[1, 99]", r"mine.toml:7: .*slots"),
        ("[0, 12]", "[0, 99]", r"mine.toml:8: .*table_bits"),
        ('"classical"', '"clasical"', r"mine.toml:2: .*did you mean 'classical'"),
        ("limit = 6", 'positions = "gone.epd"', r"mine.toml:3: .*gone.epd"),
        ("limit = 6", 'drop = "rule.kilers"', r"mine.toml:3: .*kilers"),
        ("limit = 6", 'keep_games = "games"', r"mine.toml:3: unknown key 'keep_games'"),
        ("[2, 3]", "2", r"mine.toml:6: .*needs a list"),
        ("[2, 3]", "[2, 2]", r"mine.toml:6: .*twice"),
        ('"classical"', '"case:first"', "earlier case"),
        ("[0, 12]", '[0, 12]\n[names]\nkiller.slot = "a"', r"mine.toml:10: names: .*did you mean 'killer.slots'"),
        ("[0, 12]", "[0, 12]\n[names]\nkiller.slots = 3", r"mine.toml:10: names: .*in quotes"),
        ("[0, 12]", '[0, 12]\n[names]\ndepth = "a"\nkiller.slots = "a"', r"mine.toml:11: names: two keys"),
        ("[0, 12]", str(list(range(3000))), "12,000 cells, over the limit"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, tmp_path, searched, old, new, message):
    with pytest.raises(InputError, match=message):
        run(GRID.replace(old, new))
    assert not searched and not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_case_uses_an_earlier_winner(run, tmp_path):
    found = run(
        """
        depth = 2
        [cases.tuned]
        command = "tune"
        start = "killers"
        set = { rule.captures.base = -100 }
        parameters = { "rule.captures.base" = [-100, 9000000] }
        positions = { from = "train", limit = 60 }
        sampler = "cma-es"
        trials = 6
        transfer = []
        ties = 0
        [cases.check]
        command = "count"
        orderer = "case:tuned"
        limit = 4
        [cases.games]
        command = "match"
        a = "case:tuned"
        b = "killers"
        nodes = 100
        games = 2
        """
    )
    best = next(tmp_path.glob("out/cells/*/best.toml"))
    assert json.loads(best.with_name("summary.json").read_text())["winner"] and not found.failures
    expected = workbench.count(best, depth=2, limit=4).frame.nodes
    assert found.frame.query("case == 'check'").nodes.tolist() == expected.tolist()
    assert found.summary.case.tolist() == ["tuned", "check", "games"]


def test_a_comparison_s_effects_are_on_its_ratio(run):
    found = run(
        'command = "compare"\nbaseline = "none"\nothers = "hash"\ndepth = 3\nlimit = 9\n[grid]\ntable_bits = [0, 12]'
    )
    without, with_table = found.frame.ratio
    assert found.effects.ratio.item() == pytest.approx(with_table / without)


def test_several_suites_get_a_row_each_and_each_has_the_limit():
    both = workbench.compare("none", "see", positions=["train", "validation"], limit=5, depth=2)
    alone = [workbench.compare("none", "see", positions=name, limit=5, depth=2).frame for name in both.frame.suite]
    assert both.frame.suite.tolist() == ["train", "validation"]
    assert both.frame.ratio.tolist() == [frame.ratio.item() for frame in alone]
    assert both.counts.totals.positions.tolist() == [5] * 4


def test_the_public_estimate_is_compare_s_and_refuses_unpaired_rows():
    comparison = workbench.compare("none", "see", "classical", limit=20, depth=[2, 3])
    rows = comparison.counts.frame
    columns = ["ratio", "low", "high"]
    assert workbench.paired(rows)[columns].to_numpy() == pytest.approx(comparison.pooled[columns].to_numpy())
    by_depth = rows.groupby("depth").apply(workbench.paired)
    assert sorted(by_depth.ratio) == pytest.approx(sorted(comparison.frame.ratio))
    with pytest.raises(InputError, match="lack a row"):
        workbench.paired(rows[rows.nodes > rows.nodes.median()])


def test_a_variant_has_no_description_of_its_parent(cli):
    assert workbench.orderer("classical").description and workbench.search("engine").description
    assert not workbench.orderer("classical", drop="rule.killers").description
    assert not workbench.search("engine", drop="futility").description
    assert "[grid]" in cli("count", "classical", "--set", "killer.slots=1", "--set", "killer.slots=2")[2]


def test_a_long_table_is_several_floats():
    from workbench.reports.page import table

    latex = table([{"n": number} for number in range(69)], {"n": ("n", "d")}, "long").to_latex()
    assert latex.count(r"\begin{table}") == 3 and latex.count(r" \\") == 69 + 3


def test_its_table_shows_the_games_of_a_confirmation_and_the_plies_gained(run):
    text = 'command = "compare"\nbaseline = "classical"\nothers = "none"\nlimit = 4\nnodes = 3000\n'
    found = run(text + "confirm = { games = 4, nodes = 200 }\ngrid.search.table_bits = [12]")
    row = dict(zip(found.tables["cells"].header, found.tables["cells"].rows[0], strict=True))
    assert row["plies deeper"] == f"{found.frame.deeper[0]:+z.2f}" and found.frame.deeper[0] < 0
    assert " to " in row["Elo in games"]


def test_rows_of_several_lines_make_more_floats():
    from workbench.reports.page import table

    rows = [{"name": "a long name that takes three lines in a cell of a table in a paper"}] * 25
    assert table(rows, {"name": ("name", "")}, "long").to_latex().count(r"\begin{table}") == 3
