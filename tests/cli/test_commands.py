import csv
import io
import json
import subprocess
import sys

import pytest

import workbench
from tests.support import BENCH, CASES

COUNT = "id fen orderer depth nodes main_nodes quiescence_nodes score best_move path_draws budget_hit seconds"
COLUMNS = {
    ("count", "classical"): COUNT,
    ("compare", "none", "hash"): "orderer depth positions ratio low high time_ratio verdict",
    ("perft",): "fen leaves seconds",
}


@pytest.mark.parametrize("command", COLUMNS)
def test_csv_on_standard_output_has_the_promised_columns(cli, command):
    status, out, _ = cli(*command, "--positions", CASES / "bench.fen", "--limit", 3, "--depth", 2, "--csv", "-")
    header, *rows = csv.reader(io.StringIO(out))
    assert (status, " ".join(header).startswith(COLUMNS[command])) == (0, True)
    assert len(rows) == (1 if command[0] == "compare" else 3)


def test_explain_as_json(cli):
    rows = json.loads(cli("explain", "classical", BENCH[0], "--json", "-")[1])
    assert list(rows[0])[:5] == ["move", "san", "score", "rule", "see"]
    assert (rows[0]["san"], rows[0]["score"], rows[0]["rule"]) == ("exf4", 3_000_007, "captures")


def test_set_without_another_orderer_compares_a_changed_copy(cli):
    out = cli("compare", "hash", "--set", "hash_move=false", "--limit", 20, "--depth", 3, "--json", "-")[1]
    assert json.loads(out)[0]["nodes"] == workbench.count("mvv-lva", depth=3, limit=20).frame.nodes.sum()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("count clasical", "did you mean 'classical'"),
        ("count classical --depth 0", "depth: 0 is out of range"),
        ("count classical --depth 65", "from 1 to 64"),
        ("count classical --depth six", "expected a number"),
        ("count classical --dept 3", "did you mean '--depth'"),
        ("count classical --search table_bit=3", "did you mean 'table_bits'"),
        ("count classical --search table_bits=40", "out of range"),
        ("count classical --search evaluation=materal", "did you mean 'material'"),
        ("count classical --set killer.slot=1", "did you mean 'killer.slots'"),
        ("count classical --jobs 0", "jobs"),
        ("count classical --csv - --json -", "both"),
        ("compare classical", "another orderer"),
        ("explain classical 8/8/8/8/8/8/8/K7 w - - 0 1", "no king"),
        ("train classical --rule quiet", "did you mean 'rule.quiets'"),
        ("train classical --positions validation", "share positions"),
    ],
)
def test_bad_input_gets_one_message(cli, words, message):
    status, out, err = cli(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_command_starts_twice_from_its_compiled_cache():
    words = ["count", "classical", "--positions", "startpos", "--no-cache", "--json", "-"]
    runs = [subprocess.run([sys.executable, "-m", "workbench", *words], capture_output=True, check=True) for _ in "12"]
    first, second = (json.loads(run.stdout)[0] for run in runs)
    assert first["nodes"] == second["nodes"] > 0


def test_help_loads_no_heavy_library():
    script = "import sys, workbench.cli; workbench.cli.make_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True).stdout.split()
    assert not {"numba", "numpy", "pandas", "optuna", "matplotlib"} & set(loaded)


def test_count_does_without_scipys_linear_algebra_and_leaves_it_usable():
    script = """
import sys, workbench.cli
assert workbench.cli.main("count classical --positions startpos --depth 1 --no-cache".split()) == 0
assert "scipy.linalg" not in sys.modules
import scipy.linalg.cython_blas
"""
    subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)


def test_every_public_name_exists():
    assert all(getattr(workbench, name) is not None for name in workbench.__all__)
