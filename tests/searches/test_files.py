import pickle

import pytest

import workbench
from tests.support import BENCH, FORMATS, search_one
from workbench import InputError
from workbench.orderers.compile import hooks


def test_a_file_extends_drops_and_sets(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "engine"\ntable_bits = 12\n[rules.futility]\nmargin = 33\n')
    (tmp_path / "mine.toml").write_text('extends = "base.toml"\ndrop = "razoring"\nset = { null_move.reduction = 5 }\n')
    mine = workbench.search(tmp_path / "mine.toml")
    changed = dict(mine.parameters.items() - workbench.search("engine").parameters.items())
    assert changed == {"search.futility.margin": 33, "search.razoring.enabled": False, "search.null_move.reduction": 5}
    assert (mine.name, mine.settings.table_bits, mine.exact) == ("mine", 12, False)
    mine.save(tmp_path / "saved.toml")
    assert workbench.search(tmp_path / "saved.toml") == mine == pickle.loads(pickle.dumps(mine))


def test_the_first_format_opens():
    stored = workbench.search(FORMATS / "search-1.toml")
    assert stored.parameters["search.futility.margin"] == 90
    assert not stored.parameters["search.razoring.enabled"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'extends = "engine"\n[rules.futilty]',
            "mine.toml: rules.futilty: unknown rule 'futilty'; did you mean 'futility'",
        ),
        ('extends = "engine"\n[rules.futility]\nmargin = -1', "mine.toml: rules.futility.margin: -1 is out of range"),
        ('extends = "engine"\n[rules.futility]\nmargin = 1.5', "expected a whole number"),
        ('extends = "engine"\n[rules.futility]\nmargn = 1', "did you mean 'margin'"),
        ('extends = "engine"\ndrop = ["probcut"]', "mine.toml: unknown rule 'probcut'"),
        ('extends = "engine"\nlmr = true', "lmr is not a setting of the selective search"),
        ('extends = "engin"', "mine.toml: extends: unknown search 'engin'; did you mean 'engine'"),
        ('extends = "mine.toml"', "extends itself"),
        ("[rules.futility]", 'only the algorithm "selective" has rules'),
        ('[[rule]]\nname = "quiets"', "this is an orderer"),
        ("format = 3", "needs a newer release"),
        ("", "the file is empty"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        workbench.search(tmp_path / "mine.toml")


def test_a_rule_of_a_search_without_rules_is_refused(cli):
    status, _, errors = cli("count", "modern", "--drop", "search.futility")
    assert status == 2
    assert "--search engine" in errors


def test_setting_and_dropping_compile_nothing():
    before = search_one("modern", BENCH[0], 7, extends="engine").nodes
    compiled = set(hooks._ADDRESSES)
    changed = workbench.search("engine", set={"search.futility.margin": 5}, drop="null_move")
    assert search_one("modern", BENCH[0], 7, extends=changed).nodes != before
    assert set(hooks._ADDRESSES) == compiled


def test_a_later_setting_leaves_the_identity_alone_until_it_is_changed():
    from dataclasses import dataclass

    from workbench.kernel.settings import Settings

    @dataclass(frozen=True)
    class Later(Settings):
        contempt: int = 0

    assert Later(lmr=True).identity == Settings(lmr=True).identity != Later(lmr=True, contempt=1).identity
