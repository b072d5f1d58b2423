/* What we call of cuBLAS and cuSOLVER. Routines are indexed by precision, with their scalar types
 * erased. */
#ifndef TEGULA_CODELETS_CUDA_ROUTINES_H
#define TEGULA_CODELETS_CUDA_ROUTINES_H

#include "scheduler/base/common.h"

#include <cusolverDn.h>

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

struct cublas {
    __typeof__(cublasCreate) *create;
    __typeof__(cublasDestroy) *destroy;
    __typeof__(cublasSetStream) *set_stream;
    __typeof__(cublasSetWorkspace) *set_workspace;
    __typeof__(cublasSetMathMode) *set_math_mode;
    __typeof__(cublasGetStatusString) *status_string;
    __typeof__(cublasGemmStridedBatchedEx) *batched_gemm;
    gemm_routine *gemm[PRECISIONS];
    gemv_routine *gemv[PRECISIONS];
    rank_k_routine *syrk[PRECISIONS], *herk[PRECISIONS];
    trmm_routine *trmm[PRECISIONS];
};

struct cusolver {
    bool loaded;
    __typeof__(cusolverDnCreate) *create;
    __typeof__(cusolverDnDestroy) *destroy;
    __typeof__(cusolverDnSetStream) *set_stream;
    __typeof__(cusolverDnCreateParams) *create_params;
    __typeof__(cusolverDnDestroyParams) *destroy_params;
    __typeof__(cusolverDnXpotrf_bufferSize) *potrf_size;
    __typeof__(cusolverDnXpotrf) *potrf;
};

extern struct cublas cublas;
extern struct cusolver cusolver;

/* Fills both in, once. Returns NULL, or the name of a function that cuBLAS lacks. */
const char *cuda_routines_resolve(void);

/* Whether the environment tells the libraries to compute this precision in a lower one. */
bool is_lowered_by_environment(enum precision precision);

/* Whether it is installed, and would compute in true double precision. */
bool can_use_cusolver(void);

#endif
