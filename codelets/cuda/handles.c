#include "codelets/cuda/handles.h"

#include "scheduler/machine/cuda/complaint.h"
#include "scheduler/machine/gpu.h"
#include "scheduler/runtime/runtime.h"

/* With less workspace than its own on Hopper, cuBLAS would not divide a long sum among blocks. */
enum { MOST_STREAMS = 16, BLAS_WORKSPACE = 32 << 20 };

/* A thread needs only one of cuBLAS's handles, with a workspace for each stream. If they shared
 * one, it would choose its kernels by how much of that is free, and its sums would not repeat. */
static struct slot {
    cublasHandle_t blas;
    void *blas_stream;
    struct {
        void *stream, *memory;
    } workspaces[MOST_STREAMS];
    struct solver solver;
    void *counters;
    struct lu_limits lu_limits[PRECISIONS];
    int ordinal;
    bool pedantic;
} slots[WORKER_IDS];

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
                                                   routine, cublas.status_string(status));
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
           fail(worker, status == cudaErrorMemoryAllocation, kernel, complaint_about(status));
}

static void release_solver(struct solver *solver)
{
    if (solver->params)
        cusolver.destroy_params(solver->params);
    if (solver->handle)
        cusolver.destroy(solver->handle);
    *solver = (struct solver){0};
}

static void release(struct slot *slot)
{
    gpu_select(slot->ordinal);
    cudaFree(slot->counters);
    for (int k = 0; k < MOST_STREAMS; k++)
        cudaFree(slot->workspaces[k].memory);
    release_solver(&slot->solver);
    if (slot->blas)
        cublas.destroy(slot->blas);
}

/* The libraries may crash on the handles of a GPU that has failed. */
static void release_all(void)
{
    for (struct slot *slot = slots; slot < slots + WORKER_IDS; slot++) {
        if ((slot->blas || slot->solver.handle || slot->counters) && !fault_lasting())
            release(slot);
        *slot = (struct slot){0};
    }
}

/* On a GPU that is nearly full the shared workspace must do, since the libraries need the rest. */
static bool choose_stream(struct worker *worker, struct slot *slot)
{
    int k = 0;
    while (k < MOST_STREAMS - 1 && slot->workspaces[k].stream &&
           slot->workspaces[k].stream != worker->stream)
        k++;
    if (!slot->workspaces[k].stream) {
        slot->workspaces[k].stream = worker->stream;
        size_t free_bytes = 0, total = 0;
        if (!complaint_about(cudaMemGetInfo(&free_bytes, &total)) &&
            free_bytes > (size_t)24 * BLAS_WORKSPACE)
            complaint_about(cudaMalloc(&slot->workspaces[k].memory, BLAS_WORKSPACE));
    }
    void *memory = slot->workspaces[k].stream == worker->stream ? slot->workspaces[k].memory : NULL;
    return check_cublas(worker, "choosing a stream",
                        cublas.set_stream(slot->blas, worker->stream)) &&
           (!memory || check_cublas(worker, "choosing a workspace",
                                    cublas.set_workspace(slot->blas, memory, BLAS_WORKSPACE)));
}

cublasHandle_t blas_of(const struct device *dev, enum precision precision)
{
    struct worker *worker = dev->worker;
    struct slot *slot = &slots[worker->thread];
    if (!slot->blas) {
        cublasHandle_t created = NULL;
        runtime_on_stop(release_all);
        if (!check_cublas(worker, "starting cuBLAS", cublas.create(&created)))
            return NULL;
        slot->blas = created;
        slot->ordinal = worker->ordinal;
    }
    if (slot->blas_stream != worker->stream && !choose_stream(worker, slot))
        return NULL;
    slot->blas_stream = worker->stream;
    const bool pedantic = is_lowered_by_environment(precision);
    if (slot->pedantic != pedantic &&
        !check_cublas(worker, "asking for full precision",
                      cublas.set_math_mode(slot->blas,
                                           pedantic ? CUBLAS_PEDANTIC_MATH : CUBLAS_DEFAULT_MATH)))
        return NULL;
    slot->pedantic = pedantic;
    return slot->blas;
}

const struct solver *solver_of(const struct device *dev)
{
    struct worker *worker = dev->worker;
    struct solver *s = &slots[worker->id].solver;
    if (!s->handle) {
        cusolverDnHandle_t created = NULL;
        runtime_on_stop(release_all);
        if (!check_cusolver(worker, "starting cuSOLVER", cusolver.create(&created)))
            return NULL;
        s->handle = created;
        slots[worker->id].ordinal = worker->ordinal;
        if (!check_cusolver(worker, "starting cuSOLVER", cusolver.create_params(&s->params)))
            release_solver(s);
    }
    return s->handle && check_cusolver(worker, "choosing a stream",
                                       cusolver.set_stream(s->handle, worker->stream))
               ? s
               : NULL;
}

void *counters_of(const struct device *dev)
{
    struct worker *worker = dev->worker;
    struct slot *slot = &slots[worker->id];
    void *created = NULL;
    if (slot->counters)
        return slot->counters;
    runtime_on_stop(release_all);
    slot->ordinal = worker->ordinal;
    if (check_launch(worker, "allocating counters", cudaMalloc(&created, COUNTER_BYTES)) &&
        check_launch(worker, "clearing counters",
                     cudaMemsetAsync(created, 0, COUNTER_BYTES, worker->stream)))
        slot->counters = created;
    return slot->counters;
}

/* Finding them also sets the kernels' attributes, which a reset undoes. */
struct lu_limits lu_limits_of(const struct device *dev, enum precision precision)
{
    struct lu_limits *limits = &slots[dev->worker->id].lu_limits[precision], found = {0};
    if (limits->threads == 0 &&
        check_launch(dev->worker, "getrf", find_lu_strip_limits(precision, &found))) {
        runtime_on_stop(release_all);
        found.cluster_rows = find_lu_cluster_rows(precision);
        *limits = found;
    }
    return *limits;
}

const struct gpu *gpu_of(const struct device *dev)
{
    const struct hardware *hardware = runtime_hardware();
    return &hardware->gpu[hardware_gpu_index(hardware, dev->worker->ordinal)];
}

int64_t allowed_memory(const struct device *dev)
{
    const int64_t cap = setting(SETTING_GPU_MEMORY);
    return cap == AUTOMATIC ? gpu_of(dev)->memory : cap * MEBIBYTE;
}

bool launches_early(const struct device *dev)
{
    enum { UNKNOWN, NO, YES };
    static _Atomic int early[MAX_GPUS];
    const int ordinal = dev->worker->ordinal;
    if (early[ordinal] == UNKNOWN)
        early[ordinal] = can_launch_early() ? YES : NO;
    return early[ordinal] == YES;
}
