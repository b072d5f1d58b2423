#!/usr/bin/env bash
# cores.sh [ROUTINE...]    prints the speed-ups over OpenBLAS on this machine's cores, for the orders in SIZES
set -euo pipefail
unset OPENBLAS_NUM_THREADS
routines=("$@")
(($# > 0)) || routines=(potrf getrf geqrf gels gemm heevd gesdd)
read -ra sizes <<<"${SIZES:-10 30 100 300 1000 2000 4000}"

printf '%-8s' n "${sizes[@]}"
for routine in "${routines[@]}"; do
    printf '\n%-8s' "$routine"
    for n in "${sizes[@]}"; do
        runs=$((n <= 100 ? 301 : n <= 500 ? 31 : n <= 1500 ? 5 : 1))
        speedup=$(tegula-bench "$routine" -n "$n" --gpus 0 --vs openblas --runs $runs --json |
            grep -oP '"speedup": \K[^}]+')
        printf '%-8.2f' "$speedup"
    done
done
echo
