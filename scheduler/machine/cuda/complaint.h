/* CUDA's errors as text. */
#ifndef TEGULA_SCHEDULER_MACHINE_CUDA_COMPLAINT_H
#define TEGULA_SCHEDULER_MACHINE_CUDA_COMPLAINT_H

#include <cuda_runtime_api.h>

/* NULL for success. Also clears the error, which the application would otherwise find as its own.
 */
static inline const char *complaint(cudaError_t error)
{
    if (error == cudaSuccess)
        return NULL;
    cudaGetLastError();
    return cudaGetErrorString(error);
}

#endif
