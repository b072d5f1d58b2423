/* A job is a task in the executors' terms: a body, its arguments, and the tiles that it uses. */
#ifndef TEGULA_SCHEDULER_RUNTIME_JOB_H
#define TEGULA_SCHEDULER_RUNTIME_JOB_H

#include "scheduler/data/datum.h"
#include "scheduler/runtime/group.h"
#include "scheduler/runtime/journal.h"
#include "scheduler/runtime/outcome.h"

typedef void job_body(struct worker *worker, const void *payload, struct buffer *const buffers[]);

struct job {
    struct kernel_type *type;
    job_body *body;
    const void *payload; /* copied */
    size_t payload_size;
    const struct use *uses; /* each datum at most once */
    int use_count, main_use;
    const int *rank;      /* NULL, or the rank that must run it */
    bool despite_failure; /* it runs even in a cancelled call */
    bool blocks;          /* submitting it waits for it */
    bool single;
    double flops, serial_steps;
    int64_t touched;
    struct task_position position;
};

/* How a caller tells the failures of an algorithm that it uses from its own. */
struct blame {
    const char *failure; /* in the place of the kernel's, unless it is NULL */
    int64_t offset;      /* of the info */
};

/* The call that a job belongs to, and its place among that call's gates. */
struct context {
    struct group *group;
    int call;            /* within the group; 0 for a job that is never cancelled */
    int64_t call_serial; /* within the process */
    const char *routine; /* the call's name, for traces; it lasts */
    struct branch branch;
    struct outcome *collector;       /* which hears of its info */
    struct streams *streams;         /* the streams executor's */
    const volatile int *cancel_flag; /* the caller's, or NULL */
    const struct machine *machine;   /* this rank's as the call found it; only while it submits */
    unsigned barred;                 /* as in a demand */
    bool stays_on_gpu, is_traced;
    int threads;              /* that a body may take on the caller's thread */
    enum emulation splitting; /* the plan's */
    struct blame blame;
};

static inline bool is_cancelled(const struct context *context)
{
    return context->cancel_flag && __atomic_load_n(context->cancel_flag, __ATOMIC_RELAXED);
}

/* Sets the error for that, and returns its status. */
int cancellation(void);

/* False if the job's call is cancelled or its branch is not taken. */
bool job_is_wanted(const struct context *context);

/* Runs the body, and reports an error of the worker's. */
void job_run(const struct context *context, const struct kernel_type *type, job_body *body,
             struct worker *worker, const void *payload, struct buffer *const buffers[]);

/* Its entry in the journal, which starts now; or NULL if the call is not traced. */
struct journal_entry *job_entry(const struct context *context, const struct job *job);

/* Reports the info that a job has left, if that is not 0. */
void job_report(const struct context *context, const struct kernel_type *type, int64_t info);

/* Fails the call with this thread's last error. */
void context_fail(const struct context *context, int status);

/* The same for CUDA's complaint, unless that is NULL. Returns whether it is. */
bool context_check_gpu(const struct context *context, const char *complaint);

#endif
