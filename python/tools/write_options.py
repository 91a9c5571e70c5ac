"""Writes the types of the package's options, from the schema of the keys that programs give."""

import json
import keyword
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = ROOT / "web/keys.schema.json"
STUB = ROOT / "python/taffeta/_options.pyi"

# What the package's methods take. Only these, and what they name, are written.
ROOTS = [
    "SettingsKeys",
    "ClothOptions",
    "RopeOptions",
    "ColliderOptions",
    "SolidStateOptions",
    "ParticlesOptions",
    "IgnoreOptions",
    "StitchKeys",
]
SCALARS = {"number": "float", "integer": "int", "boolean": "bool", "string": "str"}
# The engine knows these by a number, and Python by their objects.
OBJECTS = {"worn_by": "Collider", "collider": "Collider", "cloth": "Cloth"}

HEADER = """\
# Written by tools/write_options.py. Change the keys, not this file.

from collections.abc import Sequence
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike
from typing_extensions import Required, TypedDict

from taffeta._things import Cloth, Collider
"""

Schema = dict[str, Any]


def name_of(definition: str) -> str:
    return definition.replace("Keys", "Options")


def is_numeric(schema: Schema) -> bool:
    kind = schema.get("type")
    return is_numeric(schema["items"]) if kind == "array" else kind in ("number", "integer")


class Writer:
    """Writes each definition after those that it names."""

    def __init__(self, definitions: dict[str, Schema]) -> None:
        self.definitions = definitions
        self.written: dict[str, str] = {}

    def define(self, definition: str) -> str:
        name, schema = name_of(definition), self.definitions[definition]
        if name not in self.written:
            is_table = "properties" in schema
            text = (
                self.table(name, schema) if is_table else f"{name}: TypeAlias = {self.type(schema)}"
            )
            self.written[name] = text
        return name

    def type(self, schema: Schema) -> str:
        if "$ref" in schema:
            return self.define(schema["$ref"].rsplit("/", 1)[1])
        if "enum" in schema:
            return f"Literal{json.dumps(schema['enum'])}"
        if forms := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(dict.fromkeys(self.type(form) for form in forms))
        kind = schema["type"]
        if isinstance(kind, list):
            return " | ".join(self.type({**schema, "type": one}) for one in kind)
        if kind == "array":
            return "ArrayLike" if is_numeric(schema) else f"Sequence[{self.type(schema['items'])}]"
        return SCALARS[kind]

    def table(self, name: str, schema: Schema) -> str:
        keys: dict[str, Schema] = schema["properties"]
        types = {key: OBJECTS.get(key) or self.type(value) for key, value in keys.items()}
        types.update({key: f"Required[{types[key]}]" for key in schema.get("required", [])})
        if any(map(keyword.iskeyword, types)):
            pairs = "".join(f'    "{key}": {kind},\n' for key, kind in types.items())
            return f'{name} = TypedDict("{name}", {{\n{pairs}}}, total=False)'
        lines = [f"class {name}(TypedDict, total=False):"]
        for key, kind in types.items():
            lines.append(f"    {key}: {kind}")
            if description := keys[key].get("description"):
                lines.append(f'    """{description} """'.replace('. """', '."""'))
        return "\n".join(lines)


def stub() -> str:
    writer = Writer(json.loads(SCHEMA.read_text("utf-8"))["definitions"])
    for root in ROOTS:
        writer.define(root)
    return "\n".join([HEADER, *(text + "\n" for text in writer.written.values())])


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")
