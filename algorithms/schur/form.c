#include "algorithms/schur/form.h"

static struct view copy_from_diagonal(struct graph *graph, int64_t below, struct view a)
{
    const struct view copy = one_tile(graph, precision_of(a), a.rows, a.cols);
    const struct span top = span(0, min64(below, a.rows)), rest = span(top.end, a.rows);
    lacpy(graph, GENERAL, rows_at(a, top), rows_at(copy, top));
    lacpy(graph, UPPER, rows_at(a, rest), rows_at(copy, rest));
    return copy;
}

struct view hessenberg_copy(struct graph *graph, struct view a)
{
    return copy_from_diagonal(graph, 1, a);
}

struct view triangle_copy(struct graph *graph, struct view a)
{
    return copy_from_diagonal(graph, !is_complex(precision_of(a)), a);
}

struct mirror fetch_diagonals(struct graph *graph, struct view t)
{
    const struct view all = one_tile(graph, precision_of(t), t.rows, 3);
    for (int k = BELOW; k <= ABOVE; k++) {
        const int64_t length = max64(0, t.rows - (k != DIAGONAL));
        copy_diagonal(
            graph, false,
            at(t, span(k == BELOW, length + (k == BELOW)), span(k == ABOVE, length + (k == ABOVE))),
            at(all, span(0, length), span(k, k + 1)));
    }
    return mirror_of(graph, all);
}

bool cuts_pair(struct block diagonals, int64_t k)
{
    return !is_complex(diagonals.precision) && k > 0 && entry_get(&diagonals, k - 1, BELOW).re != 0;
}

struct number eigenvalue_at(struct block diagonals, int64_t k)
{
    const struct number z = entry_get(&diagonals, k, DIAGONAL);
    const int64_t first = k - cuts_pair(diagonals, k);
    if (!cuts_pair(diagonals, first + 1))
        return z;
    return number(z.re, (first == k ? 1 : -1) * sqrt(fabs(entry_get(&diagonals, first, BELOW).re)) *
                            sqrt(fabs(entry_get(&diagonals, first, ABOVE).re)));
}

int64_t middle_of(struct block diagonals, struct span range)
{
    const int64_t middle = (range.start + range.end) / 2;
    return middle + cuts_pair(diagonals, middle);
}

void deliver_eigenvalues(struct graph *graph, struct block diagonals, double factor,
                         struct eigenvalues to)
{
    const struct mirror both = mirror_of_zeros(graph, COMPLEX_DOUBLE, diagonals.rows, 2);
    if (!both.block.data || !diagonals.data)
        return;
    for (int64_t k = 0; k < diagonals.rows; k++) {
        const struct number z = real_times(1 / factor, eigenvalue_at(diagonals, k));
        entry_put(&both.block, k, 0, z);
        entry_put(&both.block, k, 1, number(z.im, 0));
    }
    if (to.w.storage)
        lacpy(graph, GENERAL, cols_at(both.view, span(0, 1)), to.w);
    if (to.imaginary.storage)
        lacpy(graph, GENERAL, cols_at(both.view, span(1, 2)), to.imaginary);
}

void transform_beside(struct graph *graph, struct schur s, struct view u,
                      const struct window windows[], int count)
{
    struct transformation right_of = {count, {{0}}}, above = right_of, in_z = right_of;
    for (int k = 0; k < count; k++) {
        const struct window w = windows[k];
        const int order = w.end - w.start;
        if (order == 0)
            continue;
        right_of.windows[k] = (struct beside){w.start, order, w.end, (int)s.t.cols};
        above.windows[k] = (struct beside){w.start, order, 0, w.start};
        in_z.windows[k] = (struct beside){w.start, order, 0, (int)s.z.rows};
    }
    task_transform(graph, true, &right_of, u, s.t);
    task_transform(graph, true, &above, u, adjoint(s.t));
    task_transform(graph, false, &in_z, u, adjoint(s.z));
}
