#include "codelets/cuda/solver.h"

#include "codelets/blas.h"
#include "codelets/cuda/handles.h"

#include <stdlib.h>

static const cudaDataType types[PRECISIONS] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

struct workspace {
    size_t device_bytes, host_bytes;
    struct block device;
    void *host;
};

/* Allocates what the query that returned `status` has asked for. */
static bool workspace_open(const struct device *dev, struct workspace *w, cusolverStatus_t status)
{
    if (!check_cusolver(dev->worker, "a workspace query", status))
        return false;
    w->device = scratch(dev, DOUBLE, divide_up((int64_t)w->device_bytes, sizeof(double)), 1);
    if (w->host_bytes > 0 && !(w->host = malloc(w->host_bytes)))
        dev->worker->status =
            set_error(TEGULA_ERROR_MEMORY, "the host has no memory for cuSOLVER's workspace");
    return !dev->worker->status;
}

static void workspace_close(const struct device *dev, const struct workspace *w)
{
    scratch_free(dev, w->device);
    free(w->host);
}

static void potrf_lower(const struct device *dev, struct block a, int *info)
{
    const struct solver *h = solver_of(dev);
    const cudaDataType type = types[a.precision];
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    struct workspace w = {0};
    if (h && workspace_open(dev, &w,
                            cusolverDnXpotrf_bufferSize(h->handle, h->params, lower, a.rows, type,
                                                        a.data, a.ld, type, &w.device_bytes,
                                                        &w.host_bytes)))
        check_cusolver(dev->worker, "potrf",
                       cusolverDnXpotrf(h->handle, h->params, lower, a.rows, type, a.data, a.ld,
                                        type, w.device.data, w.device_bytes, w.host, w.host_bytes,
                                        info));
    workspace_close(dev, &w);
}

/* cuSOLVER factors an upper triangle at a third of the speed, so it gets a lower copy. */
static void potrf_upper(const struct device *dev, struct block a, int *info)
{
    const struct block copy = scratch(dev, a.precision, a.rows, a.cols);
    blas_copy(dev, GENERAL, adjoined(a), copy);
    if (!dev->worker->status)
        potrf_lower(dev, copy, info);
    blas_copy(dev, LOWER, copy, adjoined(a));
    scratch_free(dev, copy);
}

struct block solver_potrf(const struct device *dev, enum uplo uplo, struct block a)
{
    const struct block info = scratch(dev, INTEGER, 1, 1);
    if (info.data)
        (uplo == LOWER ? potrf_lower : potrf_upper)(dev, a, (int *)info.data);
    return info;
}

void solver_geqrt(const struct device *dev, struct block a, struct block t)
{
    const struct solver *h = solver_of(dev);
    const cudaDataType type = types[a.precision];
    const struct block tau = scratch(dev, a.precision, a.cols, 1),
                       info = scratch(dev, INTEGER, 1, 1);
    struct workspace w = {0};
    if (h && workspace_open(dev, &w,
                            cusolverDnXgeqrf_bufferSize(h->handle, h->params, a.rows, a.cols, type,
                                                        a.data, a.ld, type, tau.data, type,
                                                        &w.device_bytes, &w.host_bytes)))
        check_cusolver(dev->worker, "geqrf",
                       cusolverDnXgeqrf(h->handle, h->params, a.rows, a.cols, type, a.data, a.ld,
                                        type, tau.data, type, w.device.data, w.device_bytes, w.host,
                                        w.host_bytes, (int *)info.data));
    workspace_close(dev, &w);
    blas_larft(dev, a, tau, t);
    scratch_free(dev, info);
    scratch_free(dev, tau);
}
