/* The kernels of an iteration: a pass over a block's vectors, a scalar step, and ILU's solves. */
#include "codelets/ghosts.h"
#include "codelets/stack.h"

#include <stdlib.h>

/* The operands: the state; the table if there is a step; the sums, if apart; the tally; a matrix
 * and its inboxes; each outbox's places and tile; the vectors. */
struct pass {
    struct program program;
    struct krylov_step step;
    int64_t first_row;
    struct sparse_shape shape;
    double factor;
    bool has_sums, has_product;
    int multiplied, inboxes, shared, outboxes;
};

static struct block column(struct block vectors, int j)
{
    return col_part(vectors, j, j + 1);
}

static void run_pass(const struct device *dev, const void *args, const struct block b[])
{
    const struct pass *x = args;
    struct vector_pass pass = {.program = x->program,
                               .first_row = x->first_row,
                               .step = x->step,
                               .state = (void *)b++->data};
    pass.table = x->step.kind != NO_STEP ? (void *)b++->data : NULL;
    pass.sums = x->has_sums ? (void *)b++->data : sums_in(pass.state, x->step.capacity);
    pass.remainders = x->has_sums ? pass.sums + x->step.capacity : NULL;
    pass.tally = (void *)b++->data;
    const struct block *boxes = x->has_product ? b + 2 + x->inboxes : b;
    pass.vectors = boxes[(ptrdiff_t)2 * x->outboxes];
    if (x->has_product)
        pass.product = (struct sparse_product){
            matrix_in(x->shape, false, b), column(pass.vectors, x->multiplied),
            ghosts_open(dev, b + 2, x->inboxes), column(pass.vectors, x->program.code->column),
            .alpha = number(x->factor, 0)};
    pass.product.guard = (struct guard){pass.state, x->step.iteration};
    if (x->program.length > 0 && !dev->worker->status)
        dev->adapter->vector_pass(dev, &pass);
    ghosts_close(dev, pass.product.ghosts, x->inboxes);
    for (int k = 0; k < x->outboxes && !dev->worker->status; k++, boxes += 2)
        dev->adapter->copy_indexed(
            dev, &(struct indexed_copy){false, (const int32_t *)boxes[0].data,
                                        column(pass.vectors, x->shared), boxes[1]});
}

static double flops_of(const struct pass_task *p)
{
    int64_t columns = 0;
    for (const struct instruction *x = p->program->code; x < p->program->code + p->program->length;
         x++)
        columns += x->opcode == STORE || x->opcode == RANDOMIZE ? 0 : x->count;
    return 2 * (double)(columns * p->vectors.rows + (p->a ? p->a->shape.entries : 0));
}

void task_pass(struct graph *graph, const struct pass_task *p)
{
    static struct kernel spmv = {{.name = "spmv_dot", .class = STREAM, .is_chained = true},
                                 .run = run_pass,
                                 .converts = true},
                         axpy = {{.name = "axpy_dot", .class = STREAM, .is_chained = true},
                                 .run = run_pass,
                                 .converts = true};
    const bool sums = p->program->sum_count > 0, apart = sums && p->sums.storage;
    struct operand *operands =
        malloc((size_t)(7 + p->ghosts.count + 2 * p->outbox_count) * sizeof *operands);
    if (!operands) {
        graph_out_of_memory(graph);
        return;
    }
    int count = 0;
    operands[count++] = (struct operand){p->state, sums && !apart ? READ_WRITE : READ};
    if (p->step.kind != NO_STEP)
        operands[count++] = (struct operand){p->table, READ_WRITE};
    if (apart)
        operands[count++] = (struct operand){p->sums, READ_WRITE};
    operands[count++] = (struct operand){p->tally, READ_WRITE};
    if (p->a)
        count = add_matrix(operands, count, p->a, p->ghosts);
    for (int k = 0; k < p->outbox_count; k++) {
        operands[count++] = (struct operand){p->outboxes[k].places, READ};
        operands[count++] = (struct operand){p->outboxes[k].tile, WRITE};
    }
    operands[count++] = (struct operand){p->vectors, READ_WRITE};
    submit_task(graph, &(struct task){.kernel = p->a ? &spmv : &axpy,
                                      ARGS(pass, *p->program, p->step, p->first_row,
                                           p->a ? p->a->shape : (struct sparse_shape){0}, p->factor,
                                           apart, p->a, p->multiplied, p->ghosts.count, p->shared,
                                           p->outbox_count),
                                      .operands = operands,
                                      .operand_count = count,
                                      .flops = flops_of(p),
                                      .at_output = true});
    free(operands);
}

struct scalar_step {
    struct krylov_step step;
    int sum_count;
};

static void run_step(const struct device *dev, const void *args, const struct block b[])
{
    const struct scalar_step *x = args;
    const bool adds = x->sum_count > 0;
    const struct block parts = adds ? stack_open(dev, b[0]) : (struct block){0};
    if (!dev->worker->status)
        dev->adapter->scalar_work(
            dev, &(struct scalar_work){x->step, (void *)b[adds + 1].data, (void *)b[adds].data,
                                       (void *)parts.data, (int)(parts.rows / 2 / x->step.capacity),
                                       x->sum_count});
    if (adds)
        stack_drop(dev, parts, b[0]);
}

void task_scalar_step(struct graph *graph, struct krylov_step step, int sum_count,
                      struct view parts, struct view table, struct view state)
{
    static struct kernel scalars = {
        {.name = "scalars", .class = STREAM, .lane = URGENT}, .run = run_step, .converts = true};
    const struct operand operands[] = {{parts, READ}, {table, READ_WRITE}, {state, READ_WRITE}};
    const bool adds = parts.storage && sum_count > 0;
    submit_task(graph, &(struct task){.kernel = &scalars,
                                      ARGS(scalar_step, step, adds ? sum_count : 0),
                                      .operands = operands + !adds,
                                      .operand_count = 2 + adds,
                                      .at_output = true});
}

struct sptrsv {
    struct sparse_shape shape;
    int64_t iteration;
    int from, to;
};

static void run_sptrsv(const struct device *dev, const void *args, const struct block b[])
{
    const struct sptrsv *x = args;
    dev->adapter->sptrsv(dev, &(struct sparse_solve){matrix_in(x->shape, false, b),
                                                     (const int32_t *)b[2].data,
                                                     column(b[4], x->from),
                                                     column(b[4], x->to),
                                                     {(void *)b[3].data, x->iteration}});
}

void task_sptrsv(struct graph *graph, const struct sparse_rows *factors, struct view order,
                 int64_t iteration, struct view state, int from, int to, struct view vectors)
{
    static struct kernel sptrsv = {
        {.name = "sptrsv", .class = STREAM}, .run = run_sptrsv, .converts = true};
    submit_task(graph, &(struct task){.kernel = &sptrsv,
                                      ARGS(sptrsv, factors->shape, iteration, from, to),
                                      OPERANDS({factors->index, READ}, {factors->values, READ},
                                               {order, READ}, {state, READ}, {vectors, READ_WRITE}),
                                      .flops = 2 * (double)factors->shape.entries,
                                      .at_output = true});
}
