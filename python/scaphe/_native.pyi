from collections.abc import Callable, Sequence
from typing import Any, NewType, TypeAlias

from numpy.typing import NDArray

VERSION: str

Tracer = NewType("Tracer", object)
Casters = NewType("Casters", object)

_Array: TypeAlias = NDArray[Any]
_Vector: TypeAlias = tuple[float, float, float]
_Target: TypeAlias = tuple[Tracer, Casters, _Array, _Array | None, float]
_Site: TypeAlias = tuple[float, float, float, bool, float]
_Progress: TypeAlias = Callable[[float], object] | None

def create_tracer(threads: int, /) -> Tracer: ...
def create_scene(
    tracer: Tracer, vertices: _Array, faces: _Array | None, triangle_count: int, /
) -> Casters: ...
def trace(target: _Target, is_point: bool, light: Sequence[float], lit: _Array, /) -> None: ...
def trace_batch(
    target: _Target,
    is_point: bool,
    lights: _Array,
    light_count: int,
    weights: _Array | None,
    cosine: bool,
    sums: _Array | None,
    bits: _Array | None,
    progress: _Progress,
    /,
) -> None: ...
def sun_hours(
    target: _Target,
    site: _Site,
    period: _Vector,
    cosine: bool,
    hours: _Array,
    progress: _Progress,
    /,
) -> None: ...
def sun_position(site: _Site, time: float, /) -> tuple[float, float, _Vector]: ...
def sky_direction(site: _Site, azimuth: float, altitude: float, /) -> _Vector: ...
def sun_path(
    site: _Site, period: _Vector, step: int, suns: _Array, capacity: int, /
) -> tuple[int, int]: ...
