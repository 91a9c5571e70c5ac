import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import taffeta
from taffeta.gym import scripted_policy

SCENE = """
version = 1

[[cloth]]
grid = { size = [0.3, 0.3], vertices = [5, 5] }
translate = [0, 0.12, 0]
pin = [{ vertices = [0] }]

[[collider]]
sphere = { center = [0, 0, 0], radius = 0.1 }
"""
OWN = [
    {"cloth.0.fabric": name, "collider.0.friction": 0.3 * at}
    for at, name in enumerate(["silk", "denim", "cotton"])
]


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "ball.toml").write_text(SCENE)
    return tmp_path / "ball.toml"


def pushed(environments, speeds, ticks):
    for _ in range(ticks):
        places = environments.poses[..., :3].copy()
        places[:, 0, 1] += np.array(speeds) / 60
        environments.move(places)
        positions = environments.step()
    return positions


def test_one_has_the_same_bits_alone_and_is_reset_alone(scene):
    together = taffeta.Environments.load(scene, 3, OWN, measure_forces=True)
    alone = taffeta.Environments.load(scene, 1, OWN[1])
    start = together.positions
    first = pushed(together, [3, 0.3, 0], 6)
    assert_array_equal(first[1], pushed(alone, [0.3], 6)[0])
    assert np.abs(first[0] - first[1]).max() > 0.1
    assert together.forces.shape == (3, 1, 3)
    assert together.forces[1, 0, 1] < 0

    together.reset([0])
    together.reset([False, False, True], start[2:] + np.array([0, 0.5, 0]))
    assert_array_equal(together.positions[0], start[0])
    assert_allclose(together.positions[2], start[2] + [0, 0.5, 0], atol=1e-6)
    again = pushed(together, [3, 0.3, 0], 6)
    assert_array_equal(again[0], first[0])
    assert_array_equal(again[1], pushed(alone, [0.3], 6)[0])

    together.move_pins(np.full((3, 1, 3), [-0.15, 0.7, -0.15]))
    assert_allclose(together.step()[:, 0], [[-0.15, 0.7, -0.15]] * 3, atol=1e-5)


def test_a_wrong_array_is_named_and_changes_nothing(scene):
    environments = taffeta.Environments.load(scene, 2)
    poses = environments.poses
    with pytest.raises(ValueError, match=r"expected the shape \(2, 1, 3\) or \(2, 1, 7\)"):
        environments.move(np.zeros((2, 3)))
    with pytest.raises(ValueError, match=r"poses\[1, 0, 2\] is nan"):
        environments.move([[[1, 1, 1]], [[0, 0, np.nan]]])
    with pytest.raises(IndexError, match="2 is out of range"):
        environments.reset([0, 2])
    with pytest.raises(ValueError, match="measure_forces"):
        _ = environments.forces
    assert_array_equal(environments.poses, poses)


def test_pins_and_a_table_bear_the_weight(world):
    square = {"grid": {"vertices": [5, 5]}, "fabric": {"density": 0.2}, "damping": 10}
    hung = world.add_cloth(**square, rotate=[90, 0, 0], translate=[0, 2, 0], pins=[{"top": 0.01}])
    world.add_cloth(**square, translate=[0.25, 0.003, 0])
    table = world.add_collider(plane={})
    world.step(30)
    weight = 0.2 * 9.81
    assert_allclose(hung.pin_forces.sum(axis=0), [0, -weight, 0], atol=0.02 * weight)
    assert_allclose(table.force, [0, -weight, 0], atol=0.02 * weight)
    assert_allclose(table.torque, [0, 0, -0.25 * weight], atol=0.02 * weight)


def test_a_cloth_sleeps_and_starts_from_given_points(world, sheet):
    raised = sheet.positions + np.array([0, 1, 0])
    sheet.reset_to(raised)
    sheet.sleep()
    world.step(3)
    assert sheet.is_asleep
    assert_allclose(sheet.positions, raised, atol=1e-6)
    sheet.wake()
    world.step(3)
    assert sheet.positions[:, 1].min() < 0.995


def test_the_scripted_policy_folds_the_towel():
    towels = gymnasium.make_vec("taffeta/FoldTowel-v0", 1)
    observations, _ = towels.reset(seed=1)
    assert observations in towels.observation_space
    start, ended = observations, [False]
    while not ended[0]:
        observations, rewards, is_folded, is_cut_off, _ = towels.step(scripted_policy(observations))
        ended = is_folded | is_cut_off
    assert is_folded[0]
    assert rewards[0] > -0.02

    observations, rewards, *_ = towels.step(np.zeros((1, 8)))
    assert rewards[0] == 0
    assert_allclose(observations[0, 1:-8:3], start[0, 1:-8:3], atol=1e-6)
    assert_array_equal(towels.reset(seed=1)[0], start)
