"""The README's headline figures are those in results/."""

from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]


def rows(name, query=None):
    frame = pd.read_csv(ROOT / "results" / name)
    return frame.query(query) if query else frame


def headlines():
    saved = 100 * (1 - rows("overfit/summary.csv").groupby("case")[["train_ratio", "ratio"]].median())
    one, guarded = saved.loc["1"], saved.loc["guards"]
    yield (
        f"claims to save {one.train_ratio:.1f}% of the nodes, and saves {one.ratio:.1f}%](results/overfit/README.md). "
        f"With our guards it claims {guarded.train_ratio:.1f}%, and saves {guarded.ratio:.1f}%"
    )

    studies = rows("tuners/studies.csv", "problem == 'tune-hobby' and method == 'ours' and searches == 12_000")
    yield f"saves {1 - studies.ratio.median():.1%}"

    bbc = rows("own-source/bbc.csv", "depth == 5").ratio.item()
    yield f"saves {1 - bbc:.0%} of the nodes"

    champion = rows("champion/champion-test.csv", "depth == 6").ratio.item()
    yield f"needs {champion:.2f} of the nodes"

    speed = rows("speed/speed.csv").set_index("measure")["median"]["classical against the C++ yardstick"]
    yield f"runs at [{speed:.2f} of the speed]"


def test_each_headline_is_its_results_figure():
    section = (ROOT / "README.md").read_text().partition("## Headline figures")[2].partition("\n## ")[0]
    bullets = [" ".join(bullet.split()) for bullet in section.split("\n- ")[1:]]
    for bullet, figures in zip(bullets, headlines(), strict=True):
        assert figures in bullet
