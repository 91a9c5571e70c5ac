import numpy as np
import pytest
from numpy.testing import assert_allclose

import taffeta


def test_a_solid_hangs_from_a_rope_until_it_is_thrown(world):
    ball = world.add_collider(sphere={"center": [0, 0.4, 0], "radius": 0.05}, mass=0.5)
    pins = [{"roots": 1}, {"vertices": [5], "collider": ball}]
    points = np.array([[0, 1, 0], [0, 0.5, 0]])
    rope = world.add_rope(points=points, lines=np.array([[0, 1]]), segments=5, damping=5, pins=pins)
    assert (rope.triangles.shape, rope.edges.shape) == ((0, 3), (5, 2))
    world.step(20)
    ball.take_impulse()
    for _ in range(3):
        world.step(10)
        assert_allclose(ball.pose[:3], [0, 0.4, 0], atol=0.01)
    assert_allclose(ball.take_impulse()[0], [0, 0.5 * 9.81 * 0.5, 0], atol=0.1)
    assert not ball.take_impulse().any()

    rope.let_go()
    ball.set_state(position=[2, 0, 0], velocity=[6, 0, 0], angular_velocity=[0, 1, 0])
    world.step(10)
    assert_allclose(
        [ball.velocity, ball.angular_velocity], [[6, -9.81 / 6, 0], [0, 1, 0]], atol=1e-3
    )
    with pytest.raises(ValueError, match="mass"):
        world.add_collider(plane={}).set_state(position=[0, 0, 0])


def test_the_arrays_of_a_torn_cloth_agree(world):
    world.add_environment()
    cloth = world.add_cloth(
        grid={"size": [0.4, 0.2], "vertices": [5, 3]},
        pins=[{"vertices": [0, 5, 10, 4, 9, 14]}],
        self_collision=False,
        tear_strain=0.2,
    )
    with pytest.raises(ValueError, match="tear_strain"):
        taffeta.Environments(world)
    whole = len(cloth.edges)
    cloth.move_pins(cloth.positions[cloth.pinned] * [2, 1, 1])
    world.step(15)
    assert len(cloth.positions) == len(cloth.velocities) == 15 + len(cloth.parents) >= 18
    assert cloth.triangles.max() == len(cloth.positions) - 1
    assert len(cloth.edges) > whole
    assert cloth.strain.max() < 0.2
    world.reset()
    assert (len(cloth.positions), len(cloth.edges)) == (15, whole)
