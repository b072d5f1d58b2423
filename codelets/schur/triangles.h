/* steps.h's schur_step, by a team of threads for each vector or equation. A core is a team of one.
 * This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_SCHUR_TRIANGLES_H
#define TEGULA_CODELETS_SCHUR_TRIANGLES_H

#include "codelets/schur/steps.h"

enum { SCHUR_TEAM = 64 }; /* at most */

struct schur_team {
    int member, size;
    struct number *shared; /* SCHUR_TEAM of them */
};

ANYWHERE void team_barrier(struct schur_team t)
{
    if (t.size > 1)
        block_barrier();
}

ANYWHERE bool is_real_block(const struct block *a)
{
    return a->precision == FLOAT || a->precision == DOUBLE;
}

ANYWHERE bool is_single_block(const struct block *a)
{
    return a->precision == FLOAT || a->precision == COMPLEX_FLOAT;
}

ANYWHERE struct number minus(struct number a, struct number b)
{
    return number(a.re - b.re, a.im - b.im);
}

/* Of order 4 at most. The last column is the right-hand side, and becomes the solution. */
struct small_system {
    int order;
    struct number m[4][5];
};

ANYWHERE void exchange_numbers(struct number *a, struct number *b)
{
    const struct number c = *a;
    *a = *b;
    *b = c;
}

/* With complete pivoting. Returns whether a pivot had to be raised. */
ANYWHERE bool solve_small(struct small_system *s, double least)
{
    const int n = s->order;
    int columns[4] = {0};
    bool is_raised = false;
    for (int k = 0; k < n; k++) {
        int row = k, col = k;
        for (int i = k; i < n; i++)
            for (int j = k; j < n; j++)
                if (larger_part(s->m[i][j]) > larger_part(s->m[row][col]))
                    row = i, col = j;
        for (int j = 0; j <= n; j++)
            exchange_numbers(&s->m[k][j], &s->m[row][j]);
        for (int i = 0; i < n; i++)
            exchange_numbers(&s->m[i][k], &s->m[i][col]);
        columns[k] = col;
        if (larger_part(s->m[k][k]) < least) {
            s->m[k][k] = number(least, 0);
            is_raised = true;
        }
        for (int i = k + 1; i < n; i++) {
            const struct number factor = quotient(s->m[i][k], s->m[k][k]);
            for (int j = k + 1; j <= n; j++)
                s->m[i][j] = less_product(s->m[i][j], factor, s->m[k][j]);
        }
    }
    for (int k = n - 1; k >= 0; k--) {
        for (int j = k + 1; j < n; j++)
            s->m[k][n] = less_product(s->m[k][n], s->m[k][j], s->m[j][n]);
        s->m[k][n] = quotient(s->m[k][n], s->m[k][k]);
    }
    for (int k = n - 1; k >= 0; k--)
        exchange_numbers(&s->m[k][n], &s->m[columns[k]][n]);
    return is_raised;
}

/* The diagonal block that comes after so many rows, from the end at which substitution begins. */
ANYWHERE struct window block_after(const struct block *a, enum uplo uplo, int done)
{
    const int n = (int)a->rows, k = uplo == LOWER ? done : n - 1 - done,
              next = uplo == LOWER ? k + 1 : k - 1;
    const bool is_pair = is_real_block(a) && done + 1 < n && entry_get(a, k, next).re != 0;
    const struct window w = {is_pair && next < k ? next : k, (is_pair && next > k ? next : k) + 1};
    return w;
}

/* One eigenvector, in one column or two. */
struct eigenvector {
    const struct block *x;
    int64_t col;
    bool is_pair;
};

ANYWHERE struct number component(struct eigenvector v, int64_t i)
{
    const struct number z = entry_get(v.x, i, v.col);
    return v.is_pair ? number(z.re, entry_get(v.x, i, v.col + 1).re) : z;
}

ANYWHERE void set_component(struct eigenvector v, int64_t i, struct number z)
{
    entry_put(v.x, i, v.col, z);
    if (v.is_pair)
        entry_put(v.x, i, v.col + 1, number(z.im, 0));
}

/* Leaves the block's part of the vector in the last column. Returns the factor that the rest needs.
 */
ANYWHERE double solve_block(struct small_system *s, bool is_own, double least, double limit)
{
    const int n = s->order;
    if (is_own) { /* a null vector */
        const struct number first = n == 1 ? number(1, 0) : s->m[0][1],
                            second = real_times(-1, s->m[0][0]);
        const double size = n == 1 ? 1 : fmax(larger_part(first), larger_part(second));
        s->m[0][n] = quotient(first, number(size, 0));
        s->m[1][n] = quotient(second, number(size, 0));
        return 1;
    }
    const double pivot = larger_part(s->m[0][0]);
    if (n == 1 && pivot > fmax(least, 1e-100) && pivot < 1e100 &&
        larger_part(s->m[0][1]) < fmin(limit * pivot, 1e200)) { /* the usual case, quickly */
        s->m[0][1] = product_of(
            s->m[0][1], real_times(1 / square_modulus(s->m[0][0]), conjugate_of(s->m[0][0])));
        return 1;
    }
    const double before = fmax(larger_part(s->m[0][n]), larger_part(s->m[n - 1][n]));
    if (before == 0)
        return 1;
    for (int i = 0; i < n; i++)
        s->m[i][n] = quotient(s->m[i][n], number(before, 0));
    solve_small(s, least);
    const double after = fmax(larger_part(s->m[0][n]), larger_part(s->m[n - 1][n]));
    const bool shrinks = before * after > limit;
    for (int i = 0; i < n; i++)
        s->m[i][n] = real_times(shrinks ? 1 / after : before, s->m[i][n]);
    return shrinks ? 1 / after / before : 1;
}

/* The team has so many of its entries. */
ANYWHERE void shrink_vector(struct eigenvector v, double factor, int n, struct schur_team t)
{
    for (int64_t i = t.member; i < v.x->rows; i += t.size)
        set_component(v, i, real_times(factor, component(v, i)));
    for (int i = t.member; i < n; i += t.size)
        t.shared[i] = real_times(factor, t.shared[i]);
    team_barrier(t);
}

/* The rows that come later lose the block's solution. */
ANYWHERE void take_known(const struct schur_step *s, const struct small_system *block,
                         struct window k, struct schur_team t)
{
    const bool is_lower = s->uplo[0] == LOWER;
    for (int j = k.start; j < k.end; j++) {
        const struct number found = block->m[j - k.start][block->order];
        for (int i = (is_lower ? k.end : 0) + t.member; i < (is_lower ? s->a.rows : k.start);
             i += t.size)
            t.shared[i] = less_product(t.shared[i], entry_get(&s->a, i, j), found);
        if (t.member == 0)
            t.shared[j] = found;
    }
}

ANYWHERE void substitute_back(const struct schur_step *s, struct eigenvector v, struct schur_team t)
{
    const bool is_lower = s->uplo[0] == LOWER, is_single = is_single_block(&s->a);
    const int n = (int)s->a.rows;
    const int64_t own = s->col + v.col - s->row;
    const struct number value = entry_get(&s->b, v.col, 0),
                        shift = is_lower ? conjugate_of(value) : value;
    const double least =
        fmax(s->least, (is_single ? FLT_EPSILON : DBL_EPSILON) * larger_part(shift));
    struct number *x = t.shared;
    struct small_system block = {0, {{{0, 0}}}};
    if (is_lower ? own >= n : own < 0)
        return;
    for (int i = t.member; i < n; i += t.size)
        x[i] = component(v, s->row + i);
    team_barrier(t);
    for (int done = 0; done < n;) {
        const struct window k = block_after(&s->a, s->uplo[0], done);
        block.order = k.end - k.start;
        done += block.order;
        if (is_lower ? k.start < own : k.start > own)
            continue;
        for (int i = 0; i < block.order; i++) {
            for (int j = 0; j < block.order; j++)
                block.m[i][j] = entry_get(&s->a, k.start + i, k.start + j);
            block.m[i][i] = minus(block.m[i][i], shift);
            block.m[i][block.order] = x[k.start + i];
        }
        const double factor = solve_block(&block, k.start == own, least, is_single ? 1e12 : 1e150);
        team_barrier(t);
        if (factor != 1)
            shrink_vector(v, factor, n, t);
        take_known(s, &block, k, t);
        team_barrier(t);
    }
    for (int i = t.member; i < n; i += t.size)
        set_component(v, s->row + i, x[i]);
}

ANYWHERE void normalize_vector(struct eigenvector v, bool by_largest, struct schur_team t)
{
    struct number largest = number(0, 0); /* a size, and its row */
    for (int64_t i = t.member; i < v.x->rows; i += t.size) {
        const struct number z = component(v, i);
        const double size = by_largest ? fabs(z.re) + fabs(z.im) : modulus(z);
        largest = size > largest.re ? number(size, (double)i) : largest;
    }
    t.shared[t.member] = largest;
    team_barrier(t);
    largest = t.shared[0];
    for (int k = 1; k < t.size; k++)
        largest = t.shared[k].re > largest.re ? t.shared[k] : largest;
    const double unit = 1 / fmax(largest.re, DBL_MIN);
    const struct number phase = conjugate_of(real_times(unit, component(v, (int64_t)largest.im)));
    double squares = 0;
    for (int64_t i = t.member; i < v.x->rows; i += t.size)
        squares += square_modulus(real_times(unit, component(v, i)));
    team_barrier(t);
    t.shared[t.member].re = squares;
    team_barrier(t);
    squares = 0;
    for (int k = 0; k < t.size; k++)
        squares += t.shared[k].re;
    const struct number factor =
        by_largest ? number(1, 0) : real_times(1 / (modulus(phase) * sqrt(squares)), phase);
    for (int64_t i = t.member; i < v.x->rows; i += t.size) {
        const struct number z = product_of(factor, real_times(unit, component(v, i)));
        set_component(v, i, i == (int64_t)largest.im && !by_largest ? number(z.re, 0) : z);
    }
}

/* What is left of the right-hand side at (i, j) by the blocks that come before its own. */
ANYWHERE struct number rest_of_side(const struct schur_step *s, struct window rows,
                                    struct window cols, int i, int j)
{
    const bool is_upper = s->uplo[0] == UPPER, is_lower = s->uplo[1] == LOWER;
    const struct window known_rows = {is_upper ? rows.end : 0,
                                      is_upper ? (int)s->a.rows : rows.start},
                        known_cols = {is_lower ? cols.end : 0,
                                      is_lower ? (int)s->b.rows : cols.start};
    struct number z = entry_get(&s->x, i, j);
    if (!s->is_discrete) {
        for (int k = known_rows.start; k < known_rows.end; k++)
            z = less_product(z, entry_get(&s->a, i, k), entry_get(&s->x, k, j));
        for (int l = known_cols.start; l < known_cols.end; l++)
            z = less_product(z, entry_get(&s->x, i, l),
                             real_times(s->sign, entry_get(&s->b, l, j)));
        return z;
    }
    for (int l = is_lower ? cols.start : 0; l < (is_lower ? known_cols.end : cols.end); l++) {
        const bool is_own = l >= cols.start && l < cols.end;
        const int first = is_upper && !is_own ? rows.start : known_rows.start,
                  end = is_upper || is_own ? known_rows.end : rows.end;
        struct number sum = number(0, 0);
        for (int k = first; k < end; k++)
            sum = plus(sum, product_of(entry_get(&s->a, i, k), entry_get(&s->x, k, l)));
        z = less_product(z, sum, entry_get(&s->b, l, j));
    }
    return z;
}

/* Of the unknown (k, l) in the equation (i, j). */
ANYWHERE struct number weight_of_unknown(const struct schur_step *s, int i, int j, int k, int l)
{
    const struct number a = entry_get(&s->a, i, k), b = entry_get(&s->b, l, j), zero = {0, 0};
    if (s->is_discrete)
        return plus(product_of(a, b), number(k == i && l == j ? s->sign : 0, 0));
    return plus(l == j ? a : zero, k == i ? real_times(s->sign, b) : zero);
}

ANYWHERE bool solve_sylvester_block(const struct schur_step *s, struct window rows,
                                    struct window cols)
{
    const int height = rows.end - rows.start, order = height * (cols.end - cols.start);
    struct small_system block = {order, {{{0, 0}}}};
    double side = 0;
    for (int e = 0; e < order; e++) {
        const int i = rows.start + e % height, j = cols.start + e / height;
        block.m[e][order] = rest_of_side(s, rows, cols, i, j);
        side += larger_part(block.m[e][order]);
        for (int f = 0; f < order; f++)
            block.m[e][f] =
                weight_of_unknown(s, i, j, rows.start + f % height, cols.start + f / height);
    }
    const bool is_raised = solve_small(&block, s->least),
               vanishes = is_raised && side < s->negligible;
    for (int e = 0; e < order; e++)
        entry_put(&s->x, rows.start + e % height, cols.start + e / height,
                  vanishes ? number(0, 0) : block.m[e][order]);
    return is_raised && !vanishes;
}

/* In the order of substitution. Returns their count. */
ANYWHERE int list_blocks(struct block a, enum uplo uplo, struct window blocks[SYLVESTER_ORDER])
{
    int count = 0;
    for (int done = 0; done < a.rows; count++) {
        blocks[count] = block_after(&a, uplo, done);
        done += blocks[count].end - blocks[count].start;
    }
    return count;
}

/* The blocks on an antidiagonal are independent. X B is B^T X^T, so B is read transposed. */
ANYWHERE bool solve_sylvester(const struct schur_step *s, struct schur_team t)
{
    struct window rows[SYLVESTER_ORDER], cols[SYLVESTER_ORDER];
    struct block turned = s->b;
    turned.transposed = !turned.transposed;
    const int down = list_blocks(s->a, s->uplo[0], rows),
              across = list_blocks(turned, s->uplo[1] == UPPER ? LOWER : UPPER, cols);
    bool is_raised = false;
    for (int sum = 0; sum < down + across - 1; sum++) {
        for (int i = t.member; i < down; i += t.size)
            if (sum - i >= 0 && sum - i < across)
                is_raised |= solve_sylvester_block(s, rows[i], cols[sum - i]);
        team_barrier(t);
    }
    return is_raised;
}

/* The principal one, where a zero imaginary part counts as positive. */
ANYWHERE struct number square_root_of(struct number z)
{
    const double larger = sqrt(modulus(z) / 2 + fabs(z.re) / 2),
                 smaller = larger > 0 ? fabs(z.im) / (2 * larger) : 0, sign = z.im < 0 ? -1 : 1;
    return z.re >= 0 ? number(larger, sign * smaller) : number(smaller, sign * larger);
}

/* Of a 1 x 1 block, or the first of a standard 2 x 2 one. */
ANYWHERE struct number eigenvalue_of(const struct block *t, struct window w)
{
    const struct number z = entry_get(t, w.start, w.start);
    return w.end - w.start == 1
               ? z
               : number(z.re, sqrt(fabs(entry_get(t, w.start, w.start + 1).re)) *
                                  sqrt(fabs(entry_get(t, w.start + 1, w.start).re)));
}

/* Of a plain block. */
ANYWHERE struct block rectangle_of(struct block a, struct window rows, struct window cols)
{
    a.data += entry_index(&a, rows.start, cols.start) * (is_single_block(&a) ? 4 : 8) *
              (is_real_block(&a) ? 1 : 2);
    a.rows = rows.end - rows.start, a.cols = cols.end - cols.start;
    return a;
}

/* Each block of the root solves a Sylvester equation, with those nearer to the diagonal. */
ANYWHERE void take_square_root(const struct schur_step *s, struct schur_team t)
{
    struct window blocks[SYLVESTER_ORDER]; /* from the last */
    const int count = list_blocks(s->x, UPPER, blocks);
    team_barrier(t);
    for (int k = t.member; k < count; k += t.size) {
        const struct window w = blocks[k];
        const struct number root = square_root_of(eigenvalue_of(&s->x, w));
        for (int i = w.start; i < w.end; i++)
            for (int j = w.start; j < w.end; j++)
                entry_put(&s->x, i, j,
                          i == j ? root : number(entry_get(&s->x, i, j).re / (2 * root.re), 0));
    }
    for (int distance = 1; distance < count; distance++) {
        team_barrier(t);
        for (int k = t.member; k + distance < count; k += t.size) {
            const struct window rows = blocks[k + distance], cols = blocks[k],
                                between = {rows.start, cols.start},
                                top = {0, rows.end - rows.start}, all = {0, cols.end - cols.start};
            struct schur_step own = *s;
            own.a = rectangle_of(s->x, between, between);
            own.b = rectangle_of(s->x, cols, cols);
            own.x = rectangle_of(s->x, between, cols);
            solve_sylvester_block(&own, top, all);
        }
    }
}

ANYWHERE int64_t teams_for(const struct schur_step *s)
{
    return s->operation >= SYLVESTER ? 1 : s->x.cols;
}

/* Returns whether this member has something to report. */
ANYWHERE bool take_schur_step(const struct schur_step *s, int64_t team, struct schur_team t)
{
    if (s->operation == SQUARE_ROOT)
        take_square_root(s, t);
    if (s->operation >= SYLVESTER)
        return s->operation == SYLVESTER && solve_sylvester(s, t);
    const double imaginary = is_real_block(&s->x) ? entry_get(&s->b, team, 0).im : 0;
    const struct eigenvector v = {&s->x, team, imaginary > 0};
    if (imaginary >= 0 && s->operation == BACK_SUBSTITUTION)
        substitute_back(s, v, t);
    else if (imaginary >= 0)
        normalize_vector(v, s->by_largest, t);
    return false;
}

#endif
