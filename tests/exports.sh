#!/usr/bin/env bash
# Each library exports what its list in tests/exports says. A name may be added to a list, but never
# removed. Only libtegula_mpi may bring MPI into a process.
set -euo pipefail
export LC_ALL=C

for list in "${srcdir:-.}"/tests/exports/*.txt; do
    name=$(basename "$list" .txt)
    library=.libs/$name.so
    if [[ $name == libtegula_mpi ]]; then
        grep -q 'define HAVE_MPI' config.h || continue
    elif LD_LIBRARY_PATH=.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ldd "$library" | grep 'mpi[^/]* =>'; then
        exit 1
    fi
    nm --dynamic --defined-only --just-symbols "$library" | sort | diff -u "$list" -
done
