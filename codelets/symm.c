/* The diagonal tiles of symmetric and Hermitian operations: symm multiplies by one, syr2k adds
 * A B^T + B A^T to one. Both work through a full square, and leave the flops to gemm. */
#include "codelets/codelet.h"

static struct block mirrored(bool hermitian, struct block a)
{
    return hermitian ? adjoined(a) : transposed(a);
}

static struct region triangle(bool hermitian, enum uplo uplo)
{
    return (struct region){.uplo = uplo, .diagonal = hermitian ? REAL_DIAGONAL : WITH_DIAGONAL};
}

static void run_symm(const struct device *dev, const struct args *x, const struct block b[])
{
    const struct block full = scratch(dev, b[0].precision, b[0].rows, b[0].rows);
    blas_copy(dev, flip(x->uplo), mirrored(x->variant, b[0]), full);
    blas_entrywise(dev,
                   (struct entrywise){
                       {ENTRY_COPY, .region = triangle(x->variant, x->uplo)}, b[0], full, NULL});
    blas_gemm(dev, x->alpha, full, b[1], x->beta, b[2]);
    scratch_free(dev, full);
}

void task_symm(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
               struct view a, struct view b, double complex beta, struct view c)
{
    static const struct kernel symm = {{.name = "symm", .class = UPDATE}, run_symm};
    submit_task(seq, &(struct task){
                         .kernel = &symm,
                         .args = {.variant = hermitian, .uplo = uplo, .alpha = alpha, .beta = beta},
                         .flops = 2 * volume(c.rows, c.cols, a.cols),
                         .step = a.col,
                         .operands = {{a, READ}, {b, READ}, {c, beta == 0 ? WRITE : READ_WRITE}}});
}

static void run_rank_2k(const struct device *dev, const struct args *x, const struct block b[])
{
    const struct block w = scratch(dev, b[2].precision, b[2].rows, b[2].rows);
    struct entrywise sum = {
        {ENTRY_ADD, triangle(x->variant, x->uplo), number(1, 0), number_of(x->beta), 0},
        w,
        b[2],
        NULL};
    blas_gemm(dev, x->alpha, b[0], mirrored(x->variant, b[1]), 0, w);
    blas_entrywise(dev, sum);
    sum.rule.beta = number(1, 0);
    sum.in = mirrored(x->variant, w);
    blas_entrywise(dev, sum);
    scratch_free(dev, w);
}

void task_rank_2k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
                  struct view a, struct view b, double complex beta, struct view c)
{
    static const struct kernel syr2k = {{.name = "syr2k", .class = UPDATE}, run_rank_2k};
    submit_task(seq, &(struct task){
                         .kernel = &syr2k,
                         .args = {.variant = hermitian, .uplo = uplo, .alpha = alpha, .beta = beta},
                         .flops = 2 * volume(c.rows, c.cols, a.cols),
                         .step = a.col,
                         .operands = {{a, READ}, {b, READ}, {c, READ_WRITE}}});
}
