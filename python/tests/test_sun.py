from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import scaphe

MIDSUMMER = scaphe.Period("2025-06-21T00:00Z", "2025-06-22T00:00Z")


def test_the_published_position() -> None:
    site = scaphe.Site(39.742476, -105.1786, up="z", elevation=1830)
    sun = site.sun("2003-10-17T12:30:30-07:00")
    assert (sun.azimuth, 90 - sun.altitude) == pytest.approx((194.3402, 50.1116), abs=0.005)
    assert sun == site.sun(datetime(2003, 10, 17, 13, 30, 30, tzinfo=ZoneInfo("America/Denver")))
    assert sun.direction == site.direction(sun.azimuth, sun.altitude)


def test_axes() -> None:
    assert scaphe.Site(0, 0, up="y").direction(0, 0) == pytest.approx((0, 0, -1))
    assert scaphe.Site(0, 0, up="z").direction(0, 0) == pytest.approx((0, 1, 0))
    assert scaphe.Site(0, 0, up="z", north=90).direction(0, 0) == pytest.approx((-1, 0, 0))


def test_a_path_longer_than_a_slice_has_every_step() -> None:
    site = scaphe.Site(79, 12, up="z")
    path = site.sun_path(scaphe.Period(MIDSUMMER.start, MIDSUMMER.end, timedelta(seconds=1)))
    assert path.hours.sum() == pytest.approx(24)
    assert path.times[0] == np.datetime64("2025-06-21T00:00:00.5")
    assert (np.diff(path.times) == np.timedelta64(1, "s")).all()
    last = site.sun("2025-06-21T23:59:59.5Z")
    assert (path.azimuths[-1], path.altitudes[-1]) == (last.azimuth, last.altitude)
    assert tuple(path.directions[-1]) == last.direction


def test_hours_are_the_sum_over_the_path(awning: scaphe.Scene) -> None:
    site = scaphe.Site(52.1, 4.3, up="z")
    path = site.sun_path(MIDSUMMER)
    points = [(5, -5, 0), (0.5, 1, 0)]
    hours = awning.sun_hours(points, site, MIDSUMMER)
    assert hours[0] == pytest.approx(16.7, abs=0.2)
    assert hours[1] < hours[0] - 3
    assert hours == pytest.approx(awning.sums(points, path.directions, path.hours))
    polar_night = scaphe.Site(-79, 0, up="z")
    assert awning.sun_hours(points, polar_night, MIDSUMMER).tolist() == [0, 0]
    assert polar_night.sun_path(MIDSUMMER).directions.shape == (0, 3)


def test_unclear_places_and_periods_are_refused() -> None:
    with pytest.raises(ValueError, match="latitude is 91"):
        scaphe.Site(91, 0, up="z")
    with pytest.raises(ValueError, match="up must be"):
        scaphe.Site(0, 0, up="x")  # type: ignore[arg-type]
    site = scaphe.Site(0, 0, up="z")
    noon = datetime(2025, 6, 21, 12, tzinfo=UTC)
    for period, cause in [
        (scaphe.Period(noon.replace(tzinfo=None), noon), "no UTC offset"),
        (scaphe.Period("2025-06-21", noon), "no UTC offset"),
        (scaphe.Period(noon, noon), "empty"),
        (scaphe.Period(noon, MIDSUMMER.start), "reversed"),
        (scaphe.Period(MIDSUMMER.start, noon, timedelta()), "step"),
    ]:
        with pytest.raises(ValueError, match=cause):
            site.sun_path(period)
