/* The ways to run jobs. */
#ifndef TEGULA_SCHEDULER_RUNTIME_EXECUTOR_H
#define TEGULA_SCHEDULER_RUNTIME_EXECUTOR_H

#include "scheduler/data/release.h"
#include "scheduler/model/request.h"
#include "scheduler/runtime/job.h"

/* All but the first two may be NULL. */
struct executor {
    const char *name;

    /* False for want of memory, or of a worker. Other failures go to the context's group. */
    bool (*submit)(const struct context *, const struct job *);

    /* Bracket the jobs that report to an outcome. Those that follow may branch on it, until it is
     * closed. */
    void (*open_outcome)(const struct context *, struct outcome *);
    void (*seal_outcome)(const struct context *, struct outcome *);
    void (*close_outcome)(struct outcome *);

    /* Lets go of data after their last job, and then says so. Without it, that can be said at once.
     */
    void (*release)(const struct context *, struct release *, struct datum[], int64_t count);

    /* Waits until the memory of what has been released can serve again. */
    void (*await_releases)(const struct context *);

    /* Ends the call's part. Where there is one, data that are to be brought home are released after
     * it. */
    void (*finish)(const struct context *);
};

/* Needs all tiles at home in host memory, and nothing else. */
extern const struct executor inline_executor;

/* Needs the runtime entered, tiles that StarPU does not know, and the context's `streams`: those of
 * a GPU, which are the calling thread's until `finish`. NULL if the GPU cannot give them. */
extern const struct executor streams_executor;
struct streams *streams_begin(int device);

/* Takes that one's place for a call that only launches on the caller's stream. Its tiles must all
 * lie on one GPU, and its kernels use none of NVIDIA's libraries. */
extern const struct executor enqueuing_executor;

/* Needs the runtime awake. */
extern const struct executor starpu_executor;

static inline const struct executor *executor_of(enum executor_kind kind)
{
    return kind == INLINE    ? &inline_executor
           : kind == STREAMS ? &streams_executor
                             : &starpu_executor;
}

#endif
