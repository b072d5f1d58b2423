/* Divide and conquer. stedc solves leaves, laed is a phase of a merge, and laed_gemm the product
 * with the merge matrix, which is generated where it is used. bisect then mends the small
 * singular values. */
#include "codelets/codelet.h"
#include "codelets/spectral.h"
#include "codelets/stack.h"

static void run_leaves(const struct device *dev, const void *args, const struct block b[])
{
    struct leaves leaves = *(const struct leaves *)args;
    leaves.t = *b++;
    leaves.spectrum = *b++;
    for (int side = 0; side < 2; side++)
        if (leaves.vectors[side].rows > 0)
            leaves.vectors[side] = *b++;
    dev->adapter->solve_leaves(dev, &leaves);
}

void task_solve_leaves(struct graph *graph, struct leaves leaves, struct view t,
                       struct view spectrum, const struct view vectors[2])
{
    static struct kernel kernel = {
        {.name = "stedc", .class = PANEL, .lane = URGENT}, .run = run_leaves, .converts = true};
    struct operand operands[4] = {{t, READ}, {spectrum, WRITE}};
    int count = 2;
    for (int side = 0; side < 2; side++)
        if ((leaves.vectors[side].rows = vectors[side].rows) > 0)
            operands[count++] = (struct operand){vectors[side], READ_WRITE};
    submit_task(graph,
                &(struct task){.kernel = &kernel,
                               .args = &leaves,
                               .args_size = sizeof leaves,
                               .operands = operands,
                               .operand_count = count,
                               .flops = 20 * volume(spectrum.rows, leaves.order, leaves.order),
                               .serial_steps = 16 * (double)leaves.order,
                               .at_output = true});
}

struct phase {
    enum vectors kind;
    enum merge_phase phase;
    int64_t order, half, first;
    double epsilon;
};

/* The coupling and the halves come first. */
enum { BEFORE_PLAN = 3, MOST_TABLES = BEFORE_PLAN + MERGE_PHASES - DEFLATE };

static void run_phase(const struct device *dev, const void *args, const struct block b[])
{
    const struct phase *x = args;
    const int output = BEFORE_PLAN + (int)x->phase - DEFLATE;
    struct block opened[MOST_TABLES];
    struct table t[MOST_TABLES] = {0};
    for (int k = 0; k <= output; k++)
        t[k] = table_of(opened[k] = stack_open(dev, b[k]), k == output ? x->first : 0);
    const struct merge merge = {x->kind,      x->order, x->half, x->epsilon, t[0],
                                {t[1], t[2]}, t[3],     t[4],    t[5],       t[6]};
    if (x->phase == DEFLATE && !dev->worker->status)
        dev->adapter->merge_rows(dev, &merge, SORT, 0, x->order);
    if (!dev->worker->status)
        dev->adapter->merge_rows(dev, &merge, x->phase, x->first,
                                 x->phase == DEFLATE ? 1 : b[output].rows);
    for (int k = output; k >= 0; k--)
        stack_drop(dev, opened[k], b[k]);
}

void task_merge_phase(struct graph *graph, enum merge_phase phase,
                      const struct merge_tables *tables, struct span rows)
{
    static struct kernel kernel = {{.name = "laed", .class = SOLVE, .lane = URGENT},
                                   .run = run_phase};
    struct operand operands[MOST_TABLES] = {{tables->coupling, READ},  {tables->halves[0], READ},
                                            {tables->halves[1], READ}, {tables->plan, READ},
                                            {tables->roots, READ},     {tables->weights, READ},
                                            {tables->spectrum, READ}};
    const int output = BEFORE_PLAN + (int)phase - DEFLATE;
    const int64_t order = tables->plan.rows;
    operands[output] = (struct operand){rows_at(operands[output].view, rows), WRITE};
    submit_task(graph, &(struct task){.kernel = &kernel,
                                      ARGS(phase, tables->kind, phase, order,
                                           tables->halves[0].rows, rows.start, tables->epsilon),
                                      .operands = operands,
                                      .operand_count = output + 1,
                                      .flops = volume(phase == FIND_ROOTS ? 200 : 50, order,
                                                      phase == DEFLATE ? 20 : length_of(rows)),
                                      .at_output = true});
}

struct product {
    enum vectors kind;
    int64_t row, col;
    bool adds;
};

static void run_product(const struct device *dev, const void *args, const struct block b[])
{
    enum { WIDEST = 2048 };
    const struct product *x = args;
    const struct block weights = stack_open(dev, b[1]), spectrum = stack_open(dev, b[2]), q = b[3],
                       c = b[4];
    const struct block m = scratch(dev, c.precision, q.cols, min64(c.cols, WIDEST));
    const struct merge merge = {x->kind, .plan = table_of(b[0], 0), .weights = table_of(weights, 0),
                                .spectrum = table_of(spectrum, x->col)};
    for (int64_t j = 0; j < c.cols && !dev->worker->status; j += WIDEST) {
        const struct block some = col_part(m, 0, min64(WIDEST, c.cols - j));
        dev->adapter->merge_matrix(dev, &merge, x->row, x->col + j, some);
        blas_gemm(dev, 1, q, some, x->adds, col_part(c, j, j + some.cols));
    }
    scratch_free(dev, m);
    stack_drop(dev, spectrum, b[2]);
    stack_drop(dev, weights, b[1]);
}

void task_merge_product(struct graph *graph, const struct merge_tables *tables, bool left,
                        struct view q, int64_t row, int64_t col, bool adds, struct view c)
{
    static struct kernel kernel = {
        {.name = "laed_gemm", .class = UPDATE, .lane = BULK}, .run = run_product, .converts = true};
    submit_task(graph,
                &(struct task){.kernel = &kernel,
                               ARGS(product, left ? LEFT_VECTORS : tables->kind, row, col, adds),
                               .flops = 2 * volume(c.rows, c.cols, q.cols),
                               .step = q.col,
                               .at_output = true,
                               OPERANDS({tables->plan, READ}, {tables->weights, READ},
                                        {rows_at(tables->spectrum, span(col, col + c.cols)), READ},
                                        {q, READ}, {c, adds ? READ_WRITE : WRITE})});
}

static void run_bisect(const struct device *dev, const void *single, const struct block b[])
{
    const double *d = (const double *)b[0].data;
    dev->adapter->bisect(dev, &(struct bisection){b[1].rows, d, d + b[0].ld, (double *)b[1].data,
                                                  *(const bool *)single});
}

void task_bisect(struct graph *graph, bool single, struct view t, struct view values)
{
    static struct kernel kernel = {{.name = "bisect", .class = PANEL, .lane = URGENT},
                                   .run = run_bisect};
    submit_task(graph, &(struct task){.kernel = &kernel,
                                      .args = &single,
                                      .args_size = sizeof single,
                                      .flops = volume(200, values.rows, values.rows),
                                      OPERANDS({t, READ}, {values, READ_WRITE})});
}
