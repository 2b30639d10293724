import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest

import scaphe

SITE = scaphe.Site(52, 4, up="z")
POINTS = np.random.default_rng(1).uniform(-2, 3, (2000, 3))

# Minutes of work, unless something ends it.
ENDLESS = scaphe.Period("2000-01-01T00:00Z", "2050-01-01T00:00Z", timedelta(seconds=1))


def test_ctrl_c_from_a_thread_that_needs_the_gil_ends_a_call(awning: scaphe.Scene) -> None:
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        awning.sun_hours(POINTS, SITE, ENDLESS)
    signal.signal(signal.SIGINT, previous)
    assert awning.lit([(2, 2, 0)], (0, 0, 1)).all()


def test_progress_may_use_the_scene_and_end_the_call(awning: scaphe.Scene) -> None:
    shares: list[float] = []

    def report(done: float) -> None:
        shares.append(done)
        assert awning.lit([(2, 2, 0)], (0, 0, 1)).all()
        if len(shares) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        awning.sun_hours(POINTS, SITE, ENDLESS, progress=report)
    assert 0 <= shares[0] < shares[2] < 1


def test_threads_may_share_a_scene(awning: scaphe.Scene) -> None:
    skies = np.random.default_rng(2).normal(size=(16, 50, 3))
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda suns: awning.sums(POINTS, suns), skies))
    assert np.array_equal(together, [awning.sums(POINTS, suns) for suns in skies])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_may_use_and_drop_a_scene() -> None:
    scenes = [scaphe.Scene(POINTS[:300], threads=2)]
    expected = scenes[0].sums(POINTS, POINTS[:100])

    def work() -> None:
        assert np.array_equal(scenes.pop().sums(POINTS, POINTS[:100]), expected)

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
