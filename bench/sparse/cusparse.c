/* The peer on a GPU: cuSPARSE's CSR product, with its analysis done beforehand, and cuBLAS. */
#include "bench/nvidia.h"
#include "bench/sparse/peer.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <stdlib.h>

static struct {
    cublasHandle_t blas;
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    cudaDataType type;
    bool single, failed;
    int n;
    size_t stride;
    char *vectors;
    void *starts, *columns, *values, *workspace;
} gpu;

/* All three libraries' success is 0. */
#define CHECK(call) (gpu.failed = (int)(call) != 0 || gpu.failed)

union scalar {
    _Alignas(16) double complex twice;
    float complex single;
};

static union scalar scalar(double complex z)
{
    return gpu.single ? (union scalar){.single = (float complex)z} : (union scalar){.twice = z};
}

#define SCALAR(z) ((union scalar[]){scalar(z)})

static void *vector(int k)
{
    return gpu.vectors + (size_t)k * gpu.stride;
}

static void copy_bytes(void *to, const void *from, size_t bytes)
{
    CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

#define SPMV_ARGUMENTS                                                                             \
    gpu.sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, SCALAR(1), gpu.a, gpu.x, SCALAR(0), gpu.y,       \
        gpu.type, CUSPARSE_SPMV_ALG_DEFAULT

static void product(int x, int y)
{
    CHECK(NVIDIA(cusparseDnVecSetValues)(gpu.x, vector(x)));
    CHECK(NVIDIA(cusparseDnVecSetValues)(gpu.y, vector(y)));
    CHECK(NVIDIA(cusparseSpMV)(SPMV_ARGUMENTS, gpu.workspace));
}

static double complex dot(int x, int y)
{
    union scalar sum = {0};
    CHECK(NVIDIA(cublasDotcEx)(gpu.blas, gpu.n, vector(x), gpu.type, 1, vector(y), gpu.type, 1,
                               &sum, gpu.type, gpu.type));
    return gpu.single ? sum.single : sum.twice;
}

static void axpy(double complex alpha, int x, int y)
{
    CHECK(NVIDIA(cublasAxpyEx)(gpu.blas, gpu.n, SCALAR(alpha), gpu.type, vector(x), gpu.type, 1,
                               vector(y), gpu.type, 1, gpu.type));
}

static void scale(double complex alpha, int x)
{
    CHECK(NVIDIA(cublasScalEx)(gpu.blas, gpu.n, SCALAR(alpha), gpu.type, vector(x), gpu.type, 1,
                               gpu.type));
}

static void copy(int from, int to)
{
    CHECK(cudaMemcpyAsync(vector(to), vector(from), gpu.stride, cudaMemcpyDeviceToDevice, NULL));
}

static int wait_for_gpu(void)
{
    return CHECK(cudaStreamSynchronize(NULL))
               ? complain(NO_RESOURCES, "a call of cuSPARSE, cuBLAS or CUDA failed: %s",
                          cudaGetErrorString(cudaGetLastError()))
               : SUCCESS;
}

static void close_peer(void)
{
    void *const arrays[] = {gpu.vectors, gpu.starts, gpu.columns, gpu.values, gpu.workspace};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        cudaFree(arrays[k]);
}

static void *uploaded(const void *array, size_t bytes)
{
    void *copy = NULL;
    if (!CHECK(cudaMalloc(&copy, bytes + 1)))
        copy_bytes(copy, array, bytes);
    return copy;
}

static void describe_matrix(const struct sparse *a, const void *values, size_t entry)
{
    int32_t *starts = calloc((size_t)a->rows + 1, sizeof *starts);
    size_t bytes = 0;
    for (int64_t i = 0; i <= a->rows && starts; i++)
        starts[i] = (int32_t)a->starts[i];
    gpu.starts = CHECK(!starts) ? NULL : uploaded(starts, (size_t)(a->rows + 1) * sizeof *starts);
    free(starts);
    gpu.columns = uploaded(a->columns, (size_t)a->count * sizeof *a->columns);
    gpu.values = uploaded(values, (size_t)a->count * entry);
    if (gpu.failed ||
        CHECK(NVIDIA(cusparseCreateCsr)(&gpu.a, a->rows, a->cols, a->count, gpu.starts, gpu.columns,
                                        gpu.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                        CUSPARSE_INDEX_BASE_ZERO, gpu.type)) ||
        CHECK(NVIDIA(cusparseCreateDnVec)(&gpu.x, a->cols, vector(0), gpu.type)) ||
        CHECK(NVIDIA(cusparseCreateDnVec)(&gpu.y, a->rows, vector(1), gpu.type)) ||
        CHECK(NVIDIA(cusparseSpMV_bufferSize)(SPMV_ARGUMENTS, &bytes)) ||
        CHECK(cudaMalloc(&gpu.workspace, bytes + 1)))
        return;
    CHECK(NVIDIA(cusparseSpMV_preprocess)(SPMV_ARGUMENTS, gpu.workspace));
}

int open_cusparse_peer(const struct sparse *a, const void *values, bool single,
                       const struct peer **peer)
{
    static const struct peer table = {vector, copy_bytes, product,      dot,       axpy,
                                      scale,  copy,       wait_for_gpu, close_peer};
    const size_t entry = sparse_parts(a) * (single ? sizeof(float) : sizeof(double));
    if (a->count > INT32_MAX)
        return complain(BAD_INPUT, "on a GPU the benchmark takes %d entries at most", INT32_MAX);
    gpu.single = single;
    gpu.type = a->is_complex ? (single ? CUDA_C_32F : CUDA_C_64F)
               : single      ? CUDA_R_32F
                             : CUDA_R_64F;
    gpu.n = (int)a->rows;
    gpu.stride = ((size_t)(a->rows > a->cols ? a->rows : a->cols) * entry / 256 + 1) * 256;
    *peer = &table;
    if (!CHECK(cudaMalloc((void **)&gpu.vectors, PEER_VECTORS * gpu.stride)) &&
        !CHECK(NVIDIA(cublasCreate)(&gpu.blas)) && !CHECK(NVIDIA(cusparseCreate)(&gpu.sparse)))
        describe_matrix(a, values, entry);
    return wait_for_gpu();
}

double gpu_copy_rate(void)
{
    enum { BYTES = 1 << 29, COPIES = 20 };
    char *memory = NULL;
    double start = 0;
    if (cudaMalloc((void **)&memory, 2 * (size_t)BYTES))
        return 0;
    for (int k = -1; k < COPIES; k++) {
        start = k == 0 && !cudaDeviceSynchronize() ? wall_seconds() : start;
        cudaMemcpyAsync(memory, memory + BYTES, BYTES, cudaMemcpyDeviceToDevice, NULL);
    }
    const double rate =
        cudaDeviceSynchronize() ? 0 : 2.0 * BYTES * COPIES / (wall_seconds() - start);
    cudaFree(memory);
    return rate;
}
