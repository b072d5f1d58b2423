/* A merge of divide and conquer, whose values are the roots of a secular equation. All of it is in
 * double precision. This header is C and CUDA C++.
 *
 * For a symmetric tridiagonal matrix it finds the eigensystem of D + rho z z^T.
 *
 * A part of an upper bidiagonal matrix counts as square with a last row of zeros. Its last singular
 * value, which is written as -1, belongs to that row. A merge puts z in the first half's such row,
 * and finds the SVD of that and D; there the squares of the values take their place in the
 * equation. */
#ifndef TEGULA_CODELETS_SECULAR_H
#define TEGULA_CODELETS_SECULAR_H

#include "codelets/entry.h"
#include "scheduler/model/blocking.h"

/* The columns of a spectrum, which has a row per value: eigenvalues ascend, and singular values
 * descend. FIRST and LAST are those entries of its (right) vector, and all that the next merge
 * needs. The rest generate its column of the merge matrix: SCALE times the root's vector, or, if
 * PIVOT is not negative, a deflated one. */
enum {
    VALUE,
    FIRST,
    LAST,
    SCALE,
    LEFT_SCALE,
    POLE,
    OFFSET,
    FROM,
    PIVOT,
    AT_PIVOT,
    SPECTRUM_COLUMNS
};

/* The columns of a plan, which deflation makes. A run of close poles becomes one, whose vector is z
 * on that run; each later member leaves a deflated vector that is orthogonal to it. */
enum {
    /* By row. */
    PLAN_POSITION, /* in ascending order */
    PLAN_Z,        /* 0 if negligible */
    PLAN_RUN,      /* the pole that it has joined */
    /* By position. */
    PLAN_ROW,
    PLAN_SORTED_D,
    PLAN_SORTED_Z,
    /* By item: first the poles, then what has deflated. */
    PLAN_VALUE,
    PLAN_FACTOR, /* the norm of z on a pole's run; the multiple of z in a deflated vector */
    PLAN_FROM,
    PLAN_PIVOT,
    PLAN_AT_PIVOT,
    PLAN_POLES, /* their count, and below it the tolerance */
    PLAN_COLUMNS
};

/* A root is its nearer pole plus an offset, so that its distance from every pole is accurate. */
enum { ROOT_POLE, ROOT_OFFSET, ROOT_COLUMNS };

/* By item: the z for which the computed roots are exact (Gu and Eisenstat), over the given one; and
 * the item's place in the spectrum. */
enum { WEIGHT, RANK, WEIGHT_COLUMNS };

/* Each fills in its rows of one table, and needs the whole of those before. DEFLATE has one row. */
enum merge_phase { SORT, DEFLATE, FIND_ROOTS, FIND_WEIGHTS, FIND_SPECTRUM, MERGE_PHASES };

/* Rows from `first` on of a matrix of doubles. */
struct table {
    double *data;
    int64_t ld, first;
};

enum vectors { EIGENVECTORS, RIGHT_VECTORS, LEFT_VECTORS };

struct merge {
    enum vectors kind;
    int64_t order, half;
    double epsilon;        /* of the precision that the vectors are wanted in */
    struct table coupling; /* the first half's last row of T */
    struct table halves[2], plan, roots, weights, spectrum;
};

/* Consecutive leaves of the tree, of which the last may be smaller. */
struct leaves {
    bool singular;
    int64_t first, order; /* the first's row in T; the order of each */
    double epsilon;
    struct block t; /* T: the whole diagonal, and the entries beside it, which end with zero */
    struct block spectrum;   /* their rows of the columns up to LAST */
    struct block vectors[2]; /* right and left, leaf beside leaf; no data if not wanted */
};

ANYWHERE int64_t leaf_work(int64_t order)
{
    return order * (4 * order + PLAN_COLUMNS + ROOT_COLUMNS + WEIGHT_COLUMNS + SPECTRUM_COLUMNS +
                    SPECTRUM_COLUMNS);
}

/* The threads that share a loop. */
struct team {
    int member, size;
};

enum team_operation { TEAM_SUM, TEAM_PRODUCT, TEAM_LARGEST };

ANYWHERE double over_team(struct team team, enum team_operation operation, double x)
{
#ifdef __CUDA_ARCH__
    for (int distance = team.size / 2; distance > 0; distance /= 2) {
        const double y = __shfl_xor_sync(~0U, x, distance);
        x = operation == TEAM_SUM ? x + y : operation == TEAM_PRODUCT ? x * y : fmax(x, y);
    }
#else
    (void)team, (void)operation;
#endif
    return x;
}

#define AT(table, row, column) (table).data[(row) - (table).first + (column) * (table).ld]

static inline struct table table_of(struct block a, int64_t first)
{
    const struct table table = {(double *)a.data, a.ld, first};
    return table;
}

/* From the pole or root `from` to the pole d, in the equation's variable. */
ANYWHERE double distance(const struct merge *m, double from, double d)
{
    return m->kind == EIGENVECTORS ? d - from : (d - from) * (d + from);
}

/* Entry (row, column) of the merge matrix, which takes the halves' vectors to the whole's. The two
 * rows of zeros have the positions 0 and 1. */
ANYWHERE double merge_entry(const struct merge *m, int64_t row, int64_t column)
{
    const bool left = m->kind == LEFT_VECTORS;
    const double z = AT(m->plan, row, PLAN_Z), position = AT(m->plan, row, PLAN_POSITION),
                 pivot = AT(m->spectrum, column, PIVOT);
    if (left && pivot == 1)
        return position == 1;
    if (position == pivot)
        return AT(m->spectrum, column, AT_PIVOT);
    if (pivot >= 0)
        return position >= AT(m->spectrum, column, FROM) && position < pivot
                   ? AT(m->spectrum, column, SCALE) * z
                   : 0;
    const int64_t k = (int64_t)AT(m->plan, row, PLAN_RUN);
    const double d = AT(m->plan, k, PLAN_VALUE),
                 scale = AT(m->spectrum, column, left ? LEFT_SCALE : SCALE);
    if (left && position == 0)
        return -scale;
    return z == 0 ? 0
                  : (left ? d : 1) * scale * z * AT(m->weights, k, WEIGHT) /
                        (distance(m, AT(m->spectrum, column, POLE), d) -
                         AT(m->spectrum, column, OFFSET));
}

#endif
