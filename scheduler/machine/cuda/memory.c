#include "scheduler/machine/gpu.h"

#include "scheduler/machine/cuda/complaint.h"

#include <stdatomic.h>

/* Kernels' workspace gets this part of the memory that we may use, and tiles the rest. */
enum { WORKSPACE_PART = 8 };

/* Right after a call the pool keeps at most this part of the GPU, which makes the next start fast.
 */
enum { CACHED_PART = 4 };

/* The libraries allocate their handles and kernels beyond our control. We leave them the first
 * figure, and run no kernel with less than the second. The third is for the pivots and vectors of
 * a matrix that has all but filled the GPU. */
static const int64_t LIBRARY_RESERVE = 512 * MEBIBYTE, LIBRARY_LEAST = 384 * MEBIBYTE,
                     LEAST_ROOM = 32 * MEBIBYTE;

static struct pool {
    cudaMemPool_t pool;
    cudaStream_t idle; /* never has kernels, so waiting for it takes no time */
    void *sentinel;    /* an allocation that only a reset ends */
    uint64_t sentinel_id;
    _Atomic int64_t held, room, budget, capacity, total, cached;
    atomic_bool grown; /* perhaps, since `cached` was set */
    atomic_bool was_reset;
} pools[MAX_GPUS];

bool gpu_memory_open(int ordinal)
{
    struct pool *p = &pools[ordinal];
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, ordinal}};
    uint64_t keep_all = UINT64_MAX;
    int tie_streams = 0;
    gpu_select(ordinal);
    if (COMPLAINT(cudaMalloc(&p->sentinel, 1)))
        return false;
    p->sentinel_id = allocation_id(p->sentinel);
    return cudaStreamCreateWithFlags(&p->idle, cudaStreamNonBlocking) == cudaSuccess &&
           cudaMemPoolCreate(&p->pool, &properties) == cudaSuccess &&
           cudaMemPoolSetAttribute(p->pool, cudaMemPoolAttrReleaseThreshold, &keep_all) ==
               cudaSuccess &&
           cudaMemPoolSetAttribute(p->pool, cudaMemPoolReuseAllowInternalDependencies,
                                   &tie_streams) == cudaSuccess;
}

void gpu_memory_open_to(int ordinal, int peer)
{
    const struct cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, peer},
                                             cudaMemAccessFlagsProtReadWrite};
    COMPLAINT(cudaMemPoolSetAccess(pools[ordinal].pool, &access, 1));
}

void gpu_memory_close(int ordinal)
{
    struct pool *p = &pools[ordinal];
    gpu_select(ordinal);
    if (p->idle)
        gpu_stream_synchronize(p->idle);
    gpu_stream_destroy(p->idle);
    if (p->pool && (p->was_reset || !fault_lasting()))
        complaint_about(cudaMemPoolDestroy(p->pool));
    COMPLAINT(cudaFree(p->sentinel));
    *p = (struct pool){0};
}

void gpu_memory_check(int ordinal)
{
    struct pool *p = &pools[ordinal];
    if (fault_lasting() || allocation_id(p->sentinel) == p->sentinel_id)
        return;
    p->was_reset = true;
    fault_report_lasting("it has been reset");
}

int64_t gpu_memory_cached(int ordinal)
{
    uint64_t bytes = 0;
    void *context = gpu_context();
    gpu_select(ordinal);
    COMPLAINT(
        cudaMemPoolGetAttribute(pools[ordinal].pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
    gpu_restore(context);
    return (int64_t)bytes;
}

static int64_t look_at_room(int ordinal, int64_t cap)
{
    struct pool *p = &pools[ordinal];
    size_t free_bytes = 0, total = 0;
    gpu_select(ordinal);
    if (COMPLAINT(cudaMemGetInfo(&free_bytes, &total))) {
        p->room = -1;
        return -1;
    }
    p->total = (int64_t)total;
    const int64_t available = (int64_t)free_bytes + gpu_memory_cached(ordinal),
                  usable = min64(cap, max64(LEAST_ROOM, available - LIBRARY_RESERVE));
    const int64_t room = available < LIBRARY_LEAST ? -1 : usable - usable / WORKSPACE_PART;
    p->room = room;
    return room;
}

int64_t gpu_memory_room_for(int ordinal, int64_t cap, int64_t needed)
{
    const struct pool *p = &pools[ordinal];
    const int64_t last = min64(p->room, cap - cap / WORKSPACE_PART);
    return needed <= max64(MEBIBYTE, p->cached) && last > 2 * needed + p->held
               ? last
               : look_at_room(ordinal, cap);
}

int64_t gpu_memory_budget(int ordinal, int64_t cap)
{
    const int64_t room = look_at_room(ordinal, cap);
    pools[ordinal].budget = pools[ordinal].capacity = max64(0, room);
    return room;
}

void *gpu_scratch_allocate(int ordinal, int64_t bytes, void *stream)
{
    void *memory = NULL;
    pools[ordinal].grown = true;
    return COMPLAINT(cudaMallocFromPoolAsync(&memory, (size_t)bytes, pools[ordinal].pool, stream))
               ? NULL
               : memory;
}

void gpu_scratch_free(void *scratch, void *stream)
{
    COMPLAINT(cudaFreeAsync(scratch, stream));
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
    void *tile = NULL, *context = gpu_context();
    gpu_select(ordinal);
    *kind = GPU_MEMORY;
    if (held + bytes <= p->budget && (tile = gpu_scratch_allocate(ordinal, bytes, p->idle))) {
        gpu_stream_synchronize(p->idle);
    } else if (held + bytes <= p->budget) {
        p->capacity = min64(p->capacity, held - held / WORKSPACE_PART);
        *kind = PINNED;
        tile = gpu_pinned_allocate(bytes);
    }
    if (!tile)
        p->held -= bytes;
    gpu_restore(context);
    return tile;
}

void *gpu_workspace_allocate(int ordinal, int64_t bytes)
{
    struct pool *p = &pools[ordinal];
    void *array = p->held + bytes <= p->room ? gpu_scratch_allocate(ordinal, bytes, p->idle) : NULL;
    if (array) {
        gpu_stream_synchronize(p->idle);
        p->held += bytes;
    }
    return array;
}

void gpu_tile_free(int ordinal, void *tile, int64_t bytes, enum memory_kind kind)
{
    void *context = gpu_context();
    gpu_select(ordinal);
    if (kind == PINNED)
        gpu_pinned_free(tile);
    else if (pools[ordinal].was_reset) /* which ends our streams, but not a pool or its memory */
        complaint_about(cudaFree(tile));
    else
        gpu_scratch_free(tile, pools[ordinal].idle);
    gpu_restore(context);
    pools[ordinal].held -= bytes;
}

void gpu_memory_trim(int ordinal, int64_t kept)
{
    struct pool *p = &pools[ordinal];
    void *context = gpu_context();
    gpu_select(ordinal);
    gpu_stream_synchronize(p->idle);
    COMPLAINT(cudaMemPoolTrimTo(p->pool, (size_t)kept));
    gpu_restore(context);
    p->cached = gpu_memory_cached(ordinal);
}

int64_t gpu_memory_rest(int ordinal, int64_t cap)
{
    struct pool *p = &pools[ordinal];
    const int64_t kept = min64(cap, p->total / CACHED_PART);
    if (atomic_exchange(&p->grown, false))
        p->cached = gpu_memory_cached(ordinal);
    if (p->cached > kept)
        gpu_memory_trim(ordinal, kept);
    return p->cached;
}

int gpu_ignore_captures(void)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    return (int)mode;
}

void gpu_heed_captures(int mode)
{
    cudaThreadExchangeStreamCaptureMode(&(enum cudaStreamCaptureMode){mode});
}

void *gpu_array_allocate(int ordinal, int64_t bytes)
{
    void *array = NULL;
    gpu_select(ordinal);
    return COMPLAINT(cudaMalloc(&array, (size_t)bytes)) ? NULL : array;
}

void gpu_array_free(void *array)
{
    void *context = gpu_context();
    gpu_select(memory_of(array).ordinal);
    COMPLAINT(cudaFree(array));
    gpu_restore(context);
}

void *gpu_pinned_allocate(int64_t bytes)
{
    void *memory = NULL;
    return COMPLAINT(cudaHostAlloc(&memory, (size_t)bytes, cudaHostAllocPortable)) ? NULL : memory;
}

void gpu_pinned_free(void *memory)
{
    if (memory)
        COMPLAINT(cudaFreeHost(memory));
}
