#!/usr/bin/env bash
# run.sh DROP-IN [N]: times a LAPACK program's dgesv without and with libtegula_lapack.so. Each is
# charged the whole process, less the time in which it makes and checks its system.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -O2 "$(dirname "$0")/dgesv.c" -o "$work/dgesv" -llapack -lm

for library in "" "$(realpath "$1")"; do
    start=$EPOCHREALTIME
    result=$(LD_PRELOAD=$library "$work/dgesv" "${2:-30000}")
    echo "$start $EPOCHREALTIME $result"
done | awk '{
    charged[NR] = $2 - $1 - $4
    printf "%-9s %.2f s in dgesv, %.2f s with start-up and exit, %.2f s in all; scaled residual %s\n",
        NR == 1 ? "system" : "preloaded", $3, charged[NR], $2 - $1, $5
} END { if (NR == 2) printf "speed-up  %.1fx\n", charged[1] / charged[2] }'
