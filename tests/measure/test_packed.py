import pickle

import pytest

from workbench.measure.packed import PackedRows


@pytest.mark.parametrize("rows", [[], [[1, 2], [3, 4], [5, 6]], [[0, 2**40]]])
def test_packed_rows_read_like_their_list(rows):
    packed = pickle.loads(pickle.dumps(PackedRows(rows)))
    assert (list(packed), packed[1:], list(reversed(packed)), len(packed)) == (rows, rows[1:], rows[::-1], len(rows))
    assert packed == rows
    assert packed != [*rows, [7, 8]]
