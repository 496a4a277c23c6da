from math import inf, nan

import numpy as np
import pytest

from layersim import Edit, Map, World

AT = (1, 1, 1)

REFUSALS = [
    (KeyError, "9", lambda world: world.sees(9)),
    (KeyError, "9", lambda world: world.move_many([1, 9], [AT, AT])),
    (KeyError, "9", lambda world: world.set(9, cap=1)),
    (KeyError, "9", lambda world: world.why(1, 9)),
    (OverflowError, "", lambda world: world.remove(-1)),
    (OverflowError, "", lambda world: world.insert(4, AT, 256)),
    (TypeError, "", lambda world: world.remove(None)),
    (TypeError, "", lambda world: world.move(1, None)),
    (TypeError, "", lambda world: world.move(1, (1.5, 1, 1))),
    (TypeError, "", lambda world: world.move_many(None, None)),
    (TypeError, "", lambda world: world.edit("wall")),
    (TypeError, "Map or a SharedMap", lambda _: World(None)),
    (TypeError, "cells must be integers", lambda world: world.move_many([1], [(nan, 1, 1)])),
    (TypeError, "ids must be integers", lambda world: world.move_many(np.ones(1), [AT])),
    (TypeError, "must be numbers", lambda world: world.move_to_points([1], [("1", "1")])),
    (TypeError, "did you mean `linger`", lambda world: world.set(1, lingr=3)),
    (TypeError, "True or False", lambda world: world.set(1, hidden="no")),
    (TypeError, "a number or None", lambda world: world.set(1, cap=False)),
    (ValueError, "lookahead", lambda world: world.set(1, range=2, lookahead=4)),
    (ValueError, "-1", lambda world: world.set(1, cap=-1)),
    (ValueError, "NaN", lambda world: world.set(1, prominence=nan)),
    (ValueError, "x, y, layer", lambda world: world.move(1, (1, 1))),
    (ValueError, "off the map", lambda world: world.move(1, (65537, 1, 1))),
    (ValueError, "off the map", lambda world: world.move_many([1, 2], [AT, (-1, 1, 1)])),
    (ValueError, "-1", lambda world: world.move_many(np.array([-1]), [AT])),
    (ValueError, r"\(n, 3\), not \(1, 2\)", lambda world: world.move_many([1], [(1, 1)])),
    (ValueError, r"\(n,\)", lambda world: world.move_many(np.ones((1, 1), int), [AT])),
    (ValueError, "2", lambda world: world.move_many([1, 2], [AT])),
    (ValueError, "2", lambda world: world.insert_many([4, 5], [AT], 8)),
    (ValueError, "3", lambda world: world.insert_many([4, 3], [AT, AT], 8)),
    (ValueError, "NaN", lambda world: world.move_to_points([1, 2], [(1, 1), (nan, 1)])),
    (ValueError, "inf", lambda world: world.locate((inf, 1))),
    (ValueError, "", lambda world: world.set_transform((0, 0), 0)),
    (ValueError, "did you mean `sight`", lambda world: world.line(AT, AT, "sihgt")),
    (ValueError, "no pin", lambda world: world.pin(1, 2, "sometimes")),
    (ValueError, "no cell", lambda _: Edit.cell(AT, "lava")),
    (ValueError, "", lambda _: Map(0, 4)),
    (ValueError, "", lambda _: Map.from_bytes(b"junk")),
    (ValueError, "<map>:1", lambda _: Map.from_toml("map = ")),
    (ValueError, "limit", lambda _: World(Map(4, 4), threads=10**6)),
    (FileNotFoundError, "absent.tmx", lambda _: Map.load("absent.tmx")),
    (RuntimeError, "no planner", lambda world: world.plan()),
    (RuntimeError, "not being recorded", lambda world: world.record(0)),
    (RuntimeError, "three dimensions", lambda world: world.move_to_points([1], [(1, 1, 1)])),
]


@pytest.mark.parametrize(("error", "words", "call"), REFUSALS)
def test_a_refused_call_changes_nothing(world, error, words, call):
    settings = world.settings(1)
    with pytest.raises(error, match=words or None):
        call(world)
    world.update()
    assert [len(it) for it in (world, world.moved(), world.inserted())] == [3, 0, 0]
    assert (world.sees(1).tolist(), world.settings(1)) == ([2], settings)


def test_a_closed_world_is_refused(world):
    world.close()
    for call in (world.update, world.changes, world.plan, lambda: len(world)):
        with pytest.raises(ValueError, match="closed"):
            call()


def test_an_update_past_the_pair_limit_can_be_made_again():
    world = World(Map(4, 4), pair_limit=2)
    world.insert_many([1, 2, 3], [AT] * 3, 4)
    with pytest.raises(RuntimeError, match="limit"):
        world.update()
    world.remove(3)
    world.update()
    assert world.totals().pairs == 2
