"""Reading the probe's line. tests/porting/test_probe.py has the probes that print it."""

import pytest

from tests.support import FORMATS
from workbench import InputError
from workbench.engines import probe


def test_format_1_is_read_and_two_reports_add_up():
    line = (FORMATS / "probe-1.txt").read_text().strip()
    once, twice = (probe.read([line] * times, "engine") for times in (1, 2))
    by_depth = sum(count for name, count in once.counters.items() if name.startswith("cutoffs_by_depth."))
    assert sum(once.cutoffs_by_index) == sum(once.cutoffs_by_rule.values()) == by_depth > 0
    assert once.counters["audited_cutoffs"] > 0
    assert twice.counters == {name: 2 * count for name, count in once.counters.items()}


def test_any_counter_may_be_left_out_and_late_places_are_joined():
    profile = probe.read([f'{probe.PREFIX}{{"cutoffs_by_index": {[1] * 20}}}'], "engine")
    assert (profile.cutoffs_by_index, profile.counters) == ([1] * 15 + [5], {})


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ('{"format":1readyok', "not JSON"),
        ("[]", "expected a table"),
        ('{"format": 2, "new": 1}', "needs a newer release"),
        ('{"cutoff_by_depth": []}', "did you mean 'cutoffs_by_depth'"),
        ('{"cutoffs_by_depth": {"1": 2}}', "cutoffs_by_depth: expected a list"),
        ('{"waste_by_stage": {"quiets": 18446744073709551615}}', "waste_by_stage: .* out of range"),
        ('{"audited_cutoffs": 0.5}', "audited_cutoffs: expected a whole number"),
        ('{"cutoffs_by_depth": [0, 5], "first_cutoffs_by_depth": [0, 50]}', "50 first-move cutoffs of 5, at depth 1"),
        ('{"cutoffs_by_depth": [5], "cutoffs_by_index": [7, 1]}', "add up differently"),
        ('{"cutoffs_by_stage": {"a": 1}, "waste_by_stage": {"b": 9}}', "at 'b', where there was no cutoff"),
        (r'{"cutoffs_by_stage": {"\ud800": 1}}', "is not text"),
        (r'{"missed_by_rule": {"x\udfff": 1}}', "is not text"),
    ],
)
def test_a_bad_report_is_refused(report, message):
    with pytest.raises(InputError, match=f"^engine: .*{message}"):
        probe.read([probe.PREFIX + report], "engine")
