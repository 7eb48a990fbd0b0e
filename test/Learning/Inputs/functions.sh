# shellcheck shell=bash

# Builds, and checks that exactly the named sources were compiled.
compiles() {
  ${BUILD:-make} >log 2>&1 || { cat log && return 1; }
  diff <(grep -oE -- '-c .*' log | grep -oE '\w+\.c$' | sort | xargs) <(echo "$*")
}

# Prints the IR that the optimiser would be given for FUNCTION in FILE.
ir() {
  rbc clang-22 -O2 -flto -fno-discard-value-names -mllvm -rbc-level=0 -S "$1" -o - |
    awk -v name="@$2(" '/^define/ && index($0, name) {
        inside = 1; match($0, /#[0-9]+/); group = substr($0, RSTART, RLENGTH) }
      inside || ($1 == "attributes" && $2 == group) { print } /^}/ { inside = 0 }'
}
counted() { ir "$@" | grep __profc_ >/dev/null; }
hot() { ir "$@" | grep -E '^attributes.*( hot |"rbc-learnt-hot")' >/dev/null; }
has_counts() { ir "$@" | grep '^define.*!prof' >/dev/null; }
no() { if "$@"; then return 1; fi; }

state() { find .rbc -name '*.counts' | sort | xargs -r cat; }
