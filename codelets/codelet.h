/* What a tile kernel's file needs: it defines a body and a function that submits it on views. */
#ifndef TEGULA_CODELETS_CODELET_H
#define TEGULA_CODELETS_CODELET_H

#include "codelets/blas.h"
#include "codelets/tasks.h"

/* The scalar arguments of a task. Each kernel uses a few. */
struct args {
    enum side side;
    enum uplo uplo;
    enum diag diag;
    int variant;
    double complex alpha, beta;
    int64_t row, col; /* where the task lies in the whole operation */
    struct comb comb;
    struct entry_rule rule;
    const struct tile_functions *functions;
};

struct kernel {
    struct job_type type;
    /* The body, for every precision and both devices. b[] has a block for each operand. */
    void (*run)(const struct device *dev, const struct args *x, const struct block b[]);
};

/* A view within one tile, or within one column of tiles: then its block has others below it. */
struct operand {
    struct view view;
    enum access access;
};

enum { MAX_OPERANDS = 5 };

struct task {
    const struct kernel *kernel;
    struct args args;
    double flops; /* as for real entries */
    double steps; /* the serial steps in it, of a third of a microsecond on a GPU */
    int64_t step; /* the column at which the algorithm stands */
    struct operand operands[MAX_OPERANDS]; /* the main output comes last */
};

void submit_task(tegula_sequence *seq, const struct task *task);

static inline double volume(int64_t m, int64_t n, int64_t k)
{
    return (double)m * (double)n * (double)k;
}

#endif
