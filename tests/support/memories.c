#include "tests/support/memories.h"

const char *memories(void)
{
    return placement_has_gpu() ? "HPMG" : "H";
}

#ifdef HAVE_CUDA

#include <cuda_runtime_api.h>

int launch_slow_copy(const void *from, void *to, size_t bytes);
int launch_occupier(void);

static void free_on_gpu(void *memory)
{
    cudaFree(memory);
}

static void free_pinned(void *memory)
{
    cudaFreeHost(memory);
}

struct array placed(char memory, struct array a)
{
    if (memory == 'H')
        return copy_of(a);
    struct array b = a;
    const size_t bytes = bytes_of(a) + 1;
    assert_int_equal(memory == 'P'   ? cudaMallocHost(&b.data, bytes)
                     : memory == 'M' ? cudaMallocManaged(&b.data, bytes, cudaMemAttachGlobal)
                                     : cudaMalloc(&b.data, bytes),
                     cudaSuccess);
    on_test_end(memory == 'P' ? free_pinned : free_on_gpu, b.data);
    assert_int_equal(cudaMemcpy(b.data, a.data, bytes_of(a), cudaMemcpyDefault), cudaSuccess);
    return b;
}

struct array large_gpu_array(char precision, int64_t rows, int64_t cols)
{
    struct array a = {precision, rows, cols, rows, NULL};
    size_t left = 0, total = 0;
    if (!placement_has_gpu() || cudaMemGetInfo(&left, &total) != cudaSuccess ||
        left < 4 * bytes_of(a))
        skip();
    assert_int_equal(cudaMalloc(&a.data, bytes_of(a)), cudaSuccess);
    on_test_end(free_on_gpu, a.data);
    return a;
}

struct array fetched(struct array a)
{
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0)
        return copy_of(a);
    struct array b = a;
    b.data = test_memory(bytes_of(a));
    assert_int_equal(cudaMemcpy(b.data, a.data, bytes_of(a), cudaMemcpyDefault), cudaSuccess);
    return b;
}

void copy_slowly(struct array from, struct array to)
{
    assert_int_equal(launch_slow_copy(from.data, to.data, bytes_of(from)), cudaSuccess);
}

void occupy_gpu(void)
{
    assert_int_equal(launch_occupier(), cudaSuccess);
}

void fill_gpu(int64_t left)
{
    size_t free_bytes = 0, total = 0;
    void *memory = NULL;
    for (size_t piece = (size_t)1 << 40; piece >= MEBIBYTE; piece /= 2) {
        assert_int_equal(cudaMemGetInfo(&free_bytes, &total), cudaSuccess);
        if (free_bytes >= piece + (size_t)left && cudaMalloc(&memory, piece) == cudaSuccess)
            on_test_end(free_on_gpu, memory);
    }
    cudaGetLastError();
}

#else

struct array placed(char memory, struct array a)
{
    assert_int_equal(memory, 'H');
    return copy_of(a);
}

struct array large_gpu_array(char precision, int64_t rows, int64_t cols)
{
    skip();
    return filled(precision, rows, cols, 0);
}

struct array fetched(struct array a)
{
    return copy_of(a);
}

void copy_slowly(struct array from, struct array to)
{
    (void)from, (void)to;
    skip();
}

void occupy_gpu(void)
{
    skip();
}

void fill_gpu(int64_t left)
{
    (void)left;
    skip();
}

#endif
