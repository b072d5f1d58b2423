/* residual: a tile's share of B - A X, summed without rounding errors. */
#include "codelets/codelet.h"

struct residual_task {
    struct region region;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    dev->adapter->residual(
        dev, &(struct residual){((const struct residual_task *)args)->region, b[0], b[1], b[2]});
}

void task_residual(struct graph *graph, struct region region, struct view a, struct view x,
                   struct view y)
{
    static struct kernel residual = {{.name = "residual", .class = UPDATE, .lane = BULK},
                                     .run = run};
    submit_task(graph, &(struct task){.kernel = &residual,
                                      ARGS(residual_task, region),
                                      .flops = 2 * volume(a.rows, a.cols, x.cols),
                                      .step = a.col,
                                      OPERANDS({a, READ}, {x, READ}, {y, READ_WRITE})});
}
