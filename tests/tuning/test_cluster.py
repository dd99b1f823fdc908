import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest

import workbench
from tests.support import faulty

distributed = pytest.importorskip("distributed")

PLUGIN = """
from workbench import term

@term(parameters={"file": 3})
def near_file(node, move, own):
    return -abs((move.target & 7) - own.file)
"""
BESIDE = """
import enum, numba

class File(enum.IntEnum):
    CENTRE = 3

@numba.njit
def distance(square):
    return abs((square & 7) - File.CENTRE)
"""
IMPORTING = """
import beside, workbench

@workbench.term
def compiled_centre(node, move):
    return -beside.distance(move.target)

@workbench.sketch
def sketched_centre(board, move):
    return -abs(move.to_square % 8 - beside.File.CENTRE)
"""
ONE_PROCESS_CLUSTER = """
import time, distributed
cluster = distributed.LocalCluster(
    n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", scheduler_port=0, dashboard_address=None
)
print(cluster.scheduler_address, flush=True)
time.sleep(120)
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


@contextmanager
def losing_a_worker(client, after):
    """One is killed in the middle of a task, once it has finished so many more. Its nanny starts another."""
    killed, finished = [], threading.Event()
    client.wait_for_workers(2)
    before = {pid: done for pid, done, _ in client.run(_work_done).values()}

    def kill_a_busy_worker():
        while not killed and not finished.is_set():
            for pid, done, busy in client.run(_work_done).values():
                if done >= before.get(pid, 0) + after and busy and not killed:
                    os.kill(pid, signal.SIGKILL)
                    killed.append(pid)
            time.sleep(0.01)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        yield client.scheduler.address
    finally:
        finished.set()
        killer.join()
    assert killed


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_cluster_that_loses_a_worker_gives_the_threads_study(client, tune, tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    workbench.load_plugin(tmp_path / "plugin.py")  # here only: the workers never see the file
    (tmp_path / "plugin.py").unlink()
    start = workbench.orderer("mvv-lva").with_term("near_file")
    keys = {"start": start, "parameters": {"near_file.file": [0, 7]}, "trials": 4, "transfer": [], "ties": 0}
    with losing_a_worker(client, 5) as address:
        remote = tune("cluster", scheduler=address, cache=False, **keys)
    local = tune("threads", cache=False, **keys)
    assert remote.frame.drop(columns="seconds").equals(local.frame.drop(columns="seconds"))
    assert remote.frame.value.nunique() > 1
    assert remote.summary["sentence"].partition(":")[0] == local.summary["sentence"].partition(":")[0]

    options = {"positions": "validation", "limit": 30, "depth": 3, "cache": False}
    there, here = (
        workbench.count(start, scheduler=where, **options).frame for where in (client.scheduler.address, None)
    )
    assert there.drop(columns="seconds").equals(here.drop(columns="seconds"))


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_two_workers_give_the_trials_of_one_machine(client, tune, positions):
    client.wait_for_workers(2)
    keys = {"trials": 9, "transfer": [], "ties": 0, "finalists": 1, "cache": False}
    keys |= {"train": positions[:8], "validation": positions[8:10], "test": positions[10:12]}
    alone = tune("alone", **keys).frame.drop(columns="seconds")
    there = tune("there", scheduler=client.scheduler.address, **keys)
    assert there.frame.drop(columns="seconds").equals(alone)


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize("name", ["compiled_centre", "sketched_centre"])
def test_workers_need_no_module_that_lies_beside_a_plug_in(client, tmp_path, name):
    (tmp_path / "beside.py").write_text(BESIDE)
    (tmp_path / "plugin.py").write_text(IMPORTING)
    workbench.load_plugin(tmp_path / "plugin.py")
    orderer, options = workbench.orderer("mvv-lva").with_term(name), {"limit": 1, "depth": 2, "cache": False}
    there, here = (workbench.count(orderer, scheduler=at, **options).frame for at in (client.scheduler.address, None))
    assert there.nodes.equals(here.nodes)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_match_that_loses_a_worker_has_the_games_of_a_local_one(client):
    sides, how = ("classical", faulty("crashes")), {"nodes": 200, "games": 40, "adjudicate": 0}
    with losing_a_worker(client, 2) as address:
        there = workbench.match(*sides, scheduler=address, **how)
    assert there.pgn == workbench.match(*sides, **how).pgn


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_spsa_that_loses_a_worker_has_the_games_of_a_local_one(client, tmp_path):
    keys = {"start": faulty("crashes"), "parameters": "Margin", "objective": "games", "nodes": 9, "draw": "1,4,10"}
    keys |= {"games": 40, "test_games": 4, "confirm": {"games": 4, "draw": "1,4,10"}, "report": False}
    with losing_a_worker(client, 2) as address:
        there = workbench.tune(out=tmp_path / "there", scheduler=address, **keys)
    here = workbench.tune(out=tmp_path / "here", **keys)
    assert there.frame.drop(columns="seconds").equals(here.frame.drop(columns="seconds"))
    assert there.frame.Margin.nunique() > 1
    games = [[path.read_text() for path in sorted(it.folder.glob("*/games.pgn"))] for it in (there, here)]
    assert games[0] == games[1] and len(games[0]) == 2


def test_a_clock_is_kept_on_a_cluster(client):
    played = workbench.match("classical", "none", movetime=1, games=2, scheduler=client.scheduler.address)
    assert played.frame.games[0] == 2 and played.frame.nodes_a[0] > 0


def test_a_training_on_a_cluster_is_the_local_one(client):
    keys = {"limit": 24, "validation_limit": 8, "depth": 3, "epochs": 2, "density": 2000, "terms": ["piece_square"]}
    there, here = (workbench.train("classical", scheduler=at, **keys) for at in (client.scheduler.address, None))
    assert there.frame.ratio.equals(here.frame.ratio)


def test_a_worker_whose_engine_counts_other_nodes_is_refused(client, tmp_path):
    (script := tmp_path / "engine.sh").write_text(f"exec {faulty('').removeprefix('uci:')[:-2]} ${{MOCK_BUILD:-sound}}")
    client.run(lambda: os.environ.update(MOCK_BUILD="bound-last"))
    with pytest.raises(workbench.InputError, match=r"the worker at .* is refused: .* counts other nodes there"):
        workbench.match(f"uci:sh '{script}'", "none", nodes=9, games=2, scheduler=client.scheduler.address)


def test_a_worker_with_other_source_or_an_earlier_release_is_refused(client):
    def swap(replacement):
        from workbench.measure import executors

        earlier = vars(executors).pop("product_digest", None)
        vars(executors).setdefault("kept", earlier)
        if replacement is not None:
            executors.product_digest = executors.kept if replacement == "kept" else lambda: replacement

    try:
        for replacement in ("other source", None):
            client.run(swap, replacement)
            with pytest.raises(workbench.InputError, match=r"the worker at .* has another release"):
                workbench.count("classical", "startpos", 1, scheduler=client.scheduler.address, cache=False)
    finally:
        client.run(swap, "kept")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_scheduler_that_dies_is_one_message():
    class Fatal:
        def search(self, positions, depth, stop):
            os.kill(os.getpid(), signal.SIGKILL)

    with subprocess.Popen([sys.executable, "-c", ONE_PROCESS_CLUSTER], stdout=subprocess.PIPE, text=True) as process:
        try:
            with pytest.raises(workbench.InputError, match=r"scheduler at .* has gone"):
                workbench.count(Fatal(), "startpos", 1, scheduler=process.stdout.readline().strip())
        finally:
            process.kill()
