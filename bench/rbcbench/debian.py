"""Installs Debian's binary packages, and fetches its source packages."""

import functools
import re
import tempfile
from pathlib import Path

from . import measure
from .cache import cached
from .toolchain import ROOT


@functools.cache
def install(*packages: str) -> None:
    """Installs those of the packages that are missing."""
    output = measure.run([ROOT / "scripts/install-packages", *packages]).stdout
    if output:
        measure.progress(output.splitlines()[0])


@functools.cache
def version(package: str) -> str:
    """The version of a binary package, which is installed if it is missing."""
    install(package)
    return measure.run(["dpkg-query", "-W", "-f=${Version}", package]).stdout


def _source_entries() -> dict[str, str]:
    """The machine's apt sources, turned into `deb-src`, by file name."""
    apt = Path("/etc/apt")
    files = [*apt.glob("sources.list"), *apt.glob("sources.list.d/debian.sources")]
    binary = re.compile(r"^(Types:\s*|)deb(?:[ \t]+deb-src)?(?=\s)", re.MULTILINE)
    return {file.name: binary.sub(r"\1deb-src", file.read_text()) for file in files}


def _download(package: str, folder: Path) -> None:
    """Fetches through a private apt state, so the machine's own stays as it is."""
    with tempfile.TemporaryDirectory(prefix="rbc-apt-") as state:
        for part in ("parts", "lists/partial", "cache"):
            Path(state, part).mkdir(parents=True)
        for name, entries in _source_entries().items():
            Path(state, "parts", name).write_text(entries)
        apt = [
            "apt-get",
            "-oDir::Etc::SourceList=/dev/null",
            f"-oDir::Etc::SourceParts={state}/parts",
            f"-oDir::State::Lists={state}/lists",
            f"-oDir::Cache={state}/cache",
        ]
        measure.run([*apt, "update"])
        measure.run([*apt, "source", "--download-only", package], cwd=folder)


def source_package(package: str) -> Path:
    """The .dsc file of a source package, with its archives beside it."""
    folder = cached(f"download-{package}", (), functools.partial(_download, package))
    return next(folder.glob("*.dsc"))


def unpack(description: Path, folder: Path) -> None:
    """Unpacks a source package, with Debian's patches, as a new folder."""
    install("dpkg-dev")
    measure.run(["dpkg-source", "--no-copy", "--extract", description, folder])
