"""The share of a grid's time that goes into searching, for 100 small cells: python benchmarks/grid.py"""

import sys
import tempfile
import time
from pathlib import Path

import workbench

WANTED = 0.75
GRID = f"""
command = "count"
orderer = "classical"
depth = 4
limit = 100
cache = false

[grid]
rule.killers.base = {list(range(1000, 11_000, 1000))}
rule.quiets.add.history = {list(range(1, 11))}
"""

if __name__ == "__main__":
    workbench.count("classical", "startpos", 1, cache=False)  # imports and compiles
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "grid.toml")
        file.write_text(GRID)
        began = time.perf_counter()
        rows = workbench.run(file, out=Path(folder, "run"), jobs=1, progress=False).frame
        total = time.perf_counter() - began
    share = rows.seconds.sum() / total
    print(f"{rows.seconds.sum():.1f} of {total:.1f} s in the search, {share:.0%}")
    sys.exit(1 if share < WANTED else 0)
