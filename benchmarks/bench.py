#!/usr/bin/env python3
"""Runs the speed benchmarks, and prints the tables of docs/performance.md.

`cargo xtask bench` builds the `taffeta` command and runs this. It needs only Python's own library,
so a machine without Rust can run it on a command that was built elsewhere.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import dress
import hair

CLOTHS = (
    "sheet",
    "irregular",
    "many",
    "curtain",
    "skirt",
    "dress",
    "drape",
    "twist",
    "hair",
    "tear",
)
GROUPS = (*CLOTHS, "bounce", "balls")
# For each side, the substeps that bring the baseline nearest to 2% strain.
BASELINE_SUBSTEPS = {64: 40, 128: 76, 256: 160, 512: 320, 1024: 480}
# The quality that `sheet` must reach. Lengths are in m.
MOST_STRAIN = 0.02
FREE_DROP = 0.3066
LEAST_SWING = 0.45
# A tick reads a 2D position and velocity, and writes the position. `bounce` ticks at 120 Hz.
PARTICLE_BYTES_A_FRAME = 24 * 2
# WebGPU's default limits allow 128 MiB in a buffer, which is this many 2D positions.
PARTICLES_AT_DEFAULT_LIMITS = 2**27 // 8
# The farthest that the irregular sheet's vertices stray along each axis, as a share of a cell.
JITTER = 0.3
NOTHING = "\N{EM DASH}"

Report = dict[str, Any]
Row = dict[str, str]


class RunError(Exception):
    """A program could not be run, or failed."""


@dataclass(frozen=True)
class Sizes:
    """How large each benchmark is."""

    sides: Sequence[int] = tuple(BASELINE_SUBSTEPS)
    irregular_sides: Sequence[int] = (256, 1024)
    copies: int = 1000
    particles: int = 64_000_000
    drape_sides: Sequence[int] = (128, 256)
    twist_grid: str = "[100,30]"
    strands: int = hair.STRANDS
    torn_side: int = 128
    balls: int = 1_048_576
    # The share of each scene's time that is run.
    duration: float = 1


TINY = Sizes(
    sides=(8, 64),
    irregular_sides=(8,),
    copies=2,
    particles=1000,
    drape_sides=(8,),
    twist_grid="[10,3]",
    strands=20,
    torn_side=8,
    balls=1000,
    duration=0.125,
)


@dataclass(frozen=True)
class Case:
    """A scene, as arguments of `taffeta bench`."""

    name: str
    arguments: Sequence[str]
    # Of a single regular sheet.
    side: int | None = None
    is_sheet: bool = False
    # From when to when it is timed, in s.
    timed: tuple[float, float] = (0, 2)


def note(message: str) -> None:
    """Writes beside the tables, not into them."""
    print(message, file=sys.stderr, flush=True)


def output_of(*command: str | Path) -> str:
    """What a program prints."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise RunError(f"cannot start {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise RunError(last_line or f"{command[0]} ended with code {done.returncode}")
    return done.stdout


class Cuda:
    """The CUDA programs beside this file, built when they are first run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.nvcc = shutil.which("nvcc")

    def run(self, name: str, *arguments: int) -> dict[str, float] | None:
        """The `key=value` figures that it prints, or `None` without a compiler."""
        if self.nvcc is None:
            return None
        program = self.folder / name
        if not program.exists():
            source = Path(__file__).with_name(f"{name}.cu")
            output_of(self.nvcc, "-O3", "-std=c++17", "-arch=native", "-o", program, source)
        pairs = (word.split("=") for word in output_of(program, *map(str, arguments)).split())
        return {key: float(value.rstrip("%")) for key, value in pairs}


def write_irregular_sheet(path: Path, side: int) -> list[int]:
    """Writes `sheet`'s mesh, jittered and shuffled. Returns the corners to pin."""
    chance = random.Random(1)
    last = side - 1
    places = list(range(side * side))
    chance.shuffle(places)

    def along(cell: int) -> float:
        stray = chance.uniform(-JITTER, JITTER) if 0 < cell < last else 0
        return (cell + stray) / last - 0.5

    points = [(along(at % side), along(at // side)) for at in range(side * side)]

    def turn(a: int, b: int, c: int) -> float:
        (ax, az), (bx, bz), (cx, cz) = points[a], points[b], points[c]
        return (bz - az) * (cx - ax) - (bx - ax) * (cz - az)

    triangles: list[tuple[int, int, int]] = []
    for a in (row * side + column for row in range(last) for column in range(last)):
        b, c, d = a + side, a + side + 1, a + 1
        # The diagonal that leaves no sliver, which the jitter makes a matter of chance.
        cuts = [(a, b, c), (a, c, d)], [(a, b, d), (b, c, d)]
        triangles += max(cuts, key=lambda cut: min(turn(*corners) for corners in cut))
    chance.shuffle(triangles)

    with path.open("w") as obj:
        obj.writelines(
            f"v {x:.8f} 0 {z:.8f}\n" for _, (x, z) in sorted(zip(places, points, strict=True))
        )
        obj.writelines(
            f"f {places[a] + 1} {places[b] + 1} {places[c] + 1}\n" for a, b, c in triangles
        )
    return [places[0], places[last]]


def irregular_sheet(taffeta: str, folder: Path, side: int) -> Case:
    """The built-in scene itself, with only its mesh swapped."""
    corners = write_irregular_sheet(folder / f"irregular{side}.obj", side)
    lines = output_of(taffeta, "scenes", "sheet").splitlines()
    scene = folder / f"irregular{side}.toml"
    mesh = f'mesh = "irregular{side}.obj"'
    swapped = (mesh if line.startswith("grid =") else line for line in lines)
    scene.write_text("\n".join(swapped))
    arguments = [str(scene), "--set", f"cloth.0.pin=[{{vertices={corners}}}]"]
    return Case(f"`sheet` {side}, irregular", arguments, is_sheet=True)


def sheet(side: int) -> list[str]:
    """The arguments for `sheet` at this side."""
    return ["sheet", "--set", f"cloth.0.grid.vertices=[{side},{side}]"]


def tear_cases(folder: Path, side: int) -> list[Case]:
    """The same pull on silk that tears and on silk that cannot, without and with self-collision."""
    torn, whole = Path(__file__).with_name("tear.toml"), folder / "whole.toml"
    whole.write_text(torn.read_text().replace("\ntear_strain =", "\n# tear_strain ="))
    grid = ["--set", f"cloth.0.grid.vertices=[{side},{side}]"]
    return [
        Case(f"Silk, {name}{remark}", [str(scene), *grid, *contact])
        for remark, contact in (
            ("", []),
            (", self-colliding", ["--set", "cloth.0.self_collision=true"]),
        )
        for name, scene in (("torn", torn), ("whole", whole))
    ]


def cloth_cases(groups: Sequence[str], sizes: Sizes, taffeta: str, folder: Path) -> list[Case]:
    """The chosen scenes that have cloth."""
    cases = []
    if "sheet" in groups:
        cases += [Case(f"`sheet` {side}", sheet(side), side, is_sheet=True) for side in sizes.sides]
    if "irregular" in groups:
        cases += [irregular_sheet(taffeta, folder, side) for side in sizes.irregular_sides]
    if "many" in groups:
        copies = [*sheet(32), "--set", f"cloth.0.copies.count={sizes.copies}"]
        cases.append(Case("`sheet` 32", sheet(32), is_sheet=True))
        cases.append(Case(f"`sheet` 32, {sizes.copies:,} copies", copies, is_sheet=True))
    if "curtain" in groups:
        cases.append(Case("`curtain`", ["curtain"]))
    for side in sizes.drape_sides if "drape" in groups else ():
        grid = f"cloth.0.grid.vertices=[{side},{side}]"
        cases.append(Case(f"`drape` {side}", ["drape", "--set", grid], timed=(3, 5)))
    if "twist" in groups:
        grid = f"cloth.0.grid.vertices={sizes.twist_grid}"
        cases.append(Case("`twist`", ["twist", "--set", grid], timed=(6, 8)))
    if "hair" in groups:
        hair.write(folder, sizes.strands)
        for head, seconds in (("ball", 2), ("dancer", 4)):
            arguments = [str(folder / f"hair-{head}.toml")]
            cases.append(Case(f"Hair on a {head}", arguments, timed=(0, seconds)))
    if "tear" in groups:
        cases += tear_cases(folder, sizes.torn_side)
    corpus = os.environ.get("TAFFETA_CORPUS")
    if not corpus and {"skirt", "dress"} & set(groups):
        note("The skirt and the dress are skipped: TAFFETA_CORPUS is not set.")
    if corpus and "skirt" in groups:
        # A bare mesh becomes cotton that is pinned along its top, which here is the waist.
        skirt = str(Path(corpus, "garments/skirt4K.obj"))
        alone = [skirt, "--set", "cloth.0.self_collision=false"]
        cases += [Case("Cotton skirt", [skirt]), Case("Cotton skirt, no contact", alone)]
    if corpus and "dress" in groups:
        scene = folder / "dress.toml"
        scene.write_text(dress.scene(Path(corpus, "dress")))
        cases.append(Case("The dress", [str(scene)], timed=(0, 2.4)))
    return cases


def figure(value: float | None, form: str) -> str:
    """A cell for a figure that may be missing."""
    return NOTHING if value is None else format(value, form)


def shortfalls(report: Report) -> str:
    """Where a sheet misses its quality. Only a single grid has a drop and a swing."""
    drop, swing = report["drop"], report["swing"]
    missed = {
        "strain": report["p99_strain"] > MOST_STRAIN,
        "drop": drop is not None and abs(drop / FREE_DROP - 1) > 0.03,
        "swing": swing is not None and swing < LEAST_SWING,
    }
    return ", ".join(name for name, is_missed in missed.items() if is_missed)


def cloth_row(case: Case, report: Report) -> Row:
    """What a scene costs, and the quality that it buys."""
    missed = shortfalls(report) if case.is_sheet else ""
    return {
        "Scene": f"{case.name} **(misses {missed})**" if missed else case.name,
        "Vertices": f"{report['vertices']:,}",
        "GPU ms": f"{report['gpu_ms']:.3f}",
        "Host ms": f"{report['cpu_ms']:.2f}",
        "Substeps": f"{report['substeps']}",
        "Dispatches": f"{report['dispatches']}",
        "Bytes a vertex": f"{report['gpu_bytes'] / report['vertices']:.0f}",
        "Preparing, s": f"{report['prepare_ms'] / 1000:.2f}",
        "p99 strain": f"{report['p99_strain']:.2%}",
        "Drop, m": figure(report["drop"] if case.is_sheet else None, ".4f"),
        "Swing, m": figure(report["swing"] if case.is_sheet else None, ".3f"),
    }


def baseline_row(side: int, report: Report, baseline: dict[str, float]) -> Row:
    """`sheet` beside the baseline."""
    return {
        "Side": f"{side}",
        "Taffeta ms": f"{report['gpu_ms']:.3f}",
        "Its p99 strain": f"{report['p99_strain']:.2%}",
        "Baseline ms": f"{baseline['ms']:.3f}",
        "Baseline p99 strain": f"{baseline['p99_strain']:.2f}%",
        "Baseline substeps": f"{baseline['substeps']:.0f}",
        "Times as fast": f"{baseline['ms'] / report['gpu_ms']:.2f}",
    }


def particle_cells(report: Report) -> Row:
    """What every table of particles starts with."""
    return {
        "Limits": "WebGPU's default" if report["default_limits"] else "The adapter's",
        "Particles": f"{report['particles']:,}",
        "GPU ms": f"{report['gpu_ms']:.3f}",
    }


def particle_row(report: Report, copy: dict[str, float] | None) -> Row:
    """`bounce` beside the card's copy bandwidth."""
    moved = report["particles"] * PARTICLE_BYTES_A_FRAME / report["gpu_ms"] / 1e6
    return {
        **particle_cells(report),
        "Host ms": f"{report['cpu_ms']:.2f}",
        "GB/s": f"{moved:,.0f}",
        "A copy's GB/s": figure(copy["gb_per_s"] if copy else None, ",.0f"),
        "Share": figure(moved / copy["gb_per_s"] if copy else None, ".0%"),
    }


def ball_row(report: Report) -> Row:
    """What colliding particles cost."""
    return {
        **particle_cells(report),
        "Dispatches": f"{report['dispatches']}",
        "Bytes a particle": f"{report['gpu_bytes'] / report['particles']:.0f}",
    }


def print_table(title: str, rows: Iterable[Row]) -> None:
    """Prints Markdown a row at a time, so that a run which is cut short leaves its figures."""
    for number, row in enumerate(rows):
        if number == 0:
            print(f"\n### {title}\n\n| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


class Suite:
    """Runs benchmarks, and goes on past those that fail."""

    def __init__(self, taffeta: str, sizes: Sizes, cuda: Cuda) -> None:
        self.taffeta, self.sizes, self.cuda = taffeta, sizes, cuda
        self.sheets: dict[int, Report] = {}
        self.adapters: set[str] = set()
        self.problems: list[str] = []

    def attempt(self, name: str, work: Callable[[], Report | None]) -> Report | None:
        """The work's figures, or `None` if it fails."""
        try:
            return work()
        except RunError as error:
            if "too large:" in str(error):
                note(f"{name} is skipped, since it does not fit ({error}).")
            else:
                self.problems.append(f"{name}: {error}")
            return None

    def bench(self, case: Case, default_limits: bool) -> Report | None:
        """What `taffeta bench` reports."""
        limits = ["--default-limits"] if default_limits else []
        start, end = (str(time * self.sizes.duration) for time in case.timed)
        options = [*case.arguments, *limits, "--json", "--from", start, "--seconds", end]
        report = self.attempt(
            " ".join([case.name, *limits]),
            lambda: json.loads(output_of(self.taffeta, "bench", *options)),
        )
        if report:
            self.adapters.add(f"{report['adapter']}, by `{report['gpu_ms_method']}`")
        return report

    def cloth_rows(self, cases: Sequence[Case], default_limits: bool) -> Iterable[Row]:
        """A row for each scene that runs."""
        for case in cases:
            if report := self.bench(case, default_limits):
                if case.side and not default_limits:
                    self.sheets[case.side] = report
                yield cloth_row(case, report)

    def baseline_rows(self) -> Iterable[Row]:
        """A row for each sheet that has run."""
        for side, substeps in BASELINE_SUBSTEPS.items():
            if side in self.sheets:
                run = partial(self.cuda.run, "xpbd", side, substeps)
                if baseline := self.attempt(f"the baseline at {side}", run):
                    yield baseline_row(side, self.sheets[side], baseline)

    def particle_rows(self, limits: Sequence[bool]) -> Iterable[Row]:
        """A row for each kind of limits."""
        copy = self.attempt("the copy bandwidth", partial(self.cuda.run, "bandwidth"))
        for default_limits in limits:
            most = PARTICLES_AT_DEFAULT_LIMITS if default_limits else self.sizes.particles
            count = f"particles.0.count={min(most, self.sizes.particles)}"
            if report := self.bench(Case("`bounce`", ["bounce", "--set", count]), default_limits):
                yield particle_row(report, copy)

    def ball_rows(self, limits: Sequence[bool]) -> Iterable[Row]:
        """A row for each kind of limits."""
        scene = str(Path(__file__).with_name("balls.toml"))
        count = f"particles.0.count={self.sizes.balls}"
        case = Case("Colliding particles", [scene, "--set", count], timed=(3, 4))
        for default_limits in limits:
            if report := self.bench(case, default_limits):
                yield ball_row(report)


def parse_options() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(description="Prints the speed benchmarks as Markdown.")
    parser.add_argument("groups", nargs="*", metavar="NAME", help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--taffeta", default="taffeta", metavar="PATH", help="the command to time")
    parser.add_argument("--limits", choices=["adapter", "default"], help="run only at these")
    parser.add_argument("--tiny", action="store_true", help="small and short, to try this script")
    options = parser.parse_args()
    if unknown := [name for name in options.groups if name not in GROUPS]:
        parser.error(f"there is no benchmark `{unknown[0]}`; choose from {', '.join(GROUPS)}")
    return options


def run(options: argparse.Namespace, folder: Path) -> bool:
    """Prints the tables. Returns whether everything that fits ran."""
    output_of(options.taffeta, "scenes")
    groups = options.groups or GROUPS
    limits = [options.limits == "default"] if options.limits else [False, True]
    suite = Suite(options.taffeta, TINY if options.tiny else Sizes(), Cuda(folder))
    if suite.cuda.nvcc is None:
        note("The CUDA baseline and the copy bandwidth are skipped: there is no nvcc.")

    cases = cloth_cases(groups, suite.sizes, options.taffeta, folder)
    if False in limits:
        print_table("Cloth", suite.cloth_rows(cases, default_limits=False))
        print_table("`sheet` against the CUDA baseline", suite.baseline_rows())
    if "bounce" in groups:
        print_table("Particles", suite.particle_rows(limits))
    if "balls" in groups:
        print_table("Colliding particles", suite.ball_rows(limits))
    if True in limits:
        print_table("Cloth at WebGPU's default limits", suite.cloth_rows(cases, True))
    if suite.adapters:
        print(f"\nTimes are medians for 1/60 s, on {', '.join(sorted(suite.adapters))}.")
    for problem in suite.problems:
        note(f"error: {problem}")
    return not suite.problems


def main() -> int:
    """Returns the exit code."""
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory() as folder:
            return 0 if run(options, Path(folder)) else 1
    except RunError as error:
        note(f"error: {error}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
