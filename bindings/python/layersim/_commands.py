"""``run``, ``bench`` and ``sweep``: the program's commands as functions."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _cluster
from ._process import Program

if TYPE_CHECKING:
    from distributed import Client

Path: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = Path | float | None
Flag: TypeAlias = Value | Iterable[Value] | Mapping[str, Value | Iterable[Value]]


def run(path: Path | None = None, **flags: Flag) -> dict[str, Any]:
    """Runs a scenario, and gives the fields of ``layersim run --json``.

    Each keyword is a flag of the command: ``seed=3``, ``record="city.lsr"``, ``compact=True``,
    ``from_=10``. An expectation that fails is counted in the result, and raises nothing.
    """
    return _call(_arguments("run", path, flags))


def bench(path: Path, **flags: Flag) -> dict[str, Any]:
    """Load-tests a scenario or a map, and gives the fields of ``layersim bench --json``.

    Each keyword is a flag of the command: ``entities=5000``, ``set={"range": 24}``,
    ``threshold=["tick_ms.p99 < 10ms"]``. A broken threshold makes ``passed`` false.
    """
    return _call(_arguments("bench", path, flags))


def sweep(
    path: Path | None = None, *, client: "Client | None" = None, **flags: Flag
) -> dict[str, Any]:
    """Load-tests a grid, and gives the fields of ``layersim sweep --json``.

    Each keyword is a flag of the command: ``entities=[1000, 5000]``, ``seed=range(1, 4)``,
    ``set={"range": [8, 16]}``, ``save="sweep.jsonl"``.

    With a Dask ``client`` the points run on its workers, one at a time on each. They need this
    package, and none of the files.
    """
    arguments = _arguments("sweep", path, flags)
    if client is None or path is None:
        return _call(arguments)
    return _cluster.sweep(client, arguments)


def _call(arguments: list[str]) -> dict[str, Any]:
    with Program("child", arguments) as program:
        return program.result()


def _arguments(command: str, path: Path | None, flags: Mapping[str, Flag]) -> list[str]:
    words = [word for name, value in flags.items() for word in _words(name, value)]
    return [command, "--json", *words, *([] if path is None else ["--", os.fsdecode(path)])]


def _words(name: str, value: Flag) -> Iterator[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if isinstance(value, Mapping):
        for key, choices in value.items():
            yield f"{flag}={key}={','.join(_texts(choices))}"
    elif value is True:
        yield flag
    elif value is not None and value is not False:
        for text in _texts(value):
            if text == "-":
                raise ValueError(f"{name} takes a file: a call has no standard output")
            yield f"{flag}={text}"


def _texts(values: Value | Iterable[Value]) -> list[str]:
    if isinstance(values, str | bytes | os.PathLike):
        return [os.fsdecode(values)]
    if isinstance(values, Iterable):
        return [text for value in values for text in _texts(value)]
    # NumPy's numbers print as Python's do, and a scenario writes "none" as false.
    return ["false" if values is None else str(values).lower()]
