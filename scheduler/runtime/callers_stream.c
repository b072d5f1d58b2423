#include "scheduler/runtime/callers_stream.h"

#include "scheduler/base/error.h"
#include "scheduler/machine/gpu.h"
#include "scheduler/runtime/executor.h"

static _Thread_local void *own_stream;

void *callers_stream(void)
{
    return own_stream;
}

void callers_stream_set(void *stream)
{
    own_stream = stream;
}

bool callers_stream_is_captured(int ordinal)
{
    void *context = gpu_context();
    gpu_select(ordinal);
    const bool is_captured = gpu_stream_is_captured(own_stream);
    gpu_restore(context);
    return is_captured;
}

/* Waiting for a stream would spoil its capture. */
int await_callers_work(int ordinal)
{
    void *context = gpu_context();
    gpu_select(ordinal);
    const bool is_captured = own_stream && gpu_stream_is_captured(own_stream);
    const char *problem = is_captured  ? NULL
                          : own_stream ? gpu_stream_synchronize(own_stream)
                                       : gpu_synchronize();
    gpu_restore(context);
    if (is_captured)
        return set_error(TEGULA_ERROR_STATE,
                         "the stream is being captured, and only a batched call "
                         "with all its arrays on the GPU can be");
    return problem
               ? set_error(TEGULA_ERROR_DEVICE, "a matrix lies on GPU %d, which cannot be used: %s",
                           ordinal, problem)
               : 0;
}

/* The worker has no place for an info, since nobody would read it. */
static bool submit(const struct context *context, const struct job *job)
{
    struct buffer *buffers[8];
    const int ordinal = job->uses->datum->home.memory.ordinal, id = MAX_WORKERS;
    if (job->use_count > COUNT_OF(buffers))
        return false;
    for (int u = 0; u < job->use_count; u++)
        buffers[u] = &job->uses[u].datum->home;
    gpu_select(ordinal);
    if (job_is_wanted(context))
        job_run(context, job->type, job->body,
                &(struct worker){.id = id, .thread = id, .ordinal = ordinal, .stream = own_stream},
                job->payload, buffers);
    return true;
}

const struct executor enqueuing_executor = {.name = "caller's-stream", .submit = submit};
