"""A program written against a release keeps working. `record.py` made the snapshot; additions are allowed."""

import warnings

import pytest

import workbench
from tests.release import survey
from workbench.cli import options
from workbench.results import tabulating

RELEASES = survey.recorded("surface.json")
RELEASED = RELEASES["93ccf95"]


def results(folder):
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        patch.setenv("WORKBENCH_DATA", str(folder.with_name("data")))
        warnings.simplefilter("ignore", workbench.InputWarning)
        return survey.results(folder)


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return survey.vocabulary() | survey.flags() | results(tmp_path_factory.mktemp("calls")) | survey.names()


def newly_lost(today, before, after):
    """The keys that are lost once the facts `before` have become those `after`."""
    changed = {key: value for key, value in today.items() if key not in before} | after
    return set(survey.lost(RELEASED, changed)) - set(survey.lost(RELEASED, today))


@pytest.mark.parametrize("release", RELEASES)
def test_all_that_a_release_offered_is_still_there(today, release):
    assert survey.lost(RELEASES[release], today) == {}


def test_a_lost_flag_is_noticed(today, monkeypatch):
    before = survey.flags()
    monkeypatch.setattr(options, "add_depth", lambda parser, **_: parser.add_argument("--plies"))
    lost = newly_lost(today, before, survey.flags())
    assert lost == {f"workbench {command} --depth" for command in ("count", "compare", "perft")}


def test_a_lost_column_is_noticed(today, monkeypatch, tmp_path):
    rows = tabulating._rows
    monkeypatch.setattr(tabulating, "_rows", lambda *given: [it for it in rows(*given) if it.pop("path_draws") >= 0])
    assert newly_lost(today, {}, results(tmp_path)) == {"count.frame columns"}


@pytest.mark.parametrize(
    ("changed", "lost"),
    [
        (lambda: None, "workbench.list_orderers(source)"),
        (lambda orderer=None: None, "workbench.list_orderers(source)"),
        (lambda *, source=None: None, "workbench.list_orderers(source)"),
        (lambda kind=None, source=None: None, "workbench.list_orderers(source)"),
        (lambda source="modern": None, "workbench.list_orderers(source)"),
        (lambda source=None, *, kind: None, "workbench.list_orderers requires"),
        (lambda source=None, kind=None: None, None),
    ],
    ids=["dropped", "renamed", "keyword-only", "moved", "another default", "one more required", "one more optional"],
)
def test_a_changed_argument_is_noticed(today, monkeypatch, changed, lost):
    before = survey.names()
    monkeypatch.setattr(workbench, "list_orderers", changed)
    assert newly_lost(today, before, survey.names()) == {lost} - {None}


def test_a_lost_fact_of_a_plug_ins_view_is_noticed(today, monkeypatch):
    # A copy, since a member that is taken from the class and put back moves to the end of the reference's table.
    members = {name: member for name, member in vars(workbench.Move).items() if name != "victim"}
    monkeypatch.setattr(workbench, "Move", type("Move", workbench.Move.__bases__, members))
    assert newly_lost(today, {}, survey.names()) == {"workbench.Move has"}
