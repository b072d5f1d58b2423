/* The ready tasks of one kind of worker. Each sequence has a queue of its own, and the one that has
 * had the least time goes next, so none can starve another. */
#ifndef TEGULA_SCHEDULER_RUNTIME_FAIR_QUEUE_H
#define TEGULA_SCHEDULER_RUNTIME_FAIR_QUEUE_H

#include "scheduler/runtime/ready_queue.h"

#include <sys/queue.h>

struct fair_member {
    struct ready_queue queue;
    double served; /* seconds */
    LIST_ENTRY(fair_member) link;
};

struct fair_queue {
    LIST_HEAD(, fair_member) members; /* those with tasks */
    double clock;                     /* a member that had none catches up to this */
};

void fair_insert(struct fair_queue *fair, struct fair_member *member, struct queue_node *node);

/* Charges the member for the task. */
void fair_remove(struct fair_queue *fair, struct fair_member *member, struct queue_node *node,
                 double seconds);

/* The queue whose turn it is; NULL if there are no tasks. */
const struct ready_queue *fair_next(const struct fair_queue *fair);

#endif
