/* The diagonal tiles of symmetric and Hermitian operations: symm multiplies by one, syr2k adds
 * A B^T + B A^T to one. Both work through a full square, and leave the flops to gemm. */
#include "codelets/codelet.h"

struct symmetric {
    bool hermitian;
    enum uplo uplo;
    double complex alpha, beta;
};

static struct block mirrored(bool hermitian, struct block a)
{
    return hermitian ? adjoined(a) : transposed(a);
}

static struct region triangle(bool hermitian, enum uplo uplo)
{
    return (struct region){.uplo = uplo, .diagonal = hermitian ? REAL_DIAGONAL : WITH_DIAGONAL};
}

/* Only small squares on the diagonal are filled in: copying costs more than a product with a few
 * vectors. */
static void multiply(const struct device *dev, const struct symmetric *x, struct block a,
                     struct block b, double complex beta, struct block c)
{
    enum { LARGEST_SQUARE = 1024 };
    const int64_t n = a.rows, half = round_up(n / 2, 32);
    if (n <= LARGEST_SQUARE) {
        const struct block full = scratch(dev, a.precision, n, n);
        blas_copy(dev, flip(x->uplo), mirrored(x->hermitian, a), full);
        blas_entrywise(dev,
                       (struct entrywise){
                           {ENTRY_COPY, .region = triangle(x->hermitian, x->uplo)}, a, full, NULL});
        blas_gemm(dev, x->alpha, full, b, beta, c);
        scratch_free(dev, full);
        return;
    }
    const struct block below =
        part(x->uplo == LOWER ? a : mirrored(x->hermitian, a), half, 0, n - half, half);
    multiply(dev, x, part(a, 0, 0, half, half), row_part(b, 0, half), beta, row_part(c, 0, half));
    multiply(dev, x, part(a, half, half, n - half, n - half), row_part(b, half, n), beta,
             row_part(c, half, n));
    blas_gemm(dev, x->alpha, below, row_part(b, 0, half), 1, row_part(c, half, n));
    blas_gemm(dev, x->alpha, mirrored(x->hermitian, below), row_part(b, half, n), 1,
              row_part(c, 0, half));
}

static void run_symm(const struct device *dev, const void *args, const struct block b[])
{
    const struct symmetric *x = args;
    multiply(dev, x, b[0], b[1], x->beta, b[2]);
}

void task_symm(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
               struct view a, struct view b, double complex beta, struct view c)
{
    static struct kernel symm = {{.name = "symm", .class = UPDATE, .lane = BULK}, .run = run_symm};
    submit_task(
        graph, &(struct task){.kernel = &symm,
                              ARGS(symmetric, hermitian, uplo, alpha, beta),
                              .flops = 2 * volume(c.rows, c.cols, a.cols),
                              .step = a.col,
                              OPERANDS({a, READ}, {b, READ}, {c, beta == 0 ? WRITE : READ_WRITE})});
}

static void run_rank_2k(const struct device *dev, const void *args, const struct block b[])
{
    const struct symmetric *x = args;
    const struct block w = scratch(dev, b[2].precision, b[2].rows, b[2].rows);
    struct entrywise sum = {
        {ENTRY_ADD, triangle(x->hermitian, x->uplo), number(1, 0), number_of(x->beta), 0},
        w,
        b[2],
        NULL};
    blas_gemm(dev, x->alpha, b[0], mirrored(x->hermitian, b[1]), 0, w);
    blas_entrywise(dev, sum);
    sum.rule.beta = number(1, 0);
    sum.in = mirrored(x->hermitian, w);
    blas_entrywise(dev, sum);
    scratch_free(dev, w);
}

void task_rank_2k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                  struct view a, struct view b, double complex beta, struct view c)
{
    static struct kernel syr2k = {{.name = "syr2k", .class = UPDATE, .lane = BULK},
                                  .run = run_rank_2k};
    submit_task(graph, &(struct task){.kernel = &syr2k,
                                      ARGS(symmetric, hermitian, uplo, alpha, beta),
                                      .flops = 2 * volume(c.rows, c.cols, a.cols),
                                      .step = a.col,
                                      OPERANDS({a, READ}, {b, READ}, {c, READ_WRITE})});
}
