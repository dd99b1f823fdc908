import asyncio
import csv
import io
import json
import os
import subprocess
import sys

import chess
import pytest

import workbench
from tests.support import BENCH, CASES
from workbench.rows import as_csv, as_json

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


@pytest.mark.parametrize("module", ["pandas", "workbench.engines.building.builder"])
def test_a_count_does_not_load_what_it_does_not_need(module):
    script = f"import sys, workbench.cli; workbench.cli.main(); print({module!r} in sys.modules)"
    words = [sys.executable, "-c", script, "count", "classical", "--limit", "3", "--depth", "2"]
    lines = subprocess.run(words, capture_output=True, check=True, text=True).stdout.splitlines()
    assert lines[2].startswith("orderer ")
    assert lines[-1] == "False"


def test_help_loads_no_heavy_library():
    script = "import sys, workbench.cli; workbench.cli.make_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True).stdout.split()
    assert not {"numba", "numpy", "pandas", "optuna", "matplotlib"} & set(loaded)


@pytest.mark.parametrize("command", ["count classical --no-cache", "compare classical hash --no-cache", "perft"])
def test_a_search_does_without_scipys_linear_algebra_and_leaves_it_usable(command):
    script = f"""
import sys, workbench.cli
assert workbench.cli.main("{command} --positions startpos --depth 1".split()) == 0
assert "scipy.linalg" not in sys.modules
import scipy.linalg.cython_blas
"""
    subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)


@pytest.mark.parametrize("flags", [[], ["--csv", "-"], ["--json", "-"]])
def test_an_ascii_locale_loses_no_text(tmp_path, flags):
    (tmp_path / "suite.epd").write_text(f'{chess.Board().epd()} id "R\xe9ti \u4e2d";\n', encoding="utf-8")
    command = [sys.executable, "-m", "workbench", "positions", "check", tmp_path / "suite.epd", *flags]
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = subprocess.run(command, env=os.environ | plain, capture_output=True)
    assert (run.returncode, "R\xe9ti \u4e2d" in run.stdout.decode()) == (0, True)


@pytest.mark.parametrize(("name", "shown"), [("R\udcc3\udca9ti", "R\xe9ti"), ("R\udce9ti", "R\ufffdti")])
@pytest.mark.parametrize("spell", [as_csv, as_json])
def test_a_file_name_that_the_locale_cannot_decode_is_written_as_utf_8(spell, name, shown):
    assert shown in spell(workbench.check_positions(workbench.Position(BENCH[0], id=name)).frame)


@pytest.mark.parametrize("character", "\n\r\t\v\x1b\x85\u2028")
def test_a_control_character_in_an_id_keeps_the_table_whole(character):
    positions = [workbench.Position(BENCH[0], id=f"a{character}b"), workbench.Position(BENCH[1], id="abc")]
    header, first, second = str(workbench.check_positions(positions)).split("\n\n")[0].splitlines()
    assert first.isprintable()
    assert header.index("fen") == first.index(BENCH[0]) == second.index(BENCH[1])


@pytest.mark.parametrize("error", [KeyError("x"), RuntimeError("two\nlines"), SystemExit(1), asyncio.CancelledError()])
def test_an_unforeseen_error_gets_one_message_and_is_not_taken_for_worse(cli, monkeypatch, error):
    def fail():
        raise error

    monkeypatch.setattr("workbench.catalogue.choices.list_terms", fail)
    monkeypatch.delenv("WORKBENCH_TRACEBACK", raising=False)
    status, out, err = cli("orderers", "--terms")
    assert (status, out, err.count("\n")) == (3, "", 1)
    assert type(error).__name__ in err and "WORKBENCH_TRACEBACK=1" in err
    monkeypatch.setenv("WORKBENCH_TRACEBACK", "1")
    status, _, err = cli("orderers", "--terms")
    assert (status, "in fail" in err) == (3, True)


def test_help_is_no_error(cli):
    with pytest.raises(SystemExit, match="0"):
        cli("count", "--help")


def test_every_public_name_exists():
    assert all(getattr(workbench, name) is not None for name in workbench.__all__)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
@pytest.mark.parametrize("words", [["--csv", "rows.csv"], ["--csv", "-"]])
def test_a_file_that_is_too_large_is_named(tmp_path, words):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    command = [sys.executable, "-B", "-m", "workbench", "positions", "check", "train", "--limit", "200", *words]
    with (tmp_path / "output").open("w") as output:
        run = subprocess.run(command, cwd=tmp_path, preexec_fn=limit, stdout=output, stderr=subprocess.PIPE, text=True)
    name = "standard output" if "-" in words else "rows.csv"
    assert (run.returncode, run.stderr.count("\n"), f"{name}: cannot be written: File too large" in run.stderr) == (
        2,
        1,
        True,
    )
