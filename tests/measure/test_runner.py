import signal
import subprocess
import sys

import numpy as np
import pytest

import workbench
from tests.support import BENCH
from workbench import Count, InputWarning
from workbench.measure import cache


def test_counts_do_not_depend_on_the_number_of_jobs():
    one, many = (workbench.count("modern", BENCH[:40], 3, jobs=jobs, cache=False).frame for jobs in (1, 5))
    assert one.drop(columns="seconds").equals(many.drop(columns="seconds"))
    assert one.fen.tolist() == BENCH[:40]


def test_cached_counts_are_the_same_but_their_time_is_estimated():
    first, second = (workbench.count("classical", BENCH[:5], 3) for _ in range(2))
    assert first.frame.seconds.notna().all()
    assert second.frame.seconds_estimated.all()
    times = ["seconds", "seconds_estimated"]
    assert first.frame.drop(columns=times).equals(second.frame.drop(columns=times))
    assert first.profiles == second.profiles


@pytest.mark.parametrize("change", [{"depth": 2}, {"search": {"table_bits": 4}}, {"set": {"killer.slots": 1}}])
def test_any_change_misses_the_cache(change):
    workbench.count("classical", BENCH[:2], 3)
    orderer = workbench.orderer("classical", set=change.get("set")).named("classical")
    assert (
        workbench.count(orderer, BENCH[:2], change.get("depth", 3), search=change.get("search"))
        .frame.seconds.notna()
        .all()
    )


def test_a_damaged_cache_costs_no_result():
    cache.cache_folder().mkdir()
    (cache.cache_folder() / "counts-2.sqlite").write_text("not a database" * 100)
    with pytest.warns(InputWarning, match="without the cache"):
        assert len(workbench.count("classical", BENCH[:2], 2).frame) == 2


def test_memory_is_carried_along_a_game_and_no_further():
    fresh = workbench.count("classical", "games", 4, limit=24).frame
    one, many = (
        workbench.count("classical", "games", 4, limit=24, jobs=n, search={"memory": "game"}).frame for n in (1, 4)
    )
    first_of_game = ~fresh.game.duplicated()
    assert one.nodes.equals(many.nodes)
    assert one.nodes[first_of_game].equals(fresh.nodes[first_of_game])
    assert not one.nodes.equals(fresh.nodes)


def test_a_searcher_must_count_every_position():
    class Lazy:
        def search(self, positions, depth, stop):
            return [Count(1)] * (len(positions) - 1)

    with pytest.raises(workbench.InputError, match="one Count for each position"):
        workbench.count(Lazy(), BENCH[:3], 1)


def test_ctrl_c_stops_a_search_that_would_not_end():
    script = """
import sys, threading, workbench
workbench.count("classical", "startpos", 1, cache=False)
threading.Timer(0.5, print, ["searching"], {"flush": True}).start()
try:
    workbench.count("classical", "startpos", 60, search={"max_nodes": 10**14})
except KeyboardInterrupt:
    print(workbench.count("classical", "startpos", 1).frame.main_nodes[0] > 20)
"""
    restore = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen([sys.executable, "-c", restore + script], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "searching\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "True\n"  # Python waits for its threads, so they ended
        finally:
            process.kill()


def test_the_cache_keeps_a_fraction():
    class Costly(workbench.Searcher):
        name = fingerprint = "costly"

        def search(self, positions, depth, stop):
            return [Count(np.float32(2.5))] * len(positions)

    assert [workbench.count(Costly(), BENCH[0], 1).frame.nodes[0] for _ in range(2)] == [2.5, 2.5]
