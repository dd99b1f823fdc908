"""How reading and building scale: python benchmarks/reading.py [GAMES.pgn.gz]

Each job runs in a process of its own, which reports its CPU time after imports and its peak memory.
"""

import argparse
import resource
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

from workbench.files import bundled
from workbench.suites import Recipe, build, load
from workbench.suites.faults import Log
from workbench.suites.reader import stream


def timed(job: Callable[[], object]) -> tuple[float, float]:
    warnings.simplefilter("ignore")
    start = time.process_time()
    job()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(name: str, job: Callable[[], object]) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        seconds, megabytes = pool.submit(timed, job).result()
    print(f"{name:<44}{seconds:8.2f} s{megabytes:8.0f} MB", flush=True)
    return seconds, megabytes


def reading(folder: Path) -> dict[str, bool]:
    lines = [line for path in sorted(bundled("positions").glob("*.epd")) for line in path.read_text().splitlines(True)]
    for name, count in (("tenth.epd", 100_000), ("million.epd", 1_000_000)):
        with (folder / name).open("w") as file:
            file.writelines(islice(cycle(lines), count))
    measure("load train", partial(load, "train"))
    first = measure("load a million lines, limit 100", partial(load, folder / "million.epd", limit=100))
    tenth = measure("load 100,000 lines", partial(load, folder / "tenth.epd"))
    whole = measure("load a million lines", partial(load, folder / "million.epd"))
    return {
        "a limit starts at once": first[0] < 0.2,
        "ten times the lines take at most 13 times the time": whole[0] <= 13 * tenth[0],
        "and at most 11 times the memory": whole[1] - first[1] <= 11 * (tenth[1] - first[1]),
    }


def building(games: Path, folder: Path) -> dict[str, bool]:
    once = measure("build 8,000 positions", partial(build, games, folder / "once", Recipe()))
    tenfold = measure("the same from ten times the games", partial(build, multiplied(games, folder), folder, Recipe()))
    return {
        "a build takes under a minute and 500 MB": once[0] < 60 and once[1] < 500,
        "ten times the games take no more memory, within 10%": tenfold[1] <= 1.1 * once[1],
    }


def multiplied(games: Path, folder: Path) -> Path:
    """Each game in ten lengths, so that the builder meets ten times as many different games."""
    with (path := folder / "tenfold.pgn").open("w", encoding="utf-8") as file:
        for game in stream(games, Log()):
            tags = "".join(f'[{name} "{value}"]\n' for name, value in game.tags.items())
            words = " ".join(text for _, text in game.text).split()
            file.writelines(f"{tags}\n{' '.join(words[: len(words) - cut])} *\n\n" for cut in range(10))
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="?", type=Path, help="a large PGN, to measure `positions build` too")
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as scratch:
        checks = reading(Path(scratch)) | (building(games, Path(scratch)) if games else {})
    for claim, holds in checks.items():
        print("holds:" if holds else "FAILS:", claim)
    return not all(checks.values())


if __name__ == "__main__":
    sys.exit(main())
