"""What several trials at once gain on a cluster: `python benchmarks/cluster.py`.

A search that sleeps stands in for other machines' cores, so the figures show the scheduling alone.
"""

import os
import tempfile
import time
from pathlib import Path

from distributed import LocalCluster

import workbench

THREADS, SECONDS_A_POSITION, POSITIONS, TRIALS = 16, 0.01, 100, 31


class Sleeper:
    name = "sleeper"

    def __init__(self, parameters=None):
        self.parameters = parameters or {f"x{at}": 0.0 for at in range(8)}

    def with_parameters(self, values):
        return Sleeper(self.parameters | values)

    def search(self, positions, depth, stop):
        time.sleep(SECONDS_A_POSITION * len(positions))
        return [workbench.Count(round(1000 + sum((x - 3) ** 2 for x in self.parameters.values())))] * len(positions)


def main() -> None:
    sets = {part: {"from": part, "limit": 4} for part in ("validation", "test")}
    keys = {"train": {"from": "train", "limit": POSITIONS}, **sets, "trials": TRIALS, "transfer": [], "finalists": 1}
    place = {"protocol": "tcp", "host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=2, threads_per_worker=THREADS // 2, **place) as cluster,
    ):
        os.environ["WORKBENCH_DATA"] = folder
        for parallel in (1, THREADS):
            began, where = time.process_time(), {"scheduler": cluster.scheduler_address, "parallel": parallel}
            tuning = workbench.tune(
                start=Sleeper(),
                parameters="x*",
                out=Path(folder, str(parallel)),
                progress=False,
                report=False,
                **where,
                **keys,
            )
            seconds, cpu = tuning.frame.seconds[1:].mean(), time.process_time() - began
            print(f"{parallel:>2} at once: {seconds:.2f} s a trial; {cpu:.1f} s of CPU in the client and the scheduler")


if __name__ == "__main__":
    main()
