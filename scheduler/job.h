/* A submitted task, as the submit function and the policy share it. */
#ifndef TEGULA_SCHEDULER_JOB_H
#define TEGULA_SCHEDULER_JOB_H

#include "scheduler/gate.h"
#include "scheduler/ready_queue.h"
#include "scheduler/submit.h"

struct claim {
    struct job *job;
    struct datum *datum;
    bool writes;
    TAILQ_ENTRY(claim) link;
};

struct job {
    struct queue_node node; /* first, so that a node is its job */
    struct starpu_task *task;
    const struct job_type *type;
    job_body *body;
    void *payload;

    tegula_sequence *seq;
    int call; /* 0 for a job that is never cancelled */
    struct branch branch;
    struct gate *collector;
    int64_t *info, host_info;

    struct demand demand;
    int device, worker; /* worker is -1 until the policy hands the job out */
    double run_time;
    bool prefetched;

    int claim_count; /* 0 on a machine without GPUs */
    struct claim *claims;
};

/* NULL for a task that the application submitted to StarPU itself. */
struct job *job_of(const struct starpu_task *task);

#endif
