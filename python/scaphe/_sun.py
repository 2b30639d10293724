"""Places, periods and the sun's position."""

from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from scaphe import _native

# A scaphe_sun is seven doubles: time, hours, azimuth, altitude and the direction.
_SUN_DOUBLES = 7
# Ctrl-C is seen between slices of this many suns.
_SLICE_SUNS = 1 << 16


def _seconds(time: datetime | str) -> float:
    moment = datetime.fromisoformat(time) if isinstance(time, str) else time
    if not isinstance(moment, datetime):
        raise TypeError(f"a time must be a datetime or ISO 8601 text, not {type(time).__name__}")
    if moment.utcoffset() is None:
        raise ValueError(f"the time {time} has no UTC offset or time zone")
    return moment.timestamp()


@dataclass(frozen=True)
class Period:
    """Steps from `start`, the last cut short at `end`. Each is sampled at its middle."""

    start: datetime | str
    end: datetime | str
    step: timedelta = timedelta(minutes=10)

    def _packed(self) -> tuple[float, float, float]:
        if not isinstance(self.step, timedelta):
            raise TypeError(f"the step must be a timedelta, not {type(self.step).__name__}")
        if not self.step:
            raise ValueError("the step is 0 seconds, but must be at least 1")
        return _seconds(self.start), _seconds(self.end), self.step.total_seconds()


@dataclass(frozen=True)
class Sun:
    """The centre of the sun's disc, with refraction. It is up when `altitude` is over 0."""

    azimuth: float
    altitude: float
    direction: tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class SunPath:
    """The suns of a period that are above the horizon, a row for each."""

    times: NDArray[np.datetime64]
    hours: NDArray[np.float64]
    azimuths: NDArray[np.float64]
    altitudes: NDArray[np.float64]
    directions: NDArray[np.float64]


@dataclass(frozen=True)
class Site:
    """Where on Earth a model stands, in degrees and metres, and which way it faces.

    East is +X. North is -Z with `up="y"`, and +Y with `up="z"`. `north` then turns the model
    clockwise, seen from above.
    """

    latitude: float
    longitude: float
    _: KW_ONLY
    up: Literal["y", "z"]
    north: float = 0.0
    elevation: float = 0.0

    def __post_init__(self) -> None:
        if self.up not in ("y", "z"):
            raise ValueError(f"up must be 'y' or 'z', not {self.up!r}")
        _native.sun_position(self._packed(), 0.0)  # checks the ranges

    def _packed(self) -> tuple[float, float, float, bool, float]:
        return self.latitude, self.longitude, self.elevation, self.up == "z", self.north

    def sun(self, time: datetime | str) -> Sun:
        """The sun at one time, by day or by night."""
        return Sun(*_native.sun_position(self._packed(), _seconds(time)))

    def direction(self, azimuth: float, altitude: float) -> tuple[float, float, float]:
        """The unit vector, in the model's axes, towards a point of the sky."""
        return _native.sky_direction(self._packed(), azimuth, altitude)

    def sun_path(self, period: Period) -> SunPath:
        """The sun of each step of the period for which it is up."""
        site, steps = self._packed(), period._packed()
        slices, step, count = [], 0, _SLICE_SUNS
        while count == _SLICE_SUNS:
            suns = np.empty((_SLICE_SUNS, _SUN_DOUBLES))
            step, count = _native.sun_path(site, steps, step, suns, _SLICE_SUNS)
            slices.append(suns[:count])
        suns = np.concatenate(slices)
        times = np.rint(suns[:, 0] * 1e3).astype("datetime64[ms]")
        return SunPath(times, suns[:, 1], suns[:, 2], suns[:, 3], suns[:, 4:])
