"""Python gives the command's bits."""

import numpy as np
import pytest

import taffeta

SCENE = """
version = 1
wind = [2, 0, 1]
gust = 0.5

[[cloth]]
grid = { size = [0.6, 0.6], vertices = [8, 8] }
translate = [0, 0.23, 0]
fabric = "silk"
pin = [{ vertices = [0] }]

[[collider]]
sphere = { center = [0, 0, 0], radius = 0.2 }
"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "scene.toml"
    path.write_text(SCENE)
    return path


@pytest.fixture(scope="module")
def frames(command, scene):
    output, snapshot = scene.with_suffix(".npz"), scene.with_suffix(".snapshot")
    command("bake", scene, "-o", output, "--seconds", 0.25, "--snapshot", snapshot)
    positions = np.load(output)["positions"]
    assert np.abs(positions[-1] - positions[0]).max() > 0.05, "the cloth must move"
    return positions


def built():
    world = taffeta.World(wind=np.array([2, 0, 1]), gust=0.5)
    world.add_collider(sphere={"radius": 0.2})
    grid = {"size": (0.6, 0.6), "vertices": (8, 8)}
    world.add_cloth(grid=grid, translate=[0, 0.23, 0], fabric="silk", pins=[{"vertices": [0]}])
    return world


def test_every_tick_of_a_scene_file(scene, frames):
    world = taffeta.World.load(scene)
    for frame in frames:
        assert world.cloths[0].positions.tobytes() == frame.tobytes()
        world.step()


def test_a_world_of_options_in_one_step(frames):
    world = built()
    world.step(15)
    assert world.cloths[0].positions.tobytes() == frames[15].tobytes()


def test_snapshots_go_both_ways(command, scene, frames, tmp_path):
    world = taffeta.World.load(scene)
    world.resume(scene.with_suffix(".snapshot").read_bytes())
    assert world.ticks == 15
    assert world.cloths[0].positions.tobytes() == frames[15].tobytes()

    world.reset()
    world.step(6)
    (tmp_path / "six").write_bytes(world.snapshot())
    command(
        "bake", scene, "-o", tmp_path / "a.npz", "--seconds", 0.15, "--resume", tmp_path / "six"
    )
    assert np.load(tmp_path / "a.npz")["positions"].tobytes() == frames[6:].tobytes()


@pytest.mark.parametrize("name", ["a.glb", "a.usda", "a.npz", "a_##.obj", "a.png"])
def test_a_bake_with_overrides(command, scene, tmp_path, name):
    theirs, ours = tmp_path / "command", tmp_path / "python"
    theirs.mkdir()
    ours.mkdir()
    sets = ["--set", "cloth.0.fabric={preset='wool',bend=1e-5}", "--set", "wind=[0,0,3]"]
    command("bake", scene, "-o", theirs / name, "--seconds", 0.1, "--fps", 25, *sets)
    overrides = {"cloth.0.fabric": {"preset": "wool", "bend": 1e-5}, "wind": np.array([0, 0, 3])}
    taffeta.World.load(scene, overrides).bake(ours / name, seconds=0.1, fps=25)

    def files(folder):
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    assert files(ours)
    assert files(ours) == files(theirs)


def test_a_bake_of_options_has_its_uvs(command, scene, tmp_path):
    command("bake", scene, "-o", tmp_path / "command.obj", "--seconds", 0.1)
    built().bake(tmp_path / "python.obj", seconds=0.1)
    assert "\nvt " in (tmp_path / "python.obj").read_text()
    assert (tmp_path / "python.obj").read_text() == (tmp_path / "command.obj").read_text()


def test_a_notebook_shows_the_commands_picture(command, scene, tmp_path):
    command("bake", scene, "-o", tmp_path / "a.png", "--seconds", 0, "--size", "640x480")
    assert taffeta.World.load(scene)._repr_png_() == (tmp_path / "a.png").read_bytes()
