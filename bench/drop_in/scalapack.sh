#!/usr/bin/env bash
# scalapack.sh LIBRARY RANKS ORDER BLOCK GRID_ROWS [OFFSET]: runs scalapack.c on the system's ScaLAPACK, and
# then with the drop-in LIBRARY preloaded. It exits with 77 if there is no ScaLAPACK.
set -euo pipefail
library=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pkg-config --exists scalapack-openmpi || exit 77
read -ra flags <<<"$(pkg-config --libs scalapack-openmpi)"
mpicc -O2 "$(dirname "$0")/scalapack.c" -o "$work/program" "${flags[@]}" -lm

launch=(mpirun --allow-run-as-root --oversubscribe -n "$2" -x OPENBLAS_NUM_THREADS=1)
echo "ScaLAPACK"
"${launch[@]}" "$work/program" "${@:3}"
echo "Tegula"
"${launch[@]}" -x LD_PRELOAD="$library" "$work/program" "${@:3}"
