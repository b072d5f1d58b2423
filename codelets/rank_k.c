/* herk and syrk: the Hermitian or symmetric rank-k update of a triangle. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_rank_k(dev, x->variant, x->uplo, x->alpha, b[0], x->beta, b[1]);
}

void task_rank_k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
                 struct view a, double complex beta, struct view c)
{
    static const struct kernel herk = {{.name = "herk", .class = UPDATE}, run};
    static const struct kernel syrk = {{.name = "syrk", .class = UPDATE}, run};
    submit_task(seq, &(struct task){
                         .kernel = hermitian && is_complex(precision_of(c)) ? &herk : &syrk,
                         .args = {.variant = hermitian, .uplo = uplo, .alpha = alpha, .beta = beta},
                         .flops = volume(c.rows, c.rows + 1, a.cols),
                         .step = a.col,
                         .operands = {{a, READ}, {c, READ_WRITE}}});
}
