/* A leaf of divide and conquer: merges from order 1 up, by one block of threads or by a core. This
 * header is C and CUDA C++ */
#ifndef TEGULA_CODELETS_LEAF_H
#define TEGULA_CODELETS_LEAF_H

#include "codelets/secular_phases.h"

/* Each table has the leaf's rows, and a merge its own among them. A row of vectors, or of the merge
 * matrix, has its merge's columns first. */
struct leaf {
    struct team threads;
    int64_t order;
    struct merge whole; /* the first of its halves is the spectrum so far */
    struct table vectors[2], product, matrix;
};

ANYWHERE struct table rows_from(struct table table, int64_t start)
{
    table.data += start;
    return table;
}

/* The merge of halves of this order that holds a row. Its second half may be short or empty. */
ANYWHERE struct merge merge_at(const struct leaf *leaf, int64_t row, int64_t half)
{
    const int64_t start = row - (row & (2 * half - 1));
    struct merge m = leaf->whole;
    m.order = leaf->order - start < 2 * half ? leaf->order - start : 2 * half;
    m.half = half;
    m.coupling = rows_from(m.coupling, start + half - 1);
    m.halves[1] = rows_from(m.halves[0], start + half);
    m.halves[0] = rows_from(m.halves[0], start);
    m.plan = rows_from(m.plan, start);
    m.roots = rows_from(m.roots, start);
    m.weights = rows_from(m.weights, start);
    m.spectrum = rows_from(m.spectrum, start);
    return m;
}

ANYWHERE void merge_leaf_row(const struct leaf *leaf, int64_t half, enum merge_phase phase,
                             struct team team, int64_t row)
{
    const struct merge m = merge_at(leaf, row, half);
    if (m.order > half)
        merge_row(&m, phase, team, row & (2 * half - 1));
    for (int c = VALUE; c <= LAST && phase == SORT && m.order <= half; c++)
        AT(leaf->whole.spectrum, row, c) = AT(leaf->whole.halves[0], row, c);
}

ANYWHERE void merge_leaf_values(const struct leaf *leaf, int64_t half)
{
    const struct team alone = {0, 1};
    for (int phase = SORT; phase < MERGE_PHASES; phase++) {
        for (int64_t row = leaf->threads.member; row < leaf->order; row += leaf->threads.size)
            merge_leaf_row(leaf, half, (enum merge_phase)phase, alone, row);
        block_barrier();
    }
}

enum { COLUMNS_AT_ONCE = 8 };

/* Some entries of a row of the product, from column j on, in a merge of this order. */
ANYWHERE void multiply_row(const struct leaf *leaf, struct table vectors, int64_t row, int64_t j,
                           int64_t half, int64_t order)
{
    const int64_t top = row - (row & (half - 1)),
                  terms = leaf->order - top < half ? leaf->order - top : half;
    double sums[COLUMNS_AT_ONCE] = {0};
    for (int64_t k = 0; k < terms; k++)
        for (int e = 0; e < COLUMNS_AT_ONCE; e++)
            sums[e] += AT(vectors, row, k) * AT(leaf->matrix, top + k, j + e < order ? j + e : j);
    for (int e = 0; e < COLUMNS_AT_ONCE; e++)
        if (j + e < order)
            AT(leaf->product, row, j + e) = sums[e];
}

ANYWHERE void multiply_leaf_vectors(const struct leaf *leaf, enum vectors kind,
                                    struct table vectors, int64_t half)
{
    const int order = (int)leaf->order,
              items = order * (int)((2 * half + COLUMNS_AT_ONCE - 1) / COLUMNS_AT_ONCE);
    for (int pass = 0; pass < 2; pass++) {
        for (int item = leaf->threads.member; item < items; item += leaf->threads.size) {
            const int64_t row = item % order, i = row & (2 * half - 1),
                          first = (int64_t)(item / order) * COLUMNS_AT_ONCE;
            struct merge m = merge_at(leaf, row, half);
            m.kind = kind;
            for (int64_t j = first; pass == 0 && j < first + COLUMNS_AT_ONCE && j < m.order; j++)
                AT(leaf->matrix, row, j) = m.order > half ? merge_entry(&m, i, j) : i == j;
            if (pass == 1 && first < m.order)
                multiply_row(leaf, vectors, row, first, half, m.order);
        }
        block_barrier();
    }
}

ANYWHERE void exchange_tables(struct table *a, struct table *b)
{
    const struct table saved = *a;
    *a = *b;
    *b = saved;
}

ANYWHERE struct table next_table(double **work, int64_t rows, int64_t columns)
{
    const struct table table = {*work, rows, 0};
    *work += rows * columns;
    return table;
}

/* The spectrum of order 1. A diagonal entry of a tridiagonal matrix loses what tearing it from its
 * neighbours takes. */
ANYWHERE void open_row(const struct leaf *leaf, int64_t row, bool has_row_above)
{
    const struct table t = leaf->whole.coupling, spectrum = leaf->whole.halves[0];
    AT(spectrum, row, VALUE) =
        leaf->whole.kind != EIGENVECTORS
            ? -1
            : AT(t, row, 0) - fabs(AT(t, row, 1)) - (has_row_above ? fabs(AT(t, row - 1, 1)) : 0);
    AT(spectrum, row, FIRST) = AT(spectrum, row, LAST) = 1;
}

ANYWHERE struct leaf open_leaf(const struct leaves *leaves, int64_t start, struct team threads,
                               double *work)
{
    const int64_t n = leaves->spectrum.rows - start < leaves->order ? leaves->spectrum.rows - start
                                                                    : leaves->order,
                  first = leaves->first + start;
    const struct table t = {(double *)leaves->t.data + first, leaves->t.ld, 0},
                       plan = next_table(&work, n, PLAN_COLUMNS),
                       roots = next_table(&work, n, ROOT_COLUMNS),
                       weights = next_table(&work, n, WEIGHT_COLUMNS),
                       spectrum = next_table(&work, n, SPECTRUM_COLUMNS),
                       next_spectrum = next_table(&work, n, SPECTRUM_COLUMNS),
                       right = next_table(&work, n, n), left = next_table(&work, n, n),
                       product = next_table(&work, n, n), matrix = next_table(&work, n, n);
    const struct leaf leaf = {threads,
                              n,
                              {leaves->singular ? RIGHT_VECTORS : EIGENVECTORS,
                               n,
                               0,
                               leaves->epsilon,
                               t,
                               {spectrum, spectrum},
                               plan,
                               roots,
                               weights,
                               next_spectrum},
                              {right, left},
                              product,
                              matrix};
    for (int64_t row = threads.member; row < n; row += threads.size) {
        open_row(&leaf, row, first + row > 0);
        AT(right, row, 0) = AT(left, row, 0) = 1;
    }
    block_barrier();
    return leaf;
}

/* The leaf that begins `start` rows after the first. `work` has leaf_work doubles. */
ANYWHERE void solve_leaf(const struct leaves *leaves, int64_t start, struct team threads,
                         double *work)
{
    struct leaf leaf = open_leaf(leaves, start, threads, work);
    for (int64_t half = 1; half < leaf.order; half *= 2) {
        merge_leaf_values(&leaf, half);
        for (int side = 0; side < 2; side++) {
            if (!leaves->vectors[side].data)
                continue;
            multiply_leaf_vectors(&leaf, side ? LEFT_VECTORS : leaf.whole.kind, leaf.vectors[side],
                                  half);
            exchange_tables(&leaf.vectors[side], &leaf.product);
        }
        exchange_tables(&leaf.whole.halves[0], &leaf.whole.spectrum);
    }
    for (int64_t row = threads.member; row < leaf.order; row += threads.size) {
        for (int c = VALUE; c <= LAST; c++)
            entry_put(&leaves->spectrum, start + row, c,
                      number(AT(leaf.whole.halves[0], row, c), 0));
        for (int side = 0; side < 2; side++)
            for (int64_t j = 0; j < leaf.order && leaves->vectors[side].data; j++)
                entry_put(&leaves->vectors[side], row, start + j,
                          number(AT(leaf.vectors[side], row, j), 0));
    }
}

#endif
