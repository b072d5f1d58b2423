#!/usr/bin/env bash
# A program that calls plain MPI_Init gets our factors, on parts of matrices in small blocks, and
# ScaLAPACK goes on from them. Small calls are not taken.
set -euo pipefail
run() {
    TEGULA_VERBOSE=1 "${srcdir:-.}/bench/drop_in/scalapack.sh" .libs/libtegula_scalapack.so "$@" 2>&1
}

takes_all() {
    output=$(TEGULA_SCALAPACK_MIN=40 run "$@") || { status=$? && echo "$output" && exit $status; }
    diff <(sed -n 's/^tegula: \(.*\) is taken/\1/p' <<<"$output") <(printf '%s\n' pdpotrf pdgetrf pdgeqrf pdsyevd)
}

TEGULA_TILE=24 takes_all 4 101 7 2 3
TEGULA_TILE=6 takes_all 8 101 7 2 # whose tiles have two rows of ranks, but one for QR
output=$(run 2 101 7 1)
[[ $output != *tegula:* ]]
