"""On clusters that these tests start, which stay on loopback."""

import os
import signal
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

import numpy as np
import pytest
import ray
from ray._private import state
from ray.cluster_utils import Cluster

import taffeta
import taffeta.ray
from taffeta._cluster import loopback_only
from taffeta.ray import Job

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's signals and pipes")

DRAPE = """
version = 1
[[cloth]]
grid = { size = [0.5, 0.5], vertices = [5, 5] }
translate = [0, 0.21, 0]
[[collider]]
sphere = { radius = 0.2 }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Keeps Ray from any cluster, file or setting of the user's."""
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setenv("RAY_AUTH_MODE", "disabled")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "drape.toml").write_text(DRAPE)
    # The paths of its sockets must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:
        monkeypatch.setenv("RAY_TMPDIR", short)
        yield tmp_path


@pytest.fixture
def two_nodes():
    with loopback_only():
        cluster = Cluster(enable_token_auth=False)
        try:
            # Each is said to have a GPU, so that a worker must choose its adapter.
            cluster.add_node(num_gpus=1, include_dashboard=False)
            cluster.add_node(num_gpus=1)
            cluster.connect()
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


def drape(number, scene="drape.toml"):
    return Job(scene, f"{number}.npz", overrides={"wind": [number / 4, 0, 0]}, seconds=0.1)


def assert_baked(job):
    taffeta.World.load("drape.toml", job.overrides).bake("here.npz", seconds=job.seconds)
    assert np.array_equal(np.load(job.output)["positions"], np.load("here.npz")["positions"])


def start_baking(jobs):
    """In a daemon thread, so that a failed test ends."""

    def bake():
        try:
            running.set_result(taffeta.ray.bake(jobs))
        except Exception as error:  # noqa: BLE001
            running.set_exception(error)

    running = Future()
    threading.Thread(target=bake, daemon=True).start()
    return running


def live_workers():
    return [actor for actor in state.actors().values() if actor["State"] == "ALIVE"]


def reader_of(pipe, running):
    """Waits until a worker is in the job whose scene is this pipe, and holds it there."""
    while True:
        try:
            return open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "w")
        except OSError:
            assert not running.done(), running.result()
            time.sleep(0.05)


def make_plain(pipe):
    """Whoever reads the pipe still waits, and the next to try finds a scene."""
    pipe.with_suffix(".new").write_text(DRAPE)
    pipe.with_suffix(".new").replace(pipe)


def test_twenty_drapes_on_two_nodes_though_workers_are_lost(two_nodes, folder):
    pipes = {number: folder / f"{number}.toml" for number in (8, 9, 14, 15)}
    for pipe in pipes.values():
        os.mkfifo(pipe)
    jobs = [drape(number, pipes.get(number, "drape.toml")) for number in range(20)]
    bad = Job("drape.toml", "bad.npz", overrides={"cloth.0.fabric": "tin"})

    def lose(numbers, how):
        """With both workers held in a job, so that one job is lost for sure."""
        held = [reader_of(pipes[number], running) for number in numbers]
        for number in numbers:
            make_plain(pipes[number])
        how()
        for pipe in held:
            with suppress(BrokenPipeError), pipe:
                pipe.write(DRAPE)

    def kill_a_worker():
        workers = live_workers()
        assert len({worker["Address"]["NodeID"] for worker in workers}) == len(workers) == 2
        os.kill(workers[0]["Pid"], signal.SIGKILL)

    running = start_baking([bad, *jobs])
    lose([8, 9], kill_a_worker)
    lose([14, 15], lambda: two_nodes.remove_node(*two_nodes.worker_nodes))
    failed, *results = running.result(timeout=600)

    assert (failed.job, failed.status, os.path.exists("bad.npz")) == (bad, "failed", False)
    assert "no fabric `tin`" in failed.error
    assert [(result.job, result.status) for result in results] == [(job, "baked") for job in jobs]
    for job in jobs:
        assert_baked(job)

    def work_done():
        return len(state.actors()), [os.stat(job.output).st_mtime_ns for job in jobs]

    before = work_done()
    assert {result.status for result in taffeta.ray.bake(jobs)} == {"skipped"}
    assert work_done() == before


def test_a_local_cluster_and_a_scene_that_kills_its_workers(folder, capsys):
    os.mkfifo("fatal.toml")
    jobs = [drape(0, folder / "fatal.toml"), drape(1)]
    running = start_baking(jobs)
    killed = set()
    while len(killed) < 6:
        with reader_of("fatal.toml", running):
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            while not (new := {worker["Pid"] for worker in live_workers()} - killed):
                time.sleep(0.05)
            # The next worker must not find this end of the pipe open, or closing.
            os.mkfifo("next")
            os.replace("next", "fatal.toml")
            (pid,) = new
            os.kill(pid, signal.SIGKILL)
            killed.add(pid)
    fatal, sound = running.result(timeout=600)
    assert (fatal.status, sound.status) == ("failed", "baked")
    assert "every worker that tried it was lost" in fatal.error
    assert_baked(jobs[1])
    assert not ray.is_initialized()
    assert "2/2" in capsys.readouterr().err


def test_two_jobs_may_not_share_an_output(folder):
    with pytest.raises(ValueError, match=r"2 jobs would write .*1\.npz"):
        taffeta.ray.bake([drape(1), Job("flag", folder / "1.npz")])
