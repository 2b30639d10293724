import numpy as np
import pytest

import scaphe


@pytest.fixture
def awning() -> scaphe.Scene:
    """A square of ground 20 wide in z = 0, and at z = 1 a sheet over x and y from 0 to 1."""
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    vertices = np.vstack([corners * 20 - (10, 10, 0), np.add(corners, (0, 0, 1))])
    return scaphe.Scene(vertices, [(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)])
