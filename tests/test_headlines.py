"""The README's headline figures are those in results/."""

import json
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]


def rows(name, query=None):
    frame = pd.read_csv(ROOT / "results" / name)
    return frame.query(query) if query else frame


def headlines():
    fast, slow = rows("tournament/matches.csv", "orderer == 'tournament' and games == 2000").itertuples()
    yield (
        f"by {fast.elo:.0f} Elo ({fast.low:.0f} to {fast.high:.0f}) at {fast.movetime} ms a move, over 2,000 games, "
        f"and by {slow.elo:.0f} ({slow.low:.0f} to {slow.high:.0f}) at {slow.movetime} ms"
    )

    glaurung, toga = (rows(f"engine/{name}.csv").elo.item() for name in ("glaurung", "toga2"))
    yield f"Glaurung by {glaurung:.0f} Elo and Toga II by {toga:.0f}"

    games = rows("calibration/games.csv", "half == 'held-out' and nodes == 1500 and low * high > 0")
    calls = rows("calibration/held-out.csv").set_index("variant").strength[games.variant]
    agrees = calls.map({"stronger": 1, "weaker": -1}).to_numpy() * games.elo.to_numpy()
    yield f"gets {(agrees > 0).sum()} of the {len(games)} clear results of games right, and {(agrees < 0).sum()} wrong"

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
