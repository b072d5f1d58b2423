/* Runs each job at once, on the caller's thread. */
#include "blas/library.h"
#include "scheduler/machine/affinity.h"
#include "scheduler/runtime/executor.h"

#include <math.h>
#include <stdlib.h>

/* Each further thread must save more than it costs. A factorization's threads meet at every step.
 */
static int threads_for(const struct context *context, const struct job *job)
{
    const double useful = job->type->class == UPDATE ? job->flops / 2.5e5 : sqrt(job->flops / 1e6);
    return job->type->class == BATCHED ? 1 : (int)fmax(1, fmin(context->threads, useful));
}

static void run(const struct context *context, const struct job *job, struct buffer *buffers[])
{
    const int threads = threads_for(context, job);
    int64_t info = 0;
    for (int u = 0; u < job->use_count; u++) {
        buffers[u] = &job->uses[u].datum->home;
        atomic_store_explicit(&job->uses[u].datum->blank, false, memory_order_relaxed);
    }
    if (threads > 1 && min64(threads, tegula_blas_most_threads()) > tegula_blas_started_threads())
        start_helpers(tegula_blas_start_threads, threads);
    if (threads > 1)
        tegula_blas_allow_threads(threads);
    struct journal_entry *entry = job_entry(context, job);
    job_run(context, job->type, job->body,
            &(struct worker){.id = -1, .ordinal = -1, .threads = context->threads, .info = &info},
            job->payload, buffers);
    journal_end(entry);
    if (threads > 1)
        tegula_blas_allow_threads(1);
    job_report(context, job->type, info);
}

static bool submit(const struct context *context, const struct job *job)
{
    struct buffer *usual[8], **buffers = usual;
    if (!job_is_wanted(context))
        return true;
    if (job->use_count > COUNT_OF(usual) &&
        !(buffers = malloc((size_t)job->use_count * sizeof(struct buffer *))))
        return false;
    run(context, job, buffers);
    if (buffers != usual)
        free(buffers);
    return true;
}

const struct executor inline_executor = {.name = "inline", .submit = submit};
