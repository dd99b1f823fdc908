"""The README's headline figures are those in results/, and today's code still gives a sample of those results."""

import tomllib
from pathlib import Path

import pandas as pd
import pytest

import workbench

ROOT = Path(__file__).parents[1]
NO_TEST = {"test": {"from": "test", "limit": 1}, "transfer": [], "ties": 0, "report": False}  # it plays no part here

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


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

    grown = rows("growing/winners.csv", "start == 'hobby'").iloc[0]
    nodes, time = (1 - grown[f"{unit} against start"] for unit in ("nodes", "time"))
    yield f"saves {nodes:.0%} of a first engine's nodes, and {time:.0%} of its time"

    studies = rows("tuners/studies.csv", "problem == 'tune-hobby' and method == 'ours' and searches == 12_000")
    yield f"saves {1 - studies.ratio.median():.1%}"

    bbc = rows("own-source/bbc.csv", "depth == 5").ratio.item()
    yield f"saves {1 - bbc:.0%} of the nodes"

    champion = rows("champion/champion-test.csv", "depth == 6").ratio.item()
    yield f"needs {1 - champion:.0%} fewer nodes"

    speed = rows("speed/speed.csv").set_index("measure")["median"]["classical against the C++ yardstick"]
    yield f"runs [{speed:.2f} times as fast]"


def test_each_headline_is_its_results_figure():
    section = (ROOT / "README.md").read_text().partition("## Headline figures")[2].partition("\n## ")[0]
    bullets = [" ".join(bullet.split()) for bullet in section.split("\n- ")[1:]]
    for bullet, figures in zip(bullets, headlines(), strict=True):
        assert figures in bullet


def test_the_readmes_diagnosis_is_the_published_one():
    lines = [line.split() for line in (ROOT / "README.md").read_text().splitlines()]
    for row in rows("diagnosis/checks.csv", "commit == 'fcc2ace'").head(3).itertuples():
        [words] = [words for words in lines if words[:1] == [row.check]]
        assert words[1].rstrip(":") == row.verdict
        assert {f"{row.share:.0%}", f"{row.cases:,}"} <= set(words)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_study_on_one_position_still_claims_what_was_published(seed, tmp_path):
    experiment = tomllib.loads((ROOT / "experiments/overfit.toml").read_text())
    keys = {key: value for key, value in experiment.items() if key not in ("command", "cases")}
    study = workbench.tune(**keys | NO_TEST, train=experiment["cases"]["1"]["train"], seed=seed, out=tmp_path, jobs=1)
    published = rows("overfit/summary.csv", f"case == '1' and seed == {seed}")
    assert study.findings.train.ratio == pytest.approx(published.train_ratio.item(), abs=1e-6)


def test_the_tuner_still_finds_the_published_gain_in_a_first_engine(tmp_path):
    """At half of the headline's budget. Its winner was judged on other positions, so the intervals need only meet."""
    problem = ROOT / "benchmarks/problems/tune-hobby.toml"
    study = workbench.tune(problem, searches=6000, **NO_TEST, out=tmp_path, jobs=1)
    published = rows("tuners/studies.csv", "problem == 'tune-hobby' and method == 'ours' and searches == 6000").iloc[0]
    assert study.findings.trials.searches == published.spent
    found = workbench.compare(problem.with_name("hobby.toml"), study.best, depth=4, limit=300, jobs=1).frame.iloc[0]
    assert found.low < published.high and published.low < found.high < 1


def test_the_readmes_path_is_the_published_one_and_its_winner_still_gains():
    lines = [line.split() for line in (ROOT / "README.md").read_text().splitlines()]
    for row in rows("growing/paths.csv", "start == 'hobby'").itertuples():
        [words] = [words for words in lines if words[:-2] == [row.step, *row.fit.split()]]
        shown = [1 + float(word.rstrip("%")) / 100 for word in words[-2:]]
        assert shown == pytest.approx([row.nodes, row.time], abs=0.0006)
    published = rows("growing/winners.csv", "start == 'hobby'")["nodes against start at depth 5"].item()
    start, grown = ROOT / "benchmarks/problems/hobby.toml", ROOT / "results/growing/hobby-grown.toml"
    found = workbench.compare(start, grown, positions="games", depth=5, limit=100, jobs=1)
    assert found.frame.low.item() < published < found.frame.high.item() < 1


def test_the_champion_still_needs_about_half_of_the_nodes():
    published = rows("champion/champion-validation.csv", "depth == 6").ratio.item()
    found = workbench.compare("classical", "champion", depth=6, limit=40, jobs=1).frame.iloc[0]
    assert found.low < published < found.high < 1
