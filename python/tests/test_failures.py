"""Each names its cause, and leaves the world as it was."""

import numpy as np
import pytest

import taffeta

TRIANGLE = {"positions": np.eye(3), "triangles": [[0, 1, 2]]}


def mesh(**changes):
    return lambda world: world.add_cloth(mesh=TRIANGLE | changes)


def wear_anothers(world):
    world.add_cloth(grid={}, worn_by=taffeta.World().add_collider(plane={}))


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (mesh(positions=np.ones((3, 2))), ValueError, r"positions.0: .* 3 numbers, .* \(3, 2\)"),
        (mesh(positions=np.ones(9)), ValueError, r"3 numbers, found 1 in .* shape \(9,\)"),
        (mesh(positions=np.full((3, 3), np.nan)), ValueError, "positions.0.0: .* NaN"),
        (mesh(positions=np.full((3, 3), 1e300)), ValueError, "finite"),
        (mesh(positions=np.eye(3) * 1j), ValueError, "real numbers"),
        (mesh(positions=np.broadcast_to(0.0, (10**10, 3))), ValueError, "too large"),
        (mesh(triangles=np.array([[0, 1, -1]])), ValueError, "triangles.0.2: .* whole number"),
        (mesh(triangles=np.ones((1, 3), bool)), ValueError, "whole number.* found a boolean"),
        (mesh(triangles=[[0, 1, 3]]), IndexError, "vertex 3"),
        (lambda w: w.add_cloth(grid={}, fabrik="silk"), TypeError, "cloth.fabrik: .* fabric"),
        (lambda w: w.add_cloth(grid={}, fabric="tin"), ValueError, "choose from silk"),
        (lambda w: w.add_cloth(grid={}, pins=[{"vertices": range(10**12)}]), ValueError, "large"),
        (lambda w: w.add_cloth(grid={"vertices": [10**6] * 2}), ValueError, "limit"),
        (lambda w: w.add_cloth(), ValueError, "`grid` or `pattern`"),
        (wear_anothers, ValueError, "not a collider of this world"),
        (lambda w: w.add_collider(sphere={"radius": -1}), ValueError, "radius"),
        (lambda w: w.cloths[0].move_pins(np.zeros((3, 3))), ValueError, "is 3, but must be 2"),
        (lambda w: w.cloths[0].move_pins(np.zeros((2, 2))), ValueError, r"3 numbers.*\(2, 2\)"),
        (lambda w: w.cloths[0].grab(36, [0, 0, 0]), IndexError, "vertex 36"),
        (lambda w: w.cloths[0].positions.fill(0), ValueError, "read-only"),
        (lambda w: w.step(-1), ValueError, "ticks is -1"),
        (lambda w: w.step(0.5), TypeError, "integer"),
        (lambda w: w.resume(b"nonsense"), ValueError, "snapshot cannot be used"),
        (lambda w: w.resume(taffeta.World().snapshot()), ValueError, "this world has a cloth"),
        (lambda w: w.picture((0, 5)), ValueError, "one pixel"),
        (lambda w: w.picture((10**6, 5)), ValueError, "too large"),
        (lambda w: w.picture(distance=-1), ValueError, "distance"),
        (lambda w: w.bake("a.txt"), ValueError, "a.txt: the extension"),
        (lambda w: w.bake("none/a.npz"), FileNotFoundError, "no folder"),
        (lambda w: w.bake("a.npz", seconds=np.nan), ValueError, "`seconds` is NaN"),
        (lambda w: w.bake("a.npz", fps=0), ValueError, "`fps` is 0"),
        (lambda w: w.bake("a.png", size=(70000, 1)), ValueError, "`size` is 70000"),
        (lambda w: w.bake("a.npz", colliders=True), ValueError, "`colliders` is only"),
        (lambda w: taffeta.World(tick_rate=1), ValueError, "from 10 to 1000"),
        (lambda w: taffeta.World.load("a.toml"), FileNotFoundError, "a.toml"),
        (lambda w: taffeta.World.load("sheet", {"wnid": 1}), ValueError, "`wind`"),
        (lambda w: taffeta.World.load("sheet", {"wind": None}), TypeError, "wind: .* None"),
        (lambda w: taffeta.World.load("sheet", ["gust=1"]), TypeError, "overrides is a dict"),
    ],
)
def test_a_refused_call(world, sheet, tmp_path, monkeypatch, call, kind, words):
    monkeypatch.chdir(tmp_path)
    world.step(3)
    expected = sheet.positions
    world.reset()
    world.step()
    with pytest.raises(kind, match=words):
        call(world)
    world.step(2)
    assert sheet.positions.tobytes() == expected.tobytes()
    assert (world.cloths, world.colliders, list(tmp_path.iterdir())) == ((sheet,), (), [])


def test_a_snapshot_waits_for_moves(world, sheet):
    sheet.move_pins(sheet.positions[sheet.pinned] + 0.01)
    with pytest.raises(ValueError, match="step before a snapshot"):
        world.snapshot()
    world.step()
    assert world.snapshot()


def test_a_bake_spares_its_input_from_any_working_folder(tmp_path, monkeypatch):
    text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    (tmp_path / "a.obj").write_text(text)
    monkeypatch.chdir(tmp_path)
    world = taffeta.World.load("a.obj")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(ValueError, match="is an input"):
        world.bake(tmp_path / "a.obj")
    assert (tmp_path / "a.obj").read_text() == text
