"""The corpus: one module for each program. Drivers are in bench/workloads."""

from . import (
    byacc,
    bzip2,
    eigen,
    lua,
    mawk,
    ncompress,
    nlohmann,
    simplecpp,
    sqlite,
    stb,
    tinyxml2,
    yaml,
    zstd,
)

PROGRAMS = {
    program.name: program
    for program in (
        lua.PROGRAM,
        sqlite.PROGRAM,
        zstd.PROGRAM,
        bzip2.PROGRAM,
        byacc.PROGRAM,
        ncompress.PROGRAM,
        tinyxml2.PROGRAM,
        nlohmann.PROGRAM,
        mawk.PROGRAM,
        stb.PROGRAM,
        simplecpp.PROGRAM,
        yaml.PROGRAM,
        eigen.PROGRAM,
    )
}
