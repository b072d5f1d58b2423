/* The one way to run a task. */
#ifndef TEGULA_SCHEDULER_SUBMIT_H
#define TEGULA_SCHEDULER_SUBMIT_H

#include "scheduler/datum.h"
#include "scheduler/order.h"
#include "scheduler/sequence.h"

/* Where a task's body runs, and what it has to say. */
struct worker {
    int id;        /* StarPU's, or -1 on the caller's thread */
    int ordinal;   /* of its GPU, or -1 */
    void *stream;  /* for all that it launches */
    int64_t *info; /* LAPACK's info goes here, zero at first; a GPU writes it in its own time */
    int status;    /* any other failure, with its message set by set_error */
};

struct job_type {
    const char *name;
    enum kernel_class class;
    /* For a kernel that can set info: the message, with one %lld for it. */
    const char *failure;
    /* The failing call still runs to its end, as LU does after a zero pivot. */
    bool finishes_anyway;
};

struct use {
    struct datum *datum;
    enum access access;
};

typedef void job_body(struct worker *worker, const void *payload, struct buffer *const buffers[]);

struct job_description {
    const struct job_type *type;
    job_body *body;
    const void *payload; /* copied */
    size_t payload_size;
    const struct use *uses; /* each datum at most once */
    int use_count, main_use;
    const int *rank;      /* NULL, or the rank that must run it */
    bool despite_failure; /* it runs even in a cancelled call */
    bool single;
    double flops, steps;
    int64_t touched;
    struct task_position position;
};

/* Failures go to the sequence. Unless that runs directly, the runtime must be entered. */
void submit(tegula_sequence *seq, const struct job_description *description);

bool is_inside_task(void);

#endif
