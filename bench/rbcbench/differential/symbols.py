"""Says which symbols an object may need although stock's does not."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from .. import measure
from ..cache import cached
from ..toolchain import llvm

FROM_LINKER = frozenset({"_GLOBAL_OFFSET_TABLE_", "__dso_handle"})
COMPILER_SUPPORT = ("libgcc.a",)
# libm is not here, since a program must ask for it.
C_LIBRARY = ("libc.so.6", "libc_nonshared.a", "ld-linux-x86-64.so.2", "libgcc_eh.a")
CXX_LIBRARY = ("libstdc++.so",)


@functools.cache
def _defined_by(libraries: tuple[str, ...]) -> frozenset[str]:
    def make(folder: Path) -> None:
        with (folder / "symbols").open("w") as symbols:
            for library in libraries:
                found = measure.run([llvm("clang"), f"-print-file-name={library}"])
                table = "--extern-only" if library.endswith(".a") else "--dynamic"
                nm: measure.Command = [llvm("llvm-nm"), "-j", "--defined-only", table]
                listing = measure.run([*nm, found.stdout.strip()]).stdout
                symbols.write(re.sub("@.*", "", listing))

    listing = cached("library-symbols", libraries, make) / "symbols"
    return FROM_LINKER | frozenset(listing.read_text().split())


def from_libm() -> frozenset[str]:
    return _defined_by(("libm.so.6",)) - FROM_LINKER


def _in_profile(profile: Path) -> frozenset[str]:
    show: measure.Command = [llvm("llvm-profdata"), "show", "--all-functions", profile]
    return frozenset(re.findall(r"(?m)^  (\S+):$", measure.run(show).stdout))


def from_libraries(flags: Sequence[str]) -> frozenset[str]:
    """What every link of a file with these flags provides."""
    if "-ffreestanding" in flags:
        return _defined_by(COMPILER_SUPPORT)
    is_cxx = any(re.search(r"\+\+$|\.(cc|cpp|cxx|C|ii)$", flag) for flag in flags)
    return _defined_by(COMPILER_SUPPORT + C_LIBRARY + (CXX_LIBRARY if is_cxx else ()))


def from_profiles(flags: Sequence[str], folder: Path) -> frozenset[str]:
    """The functions that were part of the program when it was trained."""
    uses = [re.match("-fprofile-(?:instr-)?use=(.+)", flag) for flag in flags]
    return frozenset().union(*(_in_profile(folder / use[1]) for use in uses if use))
