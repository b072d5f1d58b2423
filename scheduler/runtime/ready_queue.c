#include "scheduler/runtime/ready_queue.h"

static bool follows(const struct queue_node *a, const struct queue_node *b)
{
    return is_less_urgent(a->key, b->key);
}

/* The heap order that keeps the tree shallow: a scramble of the serial number. */
static uint64_t height(const struct queue_node *node)
{
    const uint64_t x = (uint64_t)node->key.serial * 0x9E3779B97F4A7C15U;
    return (x ^ (x >> 32)) * 0xD6E8FEB86659FD93U;
}

static void link_in_list(struct ready_queue *queue, struct queue_node *node)
{
    node->previous = NULL;
    for (struct queue_node *at = queue->root; at; at = at->child[follows(node, at)])
        if (follows(node, at))
            node->previous = at;
    struct queue_node **before = node->previous ? &node->previous->next : &queue->first;
    node->next = *before;
    *before = node;
    *(node->next ? &node->next->previous : &queue->last) = node;
}

void queue_insert(struct ready_queue *queue, struct queue_node *node)
{
    link_in_list(queue, node);
    struct queue_node **place = &queue->root;
    while (*place && height(*place) > height(node))
        place = &(*place)->child[follows(node, *place)];
    /* Split the subtree that the node displaces into its two children. */
    struct queue_node **open[2] = {&node->child[0], &node->child[1]};
    for (struct queue_node *rest = *place; rest;) {
        const int side = follows(rest, node);
        *open[side] = rest;
        open[side] = &rest->child[!side];
        rest = rest->child[!side];
    }
    *open[0] = *open[1] = NULL;
    *place = node;
}

void queue_remove(struct ready_queue *queue, struct queue_node *node)
{
    *(node->previous ? &node->previous->next : &queue->first) = node->next;
    *(node->next ? &node->next->previous : &queue->last) = node->previous;
    struct queue_node **place = &queue->root;
    while (*place != node)
        place = &(*place)->child[follows(node, *place)];
    /* Merge its two children into its place. */
    struct queue_node *rest[2] = {node->child[0], node->child[1]};
    while (rest[0] && rest[1]) {
        const int side = height(rest[1]) > height(rest[0]);
        *place = rest[side];
        place = &rest[side]->child[!side];
        rest[side] = *place;
    }
    *place = rest[0] ? rest[0] : rest[1];
}
