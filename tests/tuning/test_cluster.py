import os
import signal
import sys
import threading
import time

import pytest

import workbench

distributed = pytest.importorskip("distributed")

PLUGIN = """
from workbench import term

@term(parameters={"file": 3})
def near_file(node, move, own):
    return -abs((move.target & 7) - own.file)
"""


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def _work_done(dask_worker):
    return os.getpid(), dask_worker.state.executed_count, len(dask_worker.state.executing)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_cluster_that_loses_a_worker_gives_the_threads_study(client, tune, tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    workbench.load_plugin(tmp_path / "plugin.py")  # here only: the workers never see the file
    (tmp_path / "plugin.py").unlink()
    start = workbench.orderer("mvv-lva").with_term("near_file")
    keys = {"start": start, "parameters": {"near_file.file": [0, 7]}, "trials": 3, "transfer": [], "ties": 0}
    killed, finished = [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not finished.is_set():
            for pid, done, busy in client.run(_work_done).values():
                if done >= 5 and busy and not killed:
                    os.kill(pid, signal.SIGKILL)
                    killed.append(pid)
            time.sleep(0.01)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        remote = tune("cluster", scheduler=client.scheduler.address, cache=False, **keys)
    finally:
        finished.set()
        killer.join()
    local = tune("threads", cache=False, **keys)
    assert killed
    assert remote.frame.drop(columns="seconds").equals(local.frame.drop(columns="seconds"))
    assert remote.frame.value.nunique() > 1
    assert remote.summary["sentence"].partition(":")[0] == local.summary["sentence"].partition(":")[0]

    options = {"positions": "validation", "limit": 30, "depth": 3, "cache": False}
    there, here = (
        workbench.count(start, scheduler=where, **options).frame for where in (client.scheduler.address, None)
    )
    assert there.drop(columns="seconds").equals(here.drop(columns="seconds"))
