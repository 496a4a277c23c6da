import ast
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import BRIDGE, ROOT, as_dict

import layersim
from layersim import Edit, Map, World


def test_results_come_in_bulk_and_outlive_the_next_update(world):
    first = world.changes()
    assert sorted(world.inserted()) == [1, 2, 3]
    world.move_many([2], [(6, 0, 1)])
    world.remove(1)
    world.update()
    assert as_dict(world.changes().entered) == {2: [3], 3: [2]}
    assert as_dict(world.changes().left)[2] == [1]
    assert (world.moved().tolist(), world.removed().tolist()) == ([2], [1])
    assert (len(world), 1 in world, 2 in world, "2" in world) == (2, False, True, False)
    assert (world.totals().pairs, world.totals().enters) == (2, 2)
    world.close()
    pairs = pd.DataFrame(first.entered.columns()).sort_values("watcher")
    assert pairs.to_dict("list") == {"watcher": [1, 2], "target": [2, 1]}


@pytest.mark.parametrize("dtype", ["u1", "<u2", ">u2", "u4", "u8", "i1", "i2", ">i4", "i8"])
def test_arrays_of_any_integer_and_layout_move_alike(world, dtype):
    cells = np.array([[9, 10], [3, 4], [1, 1]], dtype).T
    world.move_many(np.array([3, 0, 1], dtype)[::-2], cells)
    assert (world.position(1), world.position(3)) == ((9, 3, 1), (10, 4, 1))


def test_columns_of_pandas_empty_lists_and_the_largest_id_are_taken(world):
    table = pd.DataFrame({"id": [1], "x": [4], "y": [9], "layer": [1]})
    world.move_many(table["id"], table[["x", "y", "layer"]])
    world.move_many([], [])
    world.insert_many([4, 2**64 - 1], [(4, 10, 1), (4, 11, 1)], range=0)
    world.update()
    assert sorted(world.sees(np.int32(1)).tolist()) == [4, 2**64 - 1]


def test_settings_change_singly_and_the_stub_names_them_all(world):
    world.set(1, xray=True, prominence=1.5, team=7)
    world.set(1, team=None)
    own = world.settings(1)
    assert (own["range"], own["xray"], own["prominence"], own["team"]) == (8, True, 1.5, None)
    stub = ast.parse(Path(layersim.__file__).with_name("_native.pyi").read_text())
    typed = [it for it in stub.body if getattr(it, "name", "") in ("_Policies", "_Settings")]
    assert {field.target.id for it in typed for field in it.body} == own.keys()


def test_lines_routes_and_reasons(world):
    assert world.why(1, 2)
    assert world.why(1, 3) == layersim.Why(False, "the line is blocked by the wall at [5, 0, 1]")
    assert world.line((0, 0, 1), (7, 0, 1)) == layersim.Line(False, (5, 0, 1))
    route = world.route((4, 0, 1), (6, 0, 1))
    assert (route.length, route.cells.shape, route.cells[5].tolist()) == (10, (11, 3), [5, 4, 1])
    assert world.route((4, 0, 1), (5, 0, 1)) is None
    world.edit(Edit.cell((5, 0, 1), "window"))
    world.update()
    assert world.line((0, 0, 1), (7, 0, 1))
    assert sorted(world.within((1, 0, 1), 9)) == [1, 2, 3]
    assert sorted(world.within((1, 0, 1), 9, "projectile")) == [1, 2]


def test_a_map_is_built_and_saved():
    ground = Map(8, 1)
    ground.fill((2, 0, 2), 2, 1, "floor")
    ground.edit(Edit.ramp((1, 0, 1), (2, 0, 2)))
    ground.edit(Edit.portal((3, 0, 2), (7, 0, 1), one_way=True))
    ground.edit(Edit.link((6, 0, 1), "west", 0))
    ground.set_cross_layer("isolated")
    ground.diagonal = True
    copy = Map.from_bytes(ground.to_bytes())
    assert (copy.width, copy.height, copy.top_layer, copy.diagonal) == (8, 1, 2, True)
    assert (copy.is_walkable((2, 0, 2)), copy.is_walkable((4, 0, 2))) == (True, False)
    assert copy.line((0, 0, 1), (2, 0, 2)) == layersim.Line(False, None)
    assert World(copy).route((0, 0, 1), (6, 0, 1)).length == 5
    assert World(copy).route((6, 0, 1), (5, 0, 1)) is None


def test_a_low_wall_hides_nobody():
    ground = Map.from_toml('map.layers = [{ rows = "..#.." }]\nmap.places.gate = [4, 0]')
    ground.set_cross_layer("ray")
    assert not ground.line((0, 0, 1), ground.places["gate"])
    ground.edit(Edit.heights((2, 0, 1), height=10))
    assert ground.line((0, 0, 1), (4, 0, 1))


def test_points_follow_a_ramp_and_find_a_floor_of_a_mesh():
    world = World(Map.load(BRIDGE))
    world.set_transform((100, 0), 2.0)
    world.insert(1, world.locate((105, 1)), 4)
    world.move_to_points([1], np.array([[105.0, 3.0]], np.float32))
    assert world.position(1) == (2, 1, 2)

    castle = World(Map.load(ROOT / "scenarios/maps/castle.toml"))
    castle.insert(1, start := castle.locate((0, 0, 5)), 4)
    castle.move_to_points([1], [(1, 0, 5)])
    assert start != castle.position(1) == castle.locate((1, 0, 5))


def test_instances_keep_their_edits_to_themselves():
    shared = layersim.SharedMap(Map(8, 1))
    worlds = [World(shared), World(shared)]
    worlds[0].edit(Edit.cell((3, 0, 1), "wall"))
    for world in worlds:
        world.insert_many([1, 2], [(0, 0, 1), (7, 0, 1)], range=8)
        world.update()
    assert [world.sees(1).tolist() for world in worlds] == [[], [2]]


def test_a_plan_keeps_the_budget_and_sends_again_what_was_lost(world):
    world.start_planner(enter=30, update=10, leave=4, packet=8)
    world.add_client(1, 40, "reported")
    world.set(1, xray=True)
    world.update()
    first, second = world.plan(), world.plan()
    assert (first.clients.tolist(), first.bytes.tolist()) == ([1], [38])
    assert (as_dict(first.enters), as_dict(second.enters)) == ({1: [2]}, {1: [3]})
    world.delivered(1, first.numbers[0])
    world.lost(1, second.numbers[0])
    world.set_budget(1, 100)
    world.set_costs(2, enter=30, update=5)
    world.mark([2])
    third = world.plan()
    assert (as_dict(third.enters), as_dict(third.updates)) == ({1: [3]}, {1: [2]})
    assert (third.bytes.tolist(), world.unanswered().tolist()) == ([43], [])
    world.remove_client(1)
    assert len(world.plan().clients) == 0


def busy_world():
    world = World(Map(128, 128))
    cells = np.random.default_rng(1).integers(0, 128, (3000, 3))
    cells[:, 2] = 1
    world.insert_many(range(3000), cells, range=16)
    return world


def test_other_threads_run_during_an_update():
    world, go, order = busy_world(), threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and order.append("other"))
    other.start()
    usual = sys.getswitchinterval()
    # Now only a call that lets go of the GIL gives the other thread a turn.
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(10_000):
            if not order:
                world.update()
        order.append("updates")
    finally:
        sys.setswitchinterval(usual)
    other.join()
    assert order == ["other", "updates"]


def test_threads_take_turns_with_one_world():
    world = busy_world()

    def tick(who):
        world.move(who, (who, 0, 1))
        world.update()
        return world.position(who)

    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(tick, range(12))] == [(who, 0, 1) for who in range(12)]


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_makes_its_own_worlds_and_is_refused_its_parents():
    inherited = [World(Map(4, 4), threads=1), busy_world()]
    inherited[1].update()

    def in_fork():
        own = busy_world()
        own.update()
        assert own.totals().pairs > 0
        with pytest.raises(RuntimeError, match="make another"):
            inherited[1].update()
        inherited.clear()

    fork = multiprocessing.get_context("fork").Process(target=in_fork, daemon=True)
    fork.start()
    fork.join(120)
    assert fork.exitcode == 0
