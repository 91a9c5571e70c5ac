import logging
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import taffeta

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]])
TRIANGLES = np.array([[0, 2, 1], [1, 2, 3]])


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda array: array.astype(">f4"),
        lambda array: array.astype(np.uint8).repeat(2, axis=0)[::2],
    ],
)
def test_arrays_of_any_type_and_layout(world, form):
    cloth = world.add_cloth(mesh={"positions": form(SQUARE), "triangles": form(TRIANGLES)})
    assert_array_equal(cloth.positions, SQUARE)
    assert_array_equal(cloth.triangles, TRIANGLES)
    assert_allclose(cloth.normals, [[0, 1, 0]] * 4)
    assert cloth.edges.tolist() == [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    assert world.cloths == (cloth,)


def test_pins_by_colour_and_by_an_open_box(world):
    colors = np.array([[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]])
    box = {"min": [0.5, -np.inf, 0.5], "max": np.full(3, np.inf)}
    cloth = world.add_cloth(
        mesh={"positions": SQUARE, "triangles": TRIANGLES, "colors": colors},
        pins=[{"box": box}, {"color": "#ff0000"}],
        self_collision=np.False_,
        friction=np.float32(0.5),
        edge_length=None,
    )
    assert cloth.pinned.tolist() == [3, 0]


def test_velocities_are_the_mean_over_the_newest_tick(world, sheet):
    falling = world.add_cloth(grid={}, edge_length=0.3, translate=[3, 0, 0], self_collision=False)
    assert not sheet.velocities.any()
    world.step(11)
    before = sheet.positions
    world.step()
    assert_array_equal(sheet.velocities, (sheet.positions - before) * np.float32(60))
    assert falling.velocities.shape == (64 * 64, 3)
    assert_allclose(falling.velocities[:, 1], -9.81 * 11.5 / 60, rtol=0.02)
    assert (world.ticks, world.time) == (12, 0.2)


def test_moved_pins_arrive_evenly_and_strain_the_cloth(world):
    cloth = world.add_cloth(grid={"vertices": [3, 3]}, pins=[{"vertices": range(9)}])
    start = cloth.positions
    assert not cloth.strain.any()
    cloth.move_pins(start[cloth.pinned] * [1.1, 1, 1])
    world.step(10)
    assert_allclose(cloth.positions, start * [1.1, 1, 1], atol=1e-6)
    assert_allclose(cloth.velocities, start * [0.6, 0, 0], atol=1e-3)
    strain = dict(zip(map(tuple, cloth.edges.tolist()), cloth.strain, strict=True))
    assert_allclose([strain[0, 1], strain[0, 3]], [0.1, 0], atol=1e-5)


def test_a_grab_holds_until_it_is_released(world):
    cloth = world.add_cloth(grid={"vertices": [5, 5]}, damping=5, self_collision=False)
    cloth.grab(12, [0, 0.3, 0])
    world.step(40)
    assert_allclose(cloth.positions[12], [0, 0.3, 0], atol=0.1)
    world.release()
    world.step(40)
    assert cloth.positions[12, 1] < -0.3


def test_a_moved_collider_carries_cloth_and_a_teleported_one_does_not(world):
    table = world.add_collider(box={"min": [-1, -0.2, -1], "max": [1, 0, 1]})
    cloth = world.add_cloth(grid={"vertices": [4, 4]}, translate=[0, 0.01, 0])
    table.move(position=[0, 0.1, 0])
    world.step(30)
    assert_allclose(cloth.positions[:, 1], 0.2, atol=0.02)
    table.teleport(position=[0, 3, 0])
    table.move(rotation=[0, 0, 0, 1])
    world.step(12)
    assert cloth.positions[:, 1].max() < 0.15


def test_resets(world, sheet):
    other = world.add_cloth(grid={"vertices": [3, 3]}, translate=[3, 0, 0], self_collision=False)
    start = sheet.positions
    world.step(10)
    swung, fallen = sheet.positions, other.positions
    sheet.reset()
    assert_allclose(sheet.positions, start, atol=1e-6)
    assert_array_equal(other.positions, fallen)
    assert world.ticks == 10

    world.reset()
    assert world.ticks == 0
    world.step(10)
    assert_array_equal(sheet.positions, swung)
    assert swung[-1, 1] < -0.1


def test_wind_and_fabric_change():
    def drift(fabric):
        world = taffeta.World(gravity=[0, 0, 0])
        cloth = world.add_cloth(grid={"vertices": [3, 3]}, self_collision=False)
        world.set_wind([0, 2, 0])
        cloth.set_fabric(fabric)
        world.step(6)
        return cloth.positions[:, 1].mean()

    assert drift("silk") > 2 * drift({"density": 2}) > 0


def test_particles_fall(world):
    balls = world.add_particles(positions=np.array([[0, 0.5, 0], [0.3, 0.5, 0]]))
    world.step(12)
    assert world.particles == (balls,)
    assert_allclose(balls.positions, [[0, 0.304, 0], [0.3, 0.304, 0]], atol=0.02)


def test_a_scenes_character_wears_new_cloth(tmp_path):
    (tmp_path / "a.toml").write_text('version = 1\n[[character]]\nfigure = "dancer"\n')
    world = taffeta.World.load(tmp_path / "a.toml")
    (dancer,) = world.colliders
    grid = {"size": [0.2, 0.2], "vertices": [3, 3]}
    cape = world.add_cloth(grid=grid, translate=[0, 2.2, 0], worn_by=dancer)
    before = cape.positions
    dancer.teleport(position=[5, 0, 0])
    assert_allclose(cape.positions - before, [[5, 0, 0]] * 9, atol=1e-3)


def test_pictures():
    world = taffeta.World.load(
        "sheet", {"cloth.0.grid.vertices": [4, 4], "cloth.0.color": "#ff0000"}
    )

    def red(target):
        picture = world.picture((50, 30), target=target, distance=4, yaw=0, pitch=1.2)
        assert (picture.shape, picture.dtype) == ((30, 50, 3), np.uint8)
        return picture[..., 0] > picture[..., 2].astype(int) + 60

    assert red([0, 0, 0])[15, 25]
    rows, columns = red([1, -1, 0]).nonzero()
    assert rows.mean() < 14 and columns.mean() < 22
    assert not red([50, 0, 0]).any()


def test_depth_and_mask_put_each_pixel_back_on_its_thing(world):
    floor = world.add_collider(plane={"point": [0, -0.4, 0]})
    balls = world.add_particles(dimensions=3, positions=[[0.7, 0.1, 0]], radius=0.2)
    cloth = world.add_cloth(grid={"vertices": [3, 3], "size": [0.8, 0.6]})
    view = {"target": [0.2, 0, 0], "distance": 2, "yaw": 0.5, "pitch": 0.3, "field_of_view": 0.8}
    seen = world.segmentation((120, 80), **view)
    on_cloth, on_floor, on_ball = (
        seen.points()[seen.mask == it.label] for it in (cloth, floor, balls)
    )
    assert_allclose(np.abs(on_cloth).max(axis=0), [0.4, 0, 0.3], atol=0.01)
    assert_allclose(on_floor[np.abs(on_floor).max(axis=1) < 9, 1], -0.4, atol=1e-3)
    assert_allclose(np.linalg.norm(on_ball - [0.7, 0.1, 0], axis=1), 0.2, atol=1e-3)
    assert min(len(on_floor), len(on_ball)) > 100
    assert (
        np.isinf(seen.depth[0]).all()
        and np.isnan(seen.points()[0]).all()
        and not seen.mask[0].any()
    )
    red, _, blue = world.picture((120, 80), **view)[seen.mask == cloth.label].T.astype(int)
    assert (red > blue + 30).mean() > 0.95


def test_warnings_and_notes(world, caplog):
    world.add_cloth(grid={"size": [100, 100], "vertices": [3, 3]}, self_collision=False)
    world.add_cloth(grid={"vertices": [8, 8]}, fabric="leather", self_collision=False)
    with (
        caplog.at_level(logging.INFO, "taffeta"),
        pytest.warns(taffeta.SimulationWarning, match="cloth 0: .* wrong unit") as caught,
    ):
        world.step()
    assert caught[0].filename == __file__
    assert "less stiffness" in caplog.text


def test_strain_is_measured_from_the_rest_shape(world):
    mesh = {"positions": SQUARE, "triangles": TRIANGLES}
    assert_allclose(world.add_cloth(mesh=mesh, rest_mesh=SQUARE / 2).strain, 1, rtol=1e-5)
    regions = [{"vertices": [0, 1], "rest_scale": 0.8}]
    cloth = world.add_cloth(mesh=mesh, regions=regions, translate=[0, 1, 0])
    assert_allclose(1 / (1 + cloth.strain), [0.8, 0.9, 0.9, 0.9, 1], rtol=1e-5)


def test_a_pattern_is_sewn_around_the_colliders(world):
    pattern = (Path(__file__).parents[2] / "crates/taffeta-pattern/tests/tube.json").read_text()
    world.add_collider(capsule={"from": [0, -1, 0], "to": [0, 1, 0], "radius": 0.11})
    cloth = world.add_cloth(pattern=pattern, edge_length=0.03)
    assert np.hypot(*cloth.positions[:, ::2].T).min() > 0.11
    assert np.abs(cloth.strain).max() < 0.05
    with pytest.raises(ValueError, match="not a sewing pattern"):
        world.add_cloth(pattern="tube.json")


def test_cloth_passes_through_what_it_ignores_or_what_cannot_bear_it(world):
    shelves = [
        world.add_collider(box={"min": [x - 1, -0.1, -1], "max": [x + 1, 0, 1]}, max_pressure=bound)
        for x, bound in [(0, np.inf), (3, None), (6, 0.1)]
    ]
    grid = {"size": [0.05, 0.05], "vertices": [2, 2]}
    cloths = [world.add_cloth(grid=grid, translate=[x, 0.01, 0]) for x in (0, 3, 6)]
    cloths[1].ignore(shelves[1])
    with pytest.raises(ValueError, match="character"):
        cloths[0].ignore(shelves[0], joints=[0])
    world.step(10)
    assert [cloth.positions[0, 1] < -0.02 for cloth in cloths] == [False, True, True]


def test_a_stitch_holds_until_it_is_removed(world):
    grid = {"size": (0.2, 0.2), "vertices": (3, 3)}
    upper = world.add_cloth(grid=grid, rotate=(90, 0, 0), pins=[{"top": 0.01}])
    lower = world.add_cloth(grid=grid, rotate=(90, 0, 0), translate=(0, -0.22, 0))
    side = {"cloth": upper, "vertices": np.arange(6, 9)}
    stitch = world.add_stitch(a=side, b={"cloth": lower, "top": 0.01})
    world.step(20)
    assert_allclose(lower.positions[:3], upper.positions[6:], atol=1e-3)
    stitch.remove()
    world.step(15)
    assert lower.positions[:, 1].max() < -0.3
    with pytest.raises(ValueError, match=r"stitch\.b\.cloth"):
        world.add_stitch(a=side, b={"cloth": 1, "top": 0})


def test_a_gripper_takes_hold_and_lets_go(world):
    gripper = world.add_collider(sphere={"center": (0, 1, 0), "radius": 0.1})
    cloth = world.add_cloth(grid={"size": (0.2, 0.2), "vertices": (3, 3)})
    cloth.take_hold(vertices=[4], collider=gripper)
    gripper.move(position=(0.1, 1, 0))
    world.step(10)
    assert_allclose(cloth.positions[4], (0.1, 0, 0), atol=1e-3)
    cloth.let_go()
    world.step(20)
    assert cloth.positions[4, 1] < -0.1
