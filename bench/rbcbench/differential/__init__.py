"""Checks that what works with stock clang works, and does the same, with rbc.

configurations.py says what is tried. csmith.py, stress.py and packages.py try it
on one kind of input each. failures.py saves, replays and reduces what fails.
"""
