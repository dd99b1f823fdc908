"""`--grow`: fitting a step to an orderer, and the study that races the steps."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support import flat
from workbench import InputError
from workbench.measure import kernel_searcher
from workbench.orderers.term import known_terms
from workbench.tuning.growing.catalogue import built_in_documents
from workbench.tuning.growing.fitting import DoesNotApply, Fitter
from workbench.tuning.growing.step import Step

pytestmark = pytest.mark.filterwarnings("ignore:the training set")
BUILT_IN = {name: Step.parse(document, name) for name, document in built_in_documents().items()}
HOBBY = Path(__file__).parents[2] / "benchmarks/problems/hobby.toml"


@pytest.fixture
def costs(monkeypatch):
    """A search's time is its nodes, times any factor that this dictionary has for one of its orderer's terms."""
    factors = {}
    read_count = kernel_searcher.read_count

    def with_made_up_time(player, finished, _seconds):
        count = read_count(player, finished, 0)
        orderer = player.program.orderer
        names = [*orderer.terms, *(name for name, value in orderer.switches.items() if value)]
        return replace(
            count, seconds=count.nodes * 1e-7 * max([factors[name] for name in names if name in factors], default=1)
        )

    monkeypatch.setattr(kernel_searcher, "read_count", with_made_up_time)
    return factors


@pytest.fixture
def grow(tmp_path, positions, costs):
    def run(*steps, out="study", **keys):
        sets = {"train": positions[:280], "validation": positions[280:340], "test": positions[340:]}
        usual = {"start": "mvv-lva", "depth": [2, 3], "searches": 16_000, "skip_steps": "*", "add_steps": steps}
        quick = {"transfer": [], "ties": 0, "progress": False, "report": False, "jobs": 1}
        return workbench.tune(grow=True, out=tmp_path / out, **sets | usual | quick | keys)

    return run


def path_of(tuning):
    return [step.name for step in tuning.findings.growth.path]


def nodes(orderer, positions, depth=3):
    return workbench.count(orderer, positions, depth, progress=False).frame.nodes.tolist()


def test_it_finds_what_an_order_lacks_and_compare_confirms_the_path(grow, positions):
    tuning = grow("hash-move", "killers", "underpromotions", report=True)
    assert sorted(path_of(tuning)) == ["hash-move", "killers"] and tuning.decision.action == "use it"
    assert [step.name for step in tuning.findings.growth.passed_over] == ["underpromotions"]
    first, last = tuning.findings.growth.path
    assert first.nodes.ratio * last.nodes.ratio == pytest.approx(last.nodes_so_far.ratio)
    again = workbench.compare("mvv-lva", tuning.best_file, positions=positions[340:], depth=[2, 3])
    assert again.findings.rivals[tuning.best.name].pooled.nodes.ratio == pytest.approx(tuning.findings.test.ratio)
    assert "killers after captures" in flat(str(tuning)) and tuning.study.best_params["killers"] is True
    assert "The other steps" in (tuning.folder / "report.html").read_text()


def test_a_step_must_repay_its_time(grow, costs):
    costs["killer"] = 3
    tuning = grow("killers")
    [killers] = tuning.findings.growth.passed_over
    assert killers.nodes.verdict == "better" and killers.time.verdict == "worse"
    assert (path_of(tuning), tuning.decision.action) == ([], "keep the original")
    assert "No step gained enough to be worth its cost." in str(tuning)


def test_a_part_that_only_costs_time_is_dropped_and_the_verdict_is_on_time(grow, costs):
    costs["underpromoted"] = 1.3
    idle = {
        "rule": [{"name": "idle", "when": ["underpromoted == 9"]}],
        "terms": {"underpromoted": {"use": "promotion"}},
    }
    tuning = grow(start=workbench.orderer("mvv-lva").extended(idle), skip_steps=["[!d]*", "drop term*"])
    assert path_of(tuning) == ["drop rule.idle"]
    assert (tuning.findings.objective, tuning.decision.action) == ("time", "use it")


def test_a_killed_study_goes_on_to_the_same_path_and_its_experiment_repeats_it(grow, tmp_path):
    whole = grow("hash-move", "killers")
    cut = tmp_path / "cut"
    cut.mkdir()
    shutil.copy(whole.folder / "run.json", cut)
    for name in ("probes.jsonl", "study.log"):
        journal = (whole.folder / name).read_bytes()
        (cut / name).write_bytes(journal[: random.Random(name).randrange(len(journal))])
    resumed = grow("hash-move", "killers", out="cut")
    assert resumed.findings.growth == whole.findings.growth and resumed.frame.equals(whole.frame)
    again = workbench.tune(whole.folder / "experiment.toml", out=tmp_path / "again", report=False, progress=False)
    assert str(again.best) == str(whole.best)
    with pytest.raises(InputError, match="these differ: the steps"):
        grow("killers")


def test_a_plug_ins_term_is_a_step_with_either_sign(grow, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.tuning.growing.catalogue.known_terms", lambda: {"badness": known_terms()["badness"]})
    (tmp_path / "mine.py").write_text(
        "import workbench\n@workbench.term\ndef badness(node, move):\n    return -move.placement_gain\n"
    )
    workbench.load_plugin(tmp_path / "mine.py")
    try:
        tuning = grow()
    finally:
        del known_terms()["badness"]
    assert tuning.best.parameters["rule.quiets.add.badness"] < 0
    assert tuning.findings.provenance.plugins.load


@pytest.mark.parametrize("start", [HOBBY, "vipermate", "rank"], ids=["hobby", "vipermate", "rank"])
def test_making_room_for_a_step_changes_no_count(start, positions):
    """The new rule never matches, and the new term is then given no weight."""
    orderer = workbench.orderer(start)
    fitter = Fitter(orderer, positions[:4], 3)
    never = Step.parse({"name": "never", "rule": [{"when": ["promotion == 9"]}]}, "never")
    variants = [variant.orderer for variant in fitter.variants(never)]
    for variant in fitter.variants(BUILT_IN["piece-squares"]):
        variants.append(variant.orderer.without("term.piece_square"))
    assert len(variants) >= 3
    before = nodes(orderer, positions[4:10], 2)
    assert all(nodes(variant, positions[4:10], 2) == before for variant in variants)


def test_a_step_is_fitted_alike_to_any_scale(positions):
    small = workbench.orderer(HOBBY)
    large = small.with_parameters(
        {"rule.captures.base": 10**8, "rule.killers.base": 7 * 10**7, "rule.quiets.add.history": 64}
    )
    for name in ("losing-captures", "piece-squares"):
        fitted = [Fitter(orderer, positions[:4], 4).variants(BUILT_IN[name]) for orderer in (small, large)]
        counts = [[nodes(variant.orderer, positions[4:8], 4) for variant in variants] for variants in fitted]
        assert counts[0] == counts[1] and len({tuple(count) for count in counts[0]}) > 2


@pytest.mark.parametrize("name", ["hash-move", "killers", "losing-captures", "countermove", "history"])
def test_a_step_that_the_orderer_has_is_not_tried(name, positions):
    with pytest.raises(DoesNotApply, match="already"):
        Fitter(workbench.orderer("classical"), positions[:2], 2).variants(BUILT_IN[name])


def test_a_step_waits_for_what_it_needs(positions):
    with pytest.raises(DoesNotApply, match="needs hash_move first"):
        Fitter(workbench.orderer("mvv-lva"), positions[:2], 2).variants(BUILT_IN["winning-checks"])


def test_each_built_in_step_says_what_it_does_and_names_real_terms():
    for name, step in BUILT_IN.items():
        assert step.description.endswith(".") and step.alone(name).name == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("add = { pice_square = 1 }", "did you mean 'piece_square'"),
        ("add = { piece_square = 3 }", "the weight is fitted"),
        ("add = { see = 1, history = 1 }", "one term"),
        ('description = "Nothing."', "changes nothing"),
        ('[[rules]]\nwhen = ["killer"]', "did you mean 'rule'"),
        ('[[rule]]\nwhen = ["see <"]', "is not a condition"),
        ("format = 2\nhash_move = true", "format"),
    ],
)
def test_a_bad_step_is_refused_with_its_file(grow, tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        grow(tmp_path / "mine.toml")


def test_a_users_step_that_does_not_apply_is_not_passed_over_in_silence(grow):
    with pytest.warns(workbench.InputWarning, match="mine cannot be applied to the current orderer: .*killer.slot"):
        grow({"name": "mine", "set": {"killer.slot": 3}})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"parameters": "killer.slots"}, "tune its best.toml"),
        ({"sampler": "tpe"}, "by its own method"),
        ({"objective": "games"}, "add --confirm"),
        ({"skip_steps": "kilers"}, "did you mean 'killers'"),
        ({"add_steps": "kilers"}, "did you mean 'killers'"),
    ],
)
def test_what_growth_has_no_use_for_is_refused(grow, keys, cause):
    with pytest.raises(InputError, match=cause):
        grow(**keys)


def test_only_an_orderer_can_grow(grow, bowl):
    with pytest.raises(InputError, match="bowl is not an orderer"):
        grow(start=bowl())
