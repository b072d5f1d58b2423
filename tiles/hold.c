#include "tiles/hold.h"

#include "scheduler/runtime/runtime.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ended = PTHREAD_COND_INITIALIZER;

static bool can_hold(int purpose, struct storage *const storages[], int count)
{
    const bool shared = purpose == INLINE || purpose == STARPU;
    for (int k = 0; k < count; k++)
        if (storages[k]->holders > 0 && (!shared || storages[k]->held_for != purpose))
            return false;
    return true;
}

struct hold hold_for(int purpose, struct storage *const storages[], int count)
{
    if (count == 0 || !runtime_is_reachable())
        return (struct hold){0};
    pthread_mutex_lock(&lock);
    while (!can_hold(purpose, storages, count))
        pthread_cond_wait(&ended, &lock);
    for (int k = 0; k < count; k++) {
        storages[k]->holders++;
        storages[k]->held_for = purpose;
    }
    pthread_mutex_unlock(&lock);
    return (struct hold){storages, count};
}

void hold_end(struct hold *hold)
{
    if (hold->count == 0)
        return;
    pthread_mutex_lock(&lock);
    while (hold->count > 0)
        hold->storages[--hold->count]->holders--;
    pthread_cond_broadcast(&ended);
    pthread_mutex_unlock(&lock);
}
