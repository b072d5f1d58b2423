#include "bench/gpu.h"

#include <cuda_runtime_api.h>

static int check(cudaError_t error, const char *what)
{
    return error == cudaSuccess
               ? SUCCESS
               : complain(NO_RESOURCES, "cannot %s: %s", what, cudaGetErrorString(error));
}

int gpu_place(struct problem *p)
{
    p->a = p->host.values;
    if (p->memory == PAGEABLE)
        return SUCCESS;
    const int status =
        check(cudaHostRegister(p->host.values, array_bytes(p->host), cudaHostRegisterPortable),
              "pin the matrix for a GPU");
    return status || p->memory == PINNED
               ? status
               : check(cudaMalloc(&p->a, array_bytes(p->host)), "allocate the matrix on a GPU");
}

void gpu_unplace(struct problem *p)
{
    if (p->memory == DEVICE && p->a != p->host.values)
        cudaFree(p->a);
    if (p->memory != PAGEABLE && p->a)
        cudaHostUnregister(p->host.values);
}

int gpu_upload(const struct problem *p)
{
    return p->memory != DEVICE
               ? SUCCESS
               : check(cudaMemcpy(p->a, p->host.values, array_bytes(p->host), cudaMemcpyDefault),
                       "upload the matrix");
}

int gpu_download(const struct problem *p)
{
    return p->memory != DEVICE
               ? SUCCESS
               : check(cudaMemcpy(p->host.values, p->a, array_bytes(p->host), cudaMemcpyDefault),
                       "download the matrix");
}

const char *gpu_name(void)
{
    static struct cudaDeviceProp properties;
    return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "none";
}
