import re
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

import workbench
from tests.support import FORMATS, need
from workbench import ScoreMismatch
from workbench.porting import checking, replay
from workbench.porting.code.c import C
from workbench.porting.code.writing import Writer

NUMBER = r"(#define MO_((?:RULE|HORIZON)_\w+_(?:BASE|WEIGHT))) (\S+)"
UPDATE = r"\b(mo_(\w+_(?:reward|punish|age|remember|clear))\(orderer[^;]*;)"


def with_faults(text):
    """The export with a fault for each value of the variable FAULT: a sign flipped, or an update left out."""
    faults, numbers = {}, count(1)

    def numbered(name):
        return faults.setdefault(name, next(numbers))

    text = re.sub(NUMBER, lambda it: f"{it[1]} (FAULT == {numbered(it[2])} ? -{it[3]} : {it[3]})", text)
    text = re.sub(UPDATE, lambda it: f"if (FAULT != {numbered(it[2])}) {it[1]}", text)
    return '#include <stdlib.h>\n#define FAULT atoi(getenv("FAULT"))\n' + text, faults


@pytest.mark.parametrize(
    ("name", "changes", "least", "harmless"),
    [
        # Bases of 0, a penalty of 0, and ageing that keeps everything change no score.
        ("classical", {}, 15, {"RULE_QUIETS_BASE", "history_punish", "history_age"}),
        (
            "modern",
            {f"{term}.ageing": 50 for term in ("history", "continuation", "follow_up", "capture_history")},
            39,
            {"RULE_BAD_CAPTURES_BASE", "RULE_QUIETS_BASE", "HORIZON_EVASIONS_BASE"},
        ),
        (
            "modern",
            {},
            39,
            {"RULE_BAD_CAPTURES_BASE", "RULE_QUIETS_BASE", "HORIZON_EVASIONS_BASE"}
            | {"history_age", "continuation_age", "follow_up_age", "capture_history_age"},
        ),
    ],
)
def test_the_script_finds_any_one_fault(name, changes, least, harmless, needs, tmp_path, monkeypatch):
    needs("c")
    orderer = workbench.orderer(name, set=changes)
    writer, script = Writer(orderer, C("")), workbench.export(orderer, "replay").text
    text, faults = with_faults(writer.text(""))
    program, unseen = checking.build(writer, text, tmp_path, ["-O0"]), set()
    for fault, number in {"none": 0, **faults}.items():
        monkeypatch.setenv("FAULT", str(number))
        try:
            checking.replay(program, script)
            unseen.add(fault)
        except ScoreMismatch as error:
            assert "found" in str(error)
    assert len(faults) >= least and unseen == {"none", *harmless}


@pytest.mark.parametrize(
    ("right", "wrong"), [("HASH_MOVE true", "HASH_MOVE false"), ("[mo_node_ply(node)]", "[0]"), ("", "")]
)
def test_the_sample_plays_and_sees_the_hash_move_and_the_ply(right, wrong, needs, tmp_path):
    needs("c")
    writer, script = Writer(workbench.orderer("classical"), C("")), (FORMATS / "replay-1.txt").read_text()
    program = checking.build(writer, writer.text("").replace(right, wrong), tmp_path, ["-O0"])
    if right:
        with pytest.raises(ScoreMismatch, match="found"):
            checking.replay(program, script)
    else:
        expected = len(re.findall(r"^(score|horizon|order) ", script, re.MULTILINE))
        assert checking.replay(program, script) == f"{expected} of {expected} expectations met"


def test_a_rule_that_is_never_reached_is_named(monkeypatch):
    monkeypatch.setattr("workbench.porting.replay.MOST_SCENES", 8)
    orderer = workbench.orderer("classical", set={"rule.losing-captures.when.see": -5000})
    with pytest.warns(workbench.InputWarning, match="the rule losing-captures is never reached"):
        assert "# the rule losing-captures is never reached\n" in workbench.export(orderer, "replay").text


@pytest.mark.parametrize(
    "build",
    [
        ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "replay.c"],
        ["rustc", "--edition=2021", "-Dwarnings", "replay.rs"],
    ],
    ids=["c", "rust"],
)
def test_an_engine_without_our_see_and_evaluation_is_given_them(build, tmp_path):
    for folder in (Path(__file__).with_name("toys"), Path(replay.__file__).parent):
        shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    subprocess.run([need(build[0]), *build[1:], "-o", "toy"], cwd=tmp_path, check=True)
    (tmp_path / "sum.toml").write_text('format = 1\n[[rule]]\nname = "all"\nadd = { see = 3, static_eval = 1 }\n')
    script = workbench.export(tmp_path / "sum.toml", "replay").text

    def played(text):
        done = subprocess.run(tmp_path / "toy", input=text, text=True, capture_output=True, check=False)
        return done.returncode, done.stdout + done.stderr

    expected = len(re.findall(r"^(score|horizon) ", script, re.MULTILINE))
    assert played(script) == played(script.replace("\n", "\r\n")) == (0, f"{expected} of {expected} expectations met\n")
    assert played(script.replace("#given", "# given"))[0] == 1
    assert played(script.replace("replay 1", "replay 2")) == (2, "line 2: not a line of format 1 here: replay 2\n")
    assert played("replay 1\n") == (2, "the script expects nothing\n")
