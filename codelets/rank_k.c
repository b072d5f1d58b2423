/* herk and syrk: the Hermitian or symmetric rank-k update of a triangle. */
#include "codelets/codelet.h"

struct rank_k {
    bool hermitian;
    enum uplo uplo;
    double complex alpha, beta;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct rank_k *x = args;
    blas_rank_k(dev, x->hermitian, x->uplo, x->alpha, b[0], x->beta, b[1]);
}

void task_rank_k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                 struct view a, double complex beta, struct view c)
{
    static struct kernel herk = {{.name = "herk", .class = UPDATE, .lane = BULK}, .run = run};
    static struct kernel syrk = {{.name = "syrk", .class = UPDATE, .lane = BULK}, .run = run};
    submit_task(graph,
                &(struct task){.kernel = hermitian && is_complex(precision_of(c)) ? &herk : &syrk,
                               ARGS(rank_k, hermitian, uplo, alpha, beta),
                               .flops = volume(c.rows, c.rows + 1, a.cols),
                               .step = a.col,
                               OPERANDS({a, READ}, {c, READ_WRITE})});
}
