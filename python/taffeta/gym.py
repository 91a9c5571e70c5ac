"""Folding a towel with two grippers, as a Gymnasium vector environment. It needs `taffeta[gym]`."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from taffeta._environments import Environments
from taffeta._world import World

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from taffeta._options import FabricOptions, PresetName

__all__ = ["FoldTowel", "scripted_policy"]

_Floats = NDArray[np.float32]
_Flags = NDArray[np.bool_]

# Lengths are in m, and the table's top is at a height of 0.
_SIDE, _ROWS = 0.4, 16
_TOWEL_HEIGHT = 0.003
_GRIPPER_RADIUS = 0.01
# From a gripper's middle to the vertex that it can take.
_REACH = 0.02
_HOME = np.array([[-0.2, 0.1, -0.2], [0.2, 0.1, -0.2]], np.float32)
_ROOM = np.array([[-0.5, _GRIPPER_RADIUS + 2 * _TOWEL_HEIGHT, -0.5], [0.5, 0.5, 0.5]], np.float32)
# What a step of 1/60 s moves a gripper along each axis, at most.
_STRIDE = 0.5 / 60
# How far the towel starts from the middle, and how far it is turned, in rad.
_MOST_SHIFT, _MOST_TURN = 0.05, 0.3
_FOLDED = 0.02
_MOST_STEPS = 300


def _parts(observations: _Floats) -> tuple[_Floats, _Floats, _Flags]:
    """The towel's rows of vertices, the grippers' positions, and whether each holds."""
    grippers = observations[:, -8:].reshape(-1, 2, 4)
    towels = observations[:, :-8].reshape(-1, _ROWS, _ROWS, 3)
    return towels, grippers[..., :3], grippers[..., 3] > 0


def _fold_errors(towels: _Floats) -> _Floats:
    """How far each vertex is from the one that it should lie on, or how much too small the lower
    half is, whichever is more. So a heap is no fold."""
    lower, upper = towels[:, _ROWS // 2 :], towels[:, _ROWS // 2 - 1 :: -1]
    gaps = (lower - upper).reshape(len(towels), -1, 3)
    apart = np.sqrt(np.einsum("nvk,nvk->nv", gaps, gaps)).mean(axis=1)
    diagonals = np.linalg.norm(lower[:, 1, [0, -1]] - lower[:, -1, [-1, 0]], axis=2)
    flat = _SIDE * np.hypot(1, (_ROWS // 2 - 2) / (_ROWS - 1))
    errors: _Floats = np.maximum(apart, flat - diagonals.min(axis=1)).astype(np.float32)
    return errors


class FoldTowel(VectorEnv[_Floats, _Floats, NDArray[Any]]):
    """A towel of 16 by 16 vertices lies on a table, and is to be folded in half, first row on last.

    An action has four numbers from -1 to 1 for each gripper: its velocity, in units of 0.5 m/s, and
    over 0 to close. A closed gripper holds the nearest vertex within 2 cm.

    An observation has x, y and z of each vertex, and then of each gripper with 1 if that holds.

    The reward is minus the fold's error, in m. An episode ends once that is under 2 cm with neither
    gripper holding, and is cut off after 300 steps.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": ["rgb_array"],
        "render_fps": 60,
    }

    def __init__(
        self,
        num_envs: int = 1,
        fabric: PresetName | FabricOptions = "cotton",
        render_mode: str | None = None,
    ) -> None:
        """Only a single environment can be rendered, since all share one place."""
        if operator.index(num_envs) < 1:
            raise ValueError(f"num_envs is {num_envs}, but must be at least 1")
        if render_mode is not None and (render_mode != "rgb_array" or num_envs > 1):
            raise ValueError("render_mode must be None or, with one environment, 'rgb_array'")
        world = World(measure_forces=False)
        for _ in range(num_envs):
            world.add_environment()
            for home in _HOME:
                world.add_collider(sphere={"center": home, "radius": _GRIPPER_RADIUS})
            world.add_collider(box={"min": [-0.6, -0.05, -0.6], "max": [0.6, 0, 0.6]}, friction=0.8)
            world.add_cloth(
                grid={"size": [_SIDE, _SIDE], "vertices": [_ROWS, _ROWS]},
                translate=[0, _TOWEL_HEIGHT, 0],
                fabric=fabric,
            )
        self._environments = Environments(world)
        self._positions = self._environments.positions
        self._flat = self._positions[0]
        self._grippers = np.tile(_HOME, (num_envs, 1, 1))
        self._held = np.full((num_envs, 2), -1)
        self._steps = np.zeros(num_envs, int)
        self._is_over: _Flags = np.zeros(num_envs, bool)

        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_action_space = Box(-1, 1, (8,), np.float32)
        self.single_observation_space = Box(-np.inf, np.inf, (3 * _ROWS**2 + 8,), np.float32)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    @property
    def environments(self) -> Environments:
        """What it runs on."""
        return self._environments

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Floats, dict[str, Any]]:
        """Starts all again, or those of `options["reset_mask"]`, each towel in a random place."""
        super().reset(seed=seed)
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask: expected {self.num_envs} flags")
        self._restart(mask)
        return self._observe(), {}

    def step(self, actions: ArrayLike) -> tuple[_Floats, _Floats, _Flags, _Flags, dict[str, Any]]:
        """Takes 1/60 s. An environment that has ended is started again, in place of its step."""
        given = np.asarray(actions, np.float32)
        if given.shape != (self.num_envs, 8) or np.isnan(given).any():
            raise ValueError(f"actions: expected numbers of shape {(self.num_envs, 8)}, and no NaN")
        given = given.clip(-1, 1).reshape(-1, 2, 4)
        self._grip(given[..., 3] > 0)
        self._grippers = (self._grippers + _STRIDE * given[..., :3]).clip(*_ROOM)
        self._environments.move(self._grippers, colliders=[0, 1])
        self._environments.world.step()
        self._steps += 1
        goes_on = ~self._is_over
        self._restart(self._is_over)

        observations = self._observe()
        towels, _, holds = _parts(observations)
        errors = _fold_errors(towels)
        is_folded = (errors < _FOLDED) & ~holds.any(axis=1)
        is_cut_off = (self._steps >= _MOST_STEPS) & ~is_folded
        self._is_over = is_folded | is_cut_off
        return observations, np.where(goes_on, -errors, np.float32(0)), is_folded, is_cut_off, {}

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        """A picture, with a `render_mode`."""
        if self.render_mode is None:
            return None
        return (self._environments.world.picture(target=[0, 0.05, 0], distance=1.1, pitch=0.6),)

    def _restart(self, mask: _Flags) -> None:
        if not (count := int(mask.sum())):
            return
        turn = self.np_random.uniform(-_MOST_TURN, _MOST_TURN, (count, 1))
        shift = self.np_random.uniform(-_MOST_SHIFT, _MOST_SHIFT, (2, count, 1))
        x, y, z = self._flat.T
        moved = x * np.cos(turn) - z * np.sin(turn), x * np.sin(turn) + z * np.cos(turn)
        positions = np.broadcast_arrays(moved[0] + shift[0], y, moved[1] + shift[1])
        self._environments.reset(mask, np.stack(positions, axis=2))
        self._grippers[mask], self._held[mask], self._steps[mask] = _HOME, -1, 0
        self._is_over = self._is_over & ~mask

    def _grip(self, is_closed: _Flags) -> None:
        for place, gripper in np.argwhere(~is_closed & (self._held >= 0)):
            self._environments[place].cloths[0].let_go([self._held[place, gripper]])
            self._held[place, gripper] = -1
        places, grippers = np.nonzero(is_closed & (self._held < 0))
        offsets = self._positions[places] - self._grippers[places, grippers, None]
        distances = np.einsum("nvk,nvk->nv", offsets, offsets)
        nearest = distances.argmin(axis=1)
        for at in np.flatnonzero(distances.min(axis=1) < _REACH**2):
            place, gripper, vertex = places[at], grippers[at], nearest[at]
            if vertex not in self._held[place]:
                own = self._environments[place]
                own.cloths[0].take_hold(vertices=[vertex], collider=own.colliders[gripper])
                self._held[place, gripper] = vertex

    def _observe(self) -> _Floats:
        self._positions = self._environments.positions
        grippers = np.concatenate([self._grippers, self._held[..., None] >= 0], axis=2)
        parts = [part.reshape(self.num_envs, -1) for part in (self._positions, grippers)]
        return np.concatenate(parts, axis=1, dtype=np.float32)


def scripted_policy(observations: _Floats) -> _Floats:
    """Actions that take the corners of each towel's first row, and carry them over in an arch."""
    towels, grippers, holds = _parts(observations)
    corners, goals = towels[:, 0, [0, -1]], towels[:, -1, [0, -1]]
    above = np.array([0, _GRIPPER_RADIUS + 1.5 * _TOWEL_HEIGHT, 0], np.float32)
    left = (goals - corners) * np.array([1, 0, 1], np.float32)
    distance = np.linalg.norm(left, axis=2, keepdims=True)
    is_there = (distance < 0.008).all(axis=1, keepdims=True)

    # The arch is lower than a half circle, so that the towel is never taut and does not slide.
    ahead = np.minimum(distance, _STRIDE)
    height = 0.6 * np.sqrt(np.maximum((distance - ahead) * (_SIDE - distance + ahead), 0))
    carrying = left * (ahead / np.maximum(distance, 1e-6))
    carrying[..., 1:2] = goals[..., 1:2] + 3 * _TOWEL_HEIGHT + height - corners[..., 1:2]
    reaching = corners + above - grippers
    way = np.where(
        np.all(holds[..., None], axis=1, keepdims=True),
        carrying,
        np.where(holds[..., None], 0, reaching),
    )
    way = np.where(is_there, np.array([0, _STRIDE, 0]) * ~holds[..., None], way)

    is_near = np.linalg.norm(reaching, axis=2, keepdims=True) < 0.003
    closes = (holds[..., None] | is_near) & ~is_there
    velocity = way / np.maximum(np.abs(way).max(axis=2, keepdims=True), _STRIDE)
    actions: _Floats = np.concatenate([velocity, np.where(closes, 1, -1)], axis=2, dtype=np.float32)
    return actions.reshape(-1, 8)


gymnasium.register("taffeta/FoldTowel-v0", vector_entry_point="taffeta.gym:FoldTowel")
