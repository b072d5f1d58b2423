/* lahr2: a panel of the Hessenberg reduction. bulges: a round of a QR sweep. transform: a window's
 * transformation, on the rows or columns beside it. trevc, trsyl and trsqrt: solves with the Schur
 * form. taylor: the sums in the exponential's polynomial. */
#include "codelets/schur/tasks.h"

#include "codelets/codelet.h"
#include "codelets/schur/taylor.h"

static void run_lahr2(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    dev->adapter->hessenberg(dev, &(struct hessenberg_panel){b[3], b[0], b[1], b[2]});
}

void task_lahr2(struct graph *graph, struct view a, struct view v, struct view t, struct view y)
{
    static struct kernel lahr2 = {{.name = "lahr2", .class = PANEL, .lane = URGENT},
                                  .run = run_lahr2};
    submit_task(graph,
                &(struct task){.kernel = &lahr2,
                               .flops = 2 * volume(a.rows, a.cols, t.cols),
                               .serial_steps = 40 * (double)t.cols,
                               .step = a.col,
                               OPERANDS({v, WRITE}, {t, WRITE}, {y, WRITE}, {a, READ_WRITE})});
}

static void run_bulges(const struct device *dev, const void *args, const struct block b[])
{
    dev->adapter->bulges(dev, args, b[1], b[0]);
}

void task_bulges(struct graph *graph, const struct bulges *bulges, struct view h, struct view u)
{
    static struct kernel kernel = {{.name = "bulges", .class = PANEL, .lane = URGENT},
                                   .run = run_bulges};
    submit_task(graph, &(struct task){.kernel = &kernel,
                                      .args = bulges,
                                      .args_size = sizeof *bulges,
                                      .flops = 20 * volume(bulges->count, bulges->advance, u.rows),
                                      .serial_steps = 3 * bulges->advance,
                                      OPERANDS({u, READ_WRITE}, {h, READ_WRITE})});
}

static void run_step(const struct device *dev, const void *args, const struct block b[])
{
    struct schur_step step = *(const struct schur_step *)args;
    step.a = b[0], step.b = b[1], step.x = b[2];
    dev->adapter->schur_step(dev, &step);
}

void task_schur_step(struct graph *graph, struct schur_step step, struct view a, struct view b,
                     struct view x)
{
    static struct kernel kernels[] = {
        [BACK_SUBSTITUTION] = {{.name = "trevc", .class = PANEL, .lane = URGENT},
                               .run = run_step,
                               .converts = true},
        [NORMALIZATION] = {{.name = "normalize", .class = STREAM, .lane = URGENT},
                           .run = run_step,
                           .converts = true},
        [SYLVESTER] = {{.name = "trsyl",
                        .class = PANEL,
                        .lane = URGENT,
                        .finishes_anyway = true,
                        .failure = "the equation is singular, or nearly so: the solution is that "
                                   "of a nearby one (info %lld)"},
                       .run = run_step},
        [SQUARE_ROOT] = {{.name = "trsqrt", .class = PANEL, .lane = URGENT}, .run = run_step}};
    submit_task(graph, &(struct task){.kernel = &kernels[step.operation],
                                      .args = &step,
                                      .args_size = sizeof step,
                                      .flops = step.operation == NORMALIZATION
                                                   ? 0
                                                   : volume(a.rows, a.rows, x.cols),
                                      OPERANDS({a, READ}, {b, READ}, {x, READ_WRITE})});
}

static void run_transform(const struct device *dev, const void *args, const struct block b[])
{
    dev->adapter->transform(dev, args, b[0], b[1]);
}

/* On H it counts as a panel on a GPU, so as to follow the bulges on their stream. */
void task_transform(struct graph *graph, bool is_awaited, const struct transformation *all,
                    struct view u, struct view c)
{
    static struct kernel kernels[] = {
        {{.name = "transform", .class = UPDATE, .lane = BULK}, .run = run_transform},
        {{.name = "transform", .class = PANEL, .lane = URGENT}, .run = run_transform}};
    double flops = 0;
    for (const struct beside *w = all->windows; w < all->windows + all->count; w++)
        flops += 2 * volume(w->order, w->order, w->end - w->first);
    if (flops > 0)
        submit_task(graph, &(struct task){.kernel = &kernels[is_awaited && graph->plan->on_gpus],
                                          .args = all,
                                          .args_size = sizeof *all,
                                          .flops = flops,
                                          OPERANDS({u, READ}, {c, READ_WRITE})});
}

static void run_taylor(const struct device *dev, const void *args, const struct block b[])
{
    struct taylor_sums sums;
    for (int s = 0; s < TAYLOR_SUMS; s++) {
        sums.blocks[s] = b[s];
        for (int k = 0; k < TAYLOR_POWERS; k++)
            sums.factors[s][k] =
                ldexp(taylor_coefficient(s, k), -*(const int *)args * taylor_exponent(k));
    }
    dev->adapter->taylor_sums(dev, &sums);
}

void task_taylor_sums(struct graph *graph, int halvings, const struct view b[])
{
    static struct kernel kernel = {{.name = "taylor", .class = STREAM, .lane = URGENT},
                                   .run = run_taylor};
    submit_task(graph,
                &(struct task){.kernel = &kernel,
                               .args = &halvings,
                               .args_size = sizeof halvings,
                               OPERANDS({b[0], READ_WRITE}, {b[1], READ_WRITE}, {b[2], READ_WRITE},
                                        {b[3], READ_WRITE}, {b[4], WRITE})});
}
