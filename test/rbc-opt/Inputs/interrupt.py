"""Interrupts a command once it reads a pipe, and waits for its children to end.

Usage: interrupt.py PIPE COMMAND...
"""

import signal
import subprocess
import sys

tool = subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
with open(sys.argv[1], "w"):
    tool.terminate()
    # The output closes when the last process that inherited it has ended.
    tool.communicate(timeout=600)
sys.exit(tool.returncode != -signal.SIGTERM)
