#!/usr/bin/env bash
# On grids that are too large to run, every message must have both its ends, and no ranks may wait for
# each other. Cholesky must also send each tile of L only to its row and column of the grid.
set -euo pipefail
simulate=tests/tegula-simulate
for routine in potrf getrf geqrf; do
    for grid in 5x7 8x8 1x12 12x1; do
        $simulate $routine 70001 $grid --tile 1024
    done
    $simulate $routine 500000 2x3 --tile 8192 # in bands
    $simulate $routine 100000 1x1 --gpus 8
done
$simulate potrf 262144 8x8 --no-emulation |
    awk -F 'gb_each=' '{ whole = 14 * 262144 ^ 2 / 2 * 8e-9 / 64; exit !($2 > 0.85 * whole && $2 < 1.02 * whole) }'
