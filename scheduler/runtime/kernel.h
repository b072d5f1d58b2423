/* What the scheduler knows of a kernel, and what a kernel's body knows of where it runs. */
#ifndef TEGULA_SCHEDULER_RUNTIME_KERNEL_H
#define TEGULA_SCHEDULER_RUNTIME_KERNEL_H

#include "scheduler/base/settings.h"
#include "scheduler/model/placement.h"

/* A kernel's priority. Each GPU has streams of both kinds: bulk ones keep it full of products, and
 * urgent ones slip the chains of small kernels in between. */
enum lane { BULK, URGENT, LANES };

struct kernel_type {
    const char *name;
    enum kernel_class class;
    enum lane lane;
    /* For a kernel that can set info: the message, with one %lld for it. */
    const char *failure;
    /* The failing call still runs to its end, as LU does after a zero pivot. */
    bool finishes_anyway;
    /* It brings a result to the caller, and does not count as a task. */
    bool only_reports;
    /* It begins while the one before it ends, unless an event lies between them. */
    bool is_chained;
    /* Its own starpu_codelet, made when StarPU first gets one of its tasks. */
    void *_Atomic codelet;
};

/* Ids are StarPU's, and after those one for each GPU's streams executor. */
enum { WORKER_IDS = MAX_WORKERS + MAX_GPUS };

/* Where a task's body runs, and what it has to say. */
struct worker {
    int id;        /* -1 on the caller's thread */
    int thread;    /* an id too: workers that one thread drives have the same */
    int ordinal;   /* of its GPU, or -1 */
    int threads;   /* that it may share its work among, if they are more than 1 */
    void *stream;  /* for all that it launches */
    int64_t *info; /* LAPACK's info goes here, zero at first; a GPU writes it in its own time */
    int status;    /* any other failure, with its message set by set_error */
    enum emulation splitting;               /* as the call's plan has it */
    bool has_overflowed;                    /* some of its workspace lies in pinned memory */
    void (*on_final_info)(struct worker *); /* may be NULL */
};

/* Says that what the body launches from here on sets no info, so that a gate need not wait for it.
 */
static inline void info_is_final(struct worker *worker)
{
    if (worker->on_final_info)
        worker->on_final_info(worker);
}

#endif
