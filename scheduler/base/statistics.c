#include "scheduler/base/statistics.h"

#include <stdatomic.h>
#include <string.h>

static const char *const names[STATISTICS] = {
    "cpu_tasks", "gpu_tasks",      "bytes_to_gpu",   "bytes_from_gpu", "bytes_sent",
    "flops",     "emulated_tasks", "emulated_flops", "sparse_flops",   "thread_writes"};
static _Atomic int64_t counts[STATISTICS];
static _Thread_local int64_t thread_writes;

void statistic_add(enum statistic which, int64_t amount)
{
    if (which == THREAD_WRITES)
        thread_writes += amount;
    else
        atomic_fetch_add_explicit(&counts[which], amount, memory_order_relaxed);
}

int64_t statistic_now(enum statistic which)
{
    return which == THREAD_WRITES ? thread_writes : counts[which];
}

bool statistic_read(const char *name, int64_t *value)
{
    for (int s = 0; s < STATISTICS; s++) {
        if (strcmp(name, names[s]) == 0) {
            *value = statistic_now(s);
            return true;
        }
    }
    return false;
}
