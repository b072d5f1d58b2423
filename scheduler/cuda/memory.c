#include "scheduler/gpu.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>

/* Kernels' workspace gets this part of the memory that we may use, and tiles the rest. */
enum { WORKSPACE_PART = 8 };

/* Between calls the pool keeps at most this part of the GPU, which makes the next call start fast.
 * The driver takes it back if the application's own allocations need it. */
enum { CACHED_PART = 4 };

static const int64_t LIBRARY_RESERVE = 512 * MEBIBYTE;

static struct pool {
    cudaMemPool_t pool;
    cudaStream_t idle; /* never has kernels, so waiting for it takes no time */
    _Atomic int64_t held, budget, capacity, total;
} pools[MAX_GPUS];

bool gpu_memory_open(int ordinal)
{
    struct pool *p = &pools[ordinal];
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, ordinal}};
    uint64_t keep_all = UINT64_MAX;
    int tie_streams = 0;
    gpu_select(ordinal);
    return cudaStreamCreateWithFlags(&p->idle, cudaStreamNonBlocking) == cudaSuccess &&
           cudaMemPoolCreate(&p->pool, &properties) == cudaSuccess &&
           cudaMemPoolSetAttribute(p->pool, cudaMemPoolAttrReleaseThreshold, &keep_all) ==
               cudaSuccess &&
           cudaMemPoolSetAttribute(p->pool, cudaMemPoolReuseAllowInternalDependencies,
                                   &tie_streams) == cudaSuccess;
}

void gpu_memory_close(int ordinal)
{
    struct pool *p = &pools[ordinal];
    if (p->idle) {
        cudaStreamSynchronize(p->idle);
        cudaStreamDestroy(p->idle);
    }
    if (p->pool)
        cudaMemPoolDestroy(p->pool);
    *p = (struct pool){0};
}

int64_t gpu_memory_budget(int ordinal, int64_t cap)
{
    struct pool *p = &pools[ordinal];
    size_t free_bytes = 0, total = 0;
    uint64_t ours = 0;
    gpu_select(ordinal);
    if (cudaMemGetInfo(&free_bytes, &total) != cudaSuccess ||
        cudaMemPoolGetAttribute(p->pool, cudaMemPoolAttrReservedMemCurrent, &ours) != cudaSuccess) {
        cudaGetLastError();
        p->budget = p->capacity = 0;
        return 0;
    }
    const int64_t usable = min64(cap, (int64_t)(free_bytes + ours) - LIBRARY_RESERVE);
    p->total = (int64_t)total;
    const int64_t budget = max64(0, usable - usable / WORKSPACE_PART);
    p->budget = p->capacity = budget;
    return budget;
}

void *gpu_scratch_allocate(int ordinal, int64_t bytes, void *stream)
{
    void *memory = NULL;
    if (cudaMallocFromPoolAsync(&memory, (size_t)bytes, pools[ordinal].pool, stream) == cudaSuccess)
        return memory;
    cudaGetLastError();
    return NULL;
}

void gpu_scratch_free(void *scratch, void *stream)
{
    cudaFreeAsync(scratch, stream);
}

int64_t gpu_memory_capacity(int ordinal)
{
    return pools[ordinal].capacity;
}

int64_t gpu_memory_held(int ordinal)
{
    return pools[ordinal].held;
}

void *gpu_tile_allocate(int ordinal, int64_t bytes, enum memory_kind *kind)
{
    struct pool *p = &pools[ordinal];
    const int64_t held = atomic_fetch_add(&p->held, bytes);
    void *tile = NULL;
    *kind = GPU_MEMORY;
    if (held + bytes <= p->budget && (tile = gpu_scratch_allocate(ordinal, bytes, p->idle))) {
        cudaStreamSynchronize(p->idle);
    } else if (held + bytes <= p->budget) {
        p->capacity = min64(p->capacity, held - held / WORKSPACE_PART);
        *kind = PINNED;
        if (cudaHostAlloc(&tile, (size_t)bytes, cudaHostAllocPortable) != cudaSuccess)
            cudaGetLastError();
    }
    if (!tile)
        p->held -= bytes;
    return tile;
}

void gpu_tile_free(int ordinal, void *tile, int64_t bytes, enum memory_kind kind)
{
    if (kind == PINNED)
        cudaFreeHost(tile);
    else
        cudaFreeAsync(tile, pools[ordinal].idle);
    pools[ordinal].held -= bytes;
}

void gpu_memory_trim(int ordinal)
{
    struct pool *p = &pools[ordinal];
    cudaStreamSynchronize(p->idle);
    cudaMemPoolTrimTo(p->pool, (size_t)min64(p->budget, p->total / CACHED_PART));
}
