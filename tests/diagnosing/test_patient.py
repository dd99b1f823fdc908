"""Each fault of benchmarks/patient.cpp is found by its check, and a sound order has no finding."""

import chess
import pytest

import workbench
from tests.support import cases, flat

LINES = 250_000
NEEDS_ALL_LINES = ("sound", "promotions-quiet", "history-outgrows")
SOUND_ORDER = "the hash move, captures by victim and then attacker, two killers, history."


def diagnosed(patient, fault):
    size = {} if fault in NEEDS_ALL_LINES else {"lines": LINES}
    return workbench.diagnose(patient(fault), progress=False, **size)


def test_a_sound_order_has_no_finding(patient):
    diagnosis = diagnosed(patient, "sound")
    assert set(diagnosis.frame.verdict) == {"holds"}
    assert diagnosis.order == SOUND_ORDER
    assert "No fault was found" in flat(diagnosis)


@pytest.mark.parametrize("row", cases("faults.tsv"), ids=lambda row: row["fault"])
def test_a_fault_is_found_by_its_check(row, patient):
    diagnosis = diagnosed(patient, row["fault"])
    [order] = diagnosis.findings.orders
    result = order.result_of(row["check"])
    assert result.is_finding
    wastes = [finding.waste or 0 for finding in order.findings]
    assert wastes == sorted(wastes, reverse=True)
    assert 0 <= wastes[0] <= 1
    if row["check"] != "new-game":
        board = chess.Board(result.example.fen)
        *before, last = [board.parse_san(move).uci() for move in result.example.tried]
        assert before and last == result.example.move
    if row["fault"] == "history-outgrows":
        assert "It gets worse as the search grows" in flat(diagnosis)
    if row["fault"] in ("swapped", "ascending", "no-capture-base"):
        assert row["check"] in diagnosis.faults
    if row["fault"] in ("hash-unused", "quiescence-unsorted", "promotions-quiet", "en-passant-quiet", "history-kept"):
        assert [finding.check for finding in order.findings] == [row["check"]]  # nothing else takes the blame
