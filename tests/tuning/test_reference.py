import pytest

import workbench
from tests.support import flat

SMALL = {"trials": 3, "transfer": [], "ties": 0}


def test_a_reference_is_weighed_on_test_as_compare_weighs_it(tune, sets):
    keys = {"start": "vipermate", "parameters": "mvv_lva.table.pawn.*", "search": {"table_bits": 10}, **SMALL}
    tuning = tune(reference="classical", **keys)
    found, options = tuning.summary["reference"], {"positions": sets["test"], "depth": 2, "search": keys["search"]}
    for name, pair in (("against_start", ("vipermate", "classical")), ("winner_against", ("classical", tuning.best))):
        assert found[name]["ratio"] == pytest.approx(workbench.compare(*pair, **options).frame.ratio[0])
    assert "classical against the start 60 " in flat(tuning)
    again = workbench.tune(
        tuning.folder / "experiment.toml", out=tuning.folder.with_name("again"), jobs=1, report=False
    )
    assert again.summary["reference"] == found


def test_a_reference_can_be_added_to_a_finished_study(tune, bowl):
    plain, ideal = tune(), bowl({"x": 7, "y": -3.0, "flag": True})
    beside = tune(reference=ideal)
    assert plain.summary["reference"] is None
    assert beside.frame.equals(plain.frame)
    assert beside.summary["looks"] == 1
    assert beside.summary["reference"]["against_start"]["ratio"] == pytest.approx(0.533, abs=0.01)  # exp(-0.63)
    assert [row[0] for row in beside.tables["reference"].rows] == ["bowl against the start", "the winner against bowl"]
    assert "the winner against bowl 60 +" in flat(beside)


def test_a_bad_reference_is_refused_before_any_trial(tune, tmp_path):
    with pytest.raises(workbench.InputError, match=r"reference: .*clasical"):
        tune(reference="clasical")
    assert not (tmp_path / "study").exists()
