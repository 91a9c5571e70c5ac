"""Passes the engine's notes and warnings on to Python's own channels."""

import logging
import warnings
from collections.abc import Iterable

_LOG = logging.getLogger("taffeta")


class SimulationWarning(UserWarning):
    """Something that a world reports without stopping, such as a flawed mesh or a rollback."""


def report(lines: Iterable[str]) -> None:
    """A warning names the line that called this function's caller."""
    for line in lines:
        level, _, text = line.partition(": ")
        if level == "note":
            _LOG.info(text)
        else:
            warnings.warn(text, SimulationWarning, stacklevel=3)
