/* cuBLAS's routines, indexed by precision, with their scalar types erased. */
#ifndef TEGULA_CODELETS_CUDA_ROUTINES_H
#define TEGULA_CODELETS_CUDA_ROUTINES_H

#include "scheduler/base/common.h"

#include <cublas_v2.h>

typedef const void *in;
typedef cublasStatus_t gemm_routine(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                    int, in, in, int, in, int, in, void *, int);
typedef cublasStatus_t gemv_routine(cublasHandle_t, cublasOperation_t, int, int, in, in, int, in,
                                    int, in, void *, int);
typedef cublasStatus_t rank_k_routine(cublasHandle_t, cublasFillMode_t, cublasOperation_t, int, int,
                                      in, in, int, in, void *, int);
typedef cublasStatus_t trmm_routine(cublasHandle_t, cublasSideMode_t, cublasFillMode_t,
                                    cublasOperation_t, cublasDiagType_t, int, int, in, in, int, in,
                                    int, void *, int);

#define EACH_PRECISION(type, name)                                                                 \
    {                                                                                              \
        (type *)cublasS##name, (type *)cublasD##name, (type *)cublasC##name, (type *)cublasZ##name \
    }
#define COMPLEX_ONLY(type, name)                                                                   \
    {                                                                                              \
        NULL, NULL, (type *)cublasC##name, (type *)cublasZ##name                                   \
    }

static const struct {
    gemm_routine *gemm[PRECISIONS];
    gemv_routine *gemv[PRECISIONS];
    rank_k_routine *syrk[PRECISIONS], *herk[PRECISIONS];
    trmm_routine *trmm[PRECISIONS];
} cublas = {
    .gemm = EACH_PRECISION(gemm_routine, gemm),
    .gemv = EACH_PRECISION(gemv_routine, gemv),
    .syrk = EACH_PRECISION(rank_k_routine, syrk),
    .herk = COMPLEX_ONLY(rank_k_routine, herk),
    .trmm = EACH_PRECISION(trmm_routine, trmm),
};

#endif
