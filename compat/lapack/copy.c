/* NumPy transposes a matrix for LAPACK by a call of ?copy for each column, which on one core takes
 * longer than our factorization. So while such calls follow each other, several threads share each.
 * Each keeps to its rows, whose lines it still has in its cache from the column before. */
#include "compat/lapack/dispatch.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_PARTS = 8, SHORTEST = 2048, LEAST_STRIDE = 4096 /* bytes */ };

/* A helper ends after so long without work. */
static const double IDLE_SECONDS = 1e-3;

typedef void copy_function(const integer *n, const void *x, const integer *incx, void *y,
                           const integer *incy);

struct copy {
    copy_function *function;
    integer n, incx, incy;
    int64_t entry_size;
    const char *x;
    char *y;
};

/* Its holder's copy is the one that is shared. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct copy shared;
static _Atomic uint64_t copies_begun;
static atomic_int parts_done;
static int part_count;
static struct part {
    _Alignas(64) _Atomic uint64_t copies_taken;
    atomic_bool has_helper;
} parts[MOST_PARTS];

/* False if another thread has taken it. */
static bool copy_part(struct part *part)
{
    uint64_t earlier = copies_begun - 1;
    if (part->copies_taken != earlier ||
        !atomic_compare_exchange_strong(&part->copies_taken, &earlier, earlier + 1))
        return false;
    const struct copy *c = &shared;
    const int64_t first = c->n * (part - parts) / part_count;
    const integer n = (integer)(c->n * (part - parts + 1) / part_count - first);
    c->function(&n, c->x + first * c->incx * c->entry_size, &c->incx,
                c->y + first * c->incy * c->entry_size, &c->incy);
    parts_done++;
    return true;
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void *help(void *own)
{
    struct part *part = own;
    double worked = now();
    while (now() - worked < IDLE_SECONDS) {
        if (copy_part(part))
            worked = now();
        else
            sched_yield();
    }
    part->has_helper = false;
    return NULL;
}

/* The program's signals stay with its own threads. */
static void start_helper(struct part *part)
{
    pthread_attr_t attributes;
    pthread_t thread = 0;
    sigset_t all, own;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    part->has_helper = true;
    if (pthread_create(&thread, &attributes, help, part) != 0)
        part->has_helper = false;
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    pthread_attr_destroy(&attributes);
}

static int count_parts(void)
{
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < MOST_PARTS ? count : MOST_PARTS;
}

/* Not where the BLAS itself has been limited to fewer threads. */
static bool may_share(void)
{
    const struct target threads =
        target_of(TEXT_OF_NAME(EXPORTED(openblas_get_num_threads)), (void *)shared.function);
    part_count = part_count ? part_count : count_parts();
    return ((int (*)(void))threads.function)() >= part_count;
}

/* The caller takes the parts that no helper has begun, so it needs none of them. */
static void share(void)
{
    parts_done = 0;
    copies_begun++;
    for (int k = 1; k < part_count; k++)
        if (!parts[k].has_helper)
            start_helper(&parts[k]);
    for (int k = 0; k < part_count; k++)
        copy_part(&parts[k]);
    while (parts_done < part_count)
        sched_yield();
}

static bool is_strided(const struct copy *c)
{
    return c->n >= SHORTEST && c->incx > 0 && c->incy > 0 &&
           (c->incx > c->incy ? c->incx : c->incy) * c->entry_size >= LEAST_STRIDE;
}

static void copy(struct copy c)
{
    bool is_next_column = false;
    if (is_strided(&c) && pthread_mutex_trylock(&lock) == 0) {
        is_next_column = (uintptr_t)c.x - (uintptr_t)shared.x == (uintptr_t)c.entry_size ||
                         (uintptr_t)c.y - (uintptr_t)shared.y == (uintptr_t)c.entry_size;
        shared = c;
        if ((is_next_column = is_next_column && may_share()))
            share();
        pthread_mutex_unlock(&lock);
    }
    if (!is_next_column)
        c.function(&c.n, c.x, &c.incx, c.y, &c.incy);
}

#define EXPORT_COPY(name, precision)                                                               \
    __attribute__((visibility("default"))) void EXPORTED(name)(                                    \
        const integer *n, const void *x, const integer *incx, void *y, const integer *incy)        \
    {                                                                                              \
        const struct target system =                                                               \
            target_of(TEXT_OF_NAME(EXPORTED(name)), __builtin_return_address(0));                  \
        copy((struct copy){(copy_function *)system.function, *n, *incx, *incy,                     \
                           (int64_t)bytes_in_entry(precision), x, y});                             \
    }

EXPORT_COPY(scopy_, S)
EXPORT_COPY(dcopy_, D)
EXPORT_COPY(ccopy_, C)
EXPORT_COPY(zcopy_, Z)
