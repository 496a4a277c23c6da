import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from conftest import BRIDGE, wait_until

import layersim

COMMAND = Path(sys.executable).with_name("layersim")

pytestmark = pytest.mark.filterwarnings("ignore:.*(debug build|p99 is the maximum)")


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True)


def test_run_gives_the_json_of_the_command(crowd):
    printed = command("run", crowd, "--json", "--seed", "3").stdout
    assert layersim.run(crowd, seed=3) == json.loads(printed) != layersim.run(crowd)


def test_the_command_has_the_exit_codes_of_the_program():
    assert command("--version").stdout == f"layersim {layersim.__version__}\n"
    assert command("bench", BRIDGE, "--threshold", "entities < 1").returncode == 1
    assert command("run", "absent.toml").returncode == 2


def test_keywords_become_flags(crowd):
    with pytest.warns(UserWarning, match="p99 is the maximum"):
        result = layersim.bench(
            crowd,
            entities=np.int64(12),
            set={"range": 3, "walker.xray": True},
            threshold=["entities < 5", "entities < 50"],
            no_traffic=False,
        )
    assert (result["entities"], result["passed"]) == (12, False)
    assert result["workload"]["settings"] == ["range=3", "walker.xray=true"]
    rows = layersim.sweep(crowd, seed=range(2), set={"cap": [None, 2]})["rows"]
    assert [row["set_size.max"] > 2 for row in rows] == [True, True, False, False]


def test_a_file_may_look_like_a_flag(crowd, monkeypatch):
    monkeypatch.chdir(crowd.parent)
    crowd.rename("--港 a.toml")
    assert layersim.run("--港 a.toml")["entities"] == 30


def test_a_refusal_has_the_message_of_the_program(crowd):
    with pytest.raises(layersim.CommandError, match="--sed"):
        layersim.run(crowd, sed=3)
    with pytest.raises(ValueError, match="trace takes a file"):
        layersim.run(crowd, trace="-")
    crowd.write_text("tick = 3")
    with pytest.raises(layersim.CommandError, match=r"crowd\.toml:1:1"):
        layersim.run(crowd)


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("is_call", [True, False])
def test_ctrl_c_ends_a_long_run_with_its_recording_whole(crowd, tmp_path, is_call):
    file = tmp_path / "crowd.lsr"
    call = f"import layersim; layersim.run({str(crowd)!r}, ticks=10**7, record={str(file)!r})"
    flags = ["run", crowd, "--ticks", "10000000", "--record", file]
    with subprocess.Popen(
        [sys.executable, "-c", call] if is_call else [COMMAND, *flags],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs inherit it ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(file.exists)
            children = psutil.Process(process.pid).children()
            os.killpg(process.pid, signal.SIGINT)
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert ("KeyboardInterrupt" in errors, len(children)) == (is_call, is_call)
    assert process.returncode == (-signal.SIGINT if is_call else 130)
    assert not any(child.is_running() for child in children)
    assert command("replay", file).returncode == 0


def test_a_load_test_does_not_outlive_its_caller(crowd):
    call = f"import layersim; layersim.bench({str(crowd)!r}, ticks=10**6)"
    with subprocess.Popen([sys.executable, "-c", call]) as process:
        try:
            children = wait_until(psutil.Process(process.pid).children)
        finally:
            process.kill()

    def has_ended():
        try:
            return children[0].status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended)
