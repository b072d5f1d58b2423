#include "scheduler/runtime/cuda_guard.h"

#include "scheduler/base/common.h"

#include <starpu_config.h>

#ifdef STARPU_USE_CUDA

#include "scheduler/machine/cuda/complaint.h"

#include <string.h>

/* build-aux/starpu/cuda-stubs.h adds it. */
extern void *(*volatile starpu_cuda_hook)(const char *name) __attribute__((weak));

static int visible_gpus;

/* We could wait for the GPU no more, so after an error that leaves it running we do so now. */
static cudaError_t absorb(cudaError_t error)
{
    if (error == cudaSuccess || error == cudaErrorNotReady)
        return error;
    if (!is_lasting(error))
        cudaDeviceSynchronize();
    fault_report_lasting(cudaGetErrorString(error));
    return cudaSuccess;
}

#define GUARDED(name, parameters, ...)                                                             \
    static cudaError_t guarded_##name parameters                                                   \
    {                                                                                              \
        return fault_lasting() ? cudaSuccess : absorb(name(__VA_ARGS__));                          \
    }

GUARDED(cudaEventQuery, (cudaEvent_t event), event)
GUARDED(cudaStreamQuery, (cudaStream_t stream), stream)
GUARDED(cudaSetDevice, (int ordinal), ordinal)

GUARDED(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags), event, flags)
GUARDED(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), event, stream)
GUARDED(cudaEventSynchronize, (cudaEvent_t event), event)
GUARDED(cudaEventDestroy, (cudaEvent_t event), event)
GUARDED(cudaStreamCreateWithFlags, (cudaStream_t * stream, unsigned flags), stream, flags)
GUARDED(cudaStreamSynchronize, (cudaStream_t stream), stream)
GUARDED(cudaStreamDestroy, (cudaStream_t stream), stream)
GUARDED(cudaFree, (void *memory), memory)

static cudaError_t guarded_cudaGetDeviceCount(int *count)
{
    *count = visible_gpus;
    return cudaSuccess;
}

static cudaError_t guarded_cudaGetLastError(void)
{
    complaint_about(cudaGetLastError());
    return cudaSuccess;
}

static void *answer_for(const char *name)
{
    // clang-format off
#define OURS(function) {#function, (void *)guarded_##function}
#define PLAIN(function) {TEXT_OF(function), (void *)(function)}
    // clang-format on
    static const struct {
        const char *name;
        void *function;
    } answers[] = {OURS(cudaEventQuery),
                   OURS(cudaStreamQuery),
                   OURS(cudaSetDevice),
                   OURS(cudaGetLastError),
                   OURS(cudaEventCreateWithFlags),
                   OURS(cudaEventRecord),
                   OURS(cudaEventSynchronize),
                   OURS(cudaEventDestroy),
                   OURS(cudaStreamCreateWithFlags),
                   OURS(cudaStreamSynchronize),
                   OURS(cudaStreamDestroy),
                   OURS(cudaFree),
                   OURS(cudaGetDeviceCount),
                   PLAIN(cudaDeviceCanAccessPeer),
                   PLAIN(cudaDeviceEnablePeerAccess),
                   PLAIN(cudaGetDeviceProperties),
                   PLAIN(cudaDeviceGetAttribute),
                   PLAIN(cudaGetErrorString)};
    for (int k = 0; k < COUNT_OF(answers); k++)
        if (strcmp(name, answers[k].name) == 0)
            return answers[k].function;
    return NULL;
}

int cuda_guard_begin(bool gpus_in_use)
{
    if (&starpu_cuda_hook)
        starpu_cuda_hook = answer_for;
    if ((&starpu_cuda_hook && !gpus_in_use) || complaint_about(cudaGetDeviceCount(&visible_gpus)))
        visible_gpus = 0;
    return visible_gpus = (int)min64(visible_gpus, STARPU_MAXCUDADEVS);
}

void cuda_guard_end(void)
{
    if (&starpu_cuda_hook)
        starpu_cuda_hook = NULL;
}

#else

int cuda_guard_begin(bool gpus_in_use)
{
    (void)gpus_in_use;
    return 0;
}

void cuda_guard_end(void) {}

#endif
