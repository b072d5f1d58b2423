/* What the policy knows of a job that StarPU has. */
#ifndef TEGULA_SCHEDULER_RUNTIME_QUEUED_JOB_H
#define TEGULA_SCHEDULER_RUNTIME_QUEUED_JOB_H

#include "scheduler/data/residency.h"
#include "scheduler/runtime/fair_queue.h"
#include "scheduler/runtime/kernel.h"

#include <starpu.h>

struct queued_job {
    struct queue_node node; /* first, so that a node is its job */
    struct starpu_task *task;
    const struct kernel_type *type;
    struct fair_member (*ready)[LANES]; /* its sequence's queues, on each device */

    struct demand demand;
    int device, worker; /* worker is -1 until the policy hands the job out */
    double run_time;
    bool prefetched;

    int claim_count; /* 0 on a machine without GPUs */
    struct claim *claims;
};

#endif
