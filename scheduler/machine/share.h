/* How the ranks on one node divide its cores and GPUs. */
#ifndef TEGULA_SCHEDULER_MACHINE_SHARE_H
#define TEGULA_SCHEDULER_MACHINE_SHARE_H

#include "scheduler/base/common.h"

#include <sched.h>

/* What a rank may run on. */
struct rank_hardware {
    uint64_t node,
        gpus; /* hashes of its host's name and of the GPUs that it would use; 0 for none */
    cpu_set_t cpus;
};

struct share {
    double cpus; /* the part of those that it may run on */
    int gpu_turn,
        gpu_ranks; /* its place among the ranks that see the same GPUs, and their number */
};

// clang-format off
#define WHOLE_NODE {1, 0, 1}
// clang-format on

struct rank_hardware own_rank_hardware(void);
struct share share_of(const struct rank_hardware ranks[], int count, int rank);

/* How many ranks use GPU `ordinal` of `count`, this one included; 0 if this one does not. */
int share_of_gpu(struct share share, int ordinal, int count);

#endif
