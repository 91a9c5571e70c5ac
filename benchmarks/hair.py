#!/usr/bin/env python3
"""Writes the hair benchmarks into a folder: `hair.py FOLDER`. The head is a ball, or a dancer's."""

import math
import sys
from pathlib import Path

STRANDS = 10_000
VERTICES = 32
LENGTH = 0.4
# The middle and the half-axes of what the roots lie on, just off the dancer's own hair, in m.
MIDDLE = (0, 1.655, -0.004)
SCALP = (0.088, 0.089, 0.099)
# A strand leaves the scalp at a right angle, and has turned downward after this long, in m.
TURN = 0.1

ROPE = """\
[[rope]]
mesh = "hair.obj"
radius = 0.0005
density = 0.0003
stretch = 20
bend = 1e-7
damping = 1
color = [0.42, 0.24, 0.12]"""

SHAKE = """motion = { ending = "repeat", keyframes = [
  { time = 0 }, { time = 0.5, translate = [0.3, 0, 0], rotate = [0, 60, 0] }, { time = 1 },
] }"""

SCENES = {
    "ball": f"""\
version = 1

{ROPE}

[[rope.pin]]
roots = 2
{SHAKE}

[[collider]]
sphere = {{ center = {list(MIDDLE)}, radius = 0.08 }}
max_pressure = 1e4
{SHAKE}
""",
    "dancer": f"""\
version = 1
settle = 1

{ROPE}
worn_by = "dancer"
pin = [{{ roots = 2, joint = "head" }}]

[[character]]
figure = "dancer"
clip = "dance"
parts = ["head", "bodice"]
""",
}


def strand(number: int, count: int) -> list[list[float]]:
    """Its points. Roots lie as a sunflower's seeds do, on a cap that is tilted back."""
    height = 1 - 0.85 * (number + 0.5) / count
    angle, tilt = number * math.pi * (3 - math.sqrt(5)), 0.7
    x, z = (math.sqrt(1 - height**2) * wave(angle) for wave in (math.cos, math.sin))
    y, z = (
        height * math.cos(tilt) + z * math.sin(tilt),
        z * math.cos(tilt) - height * math.sin(tilt),
    )
    points = [[at + half * out for at, half, out in zip(MIDDLE, SCALP, (x, y, z), strict=True)]]
    heading, rise = math.atan2(z - 0.7, x), math.asin(y)
    step = LENGTH / (VERTICES - 1)
    for segment in range(VERTICES - 1):
        slope = rise - (rise + 1.1) * min(segment * step / (TURN * (1 + max(rise, 0))), 1)
        level = math.cos(slope)
        way = (level * math.cos(heading), math.sin(slope), level * math.sin(heading))
        points.append([at + step * along for at, along in zip(points[-1], way, strict=True)])
    return points


def write(folder: Path, count: int = STRANDS) -> None:
    """Writes the strands and a scene for each head."""
    with (folder / "hair.obj").open("w") as obj:
        for number in range(count):
            obj.writelines(f"v {x:.6f} {y:.6f} {z:.6f}\n" for x, y, z in strand(number, count))
            obj.write(f"l {' '.join(map(str, range(-VERTICES, 0)))}\n")
    for head, scene in SCENES.items():
        (folder / f"hair-{head}.toml").write_text(scene)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
