"""Prints each screen's record, from the rows that measure.py wrote."""

from pathlib import Path

import numpy as np
import pandas as pd

CLEAR = 10  # Elo


def record(rows):
    """A screen's call turns round with the sides, so it is right in both directions or in neither."""
    call, clear = (rows.low > 0).astype(int) - (rows.high < 0), rows.elo.abs() >= CLEAR
    agrees, real = (call * np.sign(rows.elo))[clear], rows[rows.elo != 0]
    return pd.Series(
        {
            "right": sum(agrees > 0),
            "wrong": sum(agrees < 0),
            "no call": sum(agrees == 0),
            "rank correlation": f"{real.gain.rank().corr(real.elo.rank()):+.2f}",
            "calls on controls": f"{sum(call[rows.elo == 0] != 0)} of {sum(rows.elo == 0)}",
        }
    )


def records(name):
    return pd.read_csv(Path(__file__).with_name(f"{name}.csv")).groupby("screen", sort=False).apply(record)


if __name__ == "__main__":
    for path in sorted(Path(__file__).parent.glob("*.csv")):
        print(path.stem, records(path.stem).to_string(), sep="\n", end="\n\n")
