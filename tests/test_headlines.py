"""The README's headline figures are those in results/."""

import json
from pathlib import Path

import pandas as pd

from workbench.judging.strength import RECORD

ROOT = Path(__file__).parents[1]


def rows(name, query=None):
    frame = pd.read_csv(ROOT / "results" / name)
    return frame.query(query) if query else frame


def headlines():
    older = rows("engine-2026/matches.csv", "match == 'against engine'").iloc[0]
    yield f"by {older.elo:.0f} Elo ({older.low:.0f} to {older.high:.0f}) at 2+0.02"

    fast, slow = rows("tournament/matches.csv", "orderer == 'tournament' and games == 2000").itertuples()
    yield (
        f"by {fast.elo:.0f} Elo ({fast.low:.0f} to {fast.high:.0f}) at {fast.movetime} ms a move, over 2,000 games, "
        f"and by {slow.elo:.0f} ({slow.low:.0f} to {slow.high:.0f}) at {slow.movetime} ms"
    )

    small = rows("add-on/matches.csv").iloc[0]
    fast, slow = (
        f"{clock.elo:+.0f} ({clock.low:+.0f} to {clock.high:+.0f}) in {clock.games:,}"
        for clock in rows("add-on/clock.csv").itertuples()
    )
    yield f"win {small.elo:.0f} Elo at 5,000 nodes a move, but score {fast} games at 2+0.02, and {slow} at 8+0.08"

    patches = rows("screens/weiss.csv")
    yield f"more than {(patches.low > 0).groupby(patches.screen).sum().max()} of {patches.change.nunique()} published"

    tuned = json.loads((ROOT / "results/margins/nodes.json").read_text())
    yield f"saves {1 - tuned['test']['ratio']:.0%} of them and loses {-tuned['confirmation']['elo']:.0f} Elo"

    champion = rows("champion/champion-test.csv", "depth == 6").ratio.item()
    yield f"needs {champion:.2f} of the nodes"

    speed = rows("speed/speed.csv").set_index("measure")["median"]["classical against the C++ yardstick"]
    yield f"runs at [{speed:.2f} of the speed]"


def test_each_headline_is_its_results_figure():
    section = (ROOT / "README.md").read_text().partition("## Headline figures")[2].partition("\n## ")[0]
    bullets = [" ".join(bullet.split()) for bullet in section.split("\n- ")[1:]]
    for bullet, figures in zip(bullets, headlines(), strict=True):
        assert figures in bullet


def test_the_audit_quotes_its_own_record():
    games = rows("calibration/games.csv", "half == 'held-out' and nodes == 1500 and low * high > 0")
    calls = rows("calibration/held-out.csv").set_index("variant").strength[games.variant]
    agrees = calls.map({"stronger": 1, "weaker": -1}).to_numpy() * games.elo.to_numpy()
    assert f"{(agrees > 0).sum()} of {len(games)} clear results" in RECORD
    assert not (agrees < 0).any() and (games.elo < 0).all()
