"""A count's totals and text, which are made without pandas."""

import pandas as pd

import workbench


def test_the_totals_are_those_that_pandas_finds():
    counts = workbench.count(["classical", "hash"], limit=7, depth=[2, 3], cache=False)
    columns = ["nodes", "main_nodes", "quiescence_nodes", "budget_hit", "seconds"]
    expected = counts.frame.groupby(["orderer", "depth"], sort=False)[columns].sum().reset_index()
    pd.testing.assert_frame_equal(counts.totals[list(expected)], expected)
