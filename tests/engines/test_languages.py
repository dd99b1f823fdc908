"""`tune --from src:.` in each language. The winner is checked against the author's own build of the patched source."""

import subprocess

import pytest

import workbench
from tests.engines.test_folders import boards, contents
from tests.engines.test_revisions import git
from tests.engines.toys import TOYS
from tests.support import need

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


@pytest.fixture
def lay_out(tmp_path, monkeypatch):
    """Write a toy into the folder `engine` of a repository, build it as its author would, and go there."""
    monkeypatch.setattr("workbench.measure.spot_check.MOST_SEARCHES", 2)
    folder = tmp_path / "repository/engine"
    monkeypatch.setenv("CARGO_TARGET_DIR", str(folder.parent / "shared-target"))

    def lay_out(toy):
        for program in ("git", *toy.needs):
            need(program)
        for name, text in toy.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        git(folder.parent, "init")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "First")
        monkeypatch.chdir(folder)
        build_by_hand(toy)
        return folder

    return lay_out


def build_by_hand(toy):
    subprocess.run(toy.by_hand, shell=True, check=True, capture_output=True)


@pytest.mark.parametrize("language", TOYS)
def test_a_study_changes_the_counts_and_its_patch_applies(language, lay_out, cli, tmp_path):
    toy = TOYS[language]
    folder = lay_out(toy)
    (tmp_path / "boards.fen").write_text("\n".join(boards(60)))
    before = contents(folder.parent)

    words = ["--positions", tmp_path / "boards.fen", "--depth", 1, "--trials", 3, "--sampler", "coordinate"]
    status, _, errors = cli("tune", "--from", "src:.", *words, "--out", tmp_path / "study", "--jobs", 1)
    assert status == 0, errors
    assert contents(folder.parent) == before

    tuning = workbench.Tuning.read(tmp_path / "study")
    reported = tuning._test_rows()
    assert set(reported.start_nodes - reported.best_nodes) == {100}
    git(folder, "apply", tmp_path / "study/best.patch")
    for program in ("mine", "start"):  # these Makefiles do not list their headers
        (folder / program).unlink(missing_ok=True)
    build_by_hand(toy)
    assert workbench.count(f"uci:{toy.command}", list(reported.fen), 1).frame.nodes.equals(reported.best_nodes)


@pytest.mark.parametrize(
    ("language", "run"),
    [
        ("c_with_a_library", "./mine"),
        ("c_with_a_launcher", "sh start"),
        ("rust", "target/release/play"),
        ("java", "java -cp out org.mine.Main"),
        ("javascript", "QUIET=1 node play.js"),
        ("python", "python -m engine"),
    ],
)
def test_a_given_command_runs_the_changed_copy(language, run, lay_out):
    lay_out(TOYS[language])
    [file] = [name for name, text in TOYS[language].files.items() if "tune 0..18" in text]
    counts = workbench.compare("src:.", set={f"{file}:KILLER": 13}, run=run, positions=boards(1), depth=1).counts
    assert counts.frame.nodes[0] - counts.frame.nodes[1] == 100


def test_a_package_that_lacks_the_program_to_run_says_so(lay_out):
    lay_out(TOYS["python"])
    with pytest.raises(workbench.InputError, match="run: no-such-python: no such program"):
        workbench.count("src:.", run="no-such-python -m engine")
