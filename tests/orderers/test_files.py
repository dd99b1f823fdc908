import random

import pytest

import workbench
from tests.support import BENCH, FORMATS, search_one
from workbench import InputError
from workbench.orderers.compile.program import Program
from workbench.orderers.reading import PRESETS, preset_names


def write(folder, text, name="mine.toml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("name", preset_names())
def test_a_saved_orderer_is_the_same_orderer(name, tmp_path):
    original = workbench.orderer(name)
    original.save(tmp_path / "copy.toml")
    copy = workbench.orderer(tmp_path / "copy.toml")
    assert copy.parameters == original.parameters
    assert Program(copy).fingerprint == Program(original).fingerprint


def test_the_first_format_opens_whole(tmp_path):
    orderer = workbench.orderer(FORMATS / "orderer-1.toml")
    assert orderer.parameters["rule.quiets.add.history.divide"] == 4
    assert orderer.parameters["order"] == ("checks", "captures", "quiets")
    assert orderer.terms["learned"].inputs == ("see", "history")
    assert orderer.horizon.name == "fixed"
    orderer.save(tmp_path / "copy.toml")
    assert Program(workbench.orderer(tmp_path / "copy.toml")).fingerprint == Program(orderer).fingerprint


def test_extending_changes_adds_drops_and_sets(tmp_path):
    (tmp_path / "bases").mkdir()
    write(tmp_path / "bases", 'extends = "classical"\ndrop = ["countermove"]', "base.toml")
    text = """
        extends = "bases/base.toml"
        set = { mvv_lva.table.queen.pawn = 99, "rule.losing-captures.when.see" = -50 }
        [[rule]]
        name = "checks"
        when = "gives_check"
        [[rule]]
        name = "quiets"
        add = { rank = 0.25 }
    """
    values = workbench.orderer(write(tmp_path, text)).parameters
    assert values["order"] == ("losing-captures", "captures", "killers", "checks", "quiets")
    assert (values["mvv_lva.table.queen.pawn"], values["rule.losing-captures.when.see"]) == (99, -50)
    assert [values[f"rule.quiets.add.{name}"] for name in ("history", "rank", "rank.divide")] == [1, 1, 4]


def test_changing_numbers_compiles_nothing_and_leaves_the_original():
    classical = workbench.orderer("classical")
    changed = classical.with_parameters({"mvv_lva.table.pawn.pawn": 50, "rule.killers.base": 5, "killer.slots": 1})
    assert Program(changed).structure == Program(classical).structure
    assert Program(changed).fingerprint != Program(classical).fingerprint
    assert classical.terms["mvv_lva"].values["table"][0][0] == 7


def test_dropping_a_rule_steps_down_the_ladder():
    dropped = workbench.orderer("classical", drop="countermove")
    assert search_one(dropped, BENCH[0], 4).nodes == search_one("see", BENCH[0], 4).nodes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, line_end):
    text = "# König\n" + (PRESETS / "vipermate.toml").read_text().replace("[ 900,", '["900",').replace("true", '"True"')
    saved = workbench.orderer(write(tmp_path, text.replace("\n", line_end), encoding=encoding))
    assert saved.parameters == workbench.orderer("vipermate").parameters


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("hash_mvoe = true", "unknown key 'hash_mvoe'; did you mean 'hash_move'"),
        ("\nhash_move = = 1", r"mine.toml:2: not valid TOML"),
        ("format = 3", "needs a newer release"),
        ('extends = "mine.toml"', "extends itself"),
        ('extends = "clasical"', "did you mean 'classical'"),
        ('[[rule]]\nname = "a"\nadd = { histroy = 1 }', "rule.a: unknown term 'histroy'; did you mean 'history'"),
        ('[[rule]]\nname = "a"\nwhen = ["see >> 0"]', "rule.a.when"),
        ('[[rule]]\nname = "a"\nbase = 3e9', "rule.a.base: .* out of range"),
        ('[[rule]]\nname = "a"\nadd = { mvv_lva = 100_000_000 }', "rule.a: .* overflow"),
        ('[[rule]]\nname = "a"\nadd = { see = { divide = 0 } }', "rule.a.add.see.divide"),
        ('[[rule]]\nname = "a"\n[[rule]]\nname = "a"', "two rules are named 'a'"),
        (
            "[terms.mvv_lva]\ntable = [[1, 2], [3], [4], [5], [6]]",
            "terms.mvv_lva.table.pawn: expected 6 numbers, not 2",
        ),
        ("[terms.killer]\nslots = 9", "terms.killer.slots: 9 is out of range"),
        ('at_once = ["see > 0"]', "about a move"),
        ('[terms.network]\nweights = "mine.toml"', "not a weights file"),
        ("[[rule]]\n" * 61, "limit of 60"),
        ('extends = "hash"\nset = { "rule.capture.base" = 1 }', "did you mean 'rule.captures.base'"),
    ],
)
def test_refusals_name_the_file_and_the_key(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as error:
        workbench.orderer(write(tmp_path, text))
    assert "mine.toml" in str(error.value)


def test_a_score_that_overflows_in_a_search_is_an_error():
    huge = workbench.orderer("chessml").with_parameters({"rule.losing-captures.add.see": -(10**8)})
    with pytest.raises(InputError, match="overflows"):
        workbench.count(huge, BENCH[:5], 2)


def test_damaged_files_give_only_clear_errors(tmp_path):
    chance, refused = random.Random(7), 0
    texts = [(PRESETS / f"{name}.toml").read_text() for name in ("chessml", "modern", "see", "rank")]
    values = [
        "[]",
        "{}",
        "true",
        "-1",
        "1e99",
        "nan",
        '""',
        '"x"',
        "[[1]]",
        '["a", 1]',
        "{ a = 1 }",
        "[{}]",
        "1979-05-27",
    ]
    keys = ["set", "drop", "horizon", "terms", "rule", "use", "name", "when", "add", "before", "weights", "extends"]
    for _ in range(1500):
        lines = chance.choice(texts).splitlines()
        at = chance.randrange(len(lines))
        key = lines[at].partition(" = ")[0] if chance.random() < 0.5 else chance.choice(keys)
        lines[at] = chance.choice([f"{key} = {chance.choice(values)}"] * 4 + [lines[at][: chance.randrange(20)], ""])
        try:
            Program(workbench.orderer(write(tmp_path, "\n".join(lines)))).initial  # noqa: B018
        except InputError as error:
            refused += 1
            assert str(tmp_path) in str(error)
    assert 500 < refused < 1400


def test_a_term_is_added_and_configured_in_one_step():
    values = {"continuation.plies": 4, "rule.quiets.add.continuation": 1}
    assert workbench.orderer("classical", set=values).parameters.items() >= values.items()
    declared = {"extends": "killers", "terms": {"far": {"use": "continuation", "plies": 6}}}
    values = {"rule.killers.add.far.divide": 2, "far.limit": 99}
    assert workbench.orderer(declared | {"set": values}).parameters.items() >= (values | {"far.plies": 6}).items()
    with pytest.raises(InputError, match=r"unknown parameter 'continuation\.plies'"):
        workbench.orderer("classical", set={"continuation.plies": 4})
