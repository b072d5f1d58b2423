/* lasyf: a panel of L D L^H, or of pivoted Cholesky. gemmt: its update. syconv: between the orders
 * in which its rows are stored. greedy: the check of pivoted QR's pivots. inertia: the rounding
 * errors of D. */
#include "codelets/pivoting/tasks.h"

#include "codelets/codelet.h"
#include "codelets/strips.h"

struct gemmt {
    int64_t strip;
    bool keeps_upper;
};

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

static void update_strip(const struct device *dev, const void *args, const struct block b[],
                         int64_t start, int64_t end)
{
    const struct block l = b[0], w = col_part(b[1], start, end), c = col_part(b[2], start, end);
    const int64_t below = ((const struct gemmt *)args)->keeps_upper ? end : start;
    if (below > start) {
        const struct block square = scratch(dev, c.precision, c.cols, c.cols);
        blas_gemm(dev, 1, row_part(l, start, end), w, 0, square);
        blas_entrywise(
            dev, (struct entrywise){{ENTRY_ADD, {.uplo = LOWER}, .alpha.re = -1, .beta.re = 1},
                                    square,
                                    row_part(c, start, end),
                                    NULL});
        scratch_free(dev, square);
    }
    blas_gemm(dev, -1, row_part(l, below, l.rows), w, 1, row_part(c, below, c.rows));
}

static void run_gemmt(const struct device *dev, const void *args, const struct block b[])
{
    take_strips(dev, (struct strips){update_strip, args, b, b[2].cols,
                                     ((const struct gemmt *)args)->strip});
}

void task_gemmt(struct graph *graph, int64_t strip, struct view l, struct view w, struct view c)
{
    static struct kernel gemmt = {{.name = "gemmt", .class = UPDATE, .lane = BULK},
                                  .run = run_gemmt};
    submit_task(graph, &(struct task){.kernel = &gemmt,
                                      ARGS(gemmt, strip, !graph->plan->on_gpus),
                                      .flops = volume(2 * c.rows - c.cols, c.cols, l.cols),
                                      .step = l.col,
                                      OPERANDS({l, READ}, {w, READ}, {c, READ_WRITE})});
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
