/* The stand-in's cuBLAS, on OpenBLAS. It keeps to cuBLAS's binary interface, with scalar types
 * erased, so it does without cuBLAS's header. */
#include "blas/library.h"
#include "blas/routines.h"
#include "tests/stand_in/stand_in.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

enum status { SUCCESS, ALLOC_FAILED = 3, EXECUTION_FAILED = 13 };

struct handle {
    cudaStream_t stream;
};

enum status cublasCreate_v2(struct handle **handle)
{
    return stand_in_enter("cublasCreate") || !(*handle = calloc(1, sizeof **handle)) ? ALLOC_FAILED
                                                                                     : SUCCESS;
}

enum status cublasDestroy_v2(struct handle *handle)
{
    free(handle);
    return SUCCESS;
}

enum status cublasSetStream_v2(struct handle *handle, cudaStream_t stream)
{
    handle->stream = stream;
    return SUCCESS;
}

enum status cublasSetWorkspace_v2(void)
{
    return SUCCESS;
}

enum status cublasSetMathMode(void)
{
    return SUCCESS;
}

const char *cublasGetStatusString(void)
{
    return "the stand-in's cuBLAS refused it";
}

struct matrix {
    char *data;
    int ld, op; /* cuBLAS's N, T and C */
};

/* C = alpha A B + beta C, where C is m x n and A is m x k. */
struct product {
    enum { FULL, SYMMETRIC, HERMITIAN, TRIANGULAR } kind;
    enum precision precision;
    int m, n, k;
    struct matrix a, b, c;
    int side, uplo, diag;
    double complex alpha, beta;
};

static void touch(const struct product *p, struct matrix a, int rows, int cols, bool writes)
{
    const int64_t size = entry_size(p->precision);
    stand_in_touch(a.data, (a.op ? cols : rows) * size, a.op ? rows : cols, a.ld * size, writes);
}

static void multiply_integers(const struct product *p)
{
    for (int64_t j = 0; j < p->n; j++) {
        for (int64_t i = 0; i < p->m; i++) {
            int32_t sum = 0;
            for (int64_t k = 0; k < p->k; k++)
                sum += (int8_t)p->a.data[i * p->a.ld + k] * (int8_t)p->b.data[j * p->b.ld + k];
            ((int32_t *)p->c.data)[i + j * p->c.ld] = sum;
        }
    }
}

static void multiply_by_triangle(const struct product *p)
{
    const int64_t size = entry_size(p->precision);
    touch(p, p->a, p->k, p->k, false);
    for (int64_t j = 0; j < p->n; j++)
        memmove(p->c.data + j * p->c.ld * size, p->b.data + j * p->b.ld * size,
                (size_t)(p->m * size));
    BLAS_CALL(tegula_blas[p->precision].trmm(
        &"LR"[p->side], &"LU"[p->uplo], &"NTC"[p->a.op], &"NU"[p->diag], &p -> m, &p -> n,
        &p -> alpha, p -> a.data, &p->a.ld, p->c.data, &p->c.ld, 1, 1, 1, 1));
}

static void multiply(void *arguments)
{
    const struct product *p = arguments;
    if (p->precision == INTEGER || p->kind == TRIANGULAR) {
        (p->kind == TRIANGULAR ? multiply_by_triangle : multiply_integers)(p);
        return;
    }
    const struct routines *f = &tegula_blas[p->precision];
    touch(p, p->a, p->m, p->k, false);
    touch(p, p->c, p->m, p->n, true);
    if (p->kind != FULL) {
        BLAS_CALL((p->kind == HERMITIAN ? f->herk : f->syrk)(
            &"LU"[p->uplo], &"NTC"[p->a.op], &p -> m, &p -> k, &p -> alpha, p -> a.data, &p->a.ld,
            &p->beta, p->c.data, &p->c.ld, 1, 1));
        return;
    }
    touch(p, p->b, p->k, p->n, false);
    BLAS_CALL(f->gemm(&"NTC"[p->a.op], &"NTC"[p->b.op], &p -> m, &p -> n, &p -> k, &p -> alpha,
                      p -> a.data, &p->a.ld, p->b.data, &p->b.ld, &p->beta, p->c.data, &p->c.ld, 1,
                      1));
}

static enum status launch(const struct handle *handle, struct product p, in alpha, in beta)
{
    const size_t size =
        (size_t)entry_size(p.kind == HERMITIAN ? real_precision(p.precision) : p.precision);
    stand_in_check(p.k ? p.a.data : NULL);
    stand_in_check(p.k ? p.b.data : NULL);
    stand_in_check(p.c.data);
    memcpy(&p.alpha, alpha, size);
    memcpy(&p.beta, beta, size);
    return !handle || stand_in_enter("cublas") ||
                   stand_in_launch(handle->stream, multiply, &p, sizeof p)
               ? EXECUTION_FAILED
               : SUCCESS;
}

// NOLINTBEGIN(readability-non-const-parameter)
#define RANK_K(name, kind, p)                                                                      \
    enum status name(struct handle *h, int uplo, int op, int n, int k, in alpha, char *a, int lda, \
                     in beta, char *c, int ldc)                                                    \
    {                                                                                              \
        return launch(                                                                             \
            h, (struct product){kind, p, n, n, k, {a, lda, op}, .c = {c, ldc, 0}, .uplo = uplo},   \
            alpha, beta);                                                                          \
    }

#define ROUTINES(letter, p)                                                                        \
    RANK_K(cublas##letter##syrk_v2, SYMMETRIC, p)                                                  \
    enum status cublas##letter##gemm_v2(struct handle *h, int op_a, int op_b, int m, int n, int k, \
                                        in alpha, char *a, int lda, char *b, int ldb, in beta,     \
                                        char *c, int ldc)                                          \
    {                                                                                              \
        return launch(                                                                             \
            h,                                                                                     \
            (struct product){FULL, p, m, n, k, {a, lda, op_a}, {b, ldb, op_b}, .c = {c, ldc, 0}},  \
            alpha, beta);                                                                          \
    }                                                                                              \
    enum status cublas##letter##gemv_v2(struct handle *h, int op, int m, int n, in alpha, char *a, \
                                        int lda, char *x, int incx, in beta, char *y, int incy)    \
    {                                                                                              \
        return incy != 1 ? EXECUTION_FAILED                                                        \
                         : cublas##letter##gemm_v2(h, op, 1, op ? n : m, 1, op ? m : n, alpha, a,  \
                                                   lda, x, incx, beta, y, op ? n : m);             \
    }                                                                                              \
    enum status cublas##letter##trmm_v2(struct handle *h, int side, int uplo, int op, int diag,    \
                                        int m, int n, in alpha, char *a, int lda, char *b,         \
                                        int ldb, char *c, int ldc)                                 \
    {                                                                                              \
        return launch(h,                                                                           \
                      (struct product){TRIANGULAR,                                                 \
                                       p,                                                          \
                                       m,                                                          \
                                       n,                                                          \
                                       side ? n : m,                                               \
                                       {a, lda, op},                                               \
                                       {b, ldb, 0},                                                \
                                       {c, ldc, 0},                                                \
                                       side,                                                       \
                                       uplo,                                                       \
                                       .diag = diag},                                              \
                      alpha, alpha);                                                               \
    }

ROUTINES(S, FLOAT)
ROUTINES(D, DOUBLE)
ROUTINES(C, COMPLEX_FLOAT)
ROUTINES(Z, COMPLEX_DOUBLE)
RANK_K(cublasCherk_v2, HERMITIAN, COMPLEX_FLOAT)
RANK_K(cublasZherk_v2, HERMITIAN, COMPLEX_DOUBLE)
// NOLINTEND(readability-non-const-parameter)

enum status cublasGemmStridedBatchedEx(struct handle *h, int op_a, int op_b, int m, int n, int k,
                                       in alpha, char *a, cudaDataType type_a, int lda,
                                       long long step_a, char *b, cudaDataType type_b, int ldb,
                                       long long step_b, in beta, char *c, cudaDataType type_c,
                                       int ldc, long long step_c, int count)
{
    const enum precision p = precision_of_type(type_c);
    const int64_t size = type_a == CUDA_R_8I ? 1 : entry_size(p);
    enum status status = type_a == type_b ? SUCCESS : EXECUTION_FAILED;
    for (int64_t e = 0; e < count && !status; e++)
        status = launch(h,
                        (struct product){FULL,
                                         p,
                                         m,
                                         n,
                                         k,
                                         {a + e * step_a * size, lda, op_a},
                                         {b + e * step_b * size, ldb, op_b},
                                         .c = {c + e * step_c * entry_size(p), ldc, 0}},
                        alpha, beta);
    return status;
}
