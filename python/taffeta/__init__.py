"""Real-time cloth and particles on the GPU. Units are SI, and +y is up."""

from taffeta._environments import Environments
from taffeta._native import VERSION as _VERSION
from taffeta._segmentation import Segmentation
from taffeta._things import Cloth, Collider, Environment, Particles, Stitch
from taffeta._warnings import SimulationWarning
from taffeta._world import World

__all__ = [
    "Cloth",
    "Collider",
    "Environment",
    "Environments",
    "Particles",
    "Segmentation",
    "SimulationWarning",
    "Stitch",
    "World",
]
__version__: str = _VERSION
