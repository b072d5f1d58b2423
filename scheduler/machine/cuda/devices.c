#include "scheduler/machine/gpu.h"

#include "scheduler/machine/cards.h"
#include "scheduler/machine/cuda/complaint.h"

#include "scheduler/machine/cuda/libraries.h"
#include "scheduler/machine/cuda/probe.h"

#include <cuda.h>
#include <pthread.h>
#include <stdio.h>

/* StarPU aborts if it cannot create its streams. With this much, cores can at least reach the
 * caller's arrays there. */
static const int64_t LEAST_FREE_MEMORY = 64 * MEBIBYTE;

int gpu_count(const char **why_none)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    *why_none = complaint_about(error);
    int driver = 0;
    if (error == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess &&
        driver > 0) {
        static _Thread_local char text[160];
        snprintf(text, sizeof text,
                 "the NVIDIA driver is for CUDA %d.%d, and this build needs %d: update the "
                 "driver, or build Tegula with that CUDA",
                 driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
        *why_none = text;
    } else if (error == cudaErrorInsufficientDriver) {
        *why_none =
            "there is no NVIDIA driver: install it, or start the container with access to the GPUs";
    } else if (error == cudaErrorNoDevice) {
        *why_none = "the driver shows none: see CUDA_VISIBLE_DEVICES, and whether the job has "
                    "asked for one";
    }
    return error == cudaSuccess ? count : 0;
}

void gpu_describe_libraries(char *text, size_t size)
{
    const char *blas = cuda_library_path(CUBLAS), *solver = cuda_library_path(CUSOLVER);
    snprintf(text, size, "cuBLAS: %s\ncuSOLVER: %s\n", blas ? blas : "not loaded",
             solver ? solver
                    : "not found, which slows some small problems: pip install 'tegula[cuda]'");
}

uint64_t gpu_fingerprint(void)
{
    const char *why_none = NULL;
    struct cudaDeviceProp properties;
    uint64_t hash = 0;
    for (int ordinal = gpu_count(&why_none) - 1; ordinal >= 0; ordinal--)
        if (!COMPLAINT(cudaGetDeviceProperties(&properties, ordinal)))
            hash = hashed(hash, &properties.uuid, sizeof properties.uuid);
    return hash;
}

static int attribute(enum cudaDeviceAttr which, int ordinal)
{
    int value = 0;
    COMPLAINT(cudaDeviceGetAttribute(&value, which, ordinal));
    return value > 0 ? value : 1;
}

static const char *try_device(int ordinal, int64_t *room)
{
    size_t free_bytes = 0, total = 0;
    const char *problem = COMPLAINT(cudaSetDevice(ordinal));
    if (!problem)
        problem = COMPLAINT(cudaMemGetInfo(&free_bytes, &total));
    *room = (int64_t)free_bytes;
    if (!problem && *room < LEAST_FREE_MEMORY)
        problem = "its memory is full (nvidia-smi shows who has it)";
    if (!problem && COMPLAINT(probe_architecture()))
        problem = "this build has no code for its architecture (see configure --with-cuda-arch)";
    return problem ? problem : cuda_libraries_load();
}

const char *gpu_probe(int ordinal, struct gpu *gpu)
{
    struct cudaDeviceProp properties;
    *gpu = (struct gpu){.ordinal = ordinal, .name = "unknown"};
    const char *problem = COMPLAINT(cudaGetDeviceProperties(&properties, ordinal));
    if (problem)
        return problem;
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->shared_bytes = (int)properties.sharedMemPerBlockOptin;
    gpu->memory = (int64_t)properties.totalGlobalMem;
    gpu->model = gpu_model((struct data_sheet){
        10 * properties.major + properties.minor, gpu->multiprocessors,
        1e3 * attribute(cudaDevAttrClockRate, ordinal),
        1e3 * attribute(cudaDevAttrMemoryClockRate, ordinal),
        attribute(cudaDevAttrGlobalMemoryBusWidth, ordinal),
        attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal), gpu->memory});
    gpu->model.ordinal = ordinal;
    if (!properties.memoryPoolsSupported)
        return "its driver has no stream-ordered allocator";
    void *context = gpu_context();
    problem = try_device(ordinal, &gpu->model.capacity);
    gpu_restore(context);
    return problem;
}

/* Of the links that GPUs have, only NVLink carries atomic operations. */
double gpu_peer_link(const struct gpu *gpu, int peer)
{
    int reaches = 0, has_atomics = 0;
    if (COMPLAINT(cudaDeviceCanAccessPeer(&reaches, gpu->ordinal, peer)) || !reaches)
        return 0;
    COMPLAINT(cudaDeviceGetP2PAttribute(&has_atomics, cudaDevP2PAttrNativeAtomicSupported,
                                        gpu->ordinal, peer));
    return has_atomics ? fit_for(&gpu->model)->nvlink : gpu->model.link;
}

bool gpu_shares_managed_memory(int ordinal)
{
    int concurrent = 1;
    COMPLAINT(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, ordinal));
    return concurrent;
}

static CUresult (*get_context)(CUcontext *), (*set_context)(CUcontext);

static void find_context_functions(void)
{
    get_context = (CUresult(*)(CUcontext *))driver_function("cuCtxGetCurrent");
    set_context = (CUresult(*)(CUcontext))driver_function("cuCtxSetCurrent");
}

void *gpu_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CUcontext context = NULL;
    pthread_once(&once, find_context_functions);
    if (get_context)
        get_context(&context);
    return context;
}

void gpu_restore(void *context)
{
    if (set_context)
        set_context(context);
}

void gpu_select(int ordinal)
{
    COMPLAINT(cudaSetDevice(ordinal));
}

const char *gpu_synchronize(void)
{
    return COMPLAINT(cudaDeviceSynchronize());
}
