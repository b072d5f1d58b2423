#include "scheduler/data/cuda/copy_runs.h"
#include "scheduler/data/cuda/staging.h"
#include "scheduler/machine/cuda/complaint.h"
#include "scheduler/machine/gpu.h"

static const char *transfer_now(const struct transfer *t)
{
    void *context = gpu_context();
    gpu_select((t->to_memory.kind == GPU_MEMORY ? t->to_memory : t->from_memory).ordinal);
    const char *problem = COMPLAINT(copy_runs(t, cudaStreamPerThread));
    if (!problem)
        problem = gpu_stream_synchronize(cudaStreamPerThread);
    gpu_restore(context);
    return problem;
}

static cudaError_t queue_transfer(const struct transfer *t, cudaStream_t stream)
{
    cudaError_t error = cudaSuccess;
    return staging_transfer(t, stream, &error) ? error : copy_runs(t, stream);
}

const char *gpu_transfer(const struct transfer *transfer, void *stream)
{
    return stream ? COMPLAINT(queue_transfer(transfer, stream)) : transfer_now(transfer);
}
