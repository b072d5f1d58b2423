#include "scheduler/gpu.h"

#include <starpu.h>

/* More than the tasks that StarPU keeps in flight on one worker. */
enum { INFO_WORDS = 8 };

static struct stream {
    cudaStream_t urgent; /* NULL where StarPU's own stream serves */
    cudaEvent_t done;
    int64_t *info;
    unsigned tasks;
} streams[STARPU_NMAXWORKERS];

bool gpu_worker_open(int worker, int ordinal, bool urgent)
{
    struct stream *s = &streams[worker];
    int lowest = 0, highest = 0;
    gpu_select(ordinal);
    if (cudaHostAlloc((void **)&s->info, INFO_WORDS * sizeof *s->info, cudaHostAllocPortable) !=
        cudaSuccess)
        return false;
    return !urgent || (cudaDeviceGetStreamPriorityRange(&lowest, &highest) == cudaSuccess &&
                       cudaStreamCreateWithPriority(&s->urgent, cudaStreamNonBlocking, highest) ==
                           cudaSuccess &&
                       cudaEventCreateWithFlags(&s->done, cudaEventDisableTiming) == cudaSuccess);
}

void gpu_worker_close(int worker)
{
    struct stream *s = &streams[worker];
    if (s->done)
        cudaEventDestroy(s->done);
    if (s->urgent)
        cudaStreamDestroy(s->urgent);
    if (s->info)
        cudaFreeHost(s->info);
    *s = (struct stream){0};
}

void *gpu_task_begin(int worker, int64_t **info)
{
    struct stream *s = &streams[worker];
    *info = &s->info[s->tasks++ % INFO_WORDS];
    **info = 0;
    return s->urgent ? s->urgent : starpu_cuda_get_local_stream();
}

void gpu_task_end(int worker)
{
    const struct stream *s = &streams[worker];
    if (s->urgent) {
        cudaEventRecord(s->done, s->urgent);
        cudaStreamWaitEvent(starpu_cuda_get_local_stream(), s->done, 0);
    }
}
