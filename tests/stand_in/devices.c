/* The stand-in's devices, errors and faults. */
#include "tests/stand_in/inside.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local int current = -1; /* without a context */
static _Thread_local cudaError_t last;
static char contexts[MOST_DEVICES];

/* Relaxed, because these must not order the threads that look at them. */
#define PEEK(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
static _Atomic cudaError_t lasting, wanted_error;
static const char *_Atomic wanted_at;
static atomic_int sound_calls;
static atomic_bool has_halted;

cudaError_t failure(cudaError_t error)
{
    return last = error;
}

bool is_halted(void)
{
    return PEEK(has_halted);
}

int current_device(void)
{
    return current = current < 0 ? 0 : current;
}

void misuse(const char *what)
{
    fprintf(stderr, "The stand-in for CUDA was given %s.\n", what);
    abort();
}

bool stand_in_fail(const char *entry_point, int after, cudaError_t error)
{
    const bool has_happened = atomic_exchange(&wanted_at, NULL) && sound_calls < 0;
    sound_calls = after;
    wanted_error = error;
    wanted_at = entry_point;
    return has_happened;
}

/* A GPU that has failed touches no more memory, so nobody hears of it before its streams rest. */
cudaError_t stand_in_enter(const char *entry_point)
{
    const char *wanted = PEEK(wanted_at);
    if (wanted && strcmp(wanted, entry_point) == 0 && sound_calls-- == 0) {
        if (wanted_error != cudaErrorIllegalAddress)
            return failure(wanted_error);
        has_halted = true;
        await_streams(-1);
        lasting = cudaErrorIllegalAddress;
    }
    while (is_halted() && !lasting)
        sched_yield();
    return is_halted() ? failure(lasting) : cudaSuccess;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last;
    last = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorIllegalAddress     ? "an illegal memory access was encountered"
           : error == cudaErrorMemoryAllocation ? "out of memory"
           : error == cudaErrorNoDevice         ? "no CUDA-capable device is detected"
                                                : "the stand-in refused it";
}

static int device_count(void)
{
    const char *count = getenv("STAND_IN_GPUS"), *visible = getenv("CUDA_VISIBLE_DEVICES");
    const long wanted = visible && !*visible ? 0 : count ? strtol(count, NULL, 10) : 1;
    return wanted < MOST_DEVICES ? (int)wanted : MOST_DEVICES;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = device_count();
    return *count ? cudaSuccess : failure(cudaErrorNoDevice);
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    if (device < 0 || device >= device_count())
        return failure(cudaErrorInvalidDevice);
    current = device;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = current < 0 ? 0 : current;
    return cudaSuccess;
}

/* An H100's data sheet, so that the planner sends work here. */
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    *prop = (struct cudaDeviceProp){.name = "stand-in for a GPU",
                                    .uuid.bytes = {(char)device},
                                    .totalGlobalMem = DEVICE_BYTES,
                                    .major = 9,
                                    .multiProcessorCount = 132,
                                    .sharedMemPerBlockOptin = 227 << 10,
                                    .concurrentKernels = 1,
                                    .unifiedAddressing = 1,
                                    .memoryPoolsSupported = 1};
    return device < device_count() ? cudaSuccess : failure(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    *value = attr == cudaDevAttrClockRate              ? 1980000
             : attr == cudaDevAttrMemoryClockRate      ? 2619000
             : attr == cudaDevAttrGlobalMemoryBusWidth ? 5120
             : attr == cudaDevAttrSingleToDoublePrecisionPerfRatio
                 ? 2
                 : attr == cudaDevAttrConcurrentManagedAccess;
    return device < device_count() ? cudaSuccess : failure(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    *canAccessPeer = device != peerDevice;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attr, int srcDevice,
                                      int dstDevice)
{
    *value = attr == cudaDevP2PAttrNativeAtomicSupported && srcDevice != dstDevice;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    return peerDevice != current_device() && !flags ? cudaSuccess : failure(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceSynchronize(void)
{
    await_streams(current_device());
    return stand_in_enter(__func__);
}

cudaError_t cudaDeviceReset(void)
{
    reset_streams(current_device());
    reset_memory(current_device());
    has_halted = false;
    lasting = cudaSuccess;
    return cudaSuccess;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    return mode ? cudaSuccess : failure(cudaErrorInvalidValue);
}

static CUresult get_context(CUcontext *context)
{
    *context = current < 0 ? NULL : (CUcontext)&contexts[current];
    return CUDA_SUCCESS;
}

static CUresult set_context(CUcontext context)
{
    current = context ? (int)((char *)context - contexts) : -1;
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)cudaVersion, (void)flags;
    *funcPtr = strcmp(symbol, "cuCtxGetCurrent") == 0        ? (void *)get_context
               : strcmp(symbol, "cuCtxSetCurrent") == 0      ? (void *)set_context
               : strcmp(symbol, "cuStreamWaitValue32") == 0  ? (void *)wait_for_value
               : strcmp(symbol, "cuStreamWriteValue32") == 0 ? (void *)write_value
                                                             : NULL;
    if (driverStatus)
        *driverStatus = *funcPtr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
    return cudaSuccess;
}
