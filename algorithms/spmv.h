/* The sparse product. */
#ifndef TEGULA_ALGORITHMS_SPMV_H
#define TEGULA_ALGORITHMS_SPMV_H

#include "algorithms/workspace.h"
#include "codelets/sparse_tasks.h"
#include "tiles/sparse.h"

/* Y = alpha op(A) X + beta Y. Unless `trans` is 'N', A must have its transpose. */
void spmv(struct graph *graph, int trans, double complex alpha, struct sparse_operand a,
          struct view x, double complex beta, struct view y);

/* A tile for each link, on the rank that it comes from, or with `backward` on the other. */
struct view *make_boxes(struct graph *graph, const struct sparse *a, int64_t cols, bool backward);

static inline struct inboxes inboxes_of(const struct sparse_block *block, const struct view boxes[])
{
    return (struct inboxes){boxes + block->incoming.start, (int)length_of(block->incoming)};
}

#endif
