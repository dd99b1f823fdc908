"""Builds Ethereal with the add-on, trains it, and plays it against itself without. It goes on where it was stopped."""

from build import BUILD, build

import workbench

TRAINED = BUILD / "trained" / "best.toml"
ENDINGS = {"adjudicate": 500, "draw": (35, 6, 12)}


def ethereal(**options):
    return workbench.searcher(f"uci:'{BUILD / 'ethereal'}'").with_parameters({"MoveOverhead": 10, **options})


if not TRAINED.exists():
    build("tournament")
    sizes = {"depth": 11, "limit": 400, "validation_limit": 80, "density": 400}
    print(workbench.train(ethereal(AddOnScale=0), model="patterns", out=TRAINED.parent, **sizes))
build(TRAINED)
plain = ethereal(AddOnScale=0).named("plain")

# The add-on costs most where it pays least, next to the leaves. Small games choose the least depth.
screens = {}
for depth in (1, 2):
    side, folder = ethereal(AddOnDepth=depth).named(f"from depth {depth}"), BUILD / f"screen-{depth}"
    how = {"nodes": 10_000, "equal_time": True, "games": 300, "positions": "openings-train"}
    print(screen := workbench.match(side, plain, out=folder, **how, **ENDINGS))
    screens[screen.frame.elo[0]] = side

how = {"tc": "2+0.02", "games": 400, "positions": "openings-test"}
print(workbench.match(screens[max(screens)], plain, out=BUILD / "clock", **how, **ENDINGS).details())
