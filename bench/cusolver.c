/* The cuSOLVER peer at its best: handles, the GPU's copy of the matrix and all workspace exist
 * before the clock starts; pageable memory is pinned first, which beats copying from it; and
 * Cholesky moves only its triangle. */
#include "bench/gpu.h"
#include "bench/nvidia.h"

#include <cusolverDn.h>
#include <stdlib.h>
#include <string.h>

enum { TRIANGLE_STRIP = 256 };

static struct {
    const struct method *method;
    cusolverDnHandle_t handle;
    cublasHandle_t blas;
    cusolverDnParams_t params;
    enum precision precision;
    cudaDataType type;
    int m, n;
    void *a, *own_copy, *work, *host_work;
    void *side, *b; /* pivots or tau, and a right-hand side */
    size_t work_bytes, host_work_bytes;
    int *info;
} peer;

/* Both return a status of cuSOLVER, cuBLAS or CUDA. */
struct method {
    const char *name;
    enum { WHOLE, LOWER, FACTORS, NOTHING } moves;
    int (*query)(void);
    int (*run)(struct problem *);
};

#define TYPED(prefix, real_name, complex_name, ...)                                                \
    (peer.precision == S   ? NVIDIA(prefix##S##real_name)(__VA_ARGS__)                             \
     : peer.precision == D ? NVIDIA(prefix##D##real_name)(__VA_ARGS__)                             \
     : peer.precision == C ? NVIDIA(prefix##C##complex_name)(__VA_ARGS__)                          \
                           : NVIDIA(prefix##Z##complex_name)(__VA_ARGS__))
#define MATRIX peer.type, peer.a, peer.m
#define WORKSPACE peer.work, peer.work_bytes, peer.host_work, peer.host_work_bytes

static size_t bytes(int entries)
{
    return (size_t)entries * entry_size(peer.precision);
}

static int fetch(void *host, const void *device, size_t count)
{
    return cudaMemcpy(host, device, count, cudaMemcpyDefault);
}

static int potrf_query(void)
{
    return NVIDIA(cusolverDnXpotrf_bufferSize)(peer.handle, peer.params, CUBLAS_FILL_MODE_LOWER,
                                               peer.n, MATRIX, peer.type, &peer.work_bytes,
                                               &peer.host_work_bytes);
}

static int potrf_run(struct problem *p)
{
    (void)p;
    return NVIDIA(cusolverDnXpotrf)(peer.handle, peer.params, CUBLAS_FILL_MODE_LOWER, peer.n,
                                    MATRIX, peer.type, WORKSPACE, peer.info);
}

static int getrf_query(void)
{
    return NVIDIA(cusolverDnXgetrf_bufferSize)(peer.handle, peer.params, peer.m, peer.n, MATRIX,
                                               peer.type, &peer.work_bytes, &peer.host_work_bytes);
}

/* Its pivots have 64 bits, of which the lower halves are fetched. */
static int getrf_run(struct problem *p)
{
    return NVIDIA(cusolverDnXgetrf)(peer.handle, peer.params, peer.m, peer.n, MATRIX, peer.side,
                                    peer.type, WORKSPACE, peer.info) ||
           cudaMemcpy2DAsync(peer.b, sizeof(int), peer.side, sizeof(int64_t), sizeof(int),
                             (size_t)peer.n, cudaMemcpyDefault, NULL) ||
           fetch(p->side.values, peer.b, (size_t)peer.n * sizeof(int));
}

static int geqrf_query(void)
{
    return NVIDIA(cusolverDnXgeqrf_bufferSize)(peer.handle, peer.params, peer.m, peer.n, MATRIX,
                                               peer.type, peer.side, peer.type, &peer.work_bytes,
                                               &peer.host_work_bytes);
}

static int geqrf_run(struct problem *p)
{
    return NVIDIA(cusolverDnXgeqrf)(peer.handle, peer.params, peer.m, peer.n, MATRIX, peer.type,
                                    peer.side, peer.type, WORKSPACE, peer.info) ||
           fetch(p->side.values, peer.side, bytes(peer.n));
}

/* The older routines count their workspace in entries. */
static int older_entries;

static int also_for_geqrf(int status)
{
    status = status || geqrf_query();
    peer.work_bytes =
        peer.work_bytes > bytes(older_entries) ? peer.work_bytes : bytes(older_entries);
    return status;
}

static cublasOperation_t adjoint(void)
{
    return peer.precision >= C ? CUBLAS_OP_C : CUBLAS_OP_T;
}

static int gels_query(void)
{
    return also_for_geqrf(TYPED(cusolverDn, ormqr_bufferSize, unmqr_bufferSize, peer.handle,
                                CUBLAS_SIDE_LEFT, adjoint(), peer.m, 1, peer.n, peer.a, peer.m,
                                peer.side, peer.b, peer.m, &older_entries));
}

static int gels_run(struct problem *p)
{
    return fetch(peer.b, p->b.values, bytes(peer.m)) || geqrf_run(p) ||
           TYPED(cusolverDn, ormqr, unmqr, peer.handle, CUBLAS_SIDE_LEFT, adjoint(), peer.m, 1,
                 peer.n, peer.a, peer.m, peer.side, peer.b, peer.m, peer.work, older_entries,
                 peer.info) ||
           TYPED(cublas, trsv, trsv, peer.blas, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                 CUBLAS_DIAG_NON_UNIT, peer.n, peer.a, peer.m, peer.b, 1) ||
           fetch(p->b.values, peer.b, bytes(peer.n));
}

static int orthogonalize_query(void)
{
    return also_for_geqrf(TYPED(cusolverDn, orgqr_bufferSize, ungqr_bufferSize, peer.handle, peer.m,
                                peer.n, peer.n, peer.a, peer.m, peer.side, &older_entries));
}

static int orthogonalize_run(struct problem *p)
{
    return geqrf_run(p) ||
           cudaMemcpy2DAsync(p->r.values, bytes(peer.n), peer.a, bytes(peer.m), bytes(peer.n),
                             (size_t)peer.n, cudaMemcpyDefault, NULL) ||
           TYPED(cusolverDn, orgqr, ungqr, peer.handle, peer.m, peer.n, peer.n, peer.a, peer.m,
                 peer.side, peer.work, older_entries, peer.info);
}

static cudaDataType real_type(void)
{
    return peer.precision == S || peer.precision == C ? CUDA_R_32F : CUDA_R_64F;
}

static int fetch_values(struct problem *p)
{
    return fetch(p->side.values, peer.side, bytes(peer.n) / (peer.precision >= C ? 2 : 1));
}

static cusolverEigMode_t mode_of(const struct problem *p)
{
    return p->values_only ? CUSOLVER_EIG_MODE_NOVECTOR : CUSOLVER_EIG_MODE_VECTOR;
}

static int heevd_query(void)
{
    return NVIDIA(cusolverDnXsyevd_bufferSize)(
        peer.handle, peer.params, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, peer.m, MATRIX,
        real_type(), peer.side, peer.type, &peer.work_bytes, &peer.host_work_bytes);
}

static int heevd_run(struct problem *p)
{
    return NVIDIA(cusolverDnXsyevd)(peer.handle, peer.params, mode_of(p), CUBLAS_FILL_MODE_LOWER,
                                    peer.m, MATRIX, real_type(), peer.side, peer.type, WORKSPACE,
                                    peer.info) ||
           fetch_values(p);
}

#define PENCIL_ARGUMENTS(mode)                                                                     \
    peer.handle, CUSOLVER_EIG_TYPE_1, mode, CUBLAS_FILL_MODE_LOWER, peer.m, peer.a, peer.m,        \
        (void *)((char *)peer.a + bytes(peer.m) * (size_t)peer.m), peer.m, peer.side

static int hegvd_query(void)
{
    const int status = TYPED(cusolverDn, sygvd_bufferSize, hegvd_bufferSize,
                             PENCIL_ARGUMENTS(CUSOLVER_EIG_MODE_VECTOR), &older_entries);
    peer.work_bytes = bytes(older_entries);
    return status;
}

static int hegvd_run(struct problem *p)
{
    return TYPED(cusolverDn, sygvd, hegvd, PENCIL_ARGUMENTS(mode_of(p)), peer.work, older_entries,
                 peer.info) ||
           fetch_values(p);
}

#define FACTOR(index, ld) peer.type, (char *)peer.a + (index)*bytes(peer.m) * (size_t)peer.n, ld
#define SVD_ARGUMENTS                                                                              \
    peer.m, peer.n, MATRIX, real_type(), peer.side, FACTOR(1, peer.m), FACTOR(2, peer.n), peer.type

static int gesvdp_query(void)
{
    return NVIDIA(cusolverDnXgesvdp_bufferSize)(peer.handle, peer.params, CUSOLVER_EIG_MODE_VECTOR,
                                                1, SVD_ARGUMENTS, &peer.work_bytes,
                                                &peer.host_work_bytes);
}

static int gesvdp_run(struct problem *p)
{
    p->gave_v = true;
    return NVIDIA(cusolverDnXgesvdp)(peer.handle, peer.params, mode_of(p), 1, SVD_ARGUMENTS,
                                     WORKSPACE, peer.info, &(double){0}) ||
           fetch_values(p);
}

static int gesvd_query(void)
{
    return NVIDIA(cusolverDnXgesvd_bufferSize)(peer.handle, peer.params, 'S', 'S', SVD_ARGUMENTS,
                                               &peer.work_bytes, &peer.host_work_bytes);
}

static int gesvd_run(struct problem *p)
{
    const signed char job = p->values_only ? 'N' : 'S';
    return NVIDIA(cusolverDnXgesvd)(peer.handle, peer.params, job, job, SVD_ARGUMENTS, WORKSPACE,
                                    peer.info) ||
           fetch_values(p);
}

static int no_query(void)
{
    return 0;
}

#define ONE constant(peer.precision, 1)
#define ZERO constant(peer.precision, 0)

static int gemm_run(struct problem *p)
{
    return TYPED(cublas, gemm, gemm, peer.blas, CUBLAS_OP_N, CUBLAS_OP_N, peer.m, peer.m, peer.m,
                 ONE, square_at(p->host, peer.a, 1), peer.m, square_at(p->host, peer.a, 2), peer.m,
                 ZERO, peer.a, peer.m);
}

static int gemv_run(struct problem *p)
{
    return TYPED(cublas, gemv, gemv, peer.blas, CUBLAS_OP_N, peer.m, peer.m, ONE, peer.a, peer.m,
                 vector_at(p->host, peer.a, 0), 1, ZERO, vector_at(p->host, peer.a, 1), 1);
}

static int symv_run(struct problem *p)
{
    return TYPED(cublas, symv, hemv, peer.blas, CUBLAS_FILL_MODE_LOWER, peer.m, ONE, peer.a, peer.m,
                 vector_at(p->host, peer.a, 0), 1, ZERO, vector_at(p->host, peer.a, 1), 1);
}

static int trsv_run(struct problem *p)
{
    return TYPED(cublas, trsv, trsv, peer.blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                 CUBLAS_DIAG_NON_UNIT, peer.m, peer.a, peer.m, vector_at(p->host, peer.a, 0), 1);
}

static const struct method methods[] = {
    {"potrf", LOWER, potrf_query, potrf_run},
    {"getrf", WHOLE, getrf_query, getrf_run},
    {"getrf_incpiv", WHOLE, getrf_query, getrf_run},
    {"geqrf", WHOLE, geqrf_query, geqrf_run},
    {"gels", WHOLE, gels_query, gels_run},
    {"orthogonalize", WHOLE, orthogonalize_query, orthogonalize_run},
    {"gemm", NOTHING, no_query, gemm_run},
    {"gemv", NOTHING, no_query, gemv_run},
    {"symv", NOTHING, no_query, symv_run},
    {"trsv", NOTHING, no_query, trsv_run},
    {"heevd", WHOLE, heevd_query, heevd_run},
    {"hegvd", WHOLE, hegvd_query, hegvd_run},
    {"gesdd", FACTORS, gesvdp_query, gesvdp_run},
    {"gesvd", FACTORS, gesvd_query, gesvd_run},
};

int cublas_move(const struct problem *p, bool before)
{

    if (p->memory != DEVICE &&
        fetch(before ? peer.a : p->a, before ? p->a : peer.a, array_bytes(p->host)))
        return complain(NO_RESOURCES, "cannot copy the matrices for cuBLAS");
    return SUCCESS;
}

static cudaError_t move(struct array host, void *to, const void *from)
{
    const size_t first = bytes(peer.m) * (size_t)peer.n;
    if (peer.method->moves == FACTORS && to == peer.a)
        return cudaMemcpyAsync(to, from, first, cudaMemcpyDefault, NULL);
    if (peer.method->moves == FACTORS)
        return cudaMemcpyAsync((char *)to + first, (const char *)from + first,
                               array_bytes(host) - first, cudaMemcpyDefault, NULL);
    if (peer.method->moves == WHOLE)
        return cudaMemcpyAsync(to, from, array_bytes(host), cudaMemcpyDefault, NULL);
    const size_t size = entry_size(host.precision), pitch = (size_t)host.rows * size;
    cudaError_t error = cudaSuccess;
    for (int64_t j = 0; j < host.cols && !error; j += TRIANGLE_STRIP) {
        const size_t offset = (size_t)j * (pitch + size);
        const int64_t width = host.cols - j < TRIANGLE_STRIP ? host.cols - j : TRIANGLE_STRIP;
        error = cudaMemcpy2DAsync((char *)to + offset, pitch, (const char *)from + offset, pitch,
                                  (size_t)(host.rows - j) * size, (size_t)width, cudaMemcpyDefault,
                                  NULL);
    }
    return error;
}

static int run(struct problem *p)
{
    int info = 0;
    const bool copies = p->memory != DEVICE && peer.method->moves != NOTHING,
               pins = copies && p->memory == PAGEABLE;
    const bool failed = (pins && cudaHostRegister(p->a, array_bytes(p->host), 0)) ||
                        (copies && move(p->host, peer.a, p->a)) || peer.method->run(p) ||
                        (copies && move(p->host, p->a, peer.a)) ||
                        cudaMemcpy(&info, peer.info, sizeof info, cudaMemcpyDefault) ||
                        (pins && cudaHostUnregister(p->a));
    return failed ? -1 : info;
}

int cusolver_open(const char *routine, const struct problem *problem, contestant **call)
{
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    for (size_t m = 0; m < sizeof methods / sizeof *methods; m++)
        if (strcmp(methods[m].name, routine) == 0)
            peer.method = &methods[m];
    peer.type = types[problem->host.precision];
    peer.precision = problem->host.precision;
    peer.m = (int)problem->host.rows;
    peer.n = (int)problem->n;
    *call = run;
    if (NVIDIA(cusolverDnCreate)(&peer.handle) || NVIDIA(cusolverDnCreateParams)(&peer.params) ||
        NVIDIA(cublasCreate)(&peer.blas))
        return complain(NO_RESOURCES, "cuSOLVER cannot start: no usable GPU (see `tegula info`)");
    const bool placed =
        problem->memory == DEVICE || !cudaMalloc(&peer.own_copy, array_bytes(problem->host));
    peer.a = problem->memory == DEVICE ? problem->a : peer.own_copy;
    const size_t column = (size_t)peer.m * sizeof(double complex);
    if (!placed || cudaMalloc(&peer.side, column) || cudaMalloc(&peer.b, column) ||
        peer.method->query() || cudaMalloc(&peer.work, peer.work_bytes + 1) ||
        !(peer.host_work = malloc(peer.host_work_bytes + 1)) ||
        cudaMalloc((void **)&peer.info, sizeof(int)) || cudaMemset(peer.info, 0, sizeof(int)))
        return complain(NO_RESOURCES, "cuSOLVER has no room for this problem on the GPU");
    return SUCCESS;
}

void cusolver_close(void)
{
    if (!peer.handle)
        return;
    cudaFree(peer.own_copy);
    cudaFree(peer.work);
    cudaFree(peer.info);
    cudaFree(peer.side);
    cudaFree(peer.b);
    NVIDIA(cublasDestroy)(peer.blas);
    free(peer.host_work);
    NVIDIA(cusolverDnDestroyParams)(peer.params);
    NVIDIA(cusolverDnDestroy)(peer.handle);
}
