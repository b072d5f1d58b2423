/* Counts of what the process has done. */
#ifndef TEGULA_SCHEDULER_BASE_STATISTICS_H
#define TEGULA_SCHEDULER_BASE_STATISTICS_H

#include "scheduler/base/common.h"

enum statistic {
    CPU_TASKS,
    GPU_TASKS,
    BYTES_TO_GPU,
    BYTES_FROM_GPU,
    BYTES_SENT,
    FLOPS,
    EMULATED_TASKS,
    EMULATED_FLOPS,
    SPARSE_FLOPS,
    THREAD_WRITES,
    STATISTICS
};

void statistic_add(enum statistic which, int64_t amount);

int64_t statistic_now(enum statistic which);

/* False if there is no such name. */
bool statistic_read(const char *name, int64_t *value);

#endif
