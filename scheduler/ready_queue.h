/* A priority queue that can be walked from either end and never allocates: a treap whose nodes are
 * also a sorted list. */
#ifndef TEGULA_SCHEDULER_READY_QUEUE_H
#define TEGULA_SCHEDULER_READY_QUEUE_H

#include "scheduler/common.h"

/* Compared in this order; the lowest goes first. Serial numbers are unique. */
struct queue_key {
    int64_t call, band, step, rank, serial;
};

bool key_follows(struct queue_key a, struct queue_key b);

static inline bool is_in_later_band(struct queue_key a, struct queue_key b)
{
    return a.call != b.call ? a.call > b.call : a.band > b.band;
}

struct queue_node {
    struct queue_key key;
    struct queue_node *child[2], *previous, *next;
};

struct ready_queue {
    struct queue_node *root, *first, *last;
};

void queue_insert(struct ready_queue *queue, struct queue_node *node);
void queue_remove(struct ready_queue *queue, struct queue_node *node);

#endif
