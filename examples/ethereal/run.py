"""Builds Ethereal with the add-on, trains it, tunes its scale, and plays it against itself without.

It goes on where it was stopped. The last two matches take hours. Their openings serve nothing else:

    workbench positions build ../shared/games/book_1.02.pgn.gz --out examples/ethereal --seed 6 --sets openings=1000 \\
        --min-ply 16 --max-ply 24 --exclude tests/cases/bench.fen positions/*.epd results/tournament/openings.epd
"""

from build import BUILD, HERE, build

import workbench

TRAINED = BUILD / "trained" / "best.toml"
DRAW = (35, 6, 12)


def ethereal(**options):
    return workbench.searcher(f"uci:'{BUILD / 'ethereal'}'").with_parameters({"MoveOverhead": 10, **options})


if not TRAINED.exists():
    build("tournament")
    sizes = {"depth": 11, "limit": 400, "validation_limit": 80, "density": 400}
    print(workbench.train(ethereal(AddOnScale=0), model="patterns", out=TRAINED.parent, **sizes))
build(TRAINED)

sizes = {"nodes": 10_000, "games": 400, "test_games": 100, "draw": DRAW}
scale = {"AddOnScale": [2_000, 30_000]}
print(tuned := workbench.tune(start=ethereal(), parameters=scale, objective="games", out=BUILD / "spsa", **sizes))

sides = tuned.best.named("add-on"), ethereal(AddOnScale=0).named("plain")
for name, limit in {
    "ladder": {"nodes": [5_000, 20_000], "equal_time": True, "games": 300, "positions": "openings-test"},
    "2+0.02": {"tc": "2+0.02", "games": 2_000, "positions": HERE / "openings.epd"},
    "8+0.08": {"tc": "8+0.08", "games": 1_000, "positions": HERE / "openings.epd"},
}.items():
    print(workbench.match(*sides, adjudicate=500, draw=DRAW, out=BUILD / name, **limit))
