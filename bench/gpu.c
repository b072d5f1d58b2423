#include "bench/gpu.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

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

struct watch {
    atomic_bool ended;
    size_t least_free;
};

static void look(struct watch *w)
{
    size_t free_bytes = 0, total = 0;
    if (cudaMemGetInfo(&free_bytes, &total) == cudaSuccess && free_bytes < w->least_free)
        w->least_free = free_bytes;
}

static void *keep_looking(void *watch)
{
    for (struct watch *w = watch; !w->ended; look(w))
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return NULL;
}

int gpu_watch(contestant *call, struct problem *problem, int64_t *taken)
{
    struct watch w = {false, SIZE_MAX};
    pthread_t thread = 0;
    look(&w);
    const size_t before = w.least_free;
    const bool watched = pthread_create(&thread, NULL, keep_looking, &w) == 0;
    const int status = call(problem);
    w.ended = true;
    if (watched)
        pthread_join(thread, NULL);
    *taken = (int64_t)((before - w.least_free) >> 20);
    return status;
}

const char *gpu_name(void)
{
    static struct cudaDeviceProp properties;
    return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "none";
}
