#!/usr/bin/env python3
"""Prints the scene of the dress that dances, from the folder that has its files."""

import argparse
import csv
import json
from pathlib import Path


def other_side(row: dict[str, str]) -> list[int]:
    """A vertex or an edge. The stitch starts shut, so its nearest point is the listed one."""
    ends = [int(row["a"]), int(row["b"])]
    return {0.0: ends[:1], 1.0: ends[1:]}.get(float(row["t"]), ends)


def scene(folder: Path) -> str:
    """Fourteen panels, stitched, on a body that a vertex cache moves."""

    def path(name: str) -> str:
        return json.dumps(str(folder.resolve() / name))

    with (folder / "stitches.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    stitches = "".join(
        f"  {{ a.vertices = [{row['vertex']}], b.vertices = {other_side(row)} }},\n" for row in rows
    )
    return f"""version = 1
stitch = [
{stitches}]

[[cloth]]
mesh = {path("draped.obj")}
rest_mesh = {path("panels.obj")}

[[collider]]
mesh = {path("body.obj")}
cache = {{ file = {path("dance.pc2")}, fps = 25 }}
max_pressure = 1000 # as a character's
"""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print(scene(parser.parse_args().folder), end="")
