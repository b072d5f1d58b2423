/* Copies between a GPU and pageable memory. CUDA's own are slow and block the calling thread, so
 * the movers pass the data through a small ring of pinned buffers instead. */
#ifndef TEGULA_SCHEDULER_DATA_CUDA_STAGING_H
#define TEGULA_SCHEDULER_DATA_CUDA_STAGING_H

#include "scheduler/data/gpu_transfer.h"

#include <cuda_runtime_api.h>

/* Queues the copy and returns true, or declines it. Each stream gets a ring for each direction, so
 * few should be used. */
bool staging_transfer(const struct transfer *transfer, cudaStream_t stream, cudaError_t *error);

#endif
