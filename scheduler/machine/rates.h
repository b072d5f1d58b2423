/* A machine as the cost model sees it. */
#ifndef TEGULA_SCHEDULER_MACHINE_RATES_H
#define TEGULA_SCHEDULER_MACHINE_RATES_H

#include "scheduler/base/common.h"

/* Device 0 is the pool of CPU workers and device 1 + g is GPU g. */
enum { HOST = 0, MAX_DEVICES = 1 + MAX_GPUS };

/* A GPU has so many streams for each priority. */
enum { STREAMS_PER_LANE = 3 };

struct device_model {
    int workers;    /* 0 for a host that takes only what no GPU can, or a GPU that takes nothing */
    double rate[2]; /* flop/s of gemm in double and single precision, per CPU worker or GPU */
    double bandwidth;      /* bytes/s to its own memory */
    double link;           /* bytes/s to and from the host */
    double overhead;       /* seconds per task */
    double step_latency;   /* seconds per serial step */
    int64_t capacity;      /* bytes of tiles that it can hold, beside those that lie there */
    double integer_rate;   /* operations/s in products of 8-bit integers; 0 without tensor cores */
    double residue_time;   /* seconds to take one such sum back */
    double split_rate;     /* flop/s of single precision on the tensor cores, or 0 */
    bool sweeps_in_double; /* its tensor cores make the chase's reflectors quicker in double */
    int ordinal, capability; /* a GPU's number in CUDA, and its architecture, such as 90 */
    int64_t limit;           /* bytes of a GPU that the settings and the other ranks leave us */
    int64_t held;            /* of its capacity, by StarPU's tiles */
    double peer_link;        /* bytes/s from the other GPUs; 0 if that goes through the host */
};

struct machine {
    int devices;
    struct device_model device[MAX_DEVICES];
    int blas_threads; /* that one call of our BLAS can take */
    bool is_shared;   /* its StarPU is the application's, and so are the GPUs */
};

/* The GPUs that take work. */
// NOLINTBEGIN(bugprone-macro-parentheses): `d` is being declared
#define FOR_GPUS(d, machine)                                                                       \
    for (int d = 1; d < (machine)->devices; d++)                                                   \
        if ((machine)->device[d].workers > 0)
// NOLINTEND(bugprone-macro-parentheses)

static inline int count_gpus(const struct machine *machine)
{
    int count = 0;
    FOR_GPUS(d, machine)
        count++;
    return count;
}

/* Of all cores, and of all GPUs. */
static inline double rate_of_cores(const struct machine *machine, bool single)
{
    return machine->device[HOST].workers * machine->device[HOST].rate[single];
}

static inline double rate_of_gpus(const struct machine *machine, bool single)
{
    double rate = 0;
    FOR_GPUS(d, machine)
        rate += machine->device[d].rate[single];
    return rate;
}

static inline int64_t least_capacity(const struct machine *machine)
{
    int64_t capacity = INT64_MAX;
    FOR_GPUS(d, machine)
        capacity = min64(capacity, machine->device[d].capacity);
    return capacity;
}

#endif
