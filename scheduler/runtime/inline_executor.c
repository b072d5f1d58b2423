/* Runs each job at once, on the caller's thread. */
#include "scheduler/runtime/executor.h"

#include <stdlib.h>

static bool submit(const struct context *context, const struct job *job)
{
    if (!job_is_wanted(context))
        return true;
    struct buffer **buffers = malloc((size_t)job->use_count * sizeof(struct buffer *));
    if (!buffers)
        return false;
    for (int u = 0; u < job->use_count; u++) {
        buffers[u] = &job->uses[u].datum->home;

        job->uses[u].datum->blank = false;
    }
    int64_t info = 0;
    job_run(context, job->type, job->body, &(struct worker){.id = -1, .ordinal = -1, .info = &info},
            job->payload, buffers);
    job_report(context, job->type, info);
    free(buffers);
    return true;
}

const struct executor inline_executor = {.name = "inline", .submit = submit};
