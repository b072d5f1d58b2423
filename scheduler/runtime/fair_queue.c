#include "scheduler/runtime/fair_queue.h"

#include <math.h>

static struct fair_member *least_served(const struct fair_queue *fair)
{
    struct fair_member *least = LIST_FIRST(&fair->members);
    for (struct fair_member *m = least; m; m = LIST_NEXT(m, link))
        least = m->served < least->served ? m : least;
    return least;
}

void fair_insert(struct fair_queue *fair, struct fair_member *member, struct queue_node *node)
{
    if (!member->queue.first) {
        member->served = fmax(member->served, fair->clock);
        LIST_INSERT_HEAD(&fair->members, member, link);
    }
    queue_insert(&member->queue, node);
}

void fair_remove(struct fair_queue *fair, struct fair_member *member, struct queue_node *node,
                 double seconds)
{
    fair->clock = least_served(fair)->served;
    member->served += seconds;
    queue_remove(&member->queue, node);
    if (!member->queue.first)
        LIST_REMOVE(member, link);
}

const struct ready_queue *fair_next(const struct fair_queue *fair)
{
    return LIST_EMPTY(&fair->members) ? NULL : &least_served(fair)->queue;
}
