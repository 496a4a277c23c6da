"""A `city` tick from Python: move everyone, update, and add up the ids of all enters and leaves.

Usage: city.py FOLDER, which the example `fixtures` of bindings/common writes and also plays in
Rust. It prints the mean milliseconds a tick, and the sum.
"""

import sys
import time
from pathlib import Path

import numpy as np

import layersim

folder = Path(sys.argv[1])
entities, ticks, untimed, sight = np.fromfile(folder / "city.moves", "<u4", 4).tolist()
moves = np.fromfile(folder / "city.moves", "<u2", offset=16).reshape(ticks, entities, 3)
ids = np.arange(1, entities + 1, dtype=np.uint64)

world = layersim.World(layersim.Map.load(folder / "city.lsm"), threads=1)
world.insert_many(ids, moves[0], sight)
seconds, total = 0.0, 0
for tick, cells in enumerate(moves):
    start = time.perf_counter()
    world.move_many(ids, cells)
    world.update()
    changes = world.changes()
    own = int(changes.entered.ids.sum() + changes.left.ids.sum())
    if tick >= untimed:
        seconds += time.perf_counter() - start
        total += own
print(f"{seconds * 1e3 / (ticks - untimed):.3f} {total}")
