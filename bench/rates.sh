#!/usr/bin/env bash
# rates.sh measure >rates.tsv    runs tegula-bench beside cuSOLVER over a range of sizes
# rates.sh plot rates.tsv >rates.svg    draws that with gnuplot
set -euo pipefail

routines=(potrf getrf geqrf)

measure() {
    local routine memory n runs
    printf 'routine\tmemory\tn\ttegula_gflops\tcusolver_gflops\n'
    for routine in "${routines[@]}"; do
        for memory in device pinned pageable; do
            for n in 512 1024 2048 4096 8192 16384 32768; do
                runs=3
                [[ $memory == device || $n -le 8192 ]] || runs=1
                tegula-bench "$routine" -n $n --memory $memory --vs cusolver --runs $runs --json |
                    grep -oP '"gflops": \K[^,]+' | paste -s | sed "s/^/$routine\t$memory\t$n\t/"
            done
        done
    done
}

plot() {
    gnuplot <<END
set terminal svg size 900, 320 font "sans,12" background "white"
stats "$1" using 4:5 nooutput
fastest = STATS_max_x > STATS_max_y ? STATS_max_x : STATS_max_y
set multiplot layout 1, 3
set logscale x 2
set xrange [440:38000]
set yrange [0:10 * ceil(fastest / 10000)]
set xtics (512, 2048, 8192, 32768) font ",10"
set grid
set xlabel "n"
set ylabel "Tflop/s, copies included"
rows(routine, memory) = sprintf("< grep -P '^%s\\\\t%s\\\\t' '$1'", routine, memory)
do for [routine in "${routines[*]}"] {
    set title routine
    if (routine eq "getrf") { set key top left font ",10" Left reverse samplen 2 } else { unset key }
    plot rows(routine, "device") using 3:(\$4 / 1000) with linespoints lc "#0072b2" pt 7 ps 0.5 title "Tegula, GPU", \
        rows(routine, "pageable") using 3:(\$4 / 1000) with linespoints lc "#0072b2" pt 6 ps 0.5 dt 2 title "Tegula, malloc", \
        rows(routine, "device") using 3:(\$5 / 1000) with linespoints lc "#d55e00" pt 5 ps 0.5 title "cuSOLVER, GPU", \
        rows(routine, "pageable") using 3:(\$5 / 1000) with linespoints lc "#d55e00" pt 4 ps 0.5 dt 2 title "cuSOLVER, malloc"
}
END
}

case "$#:${1:-}" in
1:measure) measure ;;
2:plot) plot "$2" ;;
*) sed -n '2,3s/^# //p' "$0" >&2 && exit 2 ;;
esac
