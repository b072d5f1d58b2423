#include "scheduler/runtime/worker_streams.h"

#include "scheduler/machine/gpu.h"

#include <starpu.h>

/* More than the tasks that StarPU keeps in flight on one worker: its STARPU_MAX_PIPELINE is 4. */
enum { INFO_WORDS = 8 };

static struct stream {
    void *urgent, *done; /* a stream and an event; NULL where StarPU's own stream serves */
    int64_t *info;
    unsigned tasks;
} streams[STARPU_NMAXWORKERS];

static void *starpu_stream(void)
{
#ifdef STARPU_USE_CUDA
    return starpu_cuda_get_local_stream();
#else
    return NULL;
#endif
}

bool worker_stream_open(int worker, int ordinal, enum lane lane)
{
    struct stream *s = &streams[worker];
    gpu_select(ordinal);
    return (s->info = gpu_pinned_allocate(INFO_WORDS * sizeof *s->info)) &&
           (lane == BULK || ((s->urgent = gpu_stream_create(URGENCIES - 1)) &&
                             (s->done = gpu_event_create(false))));
}

void worker_stream_close(int worker)
{
    struct stream *s = &streams[worker];
    gpu_event_destroy(s->done);
    gpu_stream_destroy(s->urgent);
    gpu_pinned_free(s->info);
    *s = (struct stream){0};
}

void *worker_stream_begin(int worker, int64_t **info)
{
    struct stream *s = &streams[worker];
    *info = &s->info[s->tasks++ % INFO_WORDS];
    **info = 0;
    return s->urgent ? s->urgent : starpu_stream();
}

const char *worker_stream_end(int worker)
{
    const struct stream *s = &streams[worker];
    if (!s->urgent)
        return NULL;
    const char *complaint = gpu_event_record(s->done, s->urgent);
    if (!complaint)
        complaint = gpu_stream_wait_event(starpu_stream(), s->done);
    if (complaint) /* or StarPU would hand the tiles on while kernels use them */
        gpu_stream_synchronize(s->urgent);
    return complaint;
}
