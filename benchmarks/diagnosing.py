"""The time and memory of `diagnose`, on the engine of patient.cpp: python benchmarks/diagnosing.py

Each size runs in a process of its own. The seconds are that process's CPU time, for following the trace and for
the checks. The engine prints its lines meanwhile, on another core.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import workbench
from benchmarks.reading import measure
from workbench.porting.host import build


def diagnose(engine: str, lines: int) -> None:
    [order] = workbench.diagnose(engine, lines=lines, progress=False).findings.orders
    assert order.nodes > 0.99 * lines


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "patient")
        build(Path(__file__).with_name("patient.cpp"), program)
        seconds, _ = measure("a million lines", partial(diagnose, f"uci:{program}", 10**6))
        _, megabytes = measure("ten million lines", partial(diagnose, f"uci:{program}", 10**7))
    sys.exit(0 if seconds <= 10 and megabytes < 500 else "missed: a million lines in 10 s, ten million in 500 MB")
