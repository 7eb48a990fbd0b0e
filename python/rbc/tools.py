"""Finds rbc's programs and its plugin."""

import os
import shutil
from pathlib import Path

from .connection import Error


def find_tool(name: str) -> Path:
    """Looks in $RBC_BUILD, on the PATH, and in the source tree's build folder."""
    folders = [
        os.environ.get("PATH", os.defpath),
        str(Path(__file__).resolve().parents[2] / "build" / "bin"),
    ]
    if build := os.environ.get("RBC_BUILD"):
        folders.insert(0, os.path.join(build, "bin"))
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return Path(found).resolve()
    raise Error(f"{name} was not found: put it on the PATH, or set RBC_BUILD")


def find_plugin() -> Path:
    """The libRBC.so that was built or installed with rbc-opt."""
    prefix = find_tool("rbc-opt").parents[1]
    for pattern in ("lib*/libRBC.so", "lib/*/libRBC.so"):
        for found in sorted(prefix.glob(pattern)):
            return found
    raise Error(f"libRBC.so was not found in {prefix / 'lib'}")
