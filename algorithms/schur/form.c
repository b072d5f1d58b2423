#include "algorithms/schur/form.h"

struct view one_tile(struct graph *graph, enum precision precision, int64_t rows, int64_t cols)
{
    return workspace(graph, precision, rows, cols, rows, cols);
}

struct view in_one_tile(struct graph *graph, struct view a)
{
    if (!a.storage)
        return a;
    const struct view copy = one_tile(graph, precision_of(a), a.rows, a.cols);
    lacpy(graph, GENERAL, a, copy);
    return copy;
}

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

bool fetch_largest(struct graph *graph, struct view a, int64_t info, double *largest)
{
    *largest = norm_now(graph, MAX_NORM, whole_matrix(a));
    if (!isfinite(*largest))
        fail_with(graph, NOT_FINITE, info);
    return isfinite(*largest);
}

double scale_into_range(struct graph *graph, struct view a, int64_t info)
{
    const int reach = is_single(precision_of(a)) ? 32 : 320;
    double largest = 0;
    if (!fetch_largest(graph, a, info, &largest))
        return 0;
    const int exponent = largest > 0 ? ilogb(largest) : 0;
    const double factor = ldexp(1, (int)(max64(-reach, min64(exponent, reach)) - exponent));
    scale(graph, region_of(GENERAL, WITH_DIAGONAL), factor, a);
    return factor;
}

void check_range(struct graph *graph, struct view a, int64_t info)
{
    task_check_diagonal(graph, OVERFLOWED, unit_factor_of(graph, whole_matrix(a)), info - 1);
}

void unscale(struct graph *graph, double factor, struct view a)
{
    scale(graph, region_of(GENERAL, WITH_DIAGONAL), 1 / factor, a);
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
