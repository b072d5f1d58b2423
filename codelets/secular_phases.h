/* The phases of a merge, for one row each. This header is C and CUDA C++ */
#ifndef TEGULA_CODELETS_SECULAR_PHASES_H
#define TEGULA_CODELETS_SECULAR_PHASES_H

#include "codelets/secular.h"

/* The matrix has been scaled to a norm near 1. Below this, squares of reciprocals might overflow.
 */
#define LEAST_TOLERANCE 0x1p-140

/* A root takes about five; next to a double one, each gains only a bit. */
enum { MODEL_ITERATIONS = 80, MOST_ITERATIONS = 400 };

ANYWHERE double rho_of(const struct merge *m)
{
    return m->kind == EIGENVECTORS ? 2 * fabs(AT(m->coupling, 0, 1)) : 1;
}

ANYWHERE int64_t count_poles(const struct merge *m)
{
    return (int64_t)AT(m->plan, 0, PLAN_POLES);
}

/* Between a row of a spectrum of this order and its number in ascending order. */
ANYWHERE int64_t ascending(const struct merge *m, int64_t order, int64_t index)
{
    return m->kind == EIGENVECTORS ? index : order - 1 - index;
}

/* What the last entries of the first half's vectors, or the first ones of the second's, count for
 * in z. */
ANYWHERE double share_of_z(const struct merge *m, bool second)
{
    if (m->kind != EIGENVECTORS)
        return AT(m->coupling, 0, second);
    return copysign(sqrt(0.5), second ? AT(m->coupling, 0, 1) : 1.0);
}

/* Among equals, the first half's go first. */
ANYWHERE void sort_row(const struct merge *m, int64_t row)
{
    const bool second = row >= m->half;
    const int64_t i = second ? row - m->half : row, others = second ? m->half : m->order - m->half;
    const struct table own = second ? m->halves[1] : m->halves[0],
                       other = second ? m->halves[0] : m->halves[1];
    const double d = AT(own, i, VALUE);
    int64_t low = 0, high = others;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        const double value = AT(other, ascending(m, others, middle), VALUE);
        if (second ? value <= d : value < d)
            low = middle + 1;
        else
            high = middle;
    }
    const int64_t position = low + ascending(m, m->order - others, i);
    AT(m->plan, row, PLAN_POSITION) = (double)position;
    AT(m->plan, position, PLAN_ROW) = (double)row;
    AT(m->plan, position, PLAN_SORTED_D) = d;
    AT(m->plan, position, PLAN_SORTED_Z) =
        share_of_z(m, second) * AT(own, i, second ? FIRST : LAST);
}

ANYWHERE void put_deflated(struct table plan, int64_t item, double value, double factor,
                           int64_t from, int64_t pivot, double at_pivot)
{
    AT(plan, item, PLAN_VALUE) = value;
    AT(plan, item, PLAN_FACTOR) = factor;
    AT(plan, item, PLAN_FROM) = (double)from;
    AT(plan, item, PLAN_PIVOT) = (double)pivot;
    AT(plan, item, PLAN_AT_PIVOT) = at_pivot;
}

/* The halves' null vectors give the pole at zero, which never deflates, and the whole's null
 * vector. */
ANYWHERE void join_null_vectors(const struct merge *m, double tolerance)
{
    const struct table plan = m->plan;
    double z[] = {AT(plan, 0, PLAN_SORTED_Z), AT(plan, 1, PLAN_SORTED_Z)};
    const double least = fabs(z[1]) > tolerance ? tolerance * DBL_EPSILON : tolerance;
    z[0] = copysign(fmax(fabs(z[0]), least), z[0]);
    const double norm = sqrt(z[0] * z[0] + z[1] * z[1]);
    put_deflated(plan, m->order - 1, -1, z[1] / norm / z[0], 0, 1, -z[0] / norm);
    AT(plan, 0, PLAN_VALUE) = 0;
    AT(plan, 0, PLAN_FACTOR) = norm;
    for (int p = 0; p < 2; p++) {
        AT(plan, (int64_t)AT(plan, p, PLAN_ROW), PLAN_Z) = z[p];
        AT(plan, (int64_t)AT(plan, p, PLAN_ROW), PLAN_RUN) = 0;
    }
}

ANYWHERE double tolerance_of(const struct merge *m)
{
    const double last = AT(m->plan, m->order - 1, PLAN_SORTED_D);
    const double largest =
        m->kind == EIGENVECTORS
            ? fmax(fmax(fabs(AT(m->plan, 0, PLAN_SORTED_D)), fabs(last)), rho_of(m))
            : fmax(last, fmax(fabs(AT(m->coupling, 0, 0)), fabs(AT(m->coupling, 0, 1))));
    return fmax(2 * m->epsilon * largest, LEAST_TOLERANCE);
}

/* LAPACK's two tests: z is negligible, or a rotation of two poles leaves a negligible entry. */
ANYWHERE void deflate(const struct merge *m)
{
    const struct table plan = m->plan;
    const int64_t n = m->order, fixed = m->kind != EIGENVECTORS;
    const double rho = rho_of(m), tolerance = tolerance_of(m),
                 least_pole = fixed ? tolerance : -INFINITY;
    int64_t poles = fixed, deflated = n - fixed, from = 0;
    double pole = 0, norm = 0;
    if (fixed)
        join_null_vectors(m, tolerance);
    for (int64_t p = 2 * fixed; p < n; p++) {
        const int64_t row = (int64_t)AT(plan, p, PLAN_ROW);
        const double given = AT(plan, p, PLAN_SORTED_D), d = fmax(given, least_pole),
                     z = AT(plan, p, PLAN_SORTED_Z);
        const double gap = d - pole, square = z * z + norm * norm;
        AT(plan, row, PLAN_Z) = AT(plan, row, PLAN_RUN) = 0;
        if (rho * fabs(z) <= tolerance) {
            put_deflated(plan, --deflated, given, 0, p, p, 1);
            continue;
        }
        if (poles > fixed && fabs(gap * z * norm) <= tolerance * square) {
            const double joined = sqrt(square), sine = z / joined, shift = sine * sine * gap;
            put_deflated(plan, --deflated, d - shift, sine / norm, from, p, -norm / joined);
            pole = fmin(pole + shift, d);
            norm = joined;
        } else {
            poles++;
            from = p;
            pole = d;
            norm = z;
        }
        AT(plan, poles - 1, PLAN_VALUE) = pole;
        AT(plan, poles - 1, PLAN_FACTOR) = norm;
        AT(plan, row, PLAN_Z) = z;
        AT(plan, row, PLAN_RUN) = (double)(poles - 1);
    }
    AT(plan, 0, PLAN_POLES) = (double)poles;
    AT(plan, 1, PLAN_POLES) = tolerance;
}

/* Some poles' terms of the secular function, and their derivative. */
struct terms {
    double sum, slope;
};

ANYWHERE struct terms sum_terms(const struct merge *m, struct team team, int64_t start, int64_t end,
                                double pole, double offset)
{
    const double *d = &AT(m->plan, 0, PLAN_VALUE), *z = &AT(m->plan, 0, PLAN_FACTOR);
    struct terms t = {0, 0};
    for (int64_t i = start + team.member; i < end; i += team.size) {
        const double ratio = z[i] / (distance(m, pole, d[i]) - offset);
        t.sum += z[i] * ratio;
        t.slope += ratio * ratio;
    }
    t.sum = over_team(team, TEAM_SUM, t.sum);
    t.slope = over_team(team, TEAM_SUM, t.slope);
    return t;
}

/* The zero within (low, high) of the function with poles at 0 and at `gap` that matches f and both
 * sides' slopes at the offset x (Li's middle way). NaN if there is none. */
ANYWHERE double zero_of_model(double x, double gap, double f, double near_slope, double far_slope,
                              double low, double high)
{
    const double c = f + x * near_slope - (gap - x) * far_slope, s = x * x * near_slope;
    const double b = c * gap + s + (gap - x) * (gap - x) * far_slope;
    const double q = (b + copysign(sqrt(fabs(b * b - 4 * c * s * gap)), b)) / 2;
    const double small = s * gap / q, large = q / c;
    return small > low && small < high ? small : large > low && large < high ? large : NAN;
}

/* In the exponent, where the bounds are far apart. */
ANYWHERE double bisected(double low, double high)
{
    return low * high > 0 ? copysign(sqrt(low * high), low) : (low + high) / 64;
}

/* The last root lies no further above the last pole. */
ANYWHERE double reach_of(const struct merge *m)
{
    const double alpha = AT(m->coupling, 0, 0), beta = AT(m->coupling, 0, 1),
                 first = AT(m->plan, 0, PLAN_FACTOR);
    return m->kind == EIGENVECTORS ? rho_of(m) : alpha * alpha + beta * beta + first * first;
}

/* Root k of 1 / rho + sum z^2 / (d - x), which lies above pole k, if there are several. Returns its
 * offset from the pole `nearer`. */
ANYWHERE double iterate_to_root(const struct merge *m, struct team team, int64_t k, int64_t *nearer)
{
    const int64_t n = count_poles(m), split = k + (k < n - 1);
    const double *d = &AT(m->plan, 0, PLAN_VALUE), rho = rho_of(m);
    double x = k == n - 1 ? reach_of(m) : distance(m, d[k], d[k + 1]) / 2, low = 0, high = 2 * x;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const struct terms below = sum_terms(m, team, 0, split, d[*nearer], x),
                           above = sum_terms(m, team, split, n, d[*nearer], x);
        const double f = 1 / rho + below.sum + above.sum;
        if (fabs(f) <= DBL_EPSILON * (1 / rho + 2 * fabs(below.sum) + 2 * fabs(above.sum)))
            break;
        if (iteration == 0 && f < 0 && k < n - 1) {
            *nearer = k + 1;
            x = -x;
            high = 0;
        }
        low = f < 0 ? x : low;
        high = f < 0 ? high : x;
        const bool from_above = *nearer == split;
        const double next = zero_of_model(
            x, distance(m, d[*nearer], d[split - from_above]), f,
            from_above ? above.slope : below.slope, from_above ? below.slope : above.slope,
            low - fabs(low) * DBL_EPSILON, high + fabs(high) * DBL_EPSILON);
        const double last = x;
        x = iteration < MODEL_ITERATIONS && next == next ? next : bisected(low, high);
        if (fabs(x - last) <= 2 * DBL_EPSILON * fabs(x))
            break;
    }
    return x;
}

ANYWHERE void find_root(const struct merge *m, struct team team, int64_t k)
{
    const double z = AT(m->plan, k, PLAN_FACTOR);
    int64_t nearer = k;
    const double offset =
        count_poles(m) == 1 ? rho_of(m) * z * z : iterate_to_root(m, team, k, &nearer);
    if (team.member == 0) {
        AT(m->roots, k, ROOT_POLE) = AT(m->plan, nearer, PLAN_VALUE);
        AT(m->roots, k, ROOT_OFFSET) = offset;
    }
}

/* The pole at zero may have been given a z that it did not have, and then its root is zero. */
ANYWHERE double value_of_item(const struct merge *m, int64_t poles, int64_t k)
{
    if (k >= poles)
        return AT(m->plan, k, PLAN_VALUE);
    const double pole = AT(m->roots, k, ROOT_POLE), offset = AT(m->roots, k, ROOT_OFFSET);
    if (m->kind == EIGENVECTORS)
        return pole + offset;
    const double value = sqrt(pole * pole + offset);
    return k == 0 && value <= 1.5 * AT(m->plan, 1, PLAN_POLES) ? 0 : value;
}

ANYWHERE void find_weight(const struct merge *m, struct team team, int64_t k)
{
    const int64_t poles = count_poles(m);
    const double *d = &AT(m->plan, 0, PLAN_VALUE), value = value_of_item(m, poles, k);
    double product = 1, rank = 0;
    for (int64_t j = team.member; j < poles && k < poles; j += team.size)
        product *= (distance(m, d[k], AT(m->roots, j, ROOT_POLE)) + AT(m->roots, j, ROOT_OFFSET)) /
                   (j == k ? rho_of(m) : distance(m, d[k], d[j]));
    for (int64_t j = team.member; j < m->order; j += team.size) {
        const double other = value_of_item(m, poles, j);
        rank += other < value || (other == value && j < k);
    }
    product = over_team(team, TEAM_PRODUCT, product);
    rank = over_team(team, TEAM_SUM, rank);
    if (team.member == 0) {
        AT(m->weights, k, WEIGHT) =
            k < poles ? sqrt(product) / fabs(AT(m->plan, k, PLAN_FACTOR)) : 0;
        AT(m->weights, k, RANK) = (double)ascending(m, m->order, (int64_t)rank);
    }
}

/* Each member works on a copy of the row, which the first stores. */
ANYWHERE void find_vector(const struct merge *merge, struct team team, int64_t column)
{
    double row[SPECTRUM_COLUMNS] = {0}, item = 0, squares = 0, edges[2] = {0, 0};
    struct merge m = *merge;
    const struct table copy = {row, 1, column};
    m.spectrum = copy;
    for (int64_t j = team.member; j < m.order; j += team.size)
        item = AT(m.weights, j, RANK) == (double)column ? (double)j : item;
    const int64_t k = (int64_t)over_team(team, TEAM_LARGEST, item), poles = count_poles(&m);
    row[VALUE] = value_of_item(&m, poles, k);
    if (k < poles) {
        row[SCALE] = row[LEFT_SCALE] = 1;
        row[POLE] = AT(m.roots, k, ROOT_POLE);
        row[OFFSET] = AT(m.roots, k, ROOT_OFFSET);
        row[PIVOT] = -1;
    } else {
        row[SCALE] = AT(m.plan, k, PLAN_FACTOR);
        row[FROM] = AT(m.plan, k, PLAN_FROM);
        row[PIVOT] = AT(m.plan, k, PLAN_PIVOT);
        row[AT_PIVOT] = AT(m.plan, k, PLAN_AT_PIVOT);
    }
    for (int64_t i = team.member; i < m.order; i += team.size) {
        const double entry = merge_entry(&m, i, column);
        squares += entry * entry;
        if (i < m.half)
            edges[0] += entry * AT(m.halves[0], i, FIRST);
        else
            edges[1] += entry * AT(m.halves[1], i - m.half, LAST);
    }
    const double scale = 1 / sqrt(over_team(team, TEAM_SUM, squares));
    row[FIRST] = scale * over_team(team, TEAM_SUM, edges[0]);
    row[LAST] = scale * over_team(team, TEAM_SUM, edges[1]);
    row[SCALE] *= scale;
    row[AT_PIVOT] *= scale;
    if (m.kind != EIGENVECTORS && k < poles) {
        m.kind = LEFT_VECTORS;
        squares = 0;
        for (int64_t i = team.member; i < m.order; i += team.size)
            squares += merge_entry(&m, i, column) * merge_entry(&m, i, column);
        row[LEFT_SCALE] = 1 / sqrt(over_team(team, TEAM_SUM, squares));
    }
    for (int c = 0; c < SPECTRUM_COLUMNS && team.member == 0; c++)
        AT(merge->spectrum, column, c) = row[c];
}

/* The first two phases take a team of one. */
ANYWHERE void merge_row(const struct merge *m, enum merge_phase phase, struct team team,
                        int64_t row)
{
    if (phase == SORT)
        sort_row(m, row);
    else if (phase == DEFLATE && row == 0)
        deflate(m);
    else if (phase == FIND_ROOTS && row < count_poles(m))
        find_root(m, team, row);
    else if (phase == FIND_WEIGHTS)
        find_weight(m, team, row);
    else if (phase == FIND_SPECTRUM)
        find_vector(m, team, row);
}

#endif
