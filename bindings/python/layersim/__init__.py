"""Who sees whom on layered grid maps: the engine, its scenarios, load tests and recordings."""

from ._commands import bench, run, sweep
from ._native import Edit, Map, SharedMap, World, __version__, read_recording
from ._process import CommandError
from ._results import Changes, Line, Lists, Packets, Route, Totals, Why

__all__ = [
    "Changes",
    "CommandError",
    "Edit",
    "Line",
    "Lists",
    "Map",
    "Packets",
    "Route",
    "SharedMap",
    "Totals",
    "Why",
    "World",
    "__version__",
    "bench",
    "read_recording",
    "run",
    "sweep",
]
