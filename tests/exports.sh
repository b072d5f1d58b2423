#!/usr/bin/env bash
# Each library exports all that its list in tests/exports says, and a name is never removed from a
# list. Beyond that, libtegula exports what tegula.h declares, and the others nothing. Only
# libtegula_mpi and libtegula_scalapack may bring MPI into a process.
set -euo pipefail
export LC_ALL=C

declared() {
    cc -E -P "${srcdir:-.}/include/tegula.h" | tr '\n;' ' \n' | grep -v typedef |
        grep -o 'tegula_[a-z0-9_]*(' | tr -d '('
}

for list in "${srcdir:-.}"/tests/exports/*.txt; do
    name=$(basename "$list" .txt)
    library=.libs/$name.so
    if [[ $name == libtegula_mpi || $name == libtegula_scalapack ]]; then
        grep -q 'define HAVE_MPI' config.h || continue
    elif LD_LIBRARY_PATH=.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ldd "$library" | grep 'mpi[^/]* =>'; then
        exit 1
    fi
    diff -u <({ [[ $name != libtegula ]] || declared; } | sort -u "$list" -) \
        <(nm -DP --defined-only "$library" | cut -d ' ' -f 1 | sort)
done
