#include "api/speed.h"

#include "algorithms/algorithms.h"
#include "algorithms/families.h"
#include "scheduler/runtime/runtime.h"

enum { SMALLEST = 256, SMALLEST_TRUSTED = 512, LARGEST_ORDER = 8192 };
static const double LONG_ENOUGH = 0.015; /* seconds */

/* The first product brings the tiles to the workers, and the second is timed. */
static int time_product(enum precision precision, int64_t n, double *seconds)
{
    struct machine machine;
    runtime_survey(&machine, INT64_MAX);
    const struct plan plan =
        plan_for(&machine, (struct settings){AUTOMATIC, .emulation = EMULATE_NEVER},
                 &(struct request){&triangle_family, precision, n, n, .needs_workers = true,
                                   .makes_matrix = true});
    const struct layout layout = {precision, n, 2 * n, plan.tiles};
    int status = 0;
    struct storage *storage = storage_create(&layout, NULL, &status);
    if (!storage)
        return status;
    const struct view a = cols_at(view_of(storage), span(0, n)),
                      c = cols_at(view_of(storage), span(n, 2 * n));
    tegula_sequence seq;
    sequence_init(&seq);
    for (int run = 0; run < 2; run++) {
        const double start = seconds_now();
        struct graph graph;
        graph_open(&graph, &seq);
        graph_start(&graph, &plan, &machine);
        gemm(&graph, 1, a, a, 0, c);
        graph_close(&graph);
        status = sequence_wait(&seq);
        *seconds = seconds_now() - start;
    }
    sequence_clean(&seq);
    storage_release(storage);
    return status;
}

int measure_speed(enum precision precision, double *speed)
{
    double seconds = 0;
    int status = 0;
    for (int64_t n = SMALLEST;
         n <= LARGEST_ORDER && !status && (seconds < LONG_ENOUGH || n <= SMALLEST_TRUSTED);
         n *= 2) {
        status = time_product(precision, n, &seconds);
        *speed = (double)(n * n * n) / seconds;
    }
    return status;
}
