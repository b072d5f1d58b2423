/* The cuSOLVER peer at its best: handles, the GPU's copy of the matrix and all workspace exist
 * before the clock starts; pageable memory is pinned first, which beats copying from it; and
 * Cholesky moves only its triangle. */
#include "bench/gpu.h"

#include <cusolverDn.h>
#include <stdlib.h>
#include <string.h>

enum { TRIANGLE_STRIP = 256 };

static struct {
    const struct method *method;
    cusolverDnHandle_t handle;
    cusolverDnParams_t params;
    cudaDataType type;
    int64_t m, n;
    void *a, *own_copy, *work, *host_work;
    size_t work_bytes, host_work_bytes;
    int *info;
} peer;

/* Both return a cuSOLVER or CUDA status. */
struct method {
    const char *name;
    bool lower_only;
    int (*query)(void);
    int (*run)(struct problem *);
};

static int potrf_query(void)
{
    return cusolverDnXpotrf_bufferSize(peer.handle, peer.params, CUBLAS_FILL_MODE_LOWER, peer.n,
                                       peer.type, peer.a, peer.m, peer.type, &peer.work_bytes,
                                       &peer.host_work_bytes);
}

static int potrf_run(struct problem *p)
{
    (void)p;
    return cusolverDnXpotrf(peer.handle, peer.params, CUBLAS_FILL_MODE_LOWER, peer.n, peer.type,
                            peer.a, peer.m, peer.type, peer.work, peer.work_bytes, peer.host_work,
                            peer.host_work_bytes, peer.info);
}

static const struct method methods[] = {
    {"potrf", true, potrf_query, potrf_run},
};

static cudaError_t move(struct array host, void *to, const void *from)
{
    if (!peer.method->lower_only)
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
    const bool copies = p->memory != DEVICE, pins = p->memory == PAGEABLE;
    const bool failed = (pins && cudaHostRegister(p->a, array_bytes(p->host), 0)) ||
                        (copies && move(p->host, peer.a, p->a)) || peer.method->run(p) ||
                        (copies && move(p->host, p->a, peer.a)) ||
                        cudaMemcpy(&info, peer.info, sizeof info, cudaMemcpyDefault) ||
                        (pins && cudaHostUnregister(p->a));
    return failed ? -1 : info;
}

int cusolver_open(const struct routine *routine, const struct problem *p, contestant **contest)
{
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    for (size_t m = 0; m < sizeof methods / sizeof *methods; m++)
        if (strcmp(methods[m].name, routine->name) == 0)
            peer.method = &methods[m];
    peer.type = types[p->host.precision];
    peer.m = p->host.rows;
    peer.n = p->host.cols;
    *contest = run;
    if (cusolverDnCreate(&peer.handle) || cusolverDnCreateParams(&peer.params))
        return complain(NO_RESOURCES, "cuSOLVER cannot start: no usable GPU (see `tegula info`)");
    const bool placed = p->memory == DEVICE || !cudaMalloc(&peer.own_copy, array_bytes(p->host));
    peer.a = p->memory == DEVICE ? p->a : peer.own_copy;
    if (!placed || peer.method->query() || cudaMalloc(&peer.work, peer.work_bytes + 1) ||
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
    free(peer.host_work);
    cusolverDnDestroyParams(peer.params);
    cusolverDnDestroy(peer.handle);
}
