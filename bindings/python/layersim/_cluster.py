"""A sweep's points on the workers of a Dask cluster.

The program does all but the carrying: one process here reads the scenario and keeps the sweep's
file, and one on a worker measures each point.
"""

import contextlib
import json
import logging
import queue
import threading
import uuid
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from ._process import CommandError, Program

if TYPE_CHECKING:
    from distributed import Client, Future

_log = logging.getLogger("layersim")

# How soon a worker that joins is given a point.
_LOOK_SECONDS = 0.5
# When a machine goes down, a point's process may end just before its worker does.
_RETRIES = 2

# These three are a worker's. Dask may move a point to a busy worker, and sweeps may overlap.
_turn = threading.Lock()
_running: dict[str, Program] = {}
_stopped: set[str] = set()


def sweep(client: "Client", arguments: list[str]) -> dict[str, Any]:
    """Carries out ``layersim sweep``, with its points on the client's workers."""
    with Program("gatherer", arguments) as gatherer:
        points, scenario = json.loads(gatherer.receive()), gatherer.receive()
        with _Tasks(client, arguments, scenario) as tasks:
            for line in tasks.run(deque(points)):
                gatherer.send(line)
                _log.info("points done: %d", int(gatherer.receive()))
        return gatherer.result()


class _Tasks:
    """The points of one sweep that are on the cluster. An error stops them."""

    def __init__(self, client: "Client", arguments: list[str], scenario: bytes) -> None:
        self._client, self._arguments, self._scenario = client, arguments, scenario
        self._name = f"layersim-{uuid.uuid4().hex}"
        self._sent: dict[Future[bytes], str | None] = {}
        self._ended: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            # The cluster itself may be what failed, and that error is the one to show.
            with contextlib.suppress(Exception):
                self._client.cancel(list(self._sent))
                self._client.run(_stop, self._name, on_error="ignore")

    def run(self, waiting: deque[int]) -> Iterator[bytes]:
        """Gives each point's line as it ends."""
        while waiting or self._sent:
            for worker in self._idle_workers()[: len(waiting)]:
                self._send(waiting.popleft(), worker)
            try:
                future = self._ended.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                continue
            del self._sent[future]
            yield future.result()

    def _idle_workers(self) -> list[str | None]:
        idle = [worker for worker in self._client.nthreads() if worker not in self._sent.values()]
        # A cluster that scales on demand starts no worker until it has a task.
        return idle if idle or self._sent else [None]

    def _send(self, point: int, worker: str | None) -> None:
        # The scenario goes with each point, as scattered data is lost with its worker.
        future = self._client.submit(
            _measure,
            *(self._name, self._arguments, self._scenario, point),
            key=f"{self._name}-{point}",
            workers=worker,
            allow_other_workers=worker is not None,
            retries=_RETRIES,
        )
        self._sent[future] = worker
        future.add_done_callback(self._ended.put)


def _measure(sweep: str, arguments: list[str], scenario: bytes, point: int) -> bytes:
    with _turn, Program("worker", arguments) as program:
        _running[sweep] = program
        try:
            if sweep in _stopped:
                raise CommandError("the sweep was stopped")
            program.send(b"%d\n%b" % (point, scenario))
            return program.receive()
        finally:
            del _running[sweep]


def _stop(sweep: str) -> None:
    """Dask cannot end a task that has begun."""
    _stopped.add(sweep)
    if program := _running.get(sweep):
        program.stop()
