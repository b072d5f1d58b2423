/* A call on a batch. Each member is a column of one wrapped array. */
#ifndef TEGULA_API_BATCH_H
#define TEGULA_API_BATCH_H

#include "api/operands.h"
#include "codelets/batch/run.h"

struct batch_operand {
    tegula_members members;
    const char *name;
    int position, position_of_stride;
};

struct batch_call {
    enum batch_method method;
    int options;
    int64_t count;
    double complex alpha, beta;
    struct batch_operand operand[ROLES];
};

/* Checks the operands' memory, but not that their shapes agree. Closes the call. */
int run_batch(struct call *call, const struct batch_call *batch);

/* From its first entry to its last. */
static inline int64_t extent_of(tegula_members a)
{
    return a.rows > 0 && a.cols > 0 ? (a.rows - 1) * a.down + (a.cols - 1) * a.across + 1 : 0;
}

/* Has the planner choose the runs. */
void call_batch_tiles(struct call *call, const char *routine, tegula_members a, int64_t k,
                      int64_t count);

/* The array of one operand, with so many entries in each member. */
struct view call_members(struct call *call, struct batch_operand operand, enum precision precision,
                         int64_t extent, int64_t count, enum access access);

#endif
