"""Checks that what works with stock clang works, and does the same, with rbc.

configurations.py says what is tried. csmith.py, stress.py and packages.py try it
on one kind of input each, and so do idioms.py and machine.py. comparison.py says how
an object differs from stock's, and recording.py applies that to a whole build.
failures.py saves, replays and reduces what fails.
"""

from pathlib import Path

# C files and scripts that the checks use.
ASSETS = Path(__file__).with_name("assets")
