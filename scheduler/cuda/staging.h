/* Copies between a GPU and pageable memory. CUDA's own are slow and block the calling thread, so
 * helper threads pass the data through a small ring of pinned buffers instead. */
#ifndef TEGULA_SCHEDULER_CUDA_STAGING_H
#define TEGULA_SCHEDULER_CUDA_STAGING_H

#include "scheduler/gpu.h"

#include <cuda_runtime_api.h>

/* Queues the copy and returns true, or declines it. All staged copies of one GPU and direction must
 * use one stream. */
bool staging_transfer(const struct transfer *transfer, cudaStream_t stream, cudaError_t *error);

/* Queues a copy that needs no staging. */
cudaError_t copy_runs(const struct transfer *transfer, cudaStream_t stream);

#endif
