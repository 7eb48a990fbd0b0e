"""The corpus: one module for each program. Drivers are in bench/workloads."""

from . import (
    astyle,
    blitz,
    box2d,
    byacc,
    bzip2,
    chipmunk,
    eigen,
    fasttree,
    gsm,
    jq,
    lua,
    mawk,
    minisat,
    mujs,
    ncompress,
    nlohmann,
    picosat,
    poa,
    probcons,
    simplecpp,
    sqlite,
    stb,
    tinyxml2,
    twolame,
    yaml,
    zstd,
)

# What the slower subcommands, such as those that simulate, take by default.
SMALL_CORPUS = {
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
PROGRAMS = SMALL_CORPUS | {
    program.name: program
    for program in (
        jq.PROGRAM,
        minisat.PROGRAM,
        probcons.PROGRAM,
        fasttree.PROGRAM,
        blitz.PROGRAM,
        box2d.PROGRAM,
        gsm.PROGRAM,
        astyle.PROGRAM,
        mujs.PROGRAM,
        picosat.PROGRAM,
        poa.PROGRAM,
        chipmunk.PROGRAM,
        twolame.PROGRAM,
    )
}
