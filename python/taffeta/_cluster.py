"""Finds a Ray cluster, or starts one that stays on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

import ray
from ray._private import node, ray_constants


@contextmanager
def connected() -> Iterator[None]:
    """Ends what it had to start."""
    if ray.is_initialized():
        yield
    elif os.environ.get("RAY_ADDRESS"):
        with ray.init():
            yield
    else:
        with loopback_only(), ray.init(address="local", include_dashboard=False):
            yield


@contextmanager
def loopback_only() -> Iterator[None]:
    """Nodes that start in here listen on loopback, and call no other address.

    Ray has no options for this. If its internals change, these patches raise before it starts.
    """
    # Otherwise Ray turns 127.0.0.1 into the address by which it would reach a public DNS server.
    single_machine = {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}
    with (
        mock.patch.dict(os.environ, single_machine, RAY_USAGE_STATS_ENABLED="0"),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and statistics off, this process asks clouds' metadata servers.
        mock.patch.object(node.Node, "start_api_server"),
    ):
        yield
