"""The program in a process of its own, which ends when its standard input is closed."""

import contextlib
import json
import logging
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, Literal, Self, cast

_log = logging.getLogger("layersim")

_CHECK_FAILED = 1
# How long a process that is stopped may take to finish its files.
_PATIENCE_SECONDS = 10


class CommandError(RuntimeError):
    """A command refused its input or could not finish. The message is the program's."""

    result: dict[str, Any] | None = None
    """What the command had worked out all the same, such as a sweep's other points."""


class Program:
    """One run of the program, in one of the roles that ``src/cli/hosted.rs`` describes."""

    def __init__(
        self, role: Literal["child", "gatherer", "worker"], arguments: Sequence[str]
    ) -> None:
        script = Path(__file__).with_name("_child.py")
        # A pipe could fill up while the result is awaited.
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", script, role, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            # Ctrl-C reaches it through `stop` alone: a second signal would cost its files.
            start_new_session=True,
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_PATIENCE_SECONDS)
        finally:
            self._process.kill()
            self._process.wait()
            self._close_input()
            self._output.close()
            self._messages.close()

    def stop(self) -> None:
        """Asks it to end. Any thread may."""
        if sys.platform == "win32":
            # There `terminate` would leave it no time for its files.
            self._close_input()
        else:
            # A process that was forked meanwhile would hold the pipe open.
            self._process.terminate()

    def send(self, line: bytes) -> None:
        """Writes a line, which has its line end."""
        try:
            self._input.write(line)
            self._input.flush()
        except OSError:
            raise self._error() from None

    def receive(self) -> bytes:
        """Reads a line, with its line end."""
        line = self._output.readline()
        if not line.endswith(b"\n"):
            raise self._error()
        return line

    def result(self) -> dict[str, Any]:
        """Waits for the end, passes on the messages, and gives the JSON that was printed."""
        try:
            result: dict[str, Any] = json.loads(self._output.read())
        except ValueError:
            raise self._error() from None
        code = self._process.wait()
        if code not in (0, _CHECK_FAILED):
            error = self._error()
            error.result = result
            raise error
        for line in self._said().splitlines():
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), stacklevel=4)
            else:
                _log.log(logging.WARNING if code else logging.INFO, "%s", line)
        return result

    def _close_input(self) -> None:
        with contextlib.suppress(OSError):
            self._input.close()

    def _said(self) -> str:
        self._messages.seek(0)
        return self._messages.read().decode(errors="replace")

    def _error(self) -> CommandError:
        code = self._process.wait()
        said = "\n" + self._said()
        _, has_error, cause = said.partition("\nerror: ")
        if has_error:
            return CommandError(cause.strip())
        end = f"was ended by signal {-code}" if code < 0 else f"ended with exit code {code}"
        return CommandError(f"layersim {end}, and gave no result{said.rstrip()}")
