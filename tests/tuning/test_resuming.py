import random
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import workbench
from workbench import InputError
from workbench.files import sole_writer
from workbench.tuning.methods.trial_log import TrialLog

FORMATS = Path(__file__).parents[1] / "formats"
EXPERIMENT = """
start = "classical"
depth = 2
sampler = "cma-es"
trials = 40
transfer = []
ties = 0
train = { from = "train", limit = 100 }
validation = { from = "validation", limit = 20 }
test = { from = "test", limit = 400 }
parameters = ["mvv_lva.table.pawn", "rule.killers.base"]
"""


def trials(folder):
    return pd.read_csv(folder / "trials.csv", dtype=str).drop(columns="seconds")


@pytest.mark.parametrize("sampler", ["cma-es", "tpe", "random", "coordinate"])
def test_a_journal_cut_at_any_byte_resumes_to_the_same_trials(tune, tmp_path, sampler):
    whole = tune(sampler=sampler)
    journal = (whole.folder / "study.log").read_bytes()
    for cut in (5, *random.Random(sampler).sample(range(len(journal)), 2)):
        (tmp_path / str(cut)).mkdir()
        shutil.copy(whole.folder / "run.json", tmp_path / str(cut))
        (tmp_path / str(cut) / "study.log").write_bytes(journal[:cut])
        resumed = tune(str(cut), sampler=sampler, jobs=2)
        assert trials(resumed.folder).equals(trials(whole.folder))
        assert resumed.summary["curve"] == whole.summary["curve"]


def test_a_raised_budget_ends_as_an_unbroken_run(tune):
    tune("extended", trials=13)
    assert trials(tune("extended", trials=25).folder).equals(trials(tune(trials=25).folder))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
def test_a_full_disk_ctrl_c_and_kills_lose_nothing(tmp_path):
    import resource

    (tmp_path / "small.toml").write_text(EXPERIMENT)
    finish, broken = partial(workbench.tune, tmp_path / "small.toml", progress=False, report=False), tmp_path / "broken"
    finish(out=tmp_path / "whole")
    command = [sys.executable, "-m", "workbench", "tune", tmp_path / "small.toml", "--no-cache", "--out", broken]

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    full = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert (full.returncode, "study.log: cannot be written" in full.stderr) == (2, True)

    def hear_ctrl_c():  # a shell's background job passes on that it ignores SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def interrupt(after_trials, how):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=hear_ctrl_c) as run:
            while run.poll() is None and (broken / "study.log").read_bytes().count(b"\n") < after_trials + 2:
                time.sleep(0.002)
            run.send_signal(how)
        return run.returncode

    assert interrupt(10, signal.SIGINT) == 130
    assert interrupt(20, signal.SIGKILL) == -signal.SIGKILL
    assert interrupt(40, signal.SIGKILL) == -signal.SIGKILL  # while it judges
    assert finish(out=broken).summary["looks"] == 2
    assert trials(broken).equals(trials(tmp_path / "whole"))
    assert (broken / "best.toml").read_text() == (tmp_path / "whole" / "best.toml").read_text()


def test_a_changed_experiment_is_refused_and_the_study_left_alone(tune, bowl, sets):
    folder = tune(trials=3).folder
    before = {path: path.read_bytes() for path in folder.iterdir()}
    changes = {
        "seed": 1,
        "depth": 3,
        "parameters": "x",
        "test": sets["test"][1:],
        "the start": bowl().with_parameters({"x": 1}),
    }
    for key, value in changes.items():
        with pytest.raises(InputError, match=f"these differ: {key}"):
            tune(**{key.removeprefix("the "): value})
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_second_writer_is_refused(tune, tmp_path):
    with sole_writer(tmp_path / "study"), pytest.raises(InputError, match="another run is writing"):
        tune()


@pytest.mark.parametrize("name", ["best.toml", "train.epd", "study.log"])
def test_a_users_own_file_is_not_overwritten(tune, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        tune(".")
    assert (tmp_path / name).read_text() == "mine"


def test_a_damaged_journal_is_a_clear_error(tune):
    journal = tune(trials=5).folder / "study.log"
    journal.write_text(journal.read_text().replace('"params"', "params", 1))
    with pytest.raises(InputError, match="damaged"):
        tune()


def test_a_stored_journal_still_opens(tmp_path):
    shutil.copy(FORMATS / "study-1" / "study.log", tmp_path)
    recorded = pd.read_csv(FORMATS / "study-1" / "trials.csv")
    assert [trial.value for trial in TrialLog(tmp_path / "study.log", ["nodes"]).trials] == pytest.approx(
        recorded.value.tolist()
    )


def test_a_study_goes_on_under_a_later_release(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(EXPERIMENT)
    how = {"out": tmp_path / "study", "test": {"from": "test", "limit": 20}, "report": False}
    workbench.tune(tmp_path / "mine.toml", trials=3, **how)
    monkeypatch.setattr("workbench.orderers.compile.program.source_digest", lambda package: "other code")
    assert len(workbench.tune(tmp_path / "mine.toml", trials=5, **how).frame) == 5


def test_a_changed_start_is_refused_though_its_name_for_itself_stays(tune, bowl):
    start, changed = bowl(), bowl().with_parameters({"x": 1})
    start.identity = changed.identity = "Engine 1.0"  # as a UCI engine has
    tune(start=start, trials=3)
    with pytest.raises(InputError, match="these differ: the start"):
        tune(start=changed, trials=3)


@pytest.mark.filterwarnings("ignore:the training set")
def test_a_stored_study_keeps_the_ranges_that_it_began_with(tmp_path):
    """The first release made the sample's three trials. It tuned `history.penalty`, of 0 to 1,000, from 0 to 10."""
    stored = shutil.copytree(FORMATS / "study-1-ranges", tmp_path / "stored")
    run = partial(workbench.tune, stored / "command.toml", trials=8, report=False)
    tried = run(out=stored).frame["history.penalty"].tolist()
    assert (tried[:3], len(tried)) == ([0, 9, 0], 8) and max(tried) <= 10
    assert run(out=tmp_path / "new").summary["parameters"][0]["high"] == 1000
    with pytest.raises(InputError, match=r"these differ: seed\."):
        run(out=stored, seed=1)
