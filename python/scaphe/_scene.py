"""Triangles that cast shadows, and the questions that they answer."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scaphe import _arrays, _native
from scaphe._sun import Period, Site

Progress: TypeAlias = Callable[[float], object]
_Receivers: TypeAlias = tuple[NDArray[Any], NDArray[Any] | None, float]


def _receivers(points: ArrayLike, normals: ArrayLike | None, rounded_to: float) -> _Receivers:
    positions = _arrays.vectors("points", points)
    if normals is None:
        return positions, None, rounded_to
    directions = _arrays.vectors("normals", normals)
    if len(directions) != len(positions):
        raise ValueError(f"there are {len(directions)} normals for {len(positions)} points")
    return positions, directions, rounded_to


def _lights(suns: ArrayLike | None, point_lights: ArrayLike | None) -> NDArray[np.float64]:
    if suns is not None and point_lights is None:
        return _arrays.vectors("suns", suns).astype(np.float64, order="C")
    if suns is None and point_lights is not None:
        return _arrays.vectors("point_lights", point_lights).astype(np.float64, order="C")
    raise TypeError("give either suns or point_lights")


class Scene:
    """A prepared copy of a triangle soup. Both sides of each triangle cast.

    `faces` holds three vertex indices a row; without it, the vertices go three by three.
    `threads` is for each call, and 0 means one per core. Several threads may use one scene at once.

    In every method, `points` may lie on the triangles, and need no offset. A point whose normal is
    90 degrees or more from a light is dark. `rounded_to` is the step to which the points were
    rounded, if they were: 1e-6 for text with six decimals. `progress` is called now and then with
    the share of the work that is done, and an exception from it ends the call.
    """

    def __init__(
        self, vertices: ArrayLike, faces: ArrayLike | None = None, *, threads: int = 0
    ) -> None:
        positions = _arrays.vectors("vertices", vertices)
        indices = None if faces is None else _arrays.indices(faces, len(positions))
        if indices is None and len(positions) % 3:
            raise ValueError(f"{len(positions)} vertices do not go three by three: give faces")
        count = len(positions) // 3 if indices is None else len(indices)
        tracer = _native.create_tracer(threads)
        self._casters = _native.create_scene(tracer, positions, indices, count)
        self._threads = threads
        # A tracer serves one call at a time, and its threads do not survive a fork.
        self._idle_tracers = {os.getpid(): [tracer]}

    def _call(self, function: Callable[..., None], receivers: _Receivers, *rest: object) -> None:
        idle = self._idle_tracers.setdefault(os.getpid(), [])
        try:
            tracer = idle.pop()
        except IndexError:
            tracer = _native.create_tracer(self._threads)
        try:
            function((tracer, self._casters, *receivers), *rest)
        finally:
            idle.append(tracer)

    def lit(
        self,
        points: ArrayLike,
        sun: ArrayLike | None = None,
        *,
        point_light: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        rounded_to: float = 0.0,
    ) -> NDArray[np.bool_]:
        """Whether one light reaches each point. `sun` points towards the light."""
        if sun is not None and point_light is None:
            light = _arrays.vector("sun", sun)
        elif sun is None and point_light is not None:
            light = _arrays.vector("point_light", point_light)
        else:
            raise TypeError("give either sun or point_light")
        receivers = _receivers(points, normals, rounded_to)
        flags = np.empty(len(receivers[0]), np.bool_)
        self._call(_native.trace, receivers, sun is None, light, flags)
        return flags

    def sums(
        self,
        points: ArrayLike,
        suns: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        *,
        point_lights: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        cosine: bool = False,
        rounded_to: float = 0.0,
        progress: Progress | None = None,
    ) -> NDArray[np.float64]:
        """For each point, the sum of the weights (1 by default) of the lights that reach it.

        `cosine` also weights each light by the cosine of its angle to the point's normal.
        """
        lights = _lights(suns, point_lights)
        factors = None if weights is None else _arrays.doubles("weights", weights, (len(lights),))
        receivers = _receivers(points, normals, rounded_to)
        sums = np.empty(len(receivers[0]))
        batch = (suns is None, lights, len(lights), factors, cosine, sums, None, progress)
        self._call(_native.trace_batch, receivers, *batch)
        return sums

    def matrix(
        self,
        points: ArrayLike,
        suns: ArrayLike | None = None,
        *,
        point_lights: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        packed: bool = False,
        rounded_to: float = 0.0,
        progress: Progress | None = None,
    ) -> NDArray[Any]:
        """A row of bools for each point: whether each light reaches it.

        `packed` gives bytes of eight lights each, with the first light in the lowest bit.
        """
        lights = _lights(suns, point_lights)
        receivers = _receivers(points, normals, rounded_to)
        bits = np.empty((len(receivers[0]), (len(lights) + 7) // 8), np.uint8)
        batch = (suns is None, lights, len(lights), None, False, None, bits, progress)
        self._call(_native.trace_batch, receivers, *batch)
        if packed:
            return bits
        return np.unpackbits(bits, axis=1, count=len(lights), bitorder="little").view(np.bool_)

    def sun_hours(
        self,
        points: ArrayLike,
        site: Site,
        period: Period,
        *,
        normals: ArrayLike | None = None,
        cosine: bool = False,
        rounded_to: float = 0.0,
        progress: Progress | None = None,
    ) -> NDArray[np.float64]:
        """The hours of direct sun at each point. Nothing counts while the sun is down."""
        receivers = _receivers(points, normals, rounded_to)
        hours = np.empty(len(receivers[0]))
        study = (site._packed(), period._packed(), cosine, hours, progress)
        self._call(_native.sun_hours, receivers, *study)
        return hours
