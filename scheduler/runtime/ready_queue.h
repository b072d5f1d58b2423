/* A priority queue that can be walked from either end and never allocates: a treap whose nodes are
 * also a sorted list. */
#ifndef TEGULA_SCHEDULER_RUNTIME_READY_QUEUE_H
#define TEGULA_SCHEDULER_RUNTIME_READY_QUEUE_H

#include "scheduler/model/order.h"

struct queue_node {
    struct priority key;
    struct queue_node *child[2], *previous, *next;
};

struct ready_queue {
    struct queue_node *root, *first, *last;
};

void queue_insert(struct ready_queue *queue, struct queue_node *node);
void queue_remove(struct ready_queue *queue, struct queue_node *node);

#endif
