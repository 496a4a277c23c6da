import time
from pathlib import Path

import pytest

import layersim

ROOT = Path(__file__).parents[3]
BRIDGE = ROOT / "scenarios/bridge.toml"

CROWD = """
ticks = 12
map.file = "yard.txt"
[[spawn]]
name = "walker"
count = 30
range = 5
behavior = "wander"
"""


@pytest.fixture
def crowd(tmp_path):
    """A scenario whose map is in a second file."""
    (tmp_path / "yard.txt").write_text("................\n....####........\n" * 8)
    (tmp_path / "crowd.toml").write_text(CROWD)
    return tmp_path / "crowd.toml"


@pytest.fixture
def world():
    """1 and 2 see each other, and a wall stands between them and 3."""
    ground = layersim.Map(16, 16)
    ground.fill((5, 0, 1), 1, 4, "wall")
    with layersim.World(ground) as world:
        world.insert_many([1, 2, 3], [(0, 0, 1), (2, 0, 1), (7, 0, 1)], range=8)
        world.update()
        yield world


def as_dict(lists):
    return {watcher: sorted(ids.tolist()) for watcher, ids in lists.items()}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found
