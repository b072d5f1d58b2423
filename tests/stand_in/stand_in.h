/* A stand-in for CUDA, so that the sanitizers see the GPU's paths on a machine without one. It has
 * the entry points that Tegula uses of the runtime, the driver, cuBLAS and cuSOLVER. Device memory
 * is host memory, and each stream is a thread that dawdles at random. It orders only what CUDA
 * orders, so a missing event is a race for ThreadSanitizer.
 *
 * STAND_IN_GPUS is the number of devices, 1 by default. With STAND_IN_SHORTAGE=N, one in N
 * allocations from a pool fails, as when another process keeps filling the GPU. */
#ifndef TEGULA_TESTS_STAND_IN_STAND_IN_H
#define TEGULA_TESTS_STAND_IN_STAND_IN_H

#include "scheduler/base/common.h"

#include <cuda_runtime_api.h>
#include <library_types.h>

/* After so many sound calls of an entry point, the next one fails. cudaErrorIllegalAddress lasts,
 * as in CUDA. Returns whether the fault that was asked for before has happened. */
bool stand_in_fail(const char *entry_point, int after, cudaError_t error);

/* Runs a function on a stream's thread, with a copy of its arguments. */
typedef void stream_work(void *arguments);
cudaError_t stand_in_launch(cudaStream_t stream, stream_work *work, const void *arguments,
                            size_t bytes);

/* Ends the process if the current GPU could not reach the address. NULL passes. */
void stand_in_check(const void *address);

/* StarPU tells a worker that its tiles have arrived under spin locks, which ThreadSanitizer cannot
 * see. So a thread that finds an event complete calls this, and so does a task when it starts. */
void stand_in_meet(void);

/* ---- Among the stand-in's files */

/* The fault that an entry point is to return, if any. */
cudaError_t stand_in_enter(const char *entry_point);
#define ENTER()                                                                                    \
    do {                                                                                           \
        const cudaError_t fault = stand_in_enter(__func__);                                        \
        if (fault)                                                                                 \
            return fault;                                                                          \
    } while (0)

static inline enum precision precision_of_type(cudaDataType type)
{
    return type == CUDA_R_32F   ? FLOAT
           : type == CUDA_R_64F ? DOUBLE
           : type == CUDA_C_32F ? COMPLEX_FLOAT
           : type == CUDA_C_64F ? COMPLEX_DOUBLE
                                : INTEGER;
}

/* The sanitizers cannot see into OpenBLAS, so this shows them a matrix that it is to use. */
void stand_in_touch(const void *a, int64_t column_bytes, int64_t columns, int64_t pitch,
                    bool writes);

#endif
