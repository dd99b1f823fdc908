import random
import re
from pathlib import Path

import pytest

from tests.support import planned
from workbench import InputError, InputWarning, suites

SAMPLE = Path(__file__).parents[1] / "formats" / "experiment-1.toml"
ODD_VALUES = (
    *("0", "-1", "1e400", "nan", "inf", "2.5", "99999999999999999999", "true", '""', '"x"', '"\\u0000"', '"*"', '"["'),
    *("[]", "[[]]", "[1]", '["a", "b"]', "[1, 2]", "[{}]", "{}", "{ low = 1 }", "{ from = 1 }", "{ choices = [] }"),
    *("{ choices = [[1]] }", "{ step = 1e11 }", "{ spread = 1e99 }", "1979-05-27", "07:32:00"),
)


@pytest.mark.parametrize("name", ["quickstart", "engine-quickstart"])
def test_bundled_experiments_are_sound(name):
    plan = planned(name)
    assert not plan.warnings


def test_the_stored_sample_reads_as_written():
    plan = planned(SAMPLE)
    assert (plan.spec.budget, plan.spec.depth) == (5400, [3, 4])
    assert plan.space.names == ("hash_move", "order", "rule.quiets.add.see", "mvv_lva.queening", "history.update")
    assert [len(suite.positions) for suite in plan.sets.values()] == [3, 2, 1]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub(r"(?m)= ([\d.]+)$", r'= "\1"', text).encode(),
        lambda text: text.replace('"tpe"', '"TPE"').replace('"1h30m"', '"90 minutes"').encode(),
    ],
)
def test_other_spellings_read_the_same(tmp_path, respell):
    (tmp_path / SAMPLE.name).write_bytes(respell(SAMPLE.read_text()))
    respelled, clean = planned(tmp_path / SAMPLE.name), planned(SAMPLE)
    assert respelled.method_options == clean.method_options
    assert (respelled.spec.budget, respelled.space.axes) == (5400, clean.space.axes)


def test_paths_are_relative_to_the_file_but_overrides_to_the_working_folder(tmp_path, positions, monkeypatch):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "mine.toml").write_text('extends = "see"')
    (tmp_path / "inner" / "run.toml").write_text('start = "mine.toml"\npositions = "my.epd"')
    suites.write_epd(positions[:8], tmp_path / "inner" / "my.epd")
    suites.write_epd(positions[:16], tmp_path / "my.epd")
    monkeypatch.chdir(tmp_path)
    assert len(planned("inner/run.toml").sets["train"].positions) == 4
    assert len(planned("inner/run.toml", {"positions": "my.epd"}).sets["train"].positions) == 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('start = "see"\ntrails = 5', "unknown key 'trails'; did you mean 'trials'"),
        ('start = "see"\ndepth = 0', "depth: 0 is out of range"),
        ('start = "clasical"', "start: unknown orderer 'clasical'; did you mean 'classical'"),
        ('start = "see"\nbudget = "soon"', "budget: expected a time"),
        ('start = "see"\ntrain = "gone.epd"', "train: .*gone.epd: no such file"),
        ('start = "see"\ntrain = "train"\npositions = "test"', "not both"),
        ('start = "see"\nsearch = { tabel_bits = 3 }', "did you mean 'table_bits'"),
        ('start = "see"\nformat = 3', "needs a newer release"),
        ('start = "see"\nplugin = "mine.py"', "unknown key 'plugin'"),
        ('start = "see"\npull = 0.1', "unknown key 'pull'"),
        ('start = "see"\nformat = 2\nagreement = 0', "unknown key 'agreement'"),
        ('extends = "see"', "this is an orderer"),
        ("depth = ", "not valid TOML"),
        pytest.param('start = "see"\n[parameters' + ".a" * 3000 + "]", "parameters: nested deeper", id="deep header"),
        pytest.param("depth" + ".a" * 1500 + " = 1", "depth: nested deeper", id="deep key"),
        ('start = "see"\ntrials = 2.5', "trials: expected a whole number"),
        ('start = "see"\ntrain = { from = "train", limit = 9.9 }', "limit: expected a whole number"),
        ("", "nothing to tune"),
    ],
)
def test_refusals_name_the_file_and_write_nothing(cli, tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    status, out, err = cli("tune", tmp_path / "bad.toml", "--out", tmp_path / "out")
    assert (status, out, (tmp_path / "out").exists()) == (2, "", False)
    assert re.match(f"error: .*bad.toml.*{message}", err)


def _mutated(text, generator):
    lines = text.splitlines()
    at = generator.randrange(len(lines))
    key, equals, _ = lines[at].partition(" = ")
    cut = generator.randrange(len(lines[at]) + 1)
    noise = lines[at][:cut] + generator.choice('"[]{}=.,#*-09\0\\é') + lines[at][cut + 1 :]
    odd = f"{key} = {generator.choice(ODD_VALUES)}" if equals else ""
    lines[at] = generator.choice([odd, odd, odd, noise, generator.choice(lines)])
    return "\n".join(lines)


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_fuzzing_finds_only_clear_errors(tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.tuning.planning.splits.DEFAULT_SIZES", {"train": 2, "validation": 2, "test": 2})
    generator, path, refused = random.Random(1), tmp_path / "fuzzed.toml", 0
    for _ in range(500):
        path.write_text(_mutated(SAMPLE.read_text(), generator))
        try:
            plan = planned(path)
            assert plan.method_options and all(axis.distribution for axis in plan.space.axes.values())
        except InputError:
            refused += 1
    assert 250 < refused < 490


def test_a_large_set_is_sampled_with_a_warning_and_games_keep_their_order(monkeypatch):
    monkeypatch.setattr("workbench.tuning.planning.splits.MOST_SPLIT", 150)
    games = suites.load("games", limit=300).positions
    with pytest.warns(InputWarning, match="using 150 of its 300 positions"):
        sets = planned(None, {"start": "see", "positions": games}).sets
    assert 140 < sum(len(suite.positions) for suite in sets.values()) <= 150
    for suite in sets.values():
        assert list(suite.positions) == [position for position in games if position in suite.positions]
