#include "scheduler/cluster/received.h"

#include "scheduler/data/release.h"
#include "scheduler/machine/host.h"

#include <stdlib.h>

/* Submission runs this many steps ahead, or more while their copies are this small. */
enum { STEPS_AHEAD = 2 };
static const int64_t NEGLIGIBLE_BYTES = 32 * MEBIBYTE;

struct received {
    struct datum datum; /* first */
    struct release release;
    void *memory;
    struct group *group;
    int64_t step;
    TAILQ_ENTRY(received) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
static TAILQ_HEAD(, received) dropped = TAILQ_HEAD_INITIALIZER(dropped); /* but still in use */
static int64_t dropped_bytes, step;

static void on_released(struct release *release)
{
    struct received *copy = CONTAINER_OF(release, struct received, release);
    host_free_message(copy->memory, (size_t)buffer_bytes(&copy->datum.home));
    pthread_mutex_lock(&lock);
    TAILQ_REMOVE(&dropped, copy, link);
    dropped_bytes -= buffer_bytes(&copy->datum.home);
    pthread_cond_signal(&freed);
    pthread_mutex_unlock(&lock);
    group_task_done(copy->group);
    free(copy);
}

struct datum *received_create(const struct context *context, const struct datum *original)
{
    struct received *copy = calloc(1, sizeof *copy);
    if (!copy)
        return NULL;
    struct buffer *home = &copy->datum.home;
    *home = original->home;
    copy->release.done = on_released;
    copy->memory = host_allocate_message((size_t)buffer_bytes(home));
    if (copy->memory)
        home->data = copy->memory;
    else
        context_fail(context,
                     set_error(TEGULA_ERROR_MEMORY, "there is no memory for another rank's tile"));
    return &copy->datum;
}

void received_drop(const struct context *context, struct datum *datum)
{
    struct received *copy = (struct received *)datum;
    copy->group = context->group;
    group_add_task(context->group);
    pthread_mutex_lock(&lock);
    copy->step = step;
    TAILQ_INSERT_TAIL(&dropped, copy, link);
    dropped_bytes += buffer_bytes(&datum->home);
    pthread_mutex_unlock(&lock);
    release_after_tasks(&copy->release, datum, 1);
}

void received_end_step(void)
{
    pthread_mutex_lock(&lock);
    step++;
    while (dropped_bytes > NEGLIGIBLE_BYTES && TAILQ_FIRST(&dropped)->step < step - STEPS_AHEAD)
        pthread_cond_wait(&freed, &lock);
    pthread_mutex_unlock(&lock);
}
