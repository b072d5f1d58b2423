/* Times the library and a peer in turn on one problem, and checks every result. */
#ifndef TEGULA_BENCH_CONTEST_H
#define TEGULA_BENCH_CONTEST_H

#include "bench/bench.h"

enum { MOST_RUNS = 1000 };

struct contest {
    const struct routine *routine;
    enum precision precision;
    enum memory memory;
    enum peer peer;
    int64_t m, n, runs;
};

struct score {
    double first;  /* seconds of the first call, which starts things up and is not in the median */
    double median; /* seconds */
    double residual;              /* the worst |A x - factors x| / (|A x| n eps) */
    int64_t cpu_tasks, gpu_tasks; /* in one call */
    int64_t extra_memory; /* MiB of host memory that the process has needed beyond the arrays, for
                             both sides */
};

/* Sets the library's score and then the peer's. Returns an exit status. */
int hold_contest(const struct contest *contest, struct score scores[2]);

#endif
