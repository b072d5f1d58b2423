#include "codelets/fronts/tasks.h"

#include "codelets/codelet.h"

struct fronts {
    struct front_task task;
    unsigned operands;        /* a bit for each that is there */
    struct front_route route; /* its groups' panels follow those */
    const struct front_group *groups[MOST_SWEPT];
};

/* Returns the blocks that are left. */
static const struct block *find_operands(const struct fronts *x, const struct block b[],
                                         struct front_work *work)
{
    work->task = x->task;
    for (int k = 0; k < FRONT_OPERANDS; k++)
        work->on[k] = x->operands >> k & 1 ? *b++ : (struct block){0};
    return b;
}

static void run(const struct device *dev, const void *args, const struct block b[])
{
    struct front_work work;
    find_operands(args, b, &work);
    dev->adapter->fronts(dev, &work);
}

static void run_sweep(const struct device *dev, const void *args, const struct block b[])
{
    const struct fronts *x = args;
    struct front_sweep sweep = {.route = x->route};
    b = find_operands(x, b, &sweep.work);
    for (int k = 0; k < x->route.groups; k++)
        sweep.groups[k].fronts = x->groups[k], sweep.groups[k].panels = b[k];
    dev->adapter->front_sweep(dev, &sweep);
}

static enum access access_to(const struct front_task *task, enum front_operand operand)
{
    const enum front_step step = task->step;
    const bool is_first =
        step == ASSEMBLE ? task->begins : step == ELIMINATE && !task->group.open.fronts;
    switch (operand) {
    case OF_PANELS:
    case OF_UPDATES:
        return is_first ? WRITE : step <= DIVIDE ? READ_WRITE : READ;
    case OF_PIVOTS:
        return step == ELIMINATE || step == SETTLE ? READ_WRITE : READ;
    case OF_SOLUTION:
        return step == MEASURE ? READ : READ_WRITE;
    case OF_VECTORS:
        return task->begins ? WRITE : READ_WRITE;
    default:
        return operand == OF_SIZES || operand == OF_DETAILS ? READ_WRITE : READ;
    }
}

void task_fronts(struct graph *graph, const struct front_task *task,
                 const struct view on[FRONT_OPERANDS], const struct front_route *route,
                 const struct swept_group groups[])
{
#define KERNEL(called, kind, body)                                                                 \
    {                                                                                              \
        {.name = (called), .class = (kind)}, .run = (body), .converts = true                       \
    }
    static struct kernel kernels[] = {[ASSEMBLE] = KERNEL("extend_add", STREAM, run),
                                      [ELIMINATE] = KERNEL("fronts", BATCHED, run),
                                      [SETTLE] = KERNEL("pivots", STREAM, run),
                                      [DIVIDE] = KERNEL("divide", STREAM, run),
                                      [SURVEY] = KERNEL("survey", STREAM, run),
                                      [FORWARD] = KERNEL("forward", STREAM, run_sweep),
                                      [BACKWARD] = KERNEL("backward", STREAM, run_sweep),
                                      [MEASURE] = KERNEL("measure", STREAM, run)};
    struct operand operands[FRONT_OPERANDS + MOST_SWEPT];
    struct fronts args = {*task, .route = *route};
    double flops = task->step == ELIMINATE ? task->group.flops : 0;
    int all = 0;
    for (enum front_operand k = OF_INDEX; k < FRONT_OPERANDS; k++) {
        if (!on[k].storage)
            continue;
        operands[all++] = (struct operand){on[k], access_to(task, k)};
        args.operands |= 1U << k;
    }
    for (int k = 0; k < route->groups; k++) {
        operands[all++] = (struct operand){groups[k].panels, READ};
        args.groups[k] = groups[k].fronts;
        flops += 2 * volume(groups[k].fronts->panel_entries, task->columns, 1);
    }
    submit_task(graph,
                &(struct task){.kernel = &kernels[task->step],
                               .args = &args,
                               .args_size = sizeof args -
                                            (size_t)(MOST_SWEPT - route->groups) * sizeof(void *),
                               .operands = operands,
                               .operand_count = all,
                               .flops = flops});
}
