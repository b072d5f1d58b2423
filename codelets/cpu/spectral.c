/* Divide and conquer on a core. */
#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/blas.h"
#include "codelets/cpu/operations.h"
#include "codelets/leaf.h"

void cpu_solve_leaves(const struct device *dev, const struct leaves *leaves)
{
    const struct block work = scratch(dev, DOUBLE, leaf_work(leaves->order), 1);
    for (int64_t start = 0; start < leaves->spectrum.rows && work.data; start += leaves->order)
        solve_leaf(leaves, start, (struct team){0, 1}, (double *)work.data);
    scratch_free(dev, work);
}

void cpu_merge_rows(const struct device *dev, const struct merge *merge, enum merge_phase phase,
                    int64_t first, int64_t count)
{
    (void)dev;
    for (int64_t row = first; row < first + count; row++)
        merge_row(merge, phase, (struct team){0, 1}, row);
}

void cpu_merge_matrix(const struct device *dev, const struct merge *merge, int64_t row, int64_t col,
                      struct block part)
{
    (void)dev;
    for (int64_t j = 0; j < part.cols; j++)
        for (int64_t i = 0; i < part.rows; i++)
            entry_put(&part, i, j, number(merge_entry(merge, row + i, col + j), 0));
}

/* LAPACK's dqds has the same accuracy, and finds all values in the time that a few take here. */
static bool find_small_by_dqds(const struct device *dev, const struct bisection *b, int64_t first)
{
    const int64_t n = b->order;
    const struct block work = scratch(dev, DOUBLE, 6 * n, 1);
    double *d = (double *)work.data;
    int info = !d;
    if (d) {
        memcpy(d, b->d, (size_t)n * sizeof *d);
        memcpy(d + n, b->e, (size_t)n * sizeof *d);
        BLAS_CALL(tegula_blas[DOUBLE].lasq1(INT(n), d, d + n, d + 2 * n, &info));
    }
    for (int64_t k = first; k < n && d && !info; k++)
        b->values[k] = fmin(d[k], bound_of_small(b));
    scratch_free(dev, work);
    return !info;
}

void cpu_bisect(const struct device *dev, const struct bisection *b)
{
    int64_t first = b->order;
    while (first > 1 && b->values[first - 1] < bound_of_small(b))
        first--;
    if (b->order - first > 1 + b->order / 32 && find_small_by_dqds(dev, b, first))
        return;
    for (int64_t k = first; k < b->order; k++)
        bisect(b, (struct team){0, 1}, k);
}
