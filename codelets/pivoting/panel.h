/* steps.h's pivoted panel. Each candidate's column is brought up to date by one product with the
 * panel so far, and searched; nearly always that settles one pivot row. Rows stay where they are
 * until the end, so the threads meet only once for each column.
 *
 * Its includer defines what codelets/schur/bulges.h needs of T, and a `struct panel_team` with
 * these:
 *
 *     FOR_OWN_ROWS(team, i)      a block's slab, among its threads
 *     IN_OWN_ROW(team, i)        for the one that has that row
 *     FOR_IN_BLOCK(j, count)     the same range in each block
 *     FOR_IN_ALL(i, rows, j, cols)  a rectangle among all threads, with i the faster
 *     FRESH(x)                   what another block may have written
 *     subtract_columns(), agree() and meet()
 */
#include "codelets/pivoting/steps.h"

/* Each block has the same. `at` and `place` go from a position to its row, and back. */
struct panel_tables {
    int at[WIDEST_PIVOTED_PANEL + 2], place[WIDEST_PIVOTED_PANEL + 2];
    int pivots[WIDEST_PIVOTED_PANEL + 2];
    T factors[WIDEST_PIVOTED_PANEL + 2];
};

struct candidate {
    int row;
    struct number diagonal;
    struct finding found;
    T *column;
};

struct panel {
    struct panel_team team;
    const struct pivoted_panel *given;
    struct panel_tables *tables;
    int rows, taken, searches;
    int64_t ld; /* of L and the candidates */
    T *l, *candidates;
    double *diagonal;
    int *is_done, *origin;
    int recent_count; /* the last columns of W, which other blocks may not have stored yet */
    const T *recent[2];
};

#define IN_A(p, i, j) ((T *)(p)->given->a.data)[(i) + (j) * (p)->given->a.ld]
#define IN_W(p, i, j) ((T *)(p)->given->w.data)[(i) + (j) * (p)->given->w.ld]
#define IN_L(p, i, j) (p)->l[(i) + (j) * (p)->ld]

GENERIC T mirror_image(const struct panel *p, T z)
{
    return p->given->hermitian ? conjugate(z) : z;
}

GENERIC T symmetric_entry(const struct panel *p, int i, int j)
{
    return i >= j ? IN_A(p, i, j) : mirror_image(p, IN_A(p, j, i));
}

GENERIC double size_of_number(struct number z)
{
    return fabs(z.re) + fabs(z.im);
}

GENERIC T divided_by(T z, double divisor)
{
    return NARROWED(number(WIDENED(z).re / divisor, WIDENED(z).im / divisor));
}

GENERIC T *updated_column(struct panel *p, int row)
{
    T *const column = p->candidates + p->searches % 3 * p->ld;
    const int stored = p->taken - p->recent_count;
    FOR_OWN_ROWS(p->team, i)
        column[i] = symmetric_entry(p, i, row);
    FOR_IN_BLOCK(j, p->taken)
    p->tables->factors[j] = mirror_image(
        p, FRESH(j < stored ? IN_W(p, row, j) : (j == stored ? p->recent[0] : p->recent[1])[row]));
    block_barrier();
    subtract_columns(p->team, p->l, p->ld, p->taken, p->tables->factors, column);
    p->recent_count = 0;
    return column;
}

GENERIC struct candidate search(struct panel *p, int row)
{
    struct candidate c = {row, {0, 0}, {0, 0, row}, updated_column(p, row)};
    FOR_OWN_ROWS(p->team, i) {
        const double size = size_of_number(WIDENED(c.column[i]));
        if (p->is_done[i])
            c.column[i] = NARROWED(number(0, 0));
        else if (size > c.found.largest && i != row && i < p->given->eligible)
            c.found.largest = size, c.found.row = i;
        else if (i >= p->given->eligible && size > c.found.beyond)
            c.found.beyond = size;
    }
    c.found.beyond = c.found.largest > c.found.beyond ? c.found.largest : c.found.beyond;
    c.found = agree(p->team, p->searches++, c.found);
    c.diagonal = WIDENED(FRESH(c.column[row]));
    c.diagonal.im = p->given->hermitian ? 0 : c.diagonal.im;
    return c;
}

/* Brings a row to the next position, in the tables. */
GENERIC void take_row(struct panel *p, int row, int sign)
{
    struct panel_tables *t = p->tables;
    const int k = p->taken++, known = p->given->width + 2;
    FOR_IN_BLOCK(one, 1)
    {
        const int position = row < known ? t->place[row] : row, displaced = t->at[k];
        t->place[displaced] = position;
        t->at[position < known ? position : k] = displaced;
        t->at[k] = row;
        if (row < known)
            t->place[row] = k;
        t->pivots[k] = sign * (position + 1);
    }
    block_barrier();
}

GENERIC int row_at(const struct panel *p, int position)
{
    if (position < p->given->width + 2)
        return p->tables->at[position];
    for (int row = 0; row < p->taken; row++)
        if (p->tables->place[row] == position)
            return row;
    return position;
}

GENERIC void take_single(struct panel *p, struct candidate c)
{
    const double size = size_of_number(c.diagonal) > 0 ? size_of_number(c.diagonal) : 1;
    const T turn = NARROWED(size_of_number(c.diagonal) > 0 ? quotient(number(size, 0), c.diagonal)
                                                           : c.diagonal);
    T *const w = &IN_W(p, 0, p->taken), *const l = &IN_L(p, 0, p->taken);
    FOR_OWN_ROWS(p->team, i) {
        w[i] = c.column[i];
        l[i] = divided_by(c.column[i], size) * turn;
    }
    IN_OWN_ROW(p->team, c.row)
    l[c.row] = NARROWED(c.diagonal), p->is_done[c.row] = 1;
    p->recent[0] = c.column, p->recent_count = 1;
    take_row(p, c.row, 1);
}

/* The block is divided by the size of its off-diagonal entry, so that no product overflows. */
GENERIC void take_pair(struct panel *p, struct candidate first, struct candidate second)
{
    const struct number below = WIDENED(FRESH(first.column[second.row])),
                        size = number(size_of_number(below), 0), a = quotient(first.diagonal, size),
                        c = quotient(second.diagonal, size), b = quotient(below, size),
                        above = p->given->hermitian ? conjugate_of(b) : b,
                        inverse = quotient(number(1, 0), less_product(product_of(a, c), b, above));
    const T by_a = NARROWED(product_of(a, inverse)), by_b = NARROWED(product_of(b, inverse)),
            by_c = NARROWED(product_of(c, inverse)),
            by_above = NARROWED(product_of(above, inverse));
    T *const w = &IN_W(p, 0, p->taken), *const next_w = &IN_W(p, 0, p->taken + 1),
             *const l = &IN_L(p, 0, p->taken), *const next_l = &IN_L(p, 0, p->taken + 1);
    FOR_OWN_ROWS(p->team, i) {
        const T x = first.column[i], y = second.column[i];
        w[i] = x, next_w[i] = y;
        l[i] = divided_by(x * by_c - y * by_b, size.re);
        next_l[i] = divided_by(y * by_a - x * by_above, size.re);
    }
    IN_OWN_ROW(p->team, first.row)
    l[first.row] = NARROWED(first.diagonal), p->is_done[first.row] = 1;
    IN_OWN_ROW(p->team, second.row)
    l[second.row] = NARROWED(below), next_l[second.row] = NARROWED(second.diagonal),
    p->is_done[second.row] = 1;
    p->recent[0] = first.column, p->recent[1] = second.column, p->recent_count = 2;
    take_row(p, first.row, -1);
    take_row(p, second.row, -1);
}

GENERIC bool is_good_single(const struct panel *p, struct candidate c)
{
    return !(size_of_number(c.diagonal) <
             (p->given->eligible < p->rows ? 1 / LARGEST_MULTIPLIER : PIVOT_ALPHA) *
                 c.found.beyond);
}

/* Whether it is clearly indefinite, and keeps L within its bound. */
GENERIC bool is_good_pair(const struct panel *p, struct candidate first, struct candidate second)
{
    const double b = first.found.largest, a = size_of_number(first.diagonal) / b,
                 c = size_of_number(second.diagonal) / b, x = first.found.beyond / b,
                 y = second.found.beyond / b;
    return a * c <= PIVOT_ALPHA * PIVOT_ALPHA &&
           fmax(c * x + y, x + a * y) <=
               (p->given->eligible < p->rows ? LARGEST_MULTIPLIER : 3) * (1 - a * c);
}

/* Goes from a row to the largest entry of its column, for as long as those grow. Returns false if
 * that leads to no pivot, which takes rows that are not eligible. */
GENERIC bool find_pivot(struct panel *p, int row)
{
    const int leading = row_at(p, p->taken);
    struct candidate first = search(p, row), second = first;
    int order = is_good_single(p, first) ? 1 : 0;
    while (order == 0 && first.found.largest > 0) {
        second = search(p, first.found.row);
        const double b = first.found.largest;
        const bool has_all = p->given->eligible == p->rows, by_rook = p->given->rule == ROOK;
        if (is_good_pair(p, first, second))
            order = 2;
        else if (is_good_single(p, second))
            order = 1, first = second;
        else if (by_rook && second.found.largest > b)
            first = second;
        else if (!has_all)
            return false;
        else
            order = !by_rook && size_of_number(first.diagonal) / b * second.found.beyond >=
                                    PIVOT_ALPHA * b
                        ? 1
                        : 2;
    }
    if (order == 1)
        take_single(p, first);
    if (order == 2) /* so that no row is moved twice */
        take_pair(p, second.row == leading ? second : first,
                  second.row == leading ? first : second);
    return order > 0;
}

/* A row that has failed is passed over for the rest of the panel. */
GENERIC void take_indefinite_pivots(struct panel *p)
{
    for (int next = 0; next < p->given->eligible && p->taken < p->given->width;) {
        if (!find_pivot(p, row_at(p, next)) && p->given->is_tentative)
            return;
        next = next + 1 > p->taken ? next + 1 : p->taken;
    }
}

GENERIC void take_cholesky_pivots(struct panel *p)
{
    struct finding own = {0, 0, 0};
    FOR_OWN_ROWS(p->team, i) {
        p->diagonal[i] = WIDENED(IN_A(p, i, i)).re;
        if (p->diagonal[i] > own.largest)
            own.largest = p->diagonal[i], own.row = i;
    }
    while (p->taken < p->given->width) {
        const struct finding pivot = agree(p->team, p->searches++, own);
        if (!(pivot.largest > p->given->tolerance))
            return;
        const T *column = updated_column(p, pivot.row);
        const double root = sqrt(pivot.largest);
        const T inverse = NARROWED(number(1 / root, 0));
        own.largest = 0;
        FOR_OWN_ROWS(p->team, i) {
            const T z = i == pivot.row  ? NARROWED(number(root, 0))
                        : p->is_done[i] ? NARROWED(number(0, 0))
                                        : inverse * column[i];
            IN_L(p, i, p->taken) = IN_W(p, i, p->taken) = z;
            p->is_done[i] |= i == pivot.row;
            p->diagonal[i] -= square_modulus(WIDENED(z));
            if (p->diagonal[i] > own.largest && !p->is_done[i])
                own.largest = p->diagonal[i], own.row = i;
        }
        take_row(p, pivot.row, 1);
    }
}

/* The rows that pivots have displaced come from the first columns, and go beyond them. */
GENERIC void move_rows(const struct panel *p)
{
    const int taken = p->taken, *place = p->tables->place;
    FOR_IN_ALL(k, taken, one, 1)
    {
        p->origin[k] = p->tables->at[k];
        if (place[k] >= taken)
            p->origin[place[k]] = k;
        ((int *)p->given->pivots.data)[k] = p->tables->pivots[k];
    }
    meet(p->team);
    FOR_IN_ALL(i, p->rows, k, taken)
    if (place[k] >= taken && i >= place[k])
        IN_A(p, i, place[k]) = symmetric_entry(p, p->origin[i], k);
    FOR_IN_ALL(k, taken, j, p->rows)
    if (j >= taken && j < place[k] && p->origin[j] == j)
        IN_A(p, place[k], j) = mirror_image(p, IN_A(p, j, k));
    meet(p->team);
    FOR_IN_ALL(i, p->rows, j, taken)
    if (i >= j)
        IN_A(p, i, j) = IN_L(p, p->origin[i], j);
    FOR_IN_ALL(k, taken, j, taken)
    if (place[k] >= taken)
        IN_W(p, place[k], j) = IN_W(p, k, j);
}

/* `memory` has columns_for_panel, each of an even length `ld`. */
GENERIC void factor_pivoted_panel(struct panel_team team, const struct pivoted_panel *given,
                                  struct panel_tables *tables, T *memory, int64_t ld)
{
    T *const candidates = memory + (given->width + 1) * ld, *const rest = candidates + 3 * ld;
    struct panel p = {team,
                      given,
                      tables,
                      (int)given->a.rows,
                      0,
                      0,
                      ld,
                      memory,
                      candidates,
                      (double *)rest,
                      (int *)(rest + 2 * ld),
                      (int *)(rest + 3 * ld),
                      0,
                      {NULL, NULL}};
    FOR_OWN_ROWS(team, i)
        p.is_done[i] = 0, p.origin[i] = i;
    FOR_IN_BLOCK(k, given->width + 2)
    tables->at[k] = tables->place[k] = k;
    block_barrier();
    if (given->rule == LARGEST_DIAGONAL)
        take_cholesky_pivots(&p);
    else
        take_indefinite_pivots(&p);
    FOR_IN_ALL(first, 1, one, 1)
    ((int *)given->pivots.data)[given->pivots.rows - 1] = p.taken;
    move_rows(&p);
}
