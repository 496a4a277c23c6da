"""The shared cases, as the example `fixtures` of bindings/common lists their calls and sets."""

import os
from pathlib import Path

import pytest
from conftest import as_dict

import layersim

TEXT = Path(os.environ["LAYERSIM_CASES"]).read_text()
CASES = [case.splitlines() for case in ("\n" + TEXT).split("\ncase ")[1:]]


def settings_of(words):
    settings = {name: int(value) for name, value in zip(words[::2], words[1::2], strict=True)}
    for name in settings.keys() & {"hidden", "always_visible", "xray"}:
        settings[name] = bool(settings[name])
    if "prominence" in settings:
        settings["prominence"] /= 100
    return {"range": 0} | settings


def test_there_are_cases():
    assert len(CASES) > 20


@pytest.mark.parametrize("case", CASES, ids=lambda case: Path(case[0]).stem)
def test_a_case_gives_the_sets_of_rust(case):
    world, bulk = layersim.World(layersim.Map.load(case[0])), {}
    for line in case[1:]:
        match line.split():
            case ["door", *at, is_open]:
                world.edit(layersim.Edit.door([*map(int, at)], open=is_open == "1"))
            case ["remove", who]:
                world.remove(int(who))
            case ["insert", who, x, y, layer, *settings]:
                world.insert(int(who), (int(x), int(y), int(layer)), **settings_of(settings))
            case ["set", who, *settings]:
                all_off = dict.fromkeys(world.settings(int(who)))
                world.set(int(who), **all_off | settings_of(settings))
            case ["move", who, *to]:
                world.move(int(who), [*map(int, to)])
            case ["pin", watcher, target, pin]:
                world.pin(int(watcher), int(target), None if pin == "none" else pin)
            case ["update"]:
                world.update()
                changes = world.changes()
                bulk = {"sees": world.sets(), "entered": changes.entered, "left": changes.left}
                bulk = {name: as_dict(lists) for name, lists in bulk.items()}
            case [name, who, *ids]:
                expected = [*map(int, ids)]
                assert sorted(getattr(world, name)(int(who))) == expected, line
                assert name == "watchers" or bulk[name].get(int(who), []) == expected, line
    assert bulk
