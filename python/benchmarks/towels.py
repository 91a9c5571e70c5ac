#!/usr/bin/env python3
"""Times the scripted fold of `taffeta.gym`, in Taffeta and in MuJoCo, and prints a table.

It needs `taffeta[gym]`, and `mujoco` for that program's rows.
"""

import argparse
import importlib.util
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from taffeta import gym

Floats = NDArray[np.float32]
Step = Callable[[Floats], Floats]

# A fold takes about 70.
STEPS = 150
# The mass of a towel of the cotton preset, in kg.
MASS = 0.104 * gym._SIDE**2


def measure(name: str, start: Floats, step: Step, edges: NDArray[np.uint32]) -> None:
    """Prints a row. The policy's own time is left out."""

    def lengths(observations: Floats) -> Floats:
        ends = observations[:, :-8].reshape(len(start), -1, 3)[:, edges]
        apart: Floats = np.linalg.norm(ends[:, :, 0] - ends[:, :, 1], axis=2)
        return apart

    observations, rest, seconds, strain = start, lengths(start), 0.0, 0.0
    errors = np.full(len(start), np.inf)
    for count in range(STEPS):
        actions = gym.scripted_policy(observations)
        began = time.perf_counter()
        observations = step(actions)
        seconds += time.perf_counter() - began
        errors = np.minimum(errors, gym._fold_errors(gym._parts(observations)[0]))
        if count % 5 == 0:
            each = np.percentile(lengths(observations) / rest - 1, 99, axis=1)
            strain = max(strain, each.max())
    rate, folded = STEPS * len(start) / seconds, np.mean(errors < gym._FOLDED)
    print(f"| {name} | {len(start):,} | {rate:,.0f} | {strain:.2%} | {folded:.0%} |", flush=True)


def in_taffeta(towels: gym.FoldTowel) -> Step:
    """A towel that is folded starts again."""
    return lambda actions: towels.step(actions)[0]


def in_mujoco(start: Floats, triangles: NDArray[np.uint32], substeps: int) -> Step:
    """One towel: a flex whose edges are equalities, with the same table, grippers and actions."""
    mujoco = importlib.import_module("mujoco")

    def words(numbers: NDArray[np.generic]) -> str:
        return " ".join(map(str, numbers.ravel()))

    points, grippers = start[0, :-8].reshape(-1, 3), gym._HOME.copy()
    corners = [0, gym._ROWS - 1]
    hands = "".join(
        f'<body name="hand{at}" mocap="true" pos="{words(home)}">'
        f'<geom size="{gym._GRIPPER_RADIUS}"/></body>'
        for at, home in enumerate(grippers)
    )
    holds = "".join(
        f'<connect body1="towel_{vertex}" body2="hand{at}" anchor="0 0 0" active="false"'
        f' solref="{2 / (60 * substeps)} 1"/>'
        for at, vertex in enumerate(corners)
    )
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="{1 / (60 * substeps)}" gravity="0 -9.81 0"
                  solver="CG" tolerance="1e-6"/>
          <size memory="100M"/>
          <equality>{holds}</equality>
          <worldbody>
            <geom type="plane" size="0.6 0.6 0.1" zaxis="0 1 0" friction="0.8"/>
            {hands}
            <flexcomp name="towel" type="direct" dim="2" radius="0.0015" mass="{MASS}"
                      point="{words(points)}" element="{words(triangles)}">
              <edge equality="true" solref="{2 / (60 * substeps)} 1"/>
              <contact selfcollide="auto"/>
            </flexcomp>
          </worldbody>
        </mujoco>""")
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    connects = np.flatnonzero(model.eq_type == mujoco.mjtEq.mjEQ_CONNECT)

    def step(actions: Floats) -> Floats:
        given = actions.reshape(2, 4)
        for at, hold in enumerate(connects):
            offset = data.flexvert_xpos[corners[at]] - data.mocap_pos[at]
            if given[at, 3] <= 0:
                data.eq_active[hold] = False
            elif not data.eq_active[hold] and np.linalg.norm(offset) < gym._REACH:
                data.eq_active[hold], model.eq_data[hold, 3:6] = True, offset
        for _ in range(substeps):
            moved = data.mocap_pos + gym._STRIDE * given[:, :3] / substeps
            data.mocap_pos[:] = moved.clip(*gym._ROOM)
            mujoco.mj_step(model, data)
        hands = np.column_stack([data.mocap_pos, data.eq_active[connects]])
        return np.concatenate([data.flexvert_xpos.ravel(), hands.ravel()], dtype=np.float32)[None]

    return step


def main() -> None:
    """Runs what the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1, 1024], help="of towels")
    counts = parser.parse_args().counts
    print("| Solver | Towels | Steps a second | Worst p99 strain | Folded |")
    print("| --- " * 5 + "|")
    for count in counts:
        towels = gym.FoldTowel(count)
        cloth = towels.environments[0].cloths[0]
        # The first step compiles the kernels.
        towels.step(np.zeros((count, 8)))
        start, _ = towels.reset(seed=1)
        measure("Taffeta", start, in_taffeta(towels), cloth.edges)
    if importlib.util.find_spec("mujoco") is None:
        print("MuJoCo is skipped: it is not installed.")
        return
    for substeps in (4, 8, 16):
        step = in_mujoco(start[:1], cloth.triangles, substeps)
        measure(f"MuJoCo, one thread, {substeps} substeps", start[:1], step, cloth.edges)


if __name__ == "__main__":
    main()
