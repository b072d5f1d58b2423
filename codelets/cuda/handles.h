/* Each GPU worker's cuBLAS and cuSOLVER handles, and the checks on what the libraries return. */
#ifndef TEGULA_CODELETS_CUDA_HANDLES_H
#define TEGULA_CODELETS_CUDA_HANDLES_H

#include "codelets/adapter.h"

#include <cusolverDn.h>

struct handles {
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    cusolverDnParams_t params;
};

/* Creates them on the worker's first task. False, with its status set, if that fails. */
bool handles_prepare(struct worker *worker);
const struct handles *handles_of(const struct device *dev);

/* Each fails the worker unless the status is success, and returns whether it is. */
bool check_cublas(struct worker *worker, const char *routine, cublasStatus_t status);
bool check_cusolver(struct worker *worker, const char *routine, cusolverStatus_t status);
bool check_launch(struct worker *worker, const char *kernel, int status);

#endif
