"""Holds scene files to a JSON Schema, and prints for each the first fault, or null, as JSON.

python3 schema.py scene.schema.json a.toml b.toml
"""

import json
import sys
from importlib import import_module
from pathlib import Path

# Imported by name, since the linters have no types for it, and a Python before 3.11 has no TOML.
jsonschema, tomllib = import_module("jsonschema"), import_module("tomllib")


def main() -> None:
    schema, *scenes = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])
    jsonschema.Draft7Validator.check_schema(json.loads(schema))
    validator = jsonschema.Draft7Validator(json.loads(schema))
    faults = (next(validator.iter_errors(tomllib.loads(scene)), None) for scene in scenes)
    print(json.dumps([fault and f"{fault.json_path}: {fault.message}" for fault in faults]))


if __name__ == "__main__":
    main()
