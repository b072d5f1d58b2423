#include "tests/support/simulated_gpus.h"

#include "scheduler/base/common.h"
#include "scheduler/runtime/job.h"
#include "scheduler/runtime/runtime.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/wrappers.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

enum { NONE = -1, MOST = 16 };

static int count; /* 0 if nothing is simulated */
static _Thread_local int current = NONE;
static atomic_bool has_context[MOST];
static _Atomic int64_t peer_copies, jobs[MOST];

__attribute__((constructor)) static void read_count(void)
{
    const char *text = getenv("TEGULA_TEST_GPUS");
    count = text ? (int)min64(strtol(text, NULL, 10), MOST) : 0;
}

bool simulated_gpu_has_context(int ordinal)
{
    return has_context[ordinal];
}

int64_t simulated_peer_copies(void)
{
    return peer_copies;
}

int64_t simulated_jobs_on(int ordinal)
{
    return jobs[ordinal];
}

WRAPPER(void, job_run, const struct context *context, const struct kernel_type *type,
        job_body *body, struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    if (worker->ordinal >= 0)
        jobs[worker->ordinal]++;
#ifdef HAVE_CUDA_STAND_IN /* this takes the place of its wrapper */
    if (worker->id >= 0 && worker->id < MAX_WORKERS && runtime_hardware()->gpus > 0)
        stand_in_meet();
#endif
    ORIGINAL(job_run)(context, type, body, worker, payload, buffers);
}

/* As CUDA does for a thread that has chosen none, this takes the first. */
static int use_current(void)
{
    current = current == NONE ? 0 : current;
    has_context[current] = true;
    return current;
}

/* ---- Which device each stream, event, pool and allocation from a pool belongs to */

struct owned {
    const char *start;
    size_t bytes;
    int ordinal;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static int compare(const void *first, const void *second)
{
    const struct owned *a = first, *b = second;
    return (a->start >= b->start + b->bytes) - (b->start >= a->start + a->bytes);
}

static int look_up(const void *address, bool forget)
{
    if (!count)
        return NONE;
    pthread_mutex_lock(&lock);
    struct owned key = {address, 1, NONE}, **node = tfind(&key, &tree, compare),
                 *found = node ? *node : &key;
    const int ordinal = found->ordinal;
    if (node && forget) {
        tdelete(&key, &tree, compare);
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return ordinal;
}

static cudaError_t note(cudaError_t error, void *const *made, size_t bytes, int ordinal)
{
    struct owned *owned = count && !error ? malloc(sizeof *owned) : NULL;
    if (owned) {
        look_up(*made, true);
        *owned = (struct owned){*made, bytes, ordinal};
        pthread_mutex_lock(&lock);
        tsearch(owned, &tree, compare);
        pthread_mutex_unlock(&lock);
    }
    return error;
}

/* Anything else is host memory, a default stream or an array of the tests'. */
static bool belongs_to(const void *thing, int ordinal)
{
    const int owner = look_up(thing, false);
    return owner == NONE || owner == ordinal;
}

static bool are_on_two_gpus(const void *a, const void *b)
{
    const int owner = look_up(a, false);
    return owner != NONE && !belongs_to(b, owner);
}

/* ---- CUDA's calls */

#define WRAP(name, ...) WRAPPER(cudaError_t, name, __VA_ARGS__)
#define IN_CONTEXT(name) (use_current(), __real_##name)

static int card(int ordinal)
{
    return ordinal < count ? 0 : ordinal;
}

WRAP(cudaGetDeviceCount, int *found)
{
    const cudaError_t error = ORIGINAL(cudaGetDeviceCount)(found);
    *found = count && !error ? count : *found;
    return error;
}

WRAP(cudaSetDevice, int ordinal)
{
    has_context[current = ordinal] = true;
    return ORIGINAL(cudaSetDevice)(card(ordinal));
}

WRAP(cudaGetDevice, int *ordinal)
{
    *ordinal = (int)max64(0, current);
    return count ? cudaSuccess : ORIGINAL(cudaGetDevice)(ordinal);
}

static CUresult get_context(CUcontext *context)
{
    *context = current == NONE ? NULL : (CUcontext)&has_context[current];
    return CUDA_SUCCESS;
}

static CUresult set_context(CUcontext context)
{
    current = context ? (int)((atomic_bool *)context - has_context) : NONE;
    return CUDA_SUCCESS;
}

WRAP(cudaGetDriverEntryPointByVersion, const char *name, void **function, unsigned version,
     unsigned long long flags, void *status)
{
    const cudaError_t error =
        ORIGINAL(cudaGetDriverEntryPointByVersion)(name, function, version, flags, status);
    if (count && strncmp(name, "cuCtx", 5) == 0)
        *function =
            strcmp(name, "cuCtxGetCurrent") == 0 ? (void *)get_context : (void *)set_context;
    return error;
}

WRAP(cudaGetDeviceProperties, struct cudaDeviceProp *properties, int ordinal)
{
    return ORIGINAL(cudaGetDeviceProperties)(properties, card(ordinal));
}

WRAP(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr which, int ordinal)
{
    *value = 0;
    return count && which == cudaDevAttrConcurrentManagedAccess
               ? cudaSuccess
               : ORIGINAL(cudaDeviceGetAttribute)(value, which, card(ordinal));
}

WRAP(cudaDeviceCanAccessPeer, int *can, int ordinal, int peer)
{
    *can = 1;
    return count ? cudaSuccess : ORIGINAL(cudaDeviceCanAccessPeer)(can, ordinal, peer);
}

WRAP(cudaDeviceGetP2PAttribute, int *value, enum cudaDeviceP2PAttr which, int ordinal, int peer)
{
    *value = 1;
    return count ? cudaSuccess : ORIGINAL(cudaDeviceGetP2PAttribute)(value, which, ordinal, peer);
}

WRAP(cudaMemPoolSetAccess, cudaMemPool_t pool, const struct cudaMemAccessDesc *list, size_t length)
{
    return count ? cudaSuccess : ORIGINAL(cudaMemPoolSetAccess)(pool, list, length);
}

WRAP(cudaDeviceEnablePeerAccess, int peer, unsigned flags)
{
    has_context[peer] = true;
    return count ? cudaSuccess : ORIGINAL(cudaDeviceEnablePeerAccess)(peer, flags);
}

WRAP(cudaMemPoolCreate, void **pool, const struct cudaMemPoolProps *given)
{
    struct cudaMemPoolProps properties = *given;
    properties.location.id = card(given->location.id);
    return note(ORIGINAL(cudaMemPoolCreate)(pool, &properties), pool, 1, given->location.id);
}

WRAP(cudaMallocFromPoolAsync, void **memory, size_t bytes, void *pool, void *stream)
{
    if (are_on_two_gpus(pool, stream))
        return cudaErrorInvalidValue;
    return note(IN_CONTEXT(cudaMallocFromPoolAsync)(memory, bytes, pool, stream), memory, bytes,
                look_up(pool, false));
}

WRAP(cudaFreeAsync, void *memory, void *stream)
{
    look_up(memory, true);
    return IN_CONTEXT(cudaFreeAsync)(memory, stream);
}

WRAP(cudaStreamCreateWithFlags, void **stream, unsigned flags)
{
    return note(ORIGINAL(cudaStreamCreateWithFlags)(stream, flags), stream, 1, use_current());
}

WRAP(cudaStreamCreateWithPriority, void **stream, unsigned flags, int priority)
{
    return note(ORIGINAL(cudaStreamCreateWithPriority)(stream, flags, priority), stream, 1,
                use_current());
}

WRAP(cudaEventCreateWithFlags, void **event, unsigned flags)
{
    return note(ORIGINAL(cudaEventCreateWithFlags)(event, flags), event, 1, use_current());
}

WRAP(cudaEventRecord, void *event, void *stream)
{
    return are_on_two_gpus(event, stream) ? cudaErrorInvalidResourceHandle
                                          : IN_CONTEXT(cudaEventRecord)(event, stream);
}

WRAP(cudaLaunchKernelExC, const cudaLaunchConfig_t *config, const void *kernel, void **arguments)
{
    return belongs_to(config->stream, use_current())
               ? ORIGINAL(cudaLaunchKernelExC)(config, kernel, arguments)
               : cudaErrorInvalidResourceHandle;
}

WRAP(cudaMemcpyAsync, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
     void *stream)
{
    return are_on_two_gpus(to, from) ? cudaErrorInvalidValue
                                     : IN_CONTEXT(cudaMemcpyAsync)(to, from, bytes, kind, stream);
}

WRAP(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
     size_t width, size_t height, enum cudaMemcpyKind kind, void *stream)
{
    return are_on_two_gpus(to, from) ? cudaErrorInvalidValue
                                     : IN_CONTEXT(cudaMemcpy2DAsync)(to, to_pitch, from, from_pitch,
                                                                     width, height, kind, stream);
}

WRAP(cudaMemcpyPeerAsync, void *to, int to_gpu, const void *from, int from_gpu, size_t bytes,
     void *stream)
{
    peer_copies++;
    if (!belongs_to(to, to_gpu) || !belongs_to(from, from_gpu))
        return cudaErrorInvalidValue;
    return IN_CONTEXT(cudaMemcpyPeerAsync)(to, card(to_gpu), from, card(from_gpu), bytes, stream);
}

WRAP(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms *given, void *stream)
{
    struct cudaMemcpy3DPeerParms copy = *given;
    peer_copies++;
    if (!belongs_to(copy.dstPtr.ptr, copy.dstDevice) ||
        !belongs_to(copy.srcPtr.ptr, copy.srcDevice))
        return cudaErrorInvalidValue;
    copy.dstDevice = card(copy.dstDevice);
    copy.srcDevice = card(copy.srcDevice);
    return IN_CONTEXT(cudaMemcpy3DPeerAsync)(&copy, stream);
}

#define NEEDS_CONTEXT(name, arguments, ...)                                                        \
    WRAP(name, __VA_ARGS__)                                                                        \
    {                                                                                              \
        return IN_CONTEXT(name) arguments;                                                         \
    }

NEEDS_CONTEXT(cudaDeviceSynchronize, (), void)
NEEDS_CONTEXT(cudaEventDestroy, (event), void *event)
NEEDS_CONTEXT(cudaEventQuery, (event), void *event)
NEEDS_CONTEXT(cudaFree, (memory), void *memory)
NEEDS_CONTEXT(cudaFreeHost, (memory), void *memory)
NEEDS_CONTEXT(cudaHostAlloc, (memory, bytes, flags), void **memory, size_t bytes, unsigned flags)
NEEDS_CONTEXT(cudaHostUnregister, (memory), void *memory)
NEEDS_CONTEXT(cudaMalloc, (memory, bytes), void **memory, size_t bytes)
NEEDS_CONTEXT(cudaMemGetInfo, (left, total), size_t *left, size_t *total)
NEEDS_CONTEXT(cudaStreamDestroy, (stream), void *stream)
NEEDS_CONTEXT(cudaStreamSynchronize, (stream), void *stream)

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
