/* The stand-in's allocations, pools and copies. */
#include "tests/stand_in/inside.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum kind { UNKNOWN, ON_DEVICE, POOLED, MANAGED, PINNED, REGISTERED };

struct CUmemPoolHandle_st {
    int device;
    size_t used, reserved;
};

struct allocation {
    char *start;
    size_t bytes;
    enum kind kind;
    int device;
    cudaMemPool_t pool;
    uint64_t id;
    LIST_ENTRY(allocation) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static LIST_HEAD(, allocation) allocations;
static size_t taken[MOST_DEVICES];

static int compare(const void *first, const void *second)
{
    const struct allocation *a = first, *b = second;
    return (a->start >= b->start + b->bytes) - (b->start >= a->start + a->bytes);
}

static struct allocation *find(const void *address)
{
    struct allocation **node =
        tfind(&(struct allocation){(char *)address, .bytes = 1}, &tree, compare);
    return node ? *node : NULL;
}

static struct allocation described(const void *address)
{
    pthread_mutex_lock(&lock);
    const struct allocation *found = find(address), a = found ? *found : (struct allocation){0};
    pthread_mutex_unlock(&lock);
    return a;
}

static bool take_room(const struct allocation *a)
{
    const size_t more =
        a->pool ? (size_t)max64(0, (int64_t)(a->pool->used + a->bytes - a->pool->reserved))
        : a->kind == ON_DEVICE ? a->bytes
                               : 0;
    if (more > DEVICE_BYTES - taken[a->device])
        return false;
    taken[a->device] += more;
    if (a->pool) {
        a->pool->used += a->bytes;
        a->pool->reserved += more;
    }
    return true;
}

/* Memory that nothing has written holds NaN, unless it is too large to be more than ballast. */
static cudaError_t add(void **memory, struct allocation wanted)
{
    static uint64_t ids;
    struct allocation *a = malloc(sizeof *a);
    wanted.bytes += !wanted.bytes;
    pthread_mutex_lock(&lock);
    const bool fits = a && take_room(&wanted);
    if (fits && wanted.kind != REGISTERED && posix_memalign(memory, 256, wanted.bytes) != 0)
        abort();
    if (fits) {
        *a = wanted;
        a->start = *memory;
        a->id = ++ids;
        tsearch(a, &tree, compare);
        LIST_INSERT_HEAD(&allocations, a, link);
    }
    pthread_mutex_unlock(&lock);
    if (!fits)
        free(a);
    else if (wanted.kind != REGISTERED && wanted.bytes < 16 * MEBIBYTE)
        memset(*memory, 0xFF, wanted.bytes);
    return fits ? cudaSuccess : failure(cudaErrorMemoryAllocation);
}

static void remove_locked(struct allocation *a)
{
    if (a->pool)
        a->pool->used -= a->bytes;
    taken[a->device] -= a->kind == ON_DEVICE ? a->bytes : 0;
    tdelete(a, &tree, compare);
    LIST_REMOVE(a, link);
    free(a);
}

static cudaError_t remove_one(void *memory, enum kind first, enum kind last)
{
    pthread_mutex_lock(&lock);
    struct allocation *a = find(memory);
    const bool is_known = a && a->start == memory && a->kind >= first && a->kind <= last;
    if (is_known)
        remove_locked(a);
    pthread_mutex_unlock(&lock);
    return is_known ? cudaSuccess : failure(cudaErrorInvalidValue);
}

/* Pools and their memory outlast it. */
void reset_memory(int device)
{
    pthread_mutex_lock(&lock);
    for (struct allocation *next = LIST_FIRST(&allocations), *a = NULL; (a = next);) {
        next = LIST_NEXT(a, link);
        if (a->device != device || a->pool)
            continue;
        void *owned = a->kind == REGISTERED ? NULL : a->start;
        remove_locked(a);
        free(owned);
    }
    pthread_mutex_unlock(&lock);
}

static cudaError_t add_plain(void **memory, size_t bytes, enum kind kind)
{
    return add(memory,
               (struct allocation){.bytes = bytes, .kind = kind, .device = current_device()});
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    ENTER();
    return add_plain(devPtr, size, ON_DEVICE);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    (void)flags;
    return add_plain(devPtr, size, MANAGED);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    ENTER();
    (void)flags;
    return add_plain(pHost, size, PINNED);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return cudaHostAlloc(ptr, size, 0);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    ENTER();
    (void)flags;
    return add_plain(&ptr, size, REGISTERED);
}

cudaError_t cudaHostUnregister(void *ptr)
{
    await_streams(-1);
    return remove_one(ptr, REGISTERED, REGISTERED);
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags)
{
    *pDevice = pHost;
    return described(pHost).kind >= PINNED && !flags ? cudaSuccess : failure(cudaErrorInvalidValue);
}

static cudaError_t free_when_idle(void *memory, enum kind first, enum kind last)
{
    await_streams(-1);
    const cudaError_t error = memory ? remove_one(memory, first, last) : cudaSuccess;
    if (!error)
        free(memory);
    return error;
}

cudaError_t cudaFree(void *devPtr)
{
    return free_when_idle(devPtr, ON_DEVICE, MANAGED);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return free_when_idle(ptr, PINNED, PINNED);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    ENTER();
    pthread_mutex_lock(&lock);
    *free = (*total = DEVICE_BYTES) - taken[current_device()];
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes, // NOLINT
                                void **data, CUdeviceptr ptr)
{
    const struct allocation a = described((void *)ptr); // NOLINT(performance-no-int-to-ptr)
    for (unsigned k = 0; k < numAttributes; k++) {
        if (attributes[k] == CU_POINTER_ATTRIBUTE_BUFFER_ID)
            *(uint64_t *)data[k] = a.id;
        else if (attributes[k] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(int *)data[k] = !a.kind           ? 0
                              : a.kind < PINNED ? CU_MEMORYTYPE_DEVICE
                                                : CU_MEMORYTYPE_HOST;
        else
            *(int *)data[k] =
                attributes[k] == CU_POINTER_ATTRIBUTE_IS_MANAGED ? a.kind == MANAGED : a.device;
    }
    return CUDA_SUCCESS;
}

/* ---- Pools */

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps)
{
    static struct CUmemPoolHandle_st pools[1 << 12];
    static _Atomic int count;
    ENTER();
    *memPool = &pools[count++ % COUNT_OF(pools)];
    **memPool = (struct CUmemPoolHandle_st){.device = poolProps->location.id};
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    pthread_mutex_lock(&lock);
    const size_t kept = (size_t)min64((int64_t)memPool->reserved,
                                      max64((int64_t)memPool->used, (int64_t)minBytesToKeep));
    taken[memPool->device] -= memPool->reserved - kept;
    memPool->reserved = kept;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool)
{
    return cudaMemPoolTrimTo(memPool, 0);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    (void)attr;
    return memPool && value ? cudaSuccess : failure(cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    pthread_mutex_lock(&lock);
    *(uint64_t *)value =
        attr == cudaMemPoolAttrReservedMemCurrent ? memPool->reserved : memPool->used;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream)
{
    static _Atomic long calls;
    const char *shortage = getenv("STAND_IN_SHORTAGE");
    ENTER();
    (void)stream;
    if (shortage && ++calls % max64(1, strtol(shortage, NULL, 10)) == 0)
        return failure(cudaErrorMemoryAllocation);
    return add(ptr, (struct allocation){
                        .bytes = size, .kind = POOLED, .device = memPool->device, .pool = memPool});
}

static void free_now(void *arguments)
{
    free(*(void **)arguments);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    const cudaError_t error = devPtr ? remove_one(devPtr, POOLED, POOLED) : cudaSuccess;
    if (!error)
        enqueue(hStream, free_now, &devPtr, sizeof devPtr);
    return error;
}

/* ---- Copies */

struct copy {
    char *to;
    const char *from; /* NULL to set the bytes */
    size_t to_pitch, from_pitch, width, height;
    int value;
};

static void run_copy(void *arguments)
{
    const struct copy *c = arguments;
    for (size_t k = 0; k < c->height && !is_halted(); k++)
        if (c->from)
            memcpy(c->to + k * c->to_pitch, c->from + k * c->from_pitch, c->width);
        else
            memset(c->to, c->value, c->width);
}

/* CUDA copies pageable memory before it returns. */
static cudaError_t queue_copy(struct copy copy, bool is_for_peers, cudaStream_t stream)
{
    const struct allocation to = described(copy.to), from = described(copy.from);
    if (!is_for_peers && to.pool && from.pool && to.device != from.device)
        return failure(cudaErrorInvalidValue);
    enqueue(stream, run_copy, &copy, sizeof copy);
    if (!to.kind || (copy.from && !from.kind))
        await_stream(stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    ENTER();
    (void)kind;
    return queue_copy((struct copy){dst, src, dpitch, spitch, width, height, 0}, false, stream);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(dst, count, src, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    return cudaMemcpyAsync(dst, src, count, kind, NULL);
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const struct cudaMemAccessDesc *descList,
                                 size_t count)
{
    return memPool && descList && count > 0 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *p, cudaStream_t stream)
{
    ENTER();
    return queue_copy((struct copy){p->dstPtr.ptr, p->srcPtr.ptr, p->dstPtr.pitch, p->srcPtr.pitch,
                                    p->extent.width, p->extent.height, 0},
                      true, stream);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    return cudaMemcpy3DPeerAsync(&(struct cudaMemcpy3DPeerParms){.dstPtr.ptr = dst,
                                                                 .dstDevice = dstDevice,
                                                                 .srcPtr.ptr = (void *)src,
                                                                 .srcDevice = srcDevice,
                                                                 .extent = {count, 1, 1}},
                                 stream);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    ENTER();
    return queue_copy((struct copy){devPtr, .width = count, .height = 1, .value = value}, false,
                      stream);
}

void stand_in_check(const void *address)
{
    const struct allocation a = described(address);
    if (address && (!a.kind || (a.kind < MANAGED && a.device != current_device())))
        misuse("a kernel on pageable memory, or on another GPU's");
}

void stand_in_touch(const void *a, int64_t column_bytes, int64_t columns, int64_t pitch,
                    bool writes)
{
    static void *(*volatile move)(void *, const void *, size_t) = memmove;
    char *read = malloc((size_t)column_bytes + 1);
    for (int64_t j = 0; j < columns && read; j++) {
        char *column = (char *)a + j * pitch;
        move(writes ? column : read, column, (size_t)column_bytes);
    }
    free(read);
}
