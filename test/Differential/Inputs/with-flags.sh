#!/bin/sh
# A launcher that puts $FAULT after the compiler's own flags.
# shellcheck disable=SC2086
exec "$@" $FAULT
