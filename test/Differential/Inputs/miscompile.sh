#!/bin/sh
# A launcher that miscompiles program.c: every `xor` becomes an `or`.
set -e
"$@" -S -emit-llvm -o - | sed 's/ = xor / = or /' | clang -w -x ir -c - -o program.o
