"""Bakes many scenes on a Ray cluster. It needs the extra: `pip install "taffeta[ray]"`."""

from __future__ import annotations

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

try:
    import ray
    from ray.exceptions import ActorDiedError, RayError
    from ray.util import ActorPool
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
    from tqdm.auto import tqdm
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"taffeta.ray needs {missing.name}; install Taffeta with its extra `ray`", name=missing.name
    ) from missing

from taffeta import SimulationWarning, World, _cluster, _native

__all__ = ["Job", "Result", "bake"]

# Ray restarts a worker that died, and gives it its job again this many times.
_RETRIES = 2
# A job that is lost even so, perhaps with its node, goes to this many pools of workers in all.
_POOLS = 2


@dataclass(frozen=True)
class Job:
    """The arguments of `World.load` and `World.bake`. Every node must see the same files."""

    scene: str | os.PathLike[str]
    output: str | os.PathLike[str]
    _: KW_ONLY
    overrides: Mapping[str, object] | None = None
    seconds: float = 5.0
    fps: float = 60.0
    size: tuple[int, int] | None = None
    colliders: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """What became of a job. One that failed has an `error`, and wrote nothing."""

    job: Job
    status: Literal["baked", "skipped", "failed"]
    error: str | None = None
    warnings: tuple[str, ...] = ()


def bake(jobs: Iterable[Job], *, progress: bool = True) -> list[Result]:
    """Bakes each job whose output does not exist yet, and returns the results in the jobs' order.

    It uses the cluster that this process has joined or that `RAY_ADDRESS` names, or a local one.
    """
    given = list(jobs)
    anywhere = [_with_absolute_paths(job) for job in given]
    for output, count in Counter(job.output for job in anywhere).items():
        if count > 1:
            raise ValueError(f"{count} jobs would write {output}")
    waiting = {at: job for at, job in enumerate(anywhere) if not os.path.isfile(job.output)}
    results = [Result(job=job, status="skipped") for job in given]
    if not waiting:
        return results

    done = len(given) - len(waiting)
    with (
        _cluster.connected(),
        tqdm(total=len(given), initial=done, unit="scene", disable=not progress) as bar,
    ):
        for at, result in _run(waiting):
            results[at] = replace(result, job=given[at])
            if progress and result.error:
                bar.write(f"{given[at].output} failed: {result.error}")
            bar.update()
    return results


def _with_absolute_paths(job: Job) -> Job:
    """Workers have other working folders. A built-in scene is no file, and keeps its name."""
    scene = os.path.abspath(job.scene) if os.path.isfile(job.scene) else job.scene
    return replace(job, scene=scene, output=os.path.abspath(job.output))


def _run(waiting: dict[int, Job]) -> Iterator[tuple[int, Result]]:
    """Takes each job out as it ends."""
    tries: Counter[int] = Counter()

    def start(worker: Any, at: int) -> Any:
        tries[at] += 1
        return worker.bake.remote(at, waiting[at])

    while waiting:
        workers = _hire()
        pool, alive = ActorPool(workers), len(workers)
        try:
            for at in list(waiting):
                pool.submit(start, at)
            while alive and pool.has_next():
                try:
                    at, result = pool.get_next_unordered()
                except RayError as error:
                    alive -= isinstance(error, ActorDiedError)
                else:
                    del waiting[at]
                    yield at, result
        finally:
            for worker in workers:
                ray.kill(worker)
        for at in [at for at in waiting if tries[at] >= _POOLS]:
            cause = (
                "every worker that tried it was lost; it may crash them, or exhaust their memory"
            )
            yield at, Result(job=waiting.pop(at), status="failed", error=cause)


def _hire() -> list[Any]:
    """One worker for each GPU or, in a cluster without any, for each node."""
    nodes = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
    places = [(node, 1) for node, has in nodes.items() for _ in range(int(has.get("GPU", 0)))]
    places = places or [(node, 0) for node, has in nodes.items() if has.get("CPU")]
    if not places:
        raise RuntimeError("the Ray cluster has no node with a GPU or a CPU")
    worker = ray.remote(_Worker)
    return [
        worker.options(
            num_cpus=0,
            num_gpus=gpus,
            max_restarts=-1,
            max_task_retries=_RETRIES,
            # If its node is lost it fails, and does not keep its job while it waits for a free GPU.
            scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=False),
        ).remote()
        for node, gpus in places
    ]


class _Worker:
    def bake(self, at: int, job: Job) -> tuple[int, Result]:
        error = None
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SimulationWarning)
            try:
                for gpu in ray.get_runtime_context().get_accelerator_ids().get("GPU", []):
                    if gpu.isdigit():
                        _native.choose_gpu(int(gpu))
                World.load(job.scene, job.overrides).bake(
                    job.output,
                    seconds=job.seconds,
                    fps=job.fps,
                    size=job.size,
                    colliders=job.colliders,
                )
            except Exception as cause:  # noqa: BLE001 (the other jobs must go on)
                error = str(cause)
        said = tuple(str(warning.message) for warning in caught)
        status: Literal["baked", "failed"] = "baked" if error is None else "failed"
        return at, Result(job=job, status=status, error=error, warnings=said)
