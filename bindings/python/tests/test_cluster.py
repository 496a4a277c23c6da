import _thread
import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask
import psutil
import pytest
from conftest import wait_until
from distributed import Client, LocalCluster

import layersim

pytestmark = pytest.mark.filterwarnings("ignore:.*(debug build|p99 is the maximum)")

GRID = {"entities": [10, 20], "set": {"range": [3, 6]}, "seed": [1, 2], "threads": 1}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Two workers, each with threads enough for several points, in an empty folder."""
    with (
        dask.config.set({"distributed.scheduler.http.routes": []}),
        LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=3,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(os.chdir, tmp_path_factory.mktemp("elsewhere"))
        yield client


@pytest.fixture
def scenario(crowd, monkeypatch):
    """By a path that leads nowhere on a worker."""
    monkeypatch.chdir(crowd.parent)
    return crowd.name


def untimed(file):
    header, *entries = map(json.loads, Path(file).read_text().splitlines())
    exact = ("workload", "entities", "hash", "per_tick", "set_size", "traffic", "machine")
    entries.sort(key=lambda entry: entry["point"])
    return header, [
        (it["point"], it["error"], [*it["result"]], [it["result"][key] for key in exact])
        for it in entries
    ]


def workers(client):
    return [psutil.Process(pid) for pid in client.run(os.getpid).values()]


def test_it_gives_the_file_of_a_local_sweep_and_continues_one(client, scenario):
    here = layersim.sweep(scenario, save="here.jsonl", **GRID)
    spread = layersim.sweep(scenario, client=client, save="spread.jsonl", **GRID)
    assert untimed("spread.jsonl") == untimed("here.jsonl")
    assert [row["hash"] for row in spread["rows"]] == [row["hash"] for row in here["rows"]]
    assert layersim.sweep(merge=["spread.jsonl"]) == spread

    lines = Path("here.jsonl").read_text().splitlines(keepends=True)
    Path("cut.jsonl").write_text("".join(lines[:6]) + lines[6][:100])
    layersim.sweep(scenario, client=client, save="cut.jsonl", **GRID)
    assert Path("cut.jsonl").read_text().startswith("".join(lines[:6]))
    assert untimed("cut.jsonl") == untimed("here.jsonl")
    assert layersim.sweep(scenario, client=client, save="here.jsonl", **GRID) == here
    with pytest.raises(layersim.CommandError, match="of another sweep"):
        layersim.sweep(scenario, client=client, save="here.jsonl", seed=9)


@pytest.mark.parametrize("name", ["bridge.tmx", "castle.toml"])
def test_a_bare_map_needs_no_file_on_a_worker(client, tmp_path, monkeypatch, name):
    shutil.copytree(Path(__file__).parents[3] / "scenarios/maps", tmp_path / "maps")
    monkeypatch.chdir(tmp_path / "maps")
    for file, where in (("here.jsonl", None), ("spread.jsonl", client)):
        layersim.sweep(name, client=where, save=file, entities=8, ticks=5, threads=1)
    assert untimed("spread.jsonl") == untimed("here.jsonl")


def test_points_never_share_a_worker_even_of_two_sweeps(client, scenario):
    processes, most = workers(client), [0, 0]
    with ThreadPoolExecutor() as threads:
        flags = {"client": client, "seed": range(3), "ticks": 200, "threads": 1}
        sweeps = [threads.submit(layersim.sweep, scenario, **flags) for _ in range(2)]

        def look():
            most[:] = map(max, most, (len(worker.children()) for worker in processes))
            return all(sweep.done() for sweep in sweeps)

        wait_until(look)
    assert [len(sweep.result()["rows"]) for sweep in sweeps] == [3, 3]
    assert most == [1, 1]


def test_ctrl_c_stops_the_points_that_are_running(client, scenario):
    processes = workers(client)
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt():
        wait_until(lambda: all(worker.children() for worker in processes))
        _thread.interrupt_main()

    with ThreadPoolExecutor() as threads:
        threads.submit(interrupt)
        with pytest.raises(KeyboardInterrupt):
            layersim.sweep(scenario, client=client, seed=range(4), ticks=10**6, threads=1)
    wait_until(lambda: not any(worker.children() for worker in processes))


def test_it_survives_the_loss_of_a_worker(client, scenario):
    victim, flags = workers(client)[0], {"seed": range(4), "ticks": 300, "threads": 1}
    with ThreadPoolExecutor() as threads:
        sweep = threads.submit(layersim.sweep, scenario, client=client, save="s.jsonl", **flags)
        wait_until(victim.children)
        victim.kill()
        assert len(sweep.result(120)["rows"]) == 4
    layersim.sweep(scenario, save="here.jsonl", **flags)
    assert untimed("s.jsonl") == untimed("here.jsonl")
