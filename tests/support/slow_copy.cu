/* An application's own slow kernel, on a stream of its own. */
#include "codelets/cuda/launch.cuh"

static __global__ void slow_copy(const char *from, char *to, size_t bytes)
{
    constexpr long long CYCLES = 300000000; /* a fifth of a second */
    for (const long long start = clock64(); clock64() - start < CYCLES;)
        ;
    for (size_t b = threadIdx.x; b < bytes; b += blockDim.x)
        to[b] = from[b];
}

extern "C" int launch_slow_copy(const void *from, void *to, size_t bytes)
{
    static cudaStream_t stream;
    cudaDeviceSynchronize();
    if (!stream)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return launch(slow_copy, 1, 256, stream, static_cast<const char *>(from),
                  static_cast<char *>(to), bytes);
}
