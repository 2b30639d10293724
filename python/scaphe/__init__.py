"""Geometrically exact shadows and sun hours for NumPy arrays.

scene = scaphe.Scene(vertices, faces)
lit = scene.lit(points, sun=(0.3, -0.5, 0.8))
"""

from scaphe._native import VERSION
from scaphe._scene import Scene
from scaphe._sun import Period, Site, Sun, SunPath

__version__ = VERSION
__all__ = ["Period", "Scene", "Site", "Sun", "SunPath"]
