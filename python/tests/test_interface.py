"""The package's names stay. Add lines to record.txt, and change none."""

import ast
import runpy
import subprocess
import sys
from pathlib import Path

import taffeta

HERE = Path(__file__).parent
INSTALLED = Path(taffeta.__file__).parent


def parse(name):
    return ast.parse((INSTALLED / name).read_text("utf-8")).body


def function_lines(name, node):
    is_property = "property" in map(ast.unparse, node.decorator_list)
    yield f"{name}{':' if is_property else '() ->'} {ast.unparse(node.returns)}"
    args = node.args
    defaults = [None] * (len(args.args) - len(args.defaults)) + args.defaults
    each = [(f"{at}, ", *pair) for at, pair in enumerate(zip(args.args, defaults, strict=True))]
    each += [("*, ", *pair) for pair in zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    each += [("**", args.kwarg, None)] if args.kwarg else []
    for place, arg, default in each:
        if arg.annotation:
            value = f" = {ast.unparse(default)}" if default else ""
            yield f"{name}({place}{ast.unparse(arg)}{value})"


def lines_of(nodes, owner=""):
    for node in nodes:
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            yield f"{owner}{node.name} is a class"
            yield from lines_of(node.body, f"{owner}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            if node.name == "__init__" or not node.name.startswith("_"):
                yield from function_lines(owner + node.name, node)
        elif isinstance(node, ast.AnnAssign) and node.target.id != "_":
            # A name that joins a list of names is a new line, and changes none.
            if ast.unparse(node.annotation) == "TypeAlias":
                value = ast.unparse(node.value).removeprefix("Literal[").removesuffix("]")
                for form in value.replace(", ", " | ").split(" | "):
                    yield f"{owner}{node.target.id} takes {form}"
            else:
                yield owner + ast.unparse(node)
        elif isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("TypedDict("):
            name, table = node.value.args
            yield f"{owner}{name.value} is a class"
            for key, kind in zip(table.keys, table.values, strict=True):
                yield f"{owner}{name.value}.{key.value}: {ast.unparse(kind)}"


def interface():
    files = ("_world.py", "_things.py", "_environments.py", "_segmentation.py", "_warnings.py")
    classes = [node for name in files for node in parse(name)]
    return {
        *lines_of(node for node in classes if getattr(node, "name", "") in taffeta.__all__),
        *lines_of(parse("gym.py"), "gym."),
        *lines_of(parse("ray.py"), "ray."),
        *lines_of(parse("_options.pyi"), "options: "),
    }


def test_the_interface_is_as_recorded():
    recorded, present = set((HERE / "record.txt").read_text("utf-8").splitlines()), interface()
    assert not recorded - present, "broken:\n" + "\n".join(sorted(recorded - present))
    assert not present - recorded, "add to record.txt:\n" + "\n".join(sorted(present - recorded))


def test_the_types_of_options_are_current():
    stub = runpy.run_path(str(HERE.parent / "tools/write_options.py"))["stub"]()
    assert (INSTALLED / "_options.pyi").read_text("utf-8") == stub, "run tools/write_options.py"


def test_a_users_mypy_checks_options(tmp_path):
    (tmp_path / "user.py").write_text(
        "import taffeta\n"
        "world = taffeta.World(wind=(1, 0, 0))\n"
        "world.add_collider(capsule={'from': [0, 0, 0], 'to': [0, 1, 0], 'radius': 0.1})\n"
        "world.add_cloth(grid={}, fabric='silk', pins=[{'top': 0.1}]).positions.mean()\n"
        "world.add_cloth(grid={}, fabric='tin')\n"
        "world.add_cloth(grid={}, fabrik='silk')\n"
    )
    mypy = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    said = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert [line.split(":")[1] for line in said.splitlines() if ": error:" in line] == ["5", "6"]
