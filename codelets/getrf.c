/* getrf: the LU factorization of a panel with partial pivoting. laswp: its row interchanges. */
#include "codelets/codelet.h"
#include "codelets/stack.h"

struct getrf {
    int64_t offset;
};

static void run_getrf(const struct device *dev, const void *args, const struct block b[])
{
    const struct getrf *x = args;
    const struct block panel = stack_open(dev, b[1]), pivots = stack_open(dev, b[0]);
    blas_getrf(dev, panel, pivots, x->offset);
    stack_close(dev, pivots, b[0]);
    stack_close(dev, panel, b[1]);
}

void task_getrf(struct graph *graph, struct view a, struct view pivots, int64_t offset)
{
    static struct kernel getrf = {{.name = "getrf", .class = PANEL, .lane = URGENT},
                                  .run = run_getrf};
    const int64_t k = min64(a.rows, a.cols);
    submit_task(graph,
                &(struct task){.kernel = &getrf,
                               ARGS(getrf, offset),
                               .flops = volume(max64(a.rows, a.cols), k, k) - volume(k, k, k) / 3,
                               .serial_steps = 10 * (double)k,
                               .step = a.col,
                               OPERANDS({pivots, WRITE}, {a, READ_WRITE})});
}

static void run_laswp(const struct device *dev, const void *args, const struct block b[])
{
    struct interchanges swaps = *(const struct interchanges *)args;
    swaps.pivots = stack_open(dev, b[0]);
    blas_interchange(dev, swaps, b[1]);
    stack_drop(dev, swaps.pivots, b[0]);
}

void task_laswp(struct graph *graph, bool backward, struct view pivots, int64_t first,
                int64_t origin, struct view a)
{
    static struct kernel laswp = {{.name = "laswp", .class = STREAM, .lane = URGENT},
                                  .run = run_laswp};
    submit_task(graph, &(struct task){.kernel = &laswp,
                                      ARGS(interchanges, .first = first, .origin = origin,
                                           .backward = backward),
                                      .step = first,
                                      OPERANDS({pivots, READ}, {a, READ_WRITE})});
}

static void run_exchange(const struct device *dev, const void *args, const struct block b[])
{
    struct interchanges swaps = *(const struct interchanges *)args;
    struct block both = b[1];
    both.below = &b[2];
    swaps.pivots = b[0];
    blas_interchange(dev, swaps, both);
}

void task_exchange(struct graph *graph, bool backward, struct view pivots, int64_t first,
                   struct view top, int64_t gap, struct view below)
{
    static struct kernel exchange = {{.name = "exchange", .class = STREAM, .lane = URGENT},
                                     .run = run_exchange};
    submit_task(graph, &(struct task){
                           .kernel = &exchange,
                           ARGS(interchanges, .first = first, .origin = first, .backward = backward,
                                .top = top.rows, .gap = gap, .cyclic = below.cyclic),
                           .step = first,
                           OPERANDS({pivots, READ}, {top, READ_WRITE}, {below, READ_WRITE})});
}

static void run_merge(const struct device *dev, const void *args, const struct block b[])
{
    struct interchanges swaps = *(const struct interchanges *)args;
    const struct block room = scratch(dev, b[1].precision, stored(b[1]).rows, stored(b[1]).cols),
                       twin = b[1].transposed ? transposed(room) : room;
    struct block both = b[2];
    blas_copy(dev, GENERAL, b[1], twin);
    both.below = &twin;
    swaps.pivots = b[0];
    blas_interchange(dev, swaps, both);
    scratch_free(dev, room);
}

void task_merge_exchanges(struct graph *graph, struct view pivots, int64_t first,
                          struct cyclic_rows tiles, struct span runs, struct view from,
                          struct view to)
{
    static struct kernel merge = {{.name = "merge-rows", .class = STREAM, .lane = URGENT},
                                  .run = run_merge};
    submit_task(graph,
                &(struct task){.kernel = &merge,
                               ARGS(interchanges, .first = first, .origin = first, .top = to.rows,
                                    .cyclic = tiles, .merged = {runs.start, runs.end}),
                               .step = first,
                               OPERANDS({pivots, READ}, {from, READ}, {to, READ_WRITE})});
}
