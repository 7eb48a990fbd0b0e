#!/bin/sh
# Runs a compiler, and keeps its arguments and its object for recording.py.
#
# Usage: record.sh FOLDER COMPILER... -- ARGUMENT...
set -eu
record=$(mktemp -d "$1/XXXXXXXX")
shift
printf '%s\0' "$PWD" "$@" >"$record/command"

compiles_only='' output='' previous='' separated=''
for argument; do
  shift
  if [ "$argument" = -- ] && [ -z "$separated" ]; then
    separated=yes
    set -- "$@" -Xclang -stack-usage-file -Xclang "$record/rbc.o.su"
    continue
  fi
  [ "$argument" != -c ] || compiles_only=yes
  [ "$previous" != -o ] || output=$argument
  previous=$argument
  set -- "$@" "$argument"
done

"$@"
touch "$record/succeeded"
# The build may later change or delete the object.
if [ -n "$compiles_only" ] && [ -f "$output" ]; then
  cp "$output" "$record/rbc.o"
fi
