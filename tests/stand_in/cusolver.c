/* The stand-in's cuSOLVER, on OpenBLAS. Like its cuBLAS, it keeps to the binary interface. */
#include "blas/library.h"
#include "blas/routines.h"
#include "tests/stand_in/stand_in.h"

#include <stdlib.h>

enum status { SUCCESS, ALLOC_FAILED = 2, EXECUTION_FAILED = 6 };

struct handle {
    cudaStream_t stream;
};

enum status cusolverDnCreate(struct handle **handle)
{
    return stand_in_enter(__func__) || !(*handle = calloc(1, sizeof **handle)) ? ALLOC_FAILED
                                                                               : SUCCESS;
}

enum status cusolverDnDestroy(struct handle *handle)
{
    free(handle);
    return SUCCESS;
}

__typeof__(cusolverDnCreate) cusolverDnCreateParams __attribute__((alias("cusolverDnCreate")));
__typeof__(cusolverDnDestroy) cusolverDnDestroyParams __attribute__((alias("cusolverDnDestroy")));

enum status cusolverDnSetStream(struct handle *handle, cudaStream_t stream)
{
    handle->stream = stream;
    return SUCCESS;
}

struct problem {
    enum precision precision;
    int uplo, n, lda;
    void *a;
    int *info;
};

static void touch(const struct problem *p)
{
    const int64_t size = entry_size(p->precision);
    stand_in_touch(p->a, p->n * size, p->n, p->lda * size, true);
}

static enum status launch(const struct handle *handle, stream_work *work, struct problem p)
{
    return stand_in_enter("cusolver") || stand_in_launch(handle->stream, work, &p, sizeof p)
               ? EXECUTION_FAILED
               : SUCCESS;
}

static void potrf(void *arguments)
{
    const struct problem *p = arguments;
    touch(p);
    BLAS_CALL(
        tegula_blas[p->precision].potrf(&"LU"[p->uplo], &p -> n, p -> a, &p -> lda, p -> info, 1));
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

enum status cusolverDnXpotrf_bufferSize(in handle, in params, int uplo, int64_t n, int type, in a,
                                        int64_t lda, int arithmetic, size_t *device, size_t *host)
{
    *device = *host = 64;
    return SUCCESS;
}

enum status cusolverDnXpotrf(struct handle *handle, in params, int uplo, int64_t n,
                             cudaDataType type, void *a, int64_t lda, int arithmetic, in device,
                             size_t device_bytes, in host, size_t host_bytes, int *info)
{
    return launch(
        handle, potrf,
        (struct problem){precision_of_type(type), uplo, (int)n, (int)lda, a, .info = info});
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
