"""The ``layersim`` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the program in this process, and gives its exit code."""
    # The program handles Ctrl-C itself, and Python would report it a second time.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main("program", sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
