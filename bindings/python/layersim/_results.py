"""What a world's methods give. Each owns its memory, so no later call changes it."""

# The command does without NumPy, which would add to its start and to its peak memory.
from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Lists:
    """A list of ids for each watcher. That of ``watchers[n]`` is ``ids[starts[n]:starts[n + 1]]``.

    The order means nothing, but the same calls give the same order on every machine.
    """

    watchers: NDArray[np.uint64]
    starts: NDArray[np.int64]
    ids: NDArray[np.uint64]

    def items(self) -> Iterator[tuple[int, NDArray[np.uint64]]]:
        """Each watcher whose list is not empty, with that list."""
        starts = self.starts.tolist()
        for watcher, start, end in zip(self.watchers.tolist(), starts, starts[1:], strict=False):
            if start < end:
                yield watcher, self.ids[start:end]

    def columns(self) -> dict[str, NDArray[np.uint64]]:
        """The columns ``watcher`` and ``target``, with a row for each pair."""
        lengths = self.starts[1:] - self.starts[:-1]
        return {"watcher": self.watchers.repeat(lengths), "target": self.ids}


@dataclass(frozen=True, eq=False)
class Changes:
    """An update's enters and leaves. Send the leaves first: a reused id can be among both."""

    entered: Lists
    left: Lists


@dataclass(frozen=True, eq=False)
class Packets:
    """A plan's packets. Every field has an entry for each of ``clients``, in that order."""

    clients: NDArray[np.uint64]
    numbers: NDArray[np.uint64]
    """What ``World.delivered`` and ``World.lost`` take."""
    bytes: NDArray[np.uint32]
    leaves: Lists
    removed: Lists
    """Those of the leaves that are removals."""
    enters: Lists
    updates: Lists


@dataclass(frozen=True)
class Totals:
    """The sizes of all sets, enters and leaves."""

    pairs: int
    enters: int
    leaves: int


@dataclass(frozen=True)
class Why:
    """True if the target is in the watcher's set."""

    sees: bool
    reason: str

    def __bool__(self) -> bool:
        return self.sees


@dataclass(frozen=True)
class Line:
    """True if nothing is in the way."""

    clear: bool
    blocked_at: tuple[int, int, int] | None
    """The blocker nearest the start. A line between isolated layers has none."""

    def __bool__(self) -> bool:
        return self.clear


@dataclass(frozen=True, eq=False)
class Route:
    """A shortest way between two cells."""

    cells: NDArray[np.int32]
    """A row of x, y and layer for each cell, both ends included."""
    length: float
