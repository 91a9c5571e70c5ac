"""Threads, signals and forks."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

FOREVER = 10**9
posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's signals and fork")


def interrupt_when_busy(world):
    """The thread can find the world busy only while a call on it has released the GIL."""

    def watch():
        try:
            while True:
                _ = world.ticks
                time.sleep(0.01)
        except RuntimeError as error:
            assert "busy" in str(error)
            os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


def until_interrupted(call):
    """The watching thread may have the world for a moment."""
    with pytest.raises(KeyboardInterrupt):
        while True:
            try:
                return call()
            except RuntimeError as error:
                assert "busy" in str(error)


@pytest.fixture(autouse=True)
def ctrl_c():
    """A job in a shell's background starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@posix
def test_ctrl_c_stops_a_step_between_ticks(world, sheet):
    interrupt_when_busy(world)
    until_interrupted(lambda: world.step(FOREVER))
    ticks = world.ticks
    assert 0 < ticks < FOREVER
    world.step(2)
    stopped = sheet.positions
    world.reset()
    world.step(ticks + 2)
    assert sheet.positions.tobytes() == stopped.tobytes()


@posix
def test_ctrl_c_stops_a_bake_and_spares_the_earlier_file(world, sheet, tmp_path):
    output = tmp_path / "a.pc2"
    world.bake(output, seconds=0.1)
    earlier = output.read_bytes()
    interrupt_when_busy(world)
    until_interrupted(lambda: world.bake(output, seconds=86400))
    assert (list(tmp_path.iterdir()), output.read_bytes()) == ([output], earlier)
    ticks = world.ticks
    world.step()
    assert world.ticks == ticks + 1


FORKS = """
import os, sys, taffeta

def in_child(work):
    if os.fork() == 0:
        work()
        sys.exit()
    assert os.wait()[1] == 0

def build():
    world = taffeta.World.load("sheet", {"cloth.0.grid.vertices": [4, 4]})
    world.step()
    print("stepped", flush=True)
    return world

def use():
    global world, cloth
    for call in (world.step, lambda: cloth.positions, taffeta.World, build):
        try:
            call()
        except RuntimeError as error:
            print("refused" if "forked" in str(error) else error, flush=True)
    del call, world, cloth

in_child(build)
world = build()
cloth = world.cloths[0]
in_child(use)
world.step()
print(world.ticks)
"""


@posix
def test_a_forked_child_is_refused_once_the_gpu_is_open():
    said = subprocess.check_output([sys.executable, "-c", FORKS], text=True, timeout=300)
    assert said.split() == ["stepped"] * 2 + ["refused"] * 4 + ["2"]
