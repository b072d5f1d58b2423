/* What a tile kernel's file needs: it defines its arguments, its body, and a function that submits
 * it on views. */
#ifndef TEGULA_CODELETS_CODELET_H
#define TEGULA_CODELETS_CODELET_H

#include "codelets/blas.h"
#include "codelets/tasks.h"

/* For every precision. `args` is the kernel's own struct, and b[] has a block for each operand. */
typedef void kernel_body(const struct device *dev, const void *args, const struct block b[]);

/* Static, and not const: it gets its StarPU codelet at its first task. */
struct kernel {
    struct kernel_type type;
    kernel_body *run;
    kernel_body *run_cuda; /* NULL if `run` serves both devices */
    bool converts;         /* its operands may differ in precision; integers always may */
};

/* A view within one tile, or within one column of tiles: then its block has others below it. */
struct operand {
    struct view view;
    enum access access;
};

struct task {
    struct kernel *kernel;
    const void *args; /* copied */
    size_t args_size;
    const struct operand *operands; /* the main output comes last */
    int operand_count;
    double flops;        /* as for real entries */
    double serial_steps; /* of a third of a microsecond on a GPU */
    int64_t step;        /* the column at which the algorithm stands */
    bool at_output;      /* it runs on the rank that owns its main output, however small that is */
};

/* These two set those fields of a task. */
#define ARGS(type, ...) .args = &(struct type){__VA_ARGS__}, .args_size = sizeof(struct type)
#define OPERANDS(...)                                                                              \
    .operands = (const struct operand[]){__VA_ARGS__},                                             \
    .operand_count = COUNT_OF(((const struct operand[]){__VA_ARGS__}))

void submit_task(struct graph *graph, const struct task *task);

static inline double volume(int64_t m, int64_t n, int64_t k)
{
    return (double)m * (double)n * (double)k;
}

#endif
