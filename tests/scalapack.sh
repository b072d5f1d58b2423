#!/usr/bin/env bash
# scalapack.sh LIBRARY [PROGRAM...]: runs ScaLAPACK's own test programs, from Debian's scalapack-mpi-test, on
# four ranks with the drop-in LIBRARY preloaded. It takes every call that it can.
set -euo pipefail
library=$(realpath "$1")
programs=("${@:2}")
((${#programs[@]} > 0)) || programs=(x{s,d,c,z}{llt,lu,qr,ls,sep,gsep} x{s,d}svd PBLAS/{s,d,c,z}pb3tst)
folder=$(echo /usr/lib/*/scalapack/openmpi-tests)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp /usr/share/scalapack/{,PBLAS/}*.dat .
# ScaLAPACK 2.2.1's p?lacon reads a variable that it has not set, and so hangs at random, also without us.
sed -i '/Test Cond. Est./s/^T/F/' LLT.dat LU.dat

failed=0
for program in "${programs[@]}"; do
    start=$SECONDS
    verdict=passed
    timeout 1800 mpirun --allow-run-as-root --oversubscribe -n 4 -x LD_PRELOAD="$library" -x TEGULA_SCALAPACK_MIN=0 \
        -x TEGULA_VERBOSE=1 -x TEGULA_TILE=8 -x OPENBLAS_NUM_THREADS=1 "$folder/$program" >out 2>err || verdict=FAILED
    taken=$(grep -c '^tegula: p.* is taken' err) || verdict=FAILED
    if ! grep -qi 'end of tests' out || grep -v 'TOTAL TESTS' out | grep -E 'FAILED|[1-9][0-9]* tests completed and failed'; then
        verdict=FAILED
    fi
    echo "$program $verdict in $((SECONDS - start)) s, with $taken calls taken"
    sed -n 's/^tegula: \(.* is left to the system.*\)/\1/p' err | sort | uniq -c
    [[ $verdict == passed ]] || { failed=1 && tail -n 20 out; }
done
exit $failed
