#include "scheduler/residency.h"

#include "scheduler/workers.h"

#include <starpu.h>
#include <stdlib.h>

/* This part of the capacity is kept free for arrivals. */
enum { FREE_PART = 10 };

/* A review sorts the GPU's tiles, so there is one per this part of their number in finished jobs.
 */
enum { REVIEW_PART = 128 };
static const double REVIEW_SECONDS = 1e-3;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tenants {
    LIST_HEAD(, datum) list;
    int64_t count, committed, reviewed_at;
    double reviewed_when;
} tenants[MAX_GPUS];
static _Atomic int64_t releases;

void residency_claim(struct job *job)
{
    pthread_mutex_lock(&lock);
    for (struct claim *claim = job->claims; claim < job->claims + job->claim_count; claim++) {
        if (TAILQ_EMPTY(&claim->datum->claims))
            TAILQ_INIT(&claim->datum->claims);
        TAILQ_INSERT_TAIL(&claim->datum->claims, claim, link);
    }
    pthread_mutex_unlock(&lock);
}

void residency_release(struct job *job)
{
    pthread_mutex_lock(&lock);
    for (struct claim *claim = job->claims; claim < job->claims + job->claim_count; claim++)
        TAILQ_REMOVE(&claim->datum->claims, claim, link);
    releases++;
    pthread_mutex_unlock(&lock);
}

void residency_note(const struct job *job, int device)
{
    const int g = device - 1;
    pthread_mutex_lock(&lock);
    for (int c = 0; c < job->claim_count; c++) {
        struct datum *datum = job->claims[c].datum;
        if (!(datum->gpus >> g & 1) && datum_home_node(datum) != memory_node_of_device(device)) {
            LIST_INSERT_HEAD(&tenants[g].list, datum, tenancy[g]);
            datum->gpus |= 1U << g;
            tenants[g].count++;
        }
    }
    pthread_mutex_unlock(&lock);
}

static void strike_out(struct datum *datum, int g)
{
    LIST_REMOVE(datum, tenancy[g]);
    datum->gpus &= ~(1U << g);
    tenants[g].count--;
}

void residency_forget(struct datum *datum)
{
    pthread_mutex_lock(&lock);
    for (int g = 0; g < MAX_GPUS; g++)
        if (datum->gpus >> g & 1)
            strike_out(datum, g);
    pthread_mutex_unlock(&lock);
}

struct lease {
    struct datum *datum;
    struct queue_key next_use;
    bool committed;
};

/* A job of a band that has passed is waiting for the last. */
static struct lease lease_of(struct datum *datum, struct queue_key front)
{
    const struct claim *claim = TAILQ_FIRST(&datum->claims);
    if (!claim || is_in_later_band(front, claim->job->node.key))
        return (struct lease){datum, {.call = INT64_MAX, .band = !claim}, false};
    front.band += claim->writes;
    return (struct lease){datum, claim->job->node.key,
                          !is_in_later_band(claim->job->node.key, front)};
}

static int needed_last_first(const void *a, const void *b)
{
    const struct queue_key x = ((const struct lease *)a)->next_use,
                           y = ((const struct lease *)b)->next_use;
    return key_follows(y, x) - key_follows(x, y);
}

/* Takes the tile a step towards leaving. Returns whether it is gone, or will be. */
static bool dismiss(struct datum *datum, int device)
{
    const unsigned node = memory_node_of_device(device), home = datum_home_node(datum);
    int valid_here = 0, valid_at_home = 0, on_its_way = 0;
    starpu_data_query_status(datum->handle, (int)node, NULL, &valid_here, NULL);
    starpu_data_query_status(datum->handle, (int)home, NULL, &valid_at_home, &on_its_way);
    if (on_its_way)
        return true;
    if (!starpu_data_can_evict(datum->handle, node, STARPU_TASK_PREFETCH))
        return false;
    if (valid_here && !valid_at_home)
        return starpu_data_prefetch_on_node(datum->handle, home, true) == 0;
    if (starpu_data_evict_from_node(datum->handle, node) != 0)
        return false;
    strike_out(datum, device - 1);
    return true;
}

static void review(int device, int64_t excess, struct queue_key front)
{
    const int g = device - 1;
    struct lease *sorted = malloc((size_t)(tenants[g].count + 1) * sizeof *sorted);
    size_t count = 0;
    tenants[g].committed = 0;
    for (struct datum *datum = LIST_FIRST(&tenants[g].list); datum && sorted;
         datum = LIST_NEXT(datum, tenancy[g])) {
        const struct lease lease = lease_of(datum, front);
        int allocated = 0, requested = 0;
        starpu_data_query_status(datum->handle, (int)memory_node_of_device(device), &allocated,
                                 NULL, &requested);
        if (allocated)
            sorted[count++] = lease;
        if ((allocated || requested) && lease.committed)
            tenants[g].committed += buffer_bytes(&datum->home);
    }
    if (excess > 0 && sorted)
        qsort(sorted, count, sizeof *sorted, needed_last_first);
    for (size_t k = 0; k < count && excess > 0; k++)
        if (dismiss(sorted[k].datum, device))
            excess -= buffer_bytes(&sorted[k].datum->home);
    free(sorted);
}

int64_t residency_review(int device, struct queue_key front)
{
    struct tenants *t = &tenants[device - 1];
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
    pthread_mutex_unlock(&lock);
    return t->committed;
}
