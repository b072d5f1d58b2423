/* tests/support/kernels.cu for the stand-in. */
#include "tests/stand_in/stand_in.h"

#include <unistd.h>

static void dawdle(void *unused)
{
    (void)unused;
    usleep(200000);
}

static cudaStream_t busy_stream(void)
{
    static cudaStream_t stream;
    cudaDeviceSynchronize();
    if (!stream)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    stand_in_launch(stream, dawdle, "", 0);
    return stream;
}

int launch_slow_copy(const void *from, void *to, size_t bytes)
{
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, busy_stream());
}

int launch_occupier(void)
{
    return !busy_stream();
}

int launch_illegal_write(void)
{
    stand_in_fail(__func__, 0, cudaErrorIllegalAddress);
    return stand_in_enter(__func__) != cudaErrorIllegalAddress;
}

/* Only the tests' wrapper names it. */
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    (void)config, (void)func, (void)args;
    return cudaErrorNotSupported;
}
