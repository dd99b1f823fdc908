"""The probe: in the example engine against the kernel, and in a toy search against that search in Python."""

import functools
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import workbench
from benchmarks.porting import ROOT
from tests.support import BENCH, need
from workbench.engines import probe
from workbench.kernel.constants import MIXER
from workbench.measure.audit import DEEPEST, ONE_IN
from workbench.porting import checking, host

TOYS = Path(__file__).with_name("toys")
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
SCRIPT = "uci\nucinewgame\ngo\nsetoption name Probe Audit value true\ngo\ngo\n"
MATED = "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1"


def mix(word):
    word = word * MIXER % 2**64
    return (word ^ word >> 32) * MIXER % 2**64


def after(key, move):
    return (key * 48271 + move * 7919 + 1) % 2147483647


class Toy:
    """toys/search.c, which keeps its own counts. An audit is made by another toy, whose counts are dropped."""

    def __init__(self, audits=False):
        self.nodes, self.counts, self.audits = 0, Counter(), audits

    def audit(self, key, depth, failed_high, culprits):
        if self.audits and depth <= DEEPEST:
            self.counts["audited_cutoffs"] += failed_high
            if (mix(mix(self.nodes) ^ key) >> 32) % ONE_IN[depth] == 0 and (rule := next(culprits, None)):
                self.counts.update(dict.fromkeys(["missed", f"missed_by_rule.{rule}"], ONE_IN[depth]))

    def search(self, key, depth, beta, may_leave=True):
        self.nodes += 1
        value, opened, best, searched, rules = key % 201 - 100, self.nodes, -1000, 0, {}
        if depth <= 0:
            return value
        if may_leave and value - 70 >= beta:
            self.audit(key, depth, True, (it for it in ["standing"] if Toy().search(key, depth, beta, False) < beta))
            return beta
        for move in range(1 + key % 23):
            if move == 2 or (depth == 1 and move >= 5):
                rules[move] = "futility" if move == 2 else "late moves"
                continue
            waste, searched = self.nodes - opened, searched + 1
            if move > 2 and depth > 1 and -self.search(after(key, move), depth - 2, 1 - beta) < beta:
                rules[move] = "reduction"
            elif (best := max(best, -self.search(after(key, move), depth - 1, 1 - beta))) >= beta:
                stage = ["even", 'an "odd"\\\nérror'][move % 2] if move else "first"
                self.counts.update([min(searched, 16), stage, f"cutoffs_by_depth.{depth}"])
                self.counts.update({f"first_cutoffs_by_depth.{depth}": int(searched == 1)})
                self.counts.update(dict.fromkeys([f"waste_by_depth.{depth}", f"waste_by_stage.{stage}"], waste))
                rules = {}
                break
        holding = (it for move, it in rules.items() if -Toy().search(after(key, move), depth - 1, 1 - beta) >= beta)
        self.audit(key, depth, best >= beta, holding)
        return best


@functools.cache
def expected(audits):
    toy = Toy(audits)
    for key in range(1, 301):
        toy.search(key * 1000003, 1 + key % 7, key % 181 - 90)
    return toy


def run_toy(language, folder, probed):
    shutil.copytree(TOYS, folder, dirs_exist_ok=True)
    (folder / ("probe.rs" if language == "rust" else "probe.h")).write_text(workbench.probe(language))
    if language == "rust":
        words = ["--edition=2021", "-Dwarnings", *["--cfg", 'feature="probe"'] * probed, folder / "main.rs"]
    else:
        dialect = ["-std=c99"] if language == "c" else ["-std=c++17", "-xc++"]
        words = [*dialect, *STRICT, *["-DWORKBENCH_PROBE"] * probed, folder / "search.c", folder / "main.c"]
    host.run_compiler(checking.COMPILERS[language], *words, "-o", folder / "toy")
    return subprocess.check_output([folder / "toy"], input=SCRIPT, encoding="utf-8").splitlines()


@pytest.mark.parametrize("language", ["c", "cpp", "rust"])
def test_each_probe_counts_and_audits_as_a_search_in_python_does(language, needs, tmp_path):
    needs(language)
    option, *lines = run_toy(language, tmp_path, probed=True)
    assert option == f"option name {probe.AUDIT_OPTION} type check default false"
    for audits, report, nodes in zip([False, True, True], lines[::2], lines[1::2], strict=True):
        profile = probe.read([report], language)
        found = dict(enumerate(profile.cutoffs_by_index, 1)) | profile.cutoffs_by_rule | profile.counters
        assert Counter(found) == expected(audits).counts
        assert nodes == f"nodes {expected(False).nodes}"
    assert found[16]
    assert all(found[f"missed_by_rule.{rule}"] for rule in ("standing", "futility", "late moves", "reduction"))
    assert run_toy(language, tmp_path, probed=False) == [nodes] * 3


def test_a_probe_that_is_compiled_out_leaves_no_code(needs, cli, tmp_path):
    needs("c")
    assert cli("probe", "--to", "c", "--out", tmp_path / "probe.h")[0] == 0
    source, built = (TOYS / "search.c").read_text(), []
    without = re.sub(r"^(?!#if).*(PROBE_|probe\.h).*$", "", source, flags=re.MULTILINE)
    for text in (source, re.sub(r"#ifdef.*#endif", "", without, flags=re.DOTALL)):
        (tmp_path / "search.c").write_text(text)
        host.run_compiler("CC", "-O2", "-c", tmp_path / "search.c", "-o", tmp_path / "search.o")
        built.append((tmp_path / "search.o").read_bytes())
    assert built[0] == built[1]


def test_an_unknown_language_is_refused(cli):
    assert cli("probe", "--to", "go")[::2] == (2, "error: to: unknown value 'go'; choose from c, cpp, rust\n")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    need("c++")
    folder = tmp_path_factory.mktemp("example")
    workbench.export("modern", "cpp", code=True).save(folder / "order.hpp")
    flags = ["-O0", "-Wall", "-Wextra", "-Werror", "-DWORKBENCH_PROBE", "-pthread", "-I", folder]
    host.build(ROOT / "examples/engine/main.cpp", folder / "engine", flags)
    return folder / "engine"


@pytest.mark.parametrize(
    ("options", "search"),
    [("", {}), (",Reductions=true,Reduction Divisor=150", {"lmr": True, "lmr_divisor": 1.5, "lmr_history_relief": 0})],
)
def test_the_example_engine_gives_the_kernels_counts_and_cutoffs(example, options, search):
    ours = workbench.count("modern", BENCH[:6], 4, search=search, jobs=1)
    theirs = workbench.count(f"uci:{example}{options}", BENCH[:6], 4, jobs=1)
    columns = ["nodes", "score", "best_move", "first_move_rate"]
    assert theirs.frame[columns].equals(ours.frame[columns])
    for name in ("cutoffs_by_index", "cutoffs_by_depth", "cutoffs_by_stage"):
        own, other = (getattr(it, name).drop(columns="orderer") for it in (ours, theirs))
        assert len(own) >= 3
        assert own.equals(other), name


def test_the_example_engine_passes_the_replay(example):
    script = workbench.export("modern", "replay").text
    assert subprocess.run([example, "replay"], input=script, text=True, check=False).returncode == 0


def test_the_example_engines_audit_finds_misses_only_where_it_reduces(example, tmp_path):
    plain = workbench.searcher(f"uci:{example}").named("plain")
    reckless = plain.with_parameters({"Reductions": True, "Reduction Divisor": 10}).named("reckless")
    comparison = workbench.compare(plain, reckless, positions=[*BENCH[10:13], MATED], depth=5, audit=True, jobs=1)
    rows = comparison.counts.frame
    assert rows.groupby("orderer").audited_cutoffs.sum().all()
    assert rows[["missed", "audited_cutoffs"]].notna().all(axis=None)
    assert comparison.missed_by_rule[["orderer", "rule"]].values.tolist() == [["reckless", "reduction"]]
    audited = workbench.count(reckless.self_audited(), [*BENCH[10:13], MATED], 5, jobs=1).frame
    assert audited.nodes.tolist() == rows[rows.orderer == "reckless"].nodes.tolist()
    assert "good-captures" in comparison.details()
    assert "good-captures" in workbench.report(comparison, tmp_path / "report.html").read_text()


def test_an_engine_s_cutoffs_stand_beside_three_known_orders(monkeypatch):
    from tests.support import faulty
    from workbench.measure.searcher import Profile

    waste = {"waste_by_stage.killers": 5, "waste_by_stage.quiets": 70}
    profile = Profile(cutoffs_by_index=[9, 1], cutoffs_by_rule={"killers": 8, "quiets": 2}, counters=waste)
    monkeypatch.setattr("workbench.engines.engine.UciEngine._profile", lambda *_: profile)
    counts = workbench.count(faulty("sound"), depth=3, limit=4)
    engine, _, classical, _ = counts.tables["yardsticks"].rows
    assert engine[2:] == ("90.0%", "quiets") and "its stage quiets" in " ".join(str(counts).split())
    assert classical[2] == f"{workbench.count('classical', depth=3, limit=4).totals.first_move_rate[0]:.1%}"
