"""Times the package against the C calls that it wraps, and against an occlusion query's peer.

All sides get the same points, on the model's faces, and take turns; the best time of each counts.
Scenes are built untimed. The peer's rays are made untimed too: lifted off the surface, and only
for the pairs of point and sun that face each other.
"""

import argparse
import ctypes
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import trimesh
from numpy.typing import NDArray

import scaphe

Array: TypeAlias = NDArray[Any]
# Takes rays, and returns the call to time, which says whether each is blocked.
Peer: TypeAlias = Callable[[Array], Callable[[], Array]]

CASES = [(1_000, 1), (30_000, 1), (1_000_000, 1), (1_000, 4_400), (100_000, 50)]


@dataclass
class Model:
    vertices: Array
    faces: Array


def load(path: Path) -> Model:
    mesh = trimesh.load(path, force="mesh", process=False)
    return Model(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32))


def sample(model: Model, count: int) -> tuple[Array, Array]:
    """Points and normals, even by area and in the order of the faces."""
    random = np.random.default_rng(count)
    a, b, c = model.vertices[model.faces].astype(np.float64).transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1, keepdims=True)
    face = np.sort(random.choice(len(areas), count, p=areas[:, 0] / areas.sum()))
    u, v = np.sqrt(random.random((count, 1))), random.random((count, 1))
    points = a[face] + u * ((1 - v) * (b - a)[face] + v * (c - a)[face])
    return points.astype(np.float32), (normals[face] / areas[face]).astype(np.float32)


def daylight(count: int) -> Array:
    """So many of a year's hourly suns, for a model with y up."""
    site = scaphe.Site(52.1, 4.3, up="y")
    if count == 1:
        return np.array([site.sun("2025-04-21T09:00Z").direction])
    year = scaphe.Period("2025-01-01T00:00Z", "2026-01-01T00:00Z", timedelta(hours=1))
    suns = site.sun_path(year).directions
    return suns.take(np.linspace(0, len(suns) - 1, count).astype(int), axis=0)


def open3d_peer(model: Model) -> Peer:
    import open3d

    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(open3d.core.Tensor(model.vertices), open3d.core.Tensor(model.faces))

    def prepare(rays: Array) -> Callable[[], Array]:
        tensor = open3d.core.Tensor(rays)
        return lambda: scene.test_occlusions(tensor).numpy()

    return prepare


def trimesh_peer(model: Model) -> Peer:
    from trimesh.ray.ray_pyembree import RayMeshIntersector

    scene = RayMeshIntersector(trimesh.Trimesh(model.vertices, model.faces, process=False))
    return lambda rays: partial(scene.intersects_any, rays[:, :3].copy(), rays[:, 3:].copy())


class Baseline:
    """baseline.c, on the scene's own tracer: where another's threads ran would sway the times."""

    def __init__(self, library: Path, scene: scaphe.Scene) -> None:
        self.library = ctypes.CDLL(str(library.resolve()))
        self.library.baseline_time.restype = ctypes.c_double
        unwrap = ctypes.pythonapi.PyCapsule_GetPointer
        unwrap.argtypes, unwrap.restype = (ctypes.py_object, ctypes.c_char_p), ctypes.c_void_p
        tracer = scene._idle_tracers[os.getpid()][0]
        self.tracer = ctypes.c_void_p(unwrap(tracer, b"scaphe.tracer"))
        self.scene = ctypes.c_void_p(unwrap(scene._casters, b"scaphe.scene"))

    @staticmethod
    def counted(array: Array) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
        return ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(len(array))

    def milliseconds(self, points: Array, normals: Array, suns: Array, answers: Array) -> float:
        arrays = (points.ctypes, *self.counted(normals), *self.counted(suns), answers.ctypes)
        elapsed = float(self.library.baseline_time(self.tracer, self.scene, *arrays))
        if elapsed < 0:
            raise RuntimeError("the C side failed")
        return elapsed


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3


def best_of_turns(sides: list[Callable[[], float]], seconds: float) -> list[float]:
    """Each side runs twice a turn, so that it is also timed with its caches warm."""
    turns: list[list[float]] = []
    end = time.perf_counter() + seconds
    while len(turns) < 2 or time.perf_counter() < end:
        turns.append([min(side(), side()) for side in sides])
    return [min(times) for times in zip(*turns, strict=True)]


def run_case(
    model: Model, sides: tuple[scaphe.Scene, Baseline, Peer], case: tuple[int, int], seconds: float
) -> tuple[list[float], float]:
    """The times of Python, C and the peer, and the share of rays on which the peer differs."""
    scene, baseline, peer = sides
    points, normals = sample(model, case[0])
    suns = daylight(case[1])
    if len(suns) == 1:  # every point makes a ray
        normals[normals @ suns[0] < 0] *= -1
    sun_of, point_of = np.nonzero(suns @ normals.T > 0)
    lift = 6e-7 * np.linalg.norm(model.vertices, axis=1).max()
    rays = np.hstack([(points + lift * normals)[point_of], suns[sun_of]], dtype=np.float32)
    peer_call = peer(rays)
    differing = np.mean(
        peer_call() == scene.matrix(points, suns, normals=normals)[point_of, sun_of]
    )

    call: Callable[[], Array] = partial(scene.sums, points, suns, normals=normals)
    if len(suns) == 1:
        call = partial(scene.lit, points, tuple(suns[0].tolist()), normals=normals)
    answers = np.empty(len(points), np.uint8 if len(suns) == 1 else np.float64)
    timers: list[Callable[[], float]] = [
        partial(milliseconds, call),
        partial(baseline.milliseconds, points, normals, suns, answers),
        partial(milliseconds, peer_call),
    ]
    times = best_of_turns(timers, seconds)
    if not np.array_equal(call(), answers == 0 if len(suns) == 1 else answers):
        raise RuntimeError("Python and C give different answers")
    return times, float(differing)


def main() -> None:
    peers = {"open3d": open3d_peer, "trimesh": trimesh_peer}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL", help="with y up")
    parser.add_argument("--baseline", type=Path, required=True, help="baseline.c as a library")
    parser.add_argument("--peer", choices=peers, default="open3d")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each case, at least")
    parser.add_argument(
        "--case", action="append", nargs=2, type=int, metavar=("POINTS", "SUNS"), help="may repeat"
    )
    options = parser.parse_args()

    print(
        f"{'model':<16}{'points':>9}{'suns':>6}{'Python ms':>11}{'C ms':>10}{'over C':>8}"
        f"{options.peer + ' ms':>12}{'speed-up':>10}{'differ':>9}"
    )
    speed_ups = []
    for path in options.models:
        model = load(path)
        scene = scaphe.Scene(model.vertices, model.faces)
        sides = (scene, Baseline(options.baseline, scene), peers[options.peer](model))
        for case in options.case or CASES:
            (python, c, peer), differing = run_case(model, sides, case, options.seconds)
            speed_ups.append(peer / python)
            print(
                f"{path.stem[:15]:<16}{case[0]:>9}{case[1]:>6}{python:>11.3f}{c:>10.3f}"
                f"{python / c - 1:>+8.1%}{peer:>12.3f}{peer / python:>9.2f}x{differing:>9.3%}",
                flush=True,
            )
    print(f"geometric mean of the speed-ups: {statistics.geometric_mean(speed_ups):.2f}x")


if __name__ == "__main__":
    main()
