"""Configures the lit suite. docs/contributing.md lists the substitutions."""

import os
import platform
import shlex
import sys

import lit.formats

config = globals()["config"]  # lit supplies it.

config.name = "rbc"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.rbc_source_dir, "test")
config.test_exec_root = os.path.join(config.rbc_binary_dir, "test")
config.available_features.add(platform.machine())
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.rbc_binary_dir, "bin"),
        config.llvm_tools_dir,
        os.environ["PATH"],
    ]
)
# Some tests copy the sources while others import them, so nothing is written there.
config.environment["PYTHONPYCACHEPREFIX"] = os.path.join(config.rbc_binary_dir, "pyc")
config.environment["PYTHONHASHSEED"] = "0"

# A sanitized plugin needs the runtime loaded first in its host.
host = ""
if config.sanitizer_runtime:
    config.available_features.add("sanitized")
    # LLVM itself is not instrumented, so it cannot unpoison what it reuses.
    config.environment["ASAN_OPTIONS"] = (
        "detect_leaks=0:allow_user_poisoning=0:detect_container_overflow=0"
    )
    host = f"env LD_PRELOAD={shlex.quote(config.sanitizer_runtime)} "

plugin = shlex.quote(os.path.join(config.rbc_binary_dir, "lib", "libRBC.so"))
clang_flags = f"-fpass-plugin={plugin} -fverify-intermediate-code"
python = shlex.quote(sys.executable)
like_stock = shlex.quote(os.path.join(config.test_source_root, "Inputs/like-stock.py"))
config.substitutions += [
    ("%like-stock", f"{python} {like_stock}"),
    # Profiles the program in the test's own file, run with no arguments.
    (
        "%train",
        "clang -O2 -fprofile-instr-generate=%t.profraw %s -o %t.train && %t.train && "
        "llvm-profdata merge %t.profraw -o %t.profdata",
    ),
    ("%opt", f"{host}opt -load-pass-plugin={plugin}"),
    ("%rbc-clangxx", f"{host}clang++ {clang_flags}"),
    ("%rbc-clang", f"{host}clang {clang_flags}"),
    ("%host", host),
    ("%plugin", plugin),
    ("%python", python),
    ("%root", shlex.quote(config.rbc_source_dir)),
]
