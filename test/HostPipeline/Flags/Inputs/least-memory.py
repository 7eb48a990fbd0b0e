"""Finds the least address space for a compile with stock, and gives rbc 20 MB more."""

import subprocess
import sys


def works(megabytes, command):
    script = f'ulimit -v {megabytes * 1024} && exec "$@" -fno-crash-diagnostics'
    done = subprocess.run(["sh", "-c", script, "-", *command], capture_output=True)
    return done.returncode == 0


with_rbc = sys.argv[1:]
stock = [word for word in with_rbc if not word.startswith("-fpass-plugin")]
least = next(limit for limit in range(100, 2000, 20) if works(limit, stock))
sys.exit(not works(least + 20, with_rbc))
