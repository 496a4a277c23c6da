"""The script of a process that runs the program for a call: ``_child.py ROLE ARGUMENTS...``.

It loads the extension alone, so that a load test's peak memory has little of Python in it.
"""

import importlib
import os
import signal
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(importlib.import_module("_native").main(sys.argv[1], sys.argv[2:]))
