/* A pass takes so few rows at once that its vectors stay in the cache between its instructions. */
#ifndef __clang__
#pragma GCC optimize("cx-limited-range")
#endif

#include "codelets/cpu/operations.h"

#include <string.h>

enum { MATRIX_LEAD = 2048, VECTOR_LEAD = 2048 }; /* bytes */

#define FROM_NUMBER(z) __builtin_complex((z).re, (z).im)

/* A core keeps too few of its own loads in flight to use the memory's speed. */
static inline void prefetch(const void *now, uintptr_t lead, int64_t bytes)
{
    enum { LINE = 64 };
    for (uintptr_t at = (uintptr_t)now + lead, end = at + (uintptr_t)bytes; at < end; at += LINE)
        __builtin_prefetch((const void *)at); // NOLINT(performance-no-int-to-ptr): past the end
}

static void add_squares(struct number z, struct compensated_sum sums[ACCUMULATOR_WORDS])
{
    const struct accumulator a = squares_of(z);
    for (int w = 0; w < ACCUMULATOR_WORDS; w++)
        sums[w].sum.re += a.word[w];
}

#define T float
#define SUM double
#define NAME(name) name##_s
#define CONJUGATE(x) (x)
#include "codelets/cpu/sparse_kernels.h"
#define T double
#define SUM double
#define NAME(name) name##_d
#define CONJUGATE(x) (x)
#include "codelets/cpu/sparse_kernels.h"
#define T float complex
#define SUM double complex
#define NAME(name) name##_c
#define CONJUGATE(x) conjf(x)
#include "codelets/cpu/sparse_kernels.h"
#define T double complex
#define SUM double complex
#define NAME(name) name##_z
#define CONJUGATE(x) conj(x)
#include "codelets/cpu/sparse_kernels.h"

#define IN_PRECISION(p, name)                                                                      \
    ((p) == FLOAT           ? name##_s                                                             \
     : (p) == DOUBLE        ? name##_d                                                             \
     : (p) == COMPLEX_FLOAT ? name##_c                                                             \
                            : name##_z)

void cpu_spmv(const struct device *dev, const struct sparse_product *product)
{
    (void)dev;
    IN_PRECISION(product->y.precision, spmv)(product);
}

void cpu_sptrsv(const struct device *dev, const struct sparse_solve *solve)
{
    (void)dev;
    if (!is_stopped(solve->guard))
        IN_PRECISION(solve->x.precision, sptrsv)(solve);
}

void cpu_copy_indexed(const struct device *dev, const struct indexed_copy *given)
{
    (void)dev;
    const struct indexed_copy copy = *given; /* which the stores cannot alias */
    for (int64_t j = 0; j < copy.packed.cols; j++)
        for (int64_t k = 0; k < copy.packed.rows; k++)
            copy_indexed(&copy, k, j);
}

void cpu_vector_pass(const struct device *dev, const struct vector_pass *pass)
{
    (void)dev;
    struct compensated_sum sums[MOST_SUMS] = {0};
    if (is_stopped(pass->product.guard))
        return;
    IN_PRECISION(pass->vectors.precision, pass)(pass, sums);
    for (int k = 0, at = pass->program.first_sum; k < pass->program.sum_count; k++, at++) {
        pass->sums[at] = pass->remainders ? sums[k].sum : rounded_sum(sums[k]);
        if (pass->remainders)
            pass->remainders[at] = sums[k].remainder;
    }
    take_step(&pass->step, pass->state, pass->table);
}

void cpu_scalar_work(const struct device *dev, const struct scalar_work *work)
{
    (void)dev;
    do_scalar_work(work);
}
