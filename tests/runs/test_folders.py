"""Whatever two commands are run into one folder or onto one file, nothing is lost and nothing is mixed."""

import itertools
import json
import random
import shutil

import pytest

import workbench
from workbench import InputError
from workbench.comparing import saving

COUNTED = ["--depth", 2, "--limit", 3, "--jobs", 1]
PLAYED = ["--nodes", 200, "--games", 2, "--jobs", 1]
COMMANDS = [
    ["count", "classical", *COUNTED],
    ["count", "none", *COUNTED],
    ["count", "classical", *COUNTED, "--search", "table_bits=12"],
    ["compare", "classical", "none", *COUNTED],
    ["compare", "none", "classical", *COUNTED],
    ["compare", "classical", "none", *COUNTED, "--positions", "train"],
    ["match", "classical", "none", *PLAYED],
    ["match", "classical", "none", *PLAYED, "--set", "hash_move=false"],
    ["match", "none", "classical", *PLAYED, "--nodes", "200,400"],
    ["match", "classical", "classical", *PLAYED, "--nodes", "200,400"],
    ["tune", "--from", "classical", "--positions", "train", "--limit", 24, "--depth", 1, "--trials", 2, "--jobs", 1],
]
FEN = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n"

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_command_changes_another_s_folder_or_files(cli, tmp_path):
    for number, words in enumerate(COMMANDS):
        assert cli(*words, "--out", tmp_path / f"runs/{number}")[0] == 0
    before = contents(tmp_path / "runs")
    files = [path for path, content in before.items() if content]
    generator = random.Random(1)
    for first, second in generator.sample(list(itertools.permutations(range(len(COMMANDS)), 2)), 60):
        status, _, error = cli(*COMMANDS[second], "--out", tmp_path / f"runs/{first}")
        assert status == 2 and "holds a" in error, (first, second)
        taken = generator.choice(files)
        assert cli(*COMMANDS[second], generator.choice(["--csv", "--json"]), taken)[0] == 2, taken
    assert contents(tmp_path / "runs") == before
    for number, words in enumerate(COMMANDS):
        assert cli(*words, "--out", tmp_path / f"runs/{number}")[0] == 0
        assert json.loads((tmp_path / f"runs/{number}/run.json").read_text())["finished"]


@pytest.mark.parametrize(
    "words",
    [
        ["count", "none", "--depth", 1, "--positions", "FILE", "--csv", "FILE"],
        ["orderers", "none", "--out", "FILE"],
        ["searches", "engine", "--out", "FILE"],
        ["export", "none", "--to", "c", "--out", "FILE"],
        ["report", "RUN", "--markdown", "FILE"],
        ["report", "RUN", "--out", "FILE"],
    ],
)
def test_a_user_s_file_is_never_replaced(cli, tmp_path, words):
    mine = tmp_path / "mine.epd"
    mine.write_text(FEN)
    workbench.count("none", "startpos", 1, out=tmp_path / "run")
    status, _, error = cli(*({"FILE": mine, "RUN": tmp_path / "run"}.get(word, word) for word in words))
    assert (status, mine.read_text()) == (2, FEN)
    assert "mine.epd" in error


def test_an_output_is_renewed_until_the_user_changes_it(cli, tmp_path):
    rows = tmp_path / "rows.csv"
    assert cli("count", "none", *COUNTED, "--csv", rows)[0] == 0
    assert cli("count", "classical", *COUNTED, "--csv", rows)[0] == 0
    assert "classical" in rows.read_text()
    rows.write_text(rows.read_text() + "my note\n")
    assert cli("count", "none", *COUNTED, "--csv", rows)[0] == 2


@pytest.mark.parametrize("name", ["index.html", "report.html"])
def test_a_user_s_page_stays(cli, tmp_path, name):
    workbench.count("none", "startpos", 1, out=tmp_path / "run")
    (tmp_path / name).write_text("mine")
    cli("report", tmp_path)
    cli("count", "none", *COUNTED, "--out", tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_result_past_the_limit_is_refused_for_that(tmp_path, monkeypatch):
    workbench.count("none", "startpos", 1, out=tmp_path / "run")
    shutil.copy(tmp_path / "run/result.json.gz", tmp_path)
    monkeypatch.setattr(saving, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        workbench.load_result(tmp_path / "result.json.gz")
