/* A copy as CUDA's own calls. */
#ifndef TEGULA_SCHEDULER_DATA_CUDA_COPY_RUNS_H
#define TEGULA_SCHEDULER_DATA_CUDA_COPY_RUNS_H

#include "scheduler/data/gpu_transfer.h"

#include <cuda_runtime_api.h>

static inline cudaError_t copy_runs(const struct transfer *t, cudaStream_t stream)
{
    if (t->count == 1 || (t->to_pitch == t->width && t->from_pitch == t->width))
        return cudaMemcpyAsync(t->to, t->from, (size_t)(t->width * t->count), cudaMemcpyDefault,
                               stream);
    if (max64(t->to_pitch, t->from_pitch) <= INT32_MAX) /* the limit of a strided copy */
        return cudaMemcpy2DAsync(t->to, (size_t)t->to_pitch, t->from, (size_t)t->from_pitch,
                                 (size_t)t->width, (size_t)t->count, cudaMemcpyDefault, stream);
    cudaError_t error = cudaSuccess;
    for (int64_t run = 0; run < t->count && error == cudaSuccess; run++)
        error = cudaMemcpyAsync(t->to + run * t->to_pitch, t->from + run * t->from_pitch,
                                (size_t)t->width, cudaMemcpyDefault, stream);
    return error;
}

#endif
