"""Caches downloads and builds in $XDG_CACHE_HOME/rbc. Any of it can be deleted."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from .measure import progress


def digest(*parts: object) -> str:
    """A short hash of values, by their `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def content_digest(path: Path) -> str:
    """A short hash of a file, or of the names and files in a folder."""
    if path.is_dir():
        return digest([(p.name, content_digest(p)) for p in sorted(path.iterdir())])
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def cached(
    name: str, key: object, make: Callable[[Path], object], renew: bool = False
) -> Path:
    """The folder that `make` filled, which it does once for each name and key.

    `key` must hold everything that the contents depend on. Concurrent callers
    wait for the first, and an interrupted `make` starts again from nothing.
    """
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rbc"
    home.mkdir(parents=True, exist_ok=True)
    folder = home / f"{name}-{digest(key)}"
    # The lock file is empty until the folder is complete.
    with open(f"{folder}.lock", "a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if renew or not folder.exists() or os.fstat(lock.fileno()).st_size == 0:
            progress(f"Making {name}")
            lock.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            lock.write("complete\n")
    return folder
