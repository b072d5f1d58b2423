#include "scheduler/graph/helpers.h"

#include "scheduler/data/movers.h"
#include "scheduler/machine/affinity.h"

#include <pthread.h>
#include <stdatomic.h>

struct pass {
    int64_t rows;
    work_on_rows *work;
    void *state;
};

static void take_part(void *argument, int part, int parts)
{
    const struct pass *p = argument;
    p->work(p->state, part, p->rows * part / parts, p->rows * (part + 1) / parts);
}

void share_rows(int threads, int64_t rows, work_on_rows *work, void *state)
{
    enum { LEAST_ROWS = 1 << 13 };
    movers_share((int)min64(min64(threads, MOST_PARTS), rows / LEAST_ROWS), take_part,
                 &(struct pass){rows, work, state});
}

struct team {
    void (*work)(void *, int);
    void *state;
    pthread_mutex_t gate;
    pthread_attr_t attributes;
    pthread_t threads[MAX_CPUS];
    int started;
    atomic_int numbers;
};

static _Thread_local struct team *starting;

static void *member(void *argument)
{
    struct team *team = argument;
    pthread_mutex_lock(&team->gate);
    pthread_mutex_unlock(&team->gate);
    team->work(team->state, team->numbers++);
    return NULL;
}

static void start_members(int count)
{
    while (starting->started < count &&
           pthread_create(&starting->threads[starting->started], &starting->attributes, member,
                          starting) == 0)
        starting->started++;
}

void run_together(int threads, size_t stack, void (*prepare)(void *state, int count),
                  void (*work)(void *state, int thread), void *state)
{
    struct team team = {work, state, .gate = PTHREAD_MUTEX_INITIALIZER};
    pthread_attr_init(&team.attributes);
    pthread_attr_setstacksize(&team.attributes, stack);
    pthread_mutex_lock(&team.gate);
    starting = &team;
    start_helpers(start_members, (int)min64(threads, MAX_CPUS));
    starting = NULL;
    if (team.started > 0)
        prepare(state, team.started);
    pthread_mutex_unlock(&team.gate);
    for (int k = 0; k < team.started; k++)
        pthread_join(team.threads[k], NULL);
    pthread_attr_destroy(&team.attributes);
}
