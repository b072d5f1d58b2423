#include "scheduler/data/movers.h"

#include "scheduler/machine/affinity.h"
#include "scheduler/machine/host.h"
#include "scheduler/machine/thread_limit.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_MOVERS = 12 };

/* Seconds: of a hurry; of polling after a share, since others tend to follow; of two kinds of
 * sleep. */
static const double HURRY = 5e-3, LINGERING = 1e-3, NAP = 10e-6, SHORT_SLEEP = 20e-3;

static struct pool {
    pthread_mutex_t lock, staffing, sharing;
    pthread_cond_t woken;
    pthread_t threads[MOST_MOVERS];
    atomic_int count;
    atomic_bool is_stopping;
    _Atomic uint64_t wakes;
    _Atomic double hurried_until;
    bool (*_Atomic errand)(bool *);

    /* The share of whoever holds `sharing`. Part 0 is that thread's own. */
    void (*work)(void *, int, int);
    void *argument;
    int parts;
    atomic_int parts_done;
    struct part {
        _Alignas(64) atomic_bool is_offered;
        atomic_bool is_watched; /* by its mover */
    } part[1 + MOST_MOVERS];
} pool;

/* Also in a forked child, which has none of them. */
static void empty_pool(void)
{
    pool = (struct pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                         PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER};
}

__attribute__((constructor)) static void on_load(void)
{
    empty_pool();
    pthread_atfork(NULL, NULL, empty_pool);
}

static bool do_part(struct part *part)
{
    if (!part->is_offered || !atomic_exchange(&part->is_offered, false))
        return false;
    pool.work(pool.argument, (int)(part - pool.part), pool.parts);
    pool.parts_done++;
    return true;
}

/* False if the time is over. 0 seconds are for ever. */
static bool sleep_for(double seconds, uint64_t wakes_seen)
{
    const struct timespec deadline = deadline_in(seconds);
    pthread_mutex_lock(&pool.lock);
    const bool is_woken = pool.wakes != wakes_seen ||
                          (seconds > 0 ? pthread_cond_timedwait(&pool.woken, &pool.lock, &deadline)
                                       : pthread_cond_wait(&pool.woken, &pool.lock)) == 0;
    pthread_mutex_unlock(&pool.lock);
    return is_woken;
}

/* After a long sleep, the kernel of a virtual machine wakes all the movers on the caller's core,
 * where they wait for milliseconds. So they take such a sleep on cores of their own. */
static void rest(struct part *part, bool is_waiting, uint64_t wakes_seen)
{
    part->is_watched = false;
    if (sleep_for(is_waiting ? NAP : SHORT_SLEEP, wakes_seen) || is_waiting)
        return;
    const cpu_set_t allowed = bind_to_part((int)(part - pool.part) - 1, MOST_MOVERS);
    sleep_for(0, wakes_seen);
    bind_to(allowed);
}

static void *mover(void *own)
{
    struct part *part = own;
    double shared_at = 0;
    for (uint64_t wakes_seen = pool.wakes; !pool.is_stopping; wakes_seen = pool.wakes) {
        bool (*errand)(bool *) = pool.errand, is_waiting = false;
        if (do_part(part)) {
            part->is_watched = true;
            shared_at = seconds_now();
        } else if (errand && errand(&is_waiting)) {
            continue;
        } else if (movers_are_hurried() || seconds_now() < shared_at + LINGERING) {
            sched_yield();
        } else {
            rest(part, is_waiting, wakes_seen);
        }
    }
    return NULL;
}

static void start_movers(int count)
{
    while (pool.count < count &&
           pthread_create(&pool.threads[pool.count], NULL, mover, &pool.part[1 + pool.count]) == 0)
        pool.count++;
}

static int staff(void)
{
    if (pool.count == 0) {
        pthread_mutex_lock(&pool.staffing);
        start_helpers(start_movers,
                      within_variables((int)min64(divide_up(3 * (int64_t)host_cpus_as_known(), 4),
                                                  MOST_MOVERS)));
        pthread_mutex_unlock(&pool.staffing);
    }
    return pool.count;
}

void movers_wake(bool all)
{
    pthread_mutex_lock(&pool.lock);
    pool.wakes++;
    pthread_mutex_unlock(&pool.lock);
    (all ? pthread_cond_broadcast : pthread_cond_signal)(&pool.woken);
}

void movers_share(int most_parts, void (*work)(void *argument, int part, int parts), void *argument)
{
    if (most_parts < 2 || pthread_mutex_trylock(&pool.sharing) != 0) {
        work(argument, 0, 1);
        return;
    }
    bool are_watched = true;
    pool.work = work, pool.argument = argument, pool.parts_done = 0;
    pool.parts = (int)min64(most_parts, 1 + staff());
    for (int k = 0; k < pool.parts; k++) {
        pool.part[k].is_offered = true;
        are_watched = are_watched && (k == 0 || pool.part[k].is_watched);
    }
    if (!are_watched)
        movers_wake(true);
    for (int k = 0; k < pool.parts; k++)
        do_part(&pool.part[k]);
    while (pool.parts_done < pool.parts)
        sched_yield();
    pthread_mutex_unlock(&pool.sharing);
}

bool movers_employ(bool (*errand)(bool *is_waiting))
{
    pool.errand = errand;
    return staff() > 0;
}

void movers_hurry(bool hurry)
{
    pool.hurried_until = hurry ? seconds_now() + HURRY : 0;
    if (hurry)
        movers_wake(true);
}

bool movers_are_hurried(void)
{
    return pool.hurried_until > 0 && seconds_now() < pool.hurried_until;
}

void movers_stop(void)
{
    pthread_mutex_lock(&pool.staffing);
    pool.errand = NULL;
    pool.is_stopping = true;
    movers_wake(true);
    for (int k = 0; k < pool.count; k++)
        pthread_join(pool.threads[k], NULL);
    pool.count = 0;
    pool.is_stopping = false;
    pthread_mutex_unlock(&pool.staffing);
}
