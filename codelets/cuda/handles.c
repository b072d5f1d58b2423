#include "codelets/cuda/handles.h"

#include "scheduler/gpu.h"
#include "scheduler/runtime.h"

static struct slot {
    struct handles handles;
    int ordinal;
    bool ready;
} slots[MAX_WORKERS];

static bool fail(struct worker *worker, bool memory, const char *routine, const char *cause)
{
    cudaGetLastError();
    if (!worker->status)
        worker->status =
            set_error(memory ? TEGULA_ERROR_MEMORY : TEGULA_ERROR_DEVICE, "%s failed on GPU %d: %s",
                      routine, worker->ordinal, memory ? "out of GPU memory" : cause);
    return false;
}

bool check_cublas(struct worker *worker, const char *routine, cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS || fail(worker, status == CUBLAS_STATUS_ALLOC_FAILED,
                                                   routine, cublasGetStatusString(status));
}

bool check_cusolver(struct worker *worker, const char *routine, cusolverStatus_t status)
{
    return status == CUSOLVER_STATUS_SUCCESS ||
           fail(worker, status == CUSOLVER_STATUS_ALLOC_FAILED, routine,
                status == CUSOLVER_STATUS_INVALID_VALUE ? "cuSOLVER refused its arguments"
                                                        : "an error inside cuSOLVER");
}

bool check_launch(struct worker *worker, const char *kernel, int status)
{
    return status == cudaSuccess ||
           fail(worker, status == cudaErrorMemoryAllocation, kernel, cudaGetErrorString(status));
}

static void release(struct slot *slot)
{
    if (slot->handles.blas)
        gpu_select(slot->ordinal);
    if (slot->handles.params)
        cusolverDnDestroyParams(slot->handles.params);
    if (slot->handles.solver)
        cusolverDnDestroy(slot->handles.solver);
    if (slot->handles.blas)
        cublasDestroy(slot->handles.blas);
    *slot = (struct slot){0};
}

static void release_all(void)
{
    for (int w = 0; w < MAX_WORKERS; w++)
        release(&slots[w]);
}

bool handles_prepare(struct worker *worker)
{
    struct slot *slot = &slots[worker->id];
    struct handles *h = &slot->handles;
    if (slot->ready)
        return true;
    runtime_on_stop(release_all);
    slot->ordinal = worker->ordinal;
    slot->ready =
        check_cublas(worker, "starting cuBLAS", cublasCreate(&h->blas)) &&
        check_cublas(worker, "starting cuBLAS", cublasSetStream(h->blas, worker->stream)) &&
        check_cusolver(worker, "starting cuSOLVER", cusolverDnCreate(&h->solver)) &&
        check_cusolver(worker, "starting cuSOLVER",
                       cusolverDnSetStream(h->solver, worker->stream)) &&
        check_cusolver(worker, "starting cuSOLVER", cusolverDnCreateParams(&h->params));
    if (!slot->ready)
        release(slot);
    return slot->ready;
}

const struct handles *handles_of(const struct device *dev)
{
    return &slots[dev->worker->id].handles;
}
