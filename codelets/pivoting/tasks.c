/* lasyf: a panel of L D L^H, or of pivoted Cholesky. syconv: between the orders in which its rows
 * are stored. greedy: the check of pivoted QR's pivots. inertia: the rounding errors of D. */
#include "codelets/pivoting/tasks.h"

#include "codelets/codelet.h"

static void run_panel(const struct device *dev, const void *args, const struct block b[])
{
    struct pivoted_panel panel = *(const struct pivoted_panel *)args;
    panel.pivots = b[0], panel.w = b[1], panel.a = b[2];
    dev->adapter->pivoted_panel(dev, &panel);
}

void task_pivoted_panel(struct graph *graph, struct pivoted_panel panel, struct view a,
                        struct view w, struct view pivots)
{
    static struct kernel lasyf = {{.name = "lasyf", .class = PANEL, .lane = URGENT},
                                  .run = run_panel};
    submit_task(graph, &(struct task){.kernel = &lasyf,
                                      .args = &panel,
                                      .args_size = sizeof panel,
                                      .flops = volume(a.rows, panel.width, panel.width),
                                      .serial_steps = 12 * panel.width,
                                      .step = a.col,
                                      OPERANDS({pivots, WRITE}, {w, WRITE}, {a, READ_WRITE})});
}

static void run_columns(const struct device *dev, const void *args, const struct block b[])
{
    struct column_step step = *(const struct column_step *)args;
    step.pivots = b[0], step.of_each = b[1], step.a = b[2];
    dev->adapter->column_step(dev, &step);
}

void task_column_step(struct graph *graph, struct column_step step, struct view a,
                      struct view pivots, struct view of_each)
{
    static struct kernel kernels[] = {
        [STAIRCASE] = {{.name = "syconv", .class = STREAM, .lane = URGENT}, .run = run_columns},
        [GREEDY_CHECK] = {{.name = "greedy", .class = STREAM, .lane = URGENT},
                          .run = run_columns,
                          .converts = true},
        [SIZES_OF_SUMS] = {{.name = "inertia", .class = STREAM, .lane = URGENT},
                           .run = run_columns,
                           .converts = true}};
    const bool swaps = step.operation == STAIRCASE;
    submit_task(graph, &(struct task){.kernel = &kernels[step.operation],
                                      .args = &step,
                                      .args_size = sizeof step,
                                      OPERANDS({pivots, READ}, {of_each, swaps ? READ : READ_WRITE},
                                               {a, swaps ? READ_WRITE : READ})});
}
