/* cuBLAS's and cuSOLVER's handles, and the checks on what the libraries return. A handle takes up
 * to 96 MiB of the GPU, so each is made when it is first needed. */
#ifndef TEGULA_CODELETS_CUDA_HANDLES_H
#define TEGULA_CODELETS_CUDA_HANDLES_H

#include "codelets/adapter.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/routines.h"
#include "scheduler/machine/gpu.h"

struct solver {
    cusolverDnHandle_t handle;
    cusolverDnParams_t params;
};

/* On the worker's stream. NULL, with its status set, on failure; cuBLAS refuses such a handle. */
cublasHandle_t blas_of(const struct device *dev, enum precision precision);
const struct solver *solver_of(const struct device *dev);

const struct gpu *gpu_of(const struct device *dev);
int64_t allowed_memory(const struct device *dev); /* bytes: the card's, or the caller's cap */
bool launches_early(const struct device *dev);
struct lu_limits lu_limits_of(const struct device *dev, enum precision precision);

/* COUNTER_BYTES of GPU memory that the worker's panel kernels find zero, and leave so. */
void *counters_of(const struct device *dev);

/* Each fails the worker unless the status is success, and returns whether it is. */
bool check_cublas(struct worker *worker, const char *routine, cublasStatus_t status);
bool check_cusolver(struct worker *worker, const char *routine, cusolverStatus_t status);
bool check_launch(struct worker *worker, const char *kernel, int status);

/* Launches one of kernels.h on the worker's stream, unless the worker has failed. */
#define LAUNCH(dev, name, kernel, ...)                                                             \
    ((void)((dev)->worker->status ||                                                               \
            check_launch((dev)->worker, name,                                                      \
                         launch_##kernel((dev)->worker->stream, __VA_ARGS__))))

#endif
