#include "scheduler/data/release.h"

#include "scheduler/base/error.h"
#include "scheduler/data/handle.h"

#include <pthread.h>
#include <starpu.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static STAILQ_HEAD(, datum) idle = STAILQ_HEAD_INITIALIZER(idle);
static pthread_t thread;
static bool running;

static void count_down(struct release *release)
{
    if (--release->left == 0)
        release->done(release);
}

/* A thread of its own, because StarPU's callbacks may not unregister. */
static void *unregister_idle_data(void *unused)
{
    pthread_mutex_lock(&lock);
    while (running) {
        struct datum *datum = STAILQ_FIRST(&idle);
        if (!datum) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&idle, idle);
        pthread_mutex_unlock(&lock);
        datum_unregister(datum, datum->release->bring_home);
        count_down(datum->release);
        pthread_mutex_lock(&lock);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

int release_thread_start(void)
{
    pthread_mutex_lock(&lock);
    running = pthread_create(&thread, NULL, unregister_idle_data, NULL) == 0;
    pthread_mutex_unlock(&lock);
    return running ? 0 : set_error(TEGULA_ERROR_SYSTEM, "no thread can be started");
}

void release_thread_stop(void)
{
    pthread_mutex_lock(&lock);
    const bool was_running = running;
    running = false;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
    if (was_running)
        pthread_join(thread, NULL);
}

static void on_idle(void *argument)
{
    struct datum *datum = argument;
    starpu_data_release_on_node(datum->handle, STARPU_ACQUIRE_NO_NODE);
    pthread_mutex_lock(&lock);
    STAILQ_INSERT_TAIL(&idle, datum, idle);
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

void release_after_tasks(struct release *release, struct datum data[], int64_t count)
{
    release->left = 1;
    for (struct datum *datum = data; datum < data + count; datum++) {
        if (!datum->handle)
            continue;
        release->left++;
        datum->release = release;
        if (release->bring_home)
            datum_send_home(datum);
        starpu_data_acquire_on_node_cb(datum->handle, STARPU_ACQUIRE_NO_NODE, STARPU_RW, on_idle,
                                       datum);
    }
    count_down(release);
}
