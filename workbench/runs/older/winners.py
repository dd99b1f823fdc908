"""A winner's file without `[chosen_on]`. While it lies in the folder of its study or training, that folder tells."""

from collections.abc import Iterator
from pathlib import Path

from workbench import suites
from workbench.runs import layout
from workbench.runs.older.peeking import head_of
from workbench.sides.side import Side
from workbench.suites import Suite, marks

WINNERS = ("best.toml", "trimmed.toml")
CHOOSING = ("train", "validation")


def _choosing_sets(folder: Path) -> Iterator[Suite]:
    study = head_of(folder / layout.SUMMARY)
    labels = dict(zip(CHOOSING, head_of(folder / layout.TRAINING).get("sets", ()), strict=False))
    if study.get("winner"):
        labels = study.get("provenance", {}).get("positions", {})
    for part in labels.keys() & CHOOSING:
        label = labels[part]
        if (folder / f"{part}.epd").exists():
            yield suites.load(folder / f"{part}.epd")
        elif label["name"] in suites.bundled_names():
            yield suites.load(label["name"], limit=label["count"])


def knowing_its_positions(side: Side) -> Side:
    is_bare_winner = isinstance(side.source, str | Path) and Path(side.source).name in WINNERS and not side.chosen_on
    if not is_bare_winner:
        return side
    return side.also_chosen_on(marks.chosen_on(_choosing_sets(Path(str(side.source)).parent)))
