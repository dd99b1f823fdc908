"""Builds Ethereal with the add-on, trains it, tunes its scale, and plays it against itself without.

It takes about half an hour, and goes on where it was stopped.
"""

from build import BUILD, GAMES, build, ethereal

import workbench

TRAINED = BUILD / "trained" / "best.toml"

if not TRAINED.exists():
    build("tournament")
    sizes = {"depth": 13, "limit": 400, "validation_limit": 80, "density": 400}
    print(workbench.train(ethereal(AddOnScale=0), model="patterns", out=TRAINED.parent, **sizes))
build(TRAINED)

sizes = {"nodes": 20_000, "games": 300, "test_games": 100, "draw": GAMES["draw"]}
scale = {"AddOnScale": [2_000, 30_000]}
print(tuned := workbench.tune(start=ethereal(), parameters=scale, objective="games", out=BUILD / "spsa", **sizes))

sizes = {"nodes": 20_000, "games": 300, "positions": "openings-train"}
print(check := workbench.match(tuned.best, ethereal(), out=BUILD / "scales", **sizes, **GAMES))
best = tuned.best if check.decision.action == "use it" else ethereal()
sides = best.named("add-on"), ethereal(AddOnScale=0).named("plain")
ladder = {"nodes": [5_000, 20_000], "equal_time": True, "games": 300, "positions": "openings-test"}
print(workbench.match(*sides, out=BUILD / "ladder", **ladder, **GAMES))
