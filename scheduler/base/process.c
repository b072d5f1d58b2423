#include "scheduler/base/process.h"

#include "scheduler/base/common.h"

#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In seconds. An exit handler of the application's may still want tasks run, so the pause ends. */
static const double EXIT_PAUSE = 1;

static atomic_bool forked, exiting;
static atomic_int gpu_bodies;
static _Atomic double paused_until;
static _Thread_local int task_depth;
static _Thread_local bool runs_exit_handlers;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* CUDA's libraries register exit handlers as they are used, so some run before ours, and no thread
 * may be inside those libraries then. The main thread's destructors run before any handler. */
static void pause_gpu_bodies(void *unused)
{
    (void)unused;

    runs_exit_handlers = true;
    paused_until = seconds_now() + EXIT_PATIENCE;
    while (gpu_bodies > 0 && !forked && seconds_now() < paused_until)
        usleep(1000);
    paused_until = seconds_now() + EXIT_PAUSE;
}

__attribute__((constructor)) static void watch_main_thread(void)
{
    if (syscall(SYS_gettid) == getpid())
        __cxa_thread_atexit_impl(pause_gpu_bodies, NULL, &__dso_handle);
}

void process_mark_forked(void)
{
    forked = true;
}

void process_mark_exiting(void)
{
    exiting = true;
}

bool process_is_forked(void)
{
    return forked;
}

bool process_is_exiting(void)
{
    return exiting;
}

void task_body_begin(bool on_gpu)
{
    task_depth++;
    if (!on_gpu)
        return;
    gpu_bodies++;
    while (paused_until > 0 && seconds_now() < paused_until && !exiting && !runs_exit_handlers) {
        gpu_bodies--;
        usleep(1000);
        gpu_bodies++;
    }
}

void task_body_end(bool on_gpu)
{
    task_depth--;
    if (on_gpu)
        gpu_bodies--;
}

bool is_inside_task(void)
{
    return task_depth > 0;
}
