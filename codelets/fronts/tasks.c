#include "codelets/fronts/tasks.h"

#include "codelets/codelet.h"
#include "codelets/fronts/products.h"

struct fronts {
    struct front_task task;
    unsigned operands; /* a bit for each that is there */
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct fronts *x = args;
    const enum front_step step = x->task.step;
    struct front_work work = {.task = x->task};
    for (int k = 0; k < FRONT_OPERANDS; k++)
        if (x->operands >> k & 1)
            work.on[k] = *b++;
    dev->adapter->fronts(dev, &work);
    if (!x->task.group.is_alone || (step != FORWARD && step != BACKWARD))
        return;
    substitute_in_front(dev, &work, &x->task.group.alone);
    work.task.step = DELIVER;
    if (step == BACKWARD && !dev->worker->status)
        dev->adapter->fronts(dev, &work);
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
                 const struct view on[FRONT_OPERANDS])
{
#define KERNEL(called, kind)                                                                       \
    {                                                                                              \
        {.name = (called), .class = (kind)}, .run = run, .converts = true                          \
    }
    static struct kernel kernels[] = {
        [ASSEMBLE] = KERNEL("extend_add", STREAM), [ELIMINATE] = KERNEL("fronts", BATCHED),
        [SETTLE] = KERNEL("pivots", STREAM),       [DIVIDE] = KERNEL("divide", STREAM),
        [SURVEY] = KERNEL("survey", STREAM),       [FORWARD] = KERNEL("forward", STREAM),
        [BACKWARD] = KERNEL("backward", STREAM),   [MEASURE] = KERNEL("measure", STREAM)};
    struct operand operands[FRONT_OPERANDS];
    struct fronts args = {*task, 0};
    int count = 0;
    for (enum front_operand k = OF_INDEX; k < FRONT_OPERANDS; k++) {
        if (!on[k].storage)
            continue;
        operands[count++] = (struct operand){on[k], access_to(task, k)};
        args.operands |= 1U << k;
    }
    const bool solves = task->step == FORWARD || task->step == BACKWARD;
    submit_task(graph, &(struct task){.kernel = &kernels[task->step],
                                      .args = &args,
                                      .args_size = sizeof args,
                                      .operands = operands,
                                      .operand_count = count,
                                      .flops = task->step == ELIMINATE ? task->group.flops
                                               : solves ? 2 * volume(task->group.panel_entries,
                                                                     task->columns, 1)
                                                        : 0});
}
