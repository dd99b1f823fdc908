"""The README's headline figures are those in results/."""

from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]


def rows(name, query=None):
    frame = pd.read_csv(ROOT / "results" / name)
    return frame.query(query) if query else frame


def headlines():
    older = rows("engine-2026/matches.csv", "match == 'against engine'").iloc[0]
    yield f"by {older.elo:.0f} Elo ({older.low:.0f} to {older.high:.0f}) at 2+0.02"

    fast, slow = rows("tournament/matches.csv", "orderer == 'tournament'").itertuples()
    yield (
        f"by {fast.elo:.0f} Elo ({fast.low:.0f} to {fast.high:.0f}) at {fast.movetime} ms a move, "
        f"and by {slow.elo:.0f} ({slow.low:.0f} to {slow.high:.0f}) at {slow.movetime} ms"
    )

    champion = rows("champion/champion-test.csv", "depth == 6").ratio.item()
    yield f"needs {champion:.2f} of the nodes"

    speed = rows("speed/speed.csv").set_index("measure")["median"]["classical against the C++ yardstick"]
    yield f"runs at [{speed:.2f} of the speed]"


def test_each_headline_is_its_results_figure():
    section = (ROOT / "README.md").read_text().partition("## Headline figures")[2].partition("\n## ")[0]
    bullets = [" ".join(bullet.split()) for bullet in section.split("\n- ")[1:]]
    for bullet, figures in zip(bullets, headlines(), strict=True):
        assert figures in bullet
