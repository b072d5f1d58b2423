#include "scheduler/data/residency.h"

#include "scheduler/data/nodes.h"

#include <starpu.h>
#include <stdlib.h>

/* This part of the capacity is kept free for arrivals. */
enum { FREE_PART = 10 };

/* A review sorts the GPU's tiles, so there is one per this part of their number in finished jobs.
 */
enum { REVIEW_PART = 128 };
static const double REVIEW_SECONDS = 1e-3;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct residents {
    LIST_HEAD(, datum) list;
    int64_t count, committed, reviewed_at;
    double reviewed_when;
} residents[MAX_GPUS];
static TAILQ_HEAD(, datum) departures = TAILQ_HEAD_INITIALIZER(departures);
static _Atomic int64_t releases;

void residency_claim(struct claim claims[], int count)
{
    pthread_mutex_lock(&lock);
    for (struct claim *claim = claims; claim < claims + count; claim++) {
        if (TAILQ_EMPTY(&claim->datum->claims))
            TAILQ_INIT(&claim->datum->claims);
        TAILQ_INSERT_TAIL(&claim->datum->claims, claim, link);
    }
    pthread_mutex_unlock(&lock);
}

static void unlist(struct datum *datum)
{
    if (datum->leaving)
        TAILQ_REMOVE(&departures, datum, departure);
    datum->leaving = false;
}

/* A review cannot do this: it runs within the policy, and a prefetch may go on to push tasks. */
static void write_home(void)
{
    for (struct datum *datum = NULL; (datum = TAILQ_FIRST(&departures)); unlist(datum))
        starpu_data_prefetch_on_node(datum->handle, (unsigned)home_node(datum), true);
}

void residency_release(struct claim claims[], int count)
{
    pthread_mutex_lock(&lock);
    for (struct claim *claim = claims; claim < claims + count; claim++)
        TAILQ_REMOVE(&claim->datum->claims, claim, link);
    releases++;
    write_home();
    pthread_mutex_unlock(&lock);
}

void residency_note(const struct claim claims[], int count, int device)
{
    const int g = device - 1;
    if (g < 0)
        return;
    pthread_mutex_lock(&lock);
    for (int c = 0; c < count; c++) {
        struct datum *datum = claims[c].datum;
        if (!(datum->gpus >> g & 1) && device_of_memory(datum->home.memory) != device) {
            LIST_INSERT_HEAD(&residents[g].list, datum, resident[g]);
            datum->gpus |= 1U << g;
            residents[g].count++;
        }
    }
    pthread_mutex_unlock(&lock);
}

static void forget_on(struct datum *datum, int g)
{
    LIST_REMOVE(datum, resident[g]);
    datum->gpus &= ~(1U << g);
    residents[g].count--;
}

void residency_forget(struct datum *datum)
{
    pthread_mutex_lock(&lock);
    for (int g = 0; g < MAX_GPUS; g++)
        if (datum->gpus >> g & 1)
            forget_on(datum, g);
    unlist(datum);
    pthread_mutex_unlock(&lock);
}

/* What lies ahead of a tile on the GPU. */
struct prospect {
    struct datum *datum;
    struct priority next_use;
    bool committed;
};

/* A job of a band that has passed is waiting for the last. */
static struct prospect prospect_of(struct datum *datum, struct priority front)
{
    const struct claim *claim = TAILQ_FIRST(&datum->claims);
    if (!claim || is_in_later_band(front, *claim->priority))
        return (struct prospect){datum, {.call = INT64_MAX, .band = !claim}, false};
    front.band += claim->writes;
    return (struct prospect){datum, *claim->priority, !is_in_later_band(*claim->priority, front)};
}

static int needed_last_first(const void *a, const void *b)
{
    const struct priority x = ((const struct prospect *)a)->next_use,
                          y = ((const struct prospect *)b)->next_use;
    return is_less_urgent(y, x) - is_less_urgent(x, y);
}

/* Takes the tile a step towards leaving. Returns whether it is gone, or will be. */
static bool evict(struct datum *datum, int device)
{
    const unsigned node = memory_node_of_device(device);
    int valid_here = 0, valid_at_home = 0, on_its_way = 0;
    starpu_data_query_status(datum->handle, (int)node, NULL, &valid_here, NULL);
    starpu_data_query_status(datum->handle, home_node(datum), NULL, &valid_at_home, &on_its_way);
    if (on_its_way || datum->leaving)
        return true;
    if (!starpu_data_can_evict(datum->handle, node, STARPU_TASK_PREFETCH))
        return false;
    if (valid_here && !valid_at_home) {
        TAILQ_INSERT_TAIL(&departures, datum, departure);
        return datum->leaving = true;
    }
    if (starpu_data_evict_from_node(datum->handle, node) != 0)
        return false;
    forget_on(datum, device - 1);
    return true;
}

static void review(int device, int64_t excess, struct priority front)
{
    const int g = device - 1;
    struct prospect *sorted = malloc((size_t)(residents[g].count + 1) * sizeof *sorted);
    size_t count = 0;
    residents[g].committed = 0;
    for (struct datum *datum = LIST_FIRST(&residents[g].list); datum && sorted;
         datum = LIST_NEXT(datum, resident[g])) {
        const struct prospect prospect = prospect_of(datum, front);
        int allocated = 0, requested = 0;
        starpu_data_query_status(datum->handle, (int)memory_node_of_device(device), &allocated,
                                 NULL, &requested);
        if (allocated)
            sorted[count++] = prospect;
        if ((allocated || requested) && prospect.committed)
            residents[g].committed += buffer_bytes(&datum->home);
    }
    if (excess > 0 && sorted)
        qsort(sorted, count, sizeof *sorted, needed_last_first);
    for (size_t k = 0; k < count && excess > 0; k++)
        if (evict(sorted[k].datum, device))
            excess -= buffer_bytes(&sorted[k].datum->home);
    free(sorted);
}

int64_t residency_review(int device, struct priority front)
{
    struct residents *t = &residents[device - 1];
    const int64_t held = gpu_memory_held(ordinal_of_device(device)),
                  capacity = gpu_memory_capacity(ordinal_of_device(device));
    if (held < capacity / 2)
        return held;
    pthread_mutex_lock(&lock);
    const double now = seconds_now();
    if (releases - t->reviewed_at > t->count / REVIEW_PART ||
        now - t->reviewed_when > REVIEW_SECONDS * (1 + (double)t->count / 1000)) {
        review(device, held - capacity + capacity / FREE_PART, front);
        t->reviewed_at = releases;
        t->reviewed_when = now;
    }
    const int64_t committed = t->committed;
    pthread_mutex_unlock(&lock);
    return committed;
}
