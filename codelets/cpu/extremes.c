#include "codelets/cpu/extremes.h"

#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/blas.h"

bool has_extreme_diagonal(struct block a)
{
    for (int64_t k = 0; k < a.rows; k++)
        if (is_extreme(entry_get(&a, k, k), a.precision))
            return true;
    return false;
}

void trsm_by_division(enum side side, enum uplo uplo, enum diag diag, double complex alpha,
                      struct block a, struct block b)
{
    if (side == RIGHT) {
        trsm_by_division(LEFT, flip(uplo), diag, alpha, transposed(a), transposed(b));
        return;
    }
    const int64_t n = a.rows, first = uplo == LOWER ? 0 : n - 1, step = uplo == LOWER ? 1 : -1;
    for (int64_t j = 0; j < b.cols; j++) {
        for (int64_t i = first; i >= 0 && i < n; i += step) {
            struct number x = scaled(number_of(alpha), entry_get(&b, i, j));
            for (int64_t k = first; k != i; k += step)
                x = less_product(x, entry_get(&a, i, k), entry_get(&b, k, j));
            entry_put(&b, i, j, diag == UNIT ? x : quotient(x, entry_get(&a, i, i)));
        }
    }
}

/* Within BLAS_CALL. */
static bool has_huge_entry(struct block a, int64_t j)
{
    const int row = tegula_blas[a.precision].amax(INT(a.rows), a.data + j * col_stride(a), INT(1));
    return is_huge(entry_get(&a, max64(0, min64(row, a.rows) - 1), j), a.precision);
}

/* Adding the gap carries into the sign just where a magnitude is above the limit. That needs no
 * chain of comparisons, so it costs a small panel a third of what amax would. */
// NOLINTBEGIN(bugprone-macro-parentheses): Real and Bits are types
#define ANY_ABOVE(name, Real, Bits)                                                                \
    static bool name(const char *entries, int64_t count, Real limit)                               \
    {                                                                                              \
        typedef Bits __attribute__((may_alias)) word;                                              \
        const Bits magnitude = (Bits)-1 >> 1, gap = magnitude - *(const word *)&limit;             \
        Bits all = 0;                                                                              \
        _Pragma("omp simd reduction(| : all)") for (int64_t k = 0; k < count; k++) all |=          \
            (((const word *)entries)[k] & magnitude) + gap;                                        \
        return all > magnitude;                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)
ANY_ABOVE(any_float_above, float, uint32_t)
ANY_ABOVE(any_double_above, double, uint64_t)

bool has_huge_column(struct block a)
{
    const int64_t parts = is_complex(a.precision) ? 2 * a.rows : a.rows;
    const double limit = largest_number(a.precision) / HEADROOM / 2;
    bool found = false;
    for (int64_t j = 0; j < a.cols && !found; j++) {
        const char *column = a.data + j * col_stride(a);
        if (is_single(a.precision) ? any_float_above(column, parts, (float)limit)
                                   : any_double_above(column, parts, limit))
            BLAS_CALL(found = has_huge_entry(a, j));
    }
    return found;
}

/* LAPACK's measure, in a type that holds it. */
static long double pivot_size(struct block a, int64_t i, int64_t j)
{
    const struct number z = entry_get(&a, i, j);
    return fabsl(z.re) + fabsl(z.im);
}

void getrf_by_division(struct block a, int pivots[])
{
    for (int64_t k = 0; k < min64(a.rows, a.cols); k++) {
        int64_t best = k;
        for (int64_t i = k + 1; i < a.rows; i++)
            best = pivot_size(a, i, k) > pivot_size(a, best, k) ? i : best;
        pivots[k] = (int)best + 1;
        for (int64_t j = 0; j < a.cols; j++) {
            const struct number own = entry_get(&a, k, j);
            entry_put(&a, k, j, entry_get(&a, best, j));
            entry_put(&a, best, j, own);
        }
        const struct number pivot = entry_get(&a, k, k);
        for (int64_t i = k + 1; i < a.rows && (pivot.re != 0 || pivot.im != 0); i++)
            entry_put(&a, i, k, quotient(entry_get(&a, i, k), pivot));
        for (int64_t j = k + 1; j < a.cols; j++)
            for (int64_t i = k + 1; i < a.rows; i++)
                entry_put(
                    &a, i, j,
                    less_product(entry_get(&a, i, j), entry_get(&a, i, k), entry_get(&a, k, j)));
    }
}
