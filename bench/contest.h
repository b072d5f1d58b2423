/* Times the library and a peer in turn on one problem, and checks every result. */
#ifndef TEGULA_BENCH_CONTEST_H
#define TEGULA_BENCH_CONTEST_H

#include "bench/bench.h"
#include "bench/times.h"
#include "cli/ranks.h"

struct contest {
    const struct routine *routine;
    enum precision precision;
    enum memory memory;
    enum peer peer;
    int64_t m, n, runs;
    struct grid grid, peer_grid;
    int64_t peer_tile;
    bool values_only;
    int64_t lowest;           /* eigenvalues, or 0 for all */
    const char *peer_routine; /* NULL, or another of cuSOLVER's that does the same */
};

struct score {
    double first;  /* seconds of the first call, which starts things up and is not in the median */
    double median; /* seconds */
    double residual;              /* the worst |A x - factors x| / (|A x| n eps) */
    int64_t cpu_tasks, gpu_tasks; /* in one call */
    double emulated;              /* the share of its flops that ran in 8-bit integers */
    int64_t bytes_sent;           /* between ranks, in one call */
    int64_t peak_memory;          /* MiB of the largest rank, in all */
    int64_t extra_memory; /* MiB of host memory that the process has needed beyond the arrays, for
                             both sides */
    int64_t extra_gpu_memory; /* MiB that the first call on arrays in GPU memory has taken there */
};

/* Sets the library's score and then the peer's. Returns an exit status. */
int hold_contest(const struct contest *contest, struct score scores[2]);

/* The same on several ranks, for the factorizations and heevd. */
int hold_cluster_contest(const struct contest *contest, struct score scores[2]);

/* For both. A round makes one call of a side, 0 being ours, and checks it. */
typedef int round_function(void *arena, int side, struct score *score, double *seconds);
int play_rounds(const struct contest *contest, round_function *round, void *arena,
                struct score scores[2]);
int complain_of_side(int side, int status);
int judge(const struct contest *contest, int side, struct array result, struct array expected,
          struct score *score);
int64_t peak_memory(void);

#endif
