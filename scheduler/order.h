/* Which of the ready tasks goes first: a pure function of where a task lies in its algorithm. */
#ifndef TEGULA_SCHEDULER_ORDER_H
#define TEGULA_SCHEDULER_ORDER_H

#include "scheduler/placement.h"
#include "scheduler/ready_queue.h"

struct task_position {
    int64_t step,
        column; /* the column at which the algorithm stands, and the one that the task writes */
    int64_t rows, cols, entry_size, tile_cols; /* of the matrix that it writes */
    bool triangle;                             /* only the lower triangle of that is in use */
    bool distributed;
};

/* Leaves the call and the serial number to the caller. */
struct queue_key order_of(const struct machine *machine, const struct task_position *position);

#endif
