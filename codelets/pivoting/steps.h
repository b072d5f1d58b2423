/* What the kernels of the factorizations with symmetric pivoting are given. This header is C and
 * CUDA C++. */
#ifndef TEGULA_CODELETS_PIVOTING_STEPS_H
#define TEGULA_CODELETS_PIVOTING_STEPS_H

#include "codelets/entry.h"

enum { WIDEST_PIVOTED_PANEL = 256 };

/* Bunch and Kaufman's, which balances the growth by one 2 x 2 pivot against that by two others. */
#define PIVOT_ALPHA 0.6403882032022076

/* L's bound, if not all rows may be pivots. */
#define LARGEST_MULTIPLIER 10.0

/* The last two choose alike, and bound L's entries by about 3. But LAPACK's sytrf has no way to
 * store a 2 x 2 pivot that lacks the first row. Where only such a one would keep that bound, the
 * rule named after it takes Bunch and Kaufman's, which is still stable. */
enum pivot_rule { LARGEST_DIAGONAL, AS_SYTRF, ROOK };

/* Eliminates `width` rows of the lower triangle A, or one more, or fewer if it finds no more
 * pivots. They come to A's first columns, with D, or with Cholesky's diagonal. The rest of A is
 * permuted, but has yet to lose L W^H. `pivots` gets sytrf_rook's, and in its last entry their
 * count. */
struct pivoted_panel {
    enum pivot_rule rule;
    bool hermitian;
    int width;
    int eligible;      /* the first rows, which may be pivots */
    double tolerance;  /* Cholesky stops at a pivot that is no larger */
    bool is_tentative; /* it may stop at any column, and has the bound of a part of the rows */
    struct block a, w, pivots;
};

/* A tentative panel's last pivots still need some rows to choose from. */
ANYWHERE int width_for_eligible(int eligible)
{
    return eligible - eligible / 5;
}

/* What a search has found in a column, beside its diagonal. */
struct finding {
    double largest, beyond; /* among the eligible rows, and among all */
    int row;                /* of the first */
};

/* In columns of A's height and precision: L, three candidates, and room for the diagonal and two
 * lists. */
ANYWHERE int64_t columns_for_panel(const struct pivoted_panel *p)
{
    return p->width + 1 + 3 + 4;
}

/* Work that one thread does on each column of A.
 *
 * STAIRCASE     the interchanges of `pivots`, from the step in the column's first bound to that
 * before its second; or backward. GREEDY_CHECK  A is the top rows of R, from column `first` on, and
 * `pivots` R's diagonal. The result is the first step at which the column was longer than the
 * pivot, or A's rows. It is given as the column's length below them.
 * SIZES_OF_SUMS A is L^T, and `pivots` D's two diagonals. The results are the entries of |L| |D|
 * |L^T| on the diagonal and before it, less D's own part. */
enum column_operation { STAIRCASE, GREEDY_CHECK, SIZES_OF_SUMS };

struct column_step {
    enum column_operation operation;
    bool backward;
    int64_t first;
    double unit, slack; /* what keeps squares in range; the ratio of squares that is still a tie */
    struct block a, pivots, of_each; /* the last has a column for each of A's */
};

ANYWHERE void climb_staircase(const struct column_step *s, int64_t j)
{
    const int64_t first = (int64_t)entry_get(&s->of_each, 0, j).re,
                  end = (int64_t)entry_get(&s->of_each, 1, j).re;
    for (int64_t step = first; step < end; step++) {
        const int64_t k = s->backward ? end - 1 - (step - first) : step,
                      other = ((const int *)s->pivots.data)[k];
        if (other == k)
            continue;
        const struct number z = entry_get(&s->a, k, j);
        entry_put(&s->a, k, j, entry_get(&s->a, other, j));
        entry_put(&s->a, other, j, z);
    }
}

ANYWHERE void check_greedy(const struct column_step *s, int64_t j)
{
    double squares = square_modulus(real_times(s->unit, entry_get(&s->of_each, 0, j)));
    int64_t found = s->a.rows;
    for (int64_t i = s->first + j < found ? s->first + j : found - 1; i > 0; i--) {
        squares += square_modulus(real_times(s->unit, entry_get(&s->a, i, j)));
        if (squares > s->slack * square_modulus(real_times(s->unit, entry_get(&s->pivots, i, 0))))
            found = i;
    }
    entry_put(&s->of_each, 0, j, number((double)found, 0));
}

ANYWHERE void measure_sums(const struct column_step *s, int64_t j)
{
    double own = 0, cross = 0, last[2] = {0, 0}, coupling = 0;
    for (int64_t k = 0; k < j; k++) {
        const double x = modulus(entry_get(&s->a, k, j)),
                     y = k < j - 1 ? modulus(entry_get(&s->a, k, j - 1)) : 0,
                     d = modulus(entry_get(&s->pivots, k, 0));
        own += x * (x * d + 2 * last[0] * coupling);
        cross += x * (y * d + last[1] * coupling) + y * (last[0] * coupling);
        last[0] = x, last[1] = y, coupling = modulus(entry_get(&s->pivots, k, 1));
    }
    entry_put(&s->of_each, 0, j, number(own, 0));
    entry_put(&s->of_each, 1, j, number(cross, 0));
}

ANYWHERE void take_column_step(const struct column_step *s, int64_t j)
{
    if (s->operation == STAIRCASE)
        climb_staircase(s, j);
    else if (s->operation == GREEDY_CHECK)
        check_greedy(s, j);
    else
        measure_sums(s, j);
}

#endif
