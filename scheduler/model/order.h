/* Which of the ready tasks goes first: a pure function of where a task lies in its algorithm. */
#ifndef TEGULA_SCHEDULER_MODEL_ORDER_H
#define TEGULA_SCHEDULER_MODEL_ORDER_H

#include "scheduler/machine/rates.h"

/* Compared in this order; the lowest goes first. Calls and serial numbers count through the
 * process. */
struct priority {
    int64_t call, band;
    int64_t step;  /* 0 unless the matrix goes in bands */
    int64_t depth; /* how far from the front of the algorithm the task lies */
    int64_t serial;
};

static inline bool is_in_later_band(struct priority a, struct priority b)
{
    return a.call != b.call ? a.call > b.call : a.band > b.band;
}

bool is_less_urgent(struct priority a, struct priority b);

struct task_position {
    int64_t step;                              /* the column at which the algorithm stands */
    int64_t column;                            /* the one that the task writes */
    int64_t rows, cols, entry_size, tile_cols; /* of the matrix that it writes */
    bool triangle;                             /* only the lower triangle of that is in use */
    bool distributed;
    bool on_gpu;      /* that matrix lies in GPU memory */
    int64_t tile_row; /* of the first tile that the task writes */
};

/* Whether the GPUs can hold all of the matrix that the task writes, or there are none. */
bool stays_in_place(const struct machine *machine, const struct task_position *position);

/* Leaves the call and the serial number to the caller. */
struct priority order_of(const struct machine *machine, const struct task_position *position);

/* The GPU that keeps the tile which the task writes; or HOST, if any may take it. */
int owning_gpu(const struct machine *machine, const struct task_position *position);

/* Whether the task writes the algorithm's current panel or the next. */
static inline bool is_on_critical_path(const struct task_position *position)
{
    return position->column <= position->step + position->tile_cols;
}

#endif
