#include "blas/library.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const char *openblas_get_config(void);
const char *openblas_get_corename(void);
int openblas_get_parallel(void);
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);
int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);
__attribute__((weak)) /* a build without threads lacks it */
int gotoblas_pthread(int threads, void (*work)(void *), void *arguments, int stride);

enum { BUFFER = 130 << 20 };

static sem_t free_places;
static int most_callers;
static atomic_int callers, most_threads, started_threads = 1;
static atomic_flag is_pool_taken = ATOMIC_FLAG_INIT; /* to start threads, or for a share */
static _Thread_local int allowed_threads;
static char description[128];

static void free_all_places(void)
{
    sem_init(&free_places, 0, (unsigned)most_callers);
}

/* A child has none of its parent's threads. */
static void after_fork(void)
{
    free_all_places();
    callers = 0;
    most_threads = started_threads = 1;
}

/* It has a fixed number of buffers. A build without threads does not lock them. */
static void set_up(void)
{
    const char *config = openblas_get_config(), *field = strstr(config, "MAX_THREADS=");
    const int threads = field ? (int)strtol(strchr(field, '=') + 1, NULL, 10) : 0;
    most_callers = !openblas_get_parallel() ? 1 : threads > 25 ? 2 * threads : 50;
    most_threads = openblas_get_parallel() == 1 ? threads : 1;
    const char *version = config + strlen("OpenBLAS ");
    snprintf(description, sizeof description, "OpenBLAS %.*s, with its kernels for %s",
             (int)strcspn(version, " "), version, openblas_get_corename());
    free_all_places();
    pthread_atfork(NULL, NULL, after_fork);
}

static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
}

static bool can_map(size_t bytes)
{
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

/* The count is one variable for the process. A second caller sets it back to 1, which does no harm
 * to a call that is under way. */
static void set_threads(int threads)
{
    if (openblas_get_num_threads() != threads)
        openblas_set_num_threads(threads);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(pthread_create) __real_pthread_create;

/* OpenBLAS would wait for ever for a thread that has not started. */
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    const int error = __real_pthread_create(thread, attributes, run, argument);
    most_threads = error ? 1 : most_threads;
    return error;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Each has a buffer, and so takes a caller's place. Under a limit on the address space we leave as
 * much again. */
void tegula_blas_start_threads(int wanted)
{
    prepare();
    if (atomic_flag_test_and_set(&is_pool_taken))
        return;
    if (!can_map((size_t)(wanted + 2) * 2 * BUFFER))
        most_threads = started_threads;
    while (started_threads < wanted && started_threads < most_threads &&
           sem_trywait(&free_places) == 0) {
        set_threads(started_threads + 1);
        started_threads = most_threads > 1 ? started_threads + 1 : 1;
    }
    set_threads(1);
    atomic_flag_clear(&is_pool_taken);
}

/* Its threaded LU has several MiB of variables on the caller's stack. */
static bool has_deep_stack(void)
{
    enum { NEEDED = 6 << 20 };
    static _Thread_local void *bottom;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
    const uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
    return left > NEEDED && left < size;
}

void tegula_blas_allow_threads(int threads)
{
    allowed_threads = threads > 1 && has_deep_stack() ? threads : 1;
}

int tegula_blas_allowed_threads(void)
{
    const int started = started_threads;
    return allowed_threads < 2 ? 1 : allowed_threads < started ? allowed_threads : started;
}

/* It counts as a caller, so that no call within it or beside it waits for the pool. Each of those
 * within takes a second buffer. */
void tegula_blas_share(int threads, void (*work)(void *argument), void *argument)
{
    const bool has_pool =
                   threads > 1 && gotoblas_pthread && !atomic_flag_test_and_set(&is_pool_taken),
               is_shared = has_pool && ++callers == 1 && can_map((size_t)threads * BUFFER);
    if (is_shared)
        gotoblas_pthread(threads, work, argument, 0);
    if (has_pool) {
        callers--;
        atomic_flag_clear(&is_pool_taken);
    }
    if (!is_shared)
        work(argument);
}

void tegula_blas_enter(void)
{
    prepare();
    while (sem_wait(&free_places) != 0)
        ;
    set_threads(++callers == 1 ? tegula_blas_allowed_threads() : 1);
}

void tegula_blas_leave(void)
{
    callers--;
    sem_post(&free_places);
}

int tegula_blas_most_threads(void)
{
    prepare();
    return most_threads;
}

int tegula_blas_started_threads(void)
{
    return started_threads;
}

int tegula_blas_most_callers(void)
{
    prepare();
    return most_callers;
}

const char *tegula_blas_description(void)
{
    prepare();
    return description;
}

/* A buffer that has been given back stays mapped. */
bool tegula_blas_has_buffer(void)
{
    static atomic_bool has_one;
    if (has_one)
        return true;
    if (!can_map(BUFFER))
        return false;
    BLAS_CALL(blas_memory_free(blas_memory_alloc(0)));
    has_one = true;
    return true;
}
