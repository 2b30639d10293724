import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import scaphe

UP = (0, 0, 1)


def ground(count: int) -> NDArray[np.float64]:
    points = np.zeros((count, 3))
    points[:, :2] = np.random.default_rng(1).uniform(-2, 3, (count, 2))
    return points


def sky(count: int) -> NDArray[np.float64]:
    suns = np.ones((count, 3))
    suns[:, :2] = np.random.default_rng(2).uniform(-2, 2, (count, 2))
    return suns


def reached(points: NDArray[np.float64], suns: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Worked out from where each ray crosses the awning's height."""
    crossings = points[:, None, :2] + suns[None, :, :2]
    return ~np.asarray(np.all((crossings >= 0) & (crossings <= 1), axis=2))


def in_records(points: NDArray[Any]) -> NDArray[Any]:
    records = np.zeros(len(points), [("tag", "u1"), ("xyz", "f8", 3)])
    records["xyz"] = points
    return records["xyz"]


@pytest.mark.parametrize(
    "layout",
    [
        lambda points: points,
        lambda points: points.astype(np.float32),
        lambda points: points.astype(">f8"),
        lambda points: points.tolist(),
        lambda points: np.hstack([points, points])[:, 3:],
        lambda points: np.repeat(points, 2, axis=0)[::2],
        lambda points: points[::-1].copy()[::-1],
        np.asfortranarray,
        in_records,
    ],
)
def test_any_layout_gives_the_same_flags(
    awning: scaphe.Scene, layout: Callable[[NDArray[Any]], NDArray[Any]]
) -> None:
    points = ground(500)
    lit = awning.lit(layout(points), (0.5, 0.25, 1))
    assert lit.dtype == np.bool_
    assert 0 < lit.sum() < 500
    assert np.array_equal(lit, reached(points, np.array([(0.5, 0.25, 1)]))[:, 0])


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_rows_of_adjacent_numbers_are_not_copied(awning: scaphe.Scene, kind: type) -> None:
    table: NDArray[Any] = np.ones((200_000, 6), kind)
    table.flags.writeable = False
    tracemalloc.start()
    awning.lit(table[:, :3], UP, normals=table[:, 3:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(table) <= peak < 2 * len(table)  # the flags alone


def test_sums_and_matrices_agree_with_geometry(awning: scaphe.Scene) -> None:
    points, suns, weights = ground(300), sky(21), np.linspace(0.5, 2, 21)
    expected = reached(points, suns)
    assert np.array_equal(awning.matrix(points, suns), expected)
    packed = np.packbits(expected, axis=1, bitorder="little")
    assert np.array_equal(awning.matrix(points, suns, packed=True), packed)
    assert np.array_equal(awning.sums(points, suns), expected.sum(axis=1))
    assert awning.sums(points, suns, weights) == pytest.approx(expected @ weights)
    normals = np.broadcast_to(UP, points.shape)
    cosines = 1 / np.linalg.norm(suns, axis=1)
    sums = awning.sums(points, suns, weights, normals=normals, cosine=True)
    assert sums == pytest.approx(expected @ (weights * cosines), rel=1e-5)


def test_point_lights_and_normals(awning: scaphe.Scene) -> None:
    points = [(0.5, 0.5, 0), (1.4, 0.5, 0), (1.6, 0.5, 0)]
    assert awning.lit(points, point_light=(0.5, 0.5, 2)).tolist() == [False, False, True]
    assert awning.sums(points, point_lights=[(0.5, 0.5, 2), (0.5, 0.5, 0.5)]).tolist() == [1, 1, 2]
    normals = [UP, UP, (0, 0, -1)]
    assert awning.lit(points, UP, normals=normals).tolist() == [False, True, False]


@pytest.mark.parametrize("origin", [(0, 0, 0), (528980.85, 5300126.1, 0)])
def test_points_on_a_slope_do_not_shade_themselves(origin: tuple[float, float, float]) -> None:
    corners = np.array([(0, 0, 0), (10, 0, 3), (10, 10, 10), (0, 10, 7)]) + origin
    scene = scaphe.Scene(corners[[0, 1, 2, 0, 2, 3]])
    points = np.random.default_rng(3).random((2000, 2)) @ [(10, 0, 3), (0, 10, 7)] + origin
    assert scene.lit(points, UP).all()
    assert scene.lit(points.round(3), UP, rounded_to=1e-3).all()
    assert not scene.lit(points - (0, 0, 0.001), UP).any()


def test_empty_arrays_give_empty_answers(awning: scaphe.Scene) -> None:
    nothing = np.empty((0, 3))
    assert awning.lit(nothing, UP).shape == (0,)
    assert awning.sums(nothing, [UP]).shape == (0,)
    assert awning.sums(ground(2), nothing).tolist() == [0, 0]
    assert awning.matrix(ground(2), nothing).shape == (2, 0)
    assert scaphe.Scene(nothing).lit(ground(2), UP).all()


@pytest.mark.parametrize(
    ("mistake", "kind", "cause"),
    [
        (lambda s: s.lit(np.zeros((4, 2)), UP), ValueError, r"points .* not \(4, 2\)"),
        (lambda s: s.lit((0, 0, 0), UP), ValueError, r"points .* not \(3,\)"),
        (lambda s: s.lit([("0", "0", "0")], UP), TypeError, "real numbers"),
        (lambda s: s.lit(ground(4) * 1j, UP), TypeError, "real numbers"),
        (lambda s: s.lit(ground(4), [UP]), ValueError, "sun must have the shape"),
        (lambda s: s.lit(ground(4), (0, 0, "1")), TypeError, "real number"),
        (lambda s: s.lit(ground(4)), TypeError, "either sun or point_light"),
        (lambda s: s.lit(ground(4), (0, 0, 0)), ValueError, "direction"),
        (lambda s: s.lit([(0, 0, 0), (0, np.nan, 0)], UP), ValueError, "receiver 1"),
        (lambda s: s.lit(ground(4), UP, normals=ground(3)), ValueError, "3 normals for 4"),
        (lambda s: s.sums(ground(4), sky(3), [1, 2]), ValueError, "weights"),
        (lambda s: s.sums(ground(4), sky(3), cosine=True), ValueError, "normals"),
        (lambda s: s.matrix(ground(4), sky(3), point_lights=sky(3)), TypeError, "either"),
        (lambda _: scaphe.Scene(ground(4)), ValueError, "three by three"),
        (lambda _: scaphe.Scene(ground(4), [(0, 1, 2, 3)]), ValueError, "triangles"),
        (lambda _: scaphe.Scene(ground(4), [(0, 1, 2.5)]), TypeError, "integers"),
        (lambda _: scaphe.Scene(ground(4), [(0, 1, -1)]), ValueError, "vertex -1"),
        (lambda _: scaphe.Scene(ground(4), [(0, 1, 2**32)]), ValueError, "vertex 4294967296"),
        (lambda _: scaphe.Scene(ground(3), threads=-1), ValueError, "thread"),
    ],
)
def test_mistakes_are_exceptions_that_leave_the_scene_usable(
    awning: scaphe.Scene, mistake: Callable[[scaphe.Scene], object], kind: type, cause: str
) -> None:
    with pytest.raises(kind, match=cause):
        mistake(awning)
    assert awning.lit([(0.5, 0.5, 0), (2, 2, 0)], UP).tolist() == [False, True]
