import json

import pandas as pd
import pytest
from conftest import BRIDGE

import layersim
from layersim import read_recording


@pytest.mark.parametrize("compact", [False, True])
def test_the_tables_hold_what_the_trace_does(crowd, tmp_path, compact):
    file, trace = tmp_path / "crowd.lsr", tmp_path / "trace.jsonl"
    summary = layersim.run(crowd, record=file, compact=compact, trace=trace)
    ticks = map(json.loads, trace.read_text().splitlines())
    rows = [(tick["tick"], entity) for tick in ticks for entity in tick["entities"]]

    def table(name):
        return pd.DataFrame(read_recording(file, name)).to_numpy(object).tolist()

    assert table("entities") == [[tick, it["id"], it["name"], *it["pos"]] for tick, it in rows]
    for name, key in {"sets": "sees", "enters": "entered", "leaves": "left"}.items():
        assert table(name) == [[tick, it["id"], to] for tick, it in rows for to in it[key]] != []
    sums = pd.DataFrame(read_recording(file, "ticks")).drop(columns=["tick", "entities"]).sum()
    assert sums.to_dict().items() <= summary.items()


def test_a_window_of_ticks(tmp_path):
    layersim.run(BRIDGE, record=(file := tmp_path / "bridge.lsr"))
    table = read_recording(file, first=2, last=3)
    assert table["tick"].tolist() == [2, 2, 3, 3]
    assert table["name"].tolist() == ["over", "under"] * 2
    assert pd.DataFrame(read_recording(file, first=99)).shape == (0, 6)


def test_a_file_that_is_cut_short_gives_its_whole_ticks_and_a_warning(crowd, tmp_path):
    layersim.run(crowd, ticks=300, keyframe_every=20, record=(file := tmp_path / "crowd.lsr"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.warns(UserWarning, match="cut short"):
        ticks = read_recording(file, "ticks")["tick"].tolist()
    assert 20 < len(ticks) < 300
    assert ticks == [*range(len(ticks))]


def test_closing_a_world_ends_its_recording(world, tmp_path):
    world.start_recording(file := tmp_path / "live.lsr", name="live", tick_rate=30, lossless=True)
    world.record(10)
    world.move(1, (1, 1, 1))
    world.update()
    world.record(11)
    world.close()
    assert read_recording(file)["x"].tolist() == [0, 2, 7, 1, 2, 7]


def test_other_files_and_tables_are_refused():
    with pytest.raises(ValueError, match="not a layersim recording"):
        read_recording(BRIDGE)
    with pytest.raises(ValueError, match="did you mean `enters`"):
        read_recording(BRIDGE, "enter")
    with pytest.raises(FileNotFoundError):
        read_recording("absent.lsr")
