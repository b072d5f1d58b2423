#include "cli/sparse.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

bool sparse_allocate(struct sparse *a, int64_t room, struct problem *problem)
{
    a->room = room;
    if ((a->starts = reserve(a->rows + 1, 1, sizeof *a->starts, problem)) &&
        (a->columns = reserve(room, 1, sizeof *a->columns, problem)) &&
        (a->values = reserve(room, sparse_parts(a), sizeof *a->values, problem))) {
        ask_for_huge_pages(a->columns, (size_t)room * sizeof *a->columns);
        ask_for_huge_pages(a->values, (size_t)(room * sparse_parts(a)) * sizeof *a->values);
        return true;
    }
    sparse_free(a);
    refuse(problem, NO_RESOURCES,
           "there is no memory for a sparse matrix of %" PRId64 " rows and %" PRId64 " entries",
           a->rows, room);
    return false;
}

void sparse_free(struct sparse *a)
{
    if (a->starts) /* or else the rows may be any number */
        unreserve(a->starts, a->rows + 1, 1, sizeof *a->starts);
    unreserve(a->columns, a->room, 1, sizeof *a->columns);
    unreserve(a->values, a->room, sparse_parts(a), sizeof *a->values);
    a->starts = NULL;
    a->columns = NULL;
    a->values = NULL;
}

bool always_sparse(const struct sparse *header)
{
    (void)header;
    return true;
}

bool sparse_from_dense(const struct dense *from, struct sparse *to, struct problem *problem)
{
    *to = (struct sparse){from->rows, from->cols, 0, from->is_complex,
                          .non_finite_line = from->non_finite_line};
    for (int64_t k = 0; k < from->rows * from->cols; k++)
        to->count += dense_get(from, k, 0) != 0;
    if (!sparse_allocate(to, to->count, problem))
        return false;
    for (int64_t k = 0; k < from->rows * from->cols; k++)
        to->starts[k % from->rows] += dense_get(from, k, 0) != 0;
    for (int64_t i = 0; i < from->rows; i++)
        to->starts[i + 1] += to->starts[i];
    for (int64_t j = from->cols - 1; j >= 0; j--) { /* each row fills from its end */
        for (int64_t i = 0; i < from->rows; i++) {
            if (dense_get(from, i, j) == 0)
                continue;
            to->columns[--to->starts[i]] = (int32_t)j;
            memcpy(to->values + to->starts[i] * sparse_parts(to), dense_at(from, i, j),
                   sparse_parts(to) * sizeof(double));
        }
    }
    return true;
}

bool sparse_to_dense(const struct sparse *from, struct dense *to, struct problem *problem)
{
    *to = (struct dense){from->rows, from->cols, from->is_complex,
                         .non_finite_line = from->non_finite_line};
    if (!dense_allocate(to, problem))
        return false;
    for (int64_t i = 0; i < from->rows; i++)
        for (int64_t k = from->starts[i]; k < from->starts[i + 1]; k++)
            memcpy(dense_at(to, i, from->columns[k]), from->values + k * sparse_parts(from),
                   sparse_parts(from) * sizeof(double));
    return true;
}

static struct dense values_of(const struct sparse *a, int64_t count)
{
    return (struct dense){count, 1, a->is_complex, .non_finite_line = a->non_finite_line,
                          .values = a->values};
}

bool sparse_make_complex(struct sparse *a, struct problem *problem)
{
    struct dense values = values_of(a, a->room);
    a->is_complex = dense_make_complex(&values, problem);
    a->values = values.values;
    return a->is_complex;
}

bool sparse_check_entries(const char *name, const struct sparse *a, bool single,
                          struct problem *problem)
{
    const struct dense values = values_of(a, a->count);
    int64_t k = 0, i = 0;
    if (!dense_find_beyond(&values, single ? FLT_MAX : DBL_MAX, &k, &i, &(double complex){0}))
        return true;
    while (a->starts[i + 1] <= k)
        i++;
    return refuse_entry(name, i, a->columns[k], sparse_value(a, k), a->non_finite_line, problem);
}

long double complex sparse_row_product(const struct sparse *a, int64_t i, const struct dense *x,
                                       int64_t j)
{
    long double re = 0, im = 0;
    for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
        const double *u = a->values + k * sparse_parts(a), *v = dense_at(x, a->columns[k], j);
        re += (long double)u[0] * v[0] - (a->is_complex ? (long double)u[1] * v[1] : 0);
        im += a->is_complex ? (long double)u[0] * v[1] + (long double)u[1] * v[0] : 0;
    }
    return __builtin_complex(re, im);
}

static long double square(long double complex z)
{
    return creall(z) * creall(z) + cimagl(z) * cimagl(z);
}

static long double infinity_norm(const struct sparse *a)
{
    long double norm = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        long double sum = 0;
        for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++)
            sum += a->is_complex ? cabs(sparse_value(a, k)) : fabs(a->values[k]);
        norm = sum > norm ? sum : norm;
    }
    return norm;
}

struct sparse_residuals sparse_residuals(const struct sparse *a, const struct dense *x,
                                         const struct dense *b)
{
    enum { R, X, B, VECTORS };
    const long double norm = infinity_norm(a);
    struct sparse_residuals worst = {0};
    for (int64_t j = 0; j < b->cols; j++) {
        long double sums[VECTORS] = {0}, largest[VECTORS] = {0};
        for (int64_t i = 0; i < a->rows; i++) {
            const long double squares[VECTORS] = {
                square(dense_get(b, i, j) - sparse_row_product(a, i, x, j)),
                square(dense_get(x, i, j)), square(dense_get(b, i, j))};
            for (int v = 0; v < VECTORS; v++) {
                sums[v] += squares[v];
                largest[v] = squares[v] > largest[v] ? squares[v] : largest[v];
            }
        }
        if (sums[R] == 0)
            continue;
        worst.backward_error = larger_or_nan(
            worst.backward_error,
            (double)(sqrtl(largest[R]) / (norm * sqrtl(largest[X]) + sqrtl(largest[B]))));
        worst.norm = larger_or_nan(worst.norm, (double)sqrtl(sums[R]));
        worst.relative = larger_or_nan(worst.relative, (double)sqrtl(sums[R] / sums[B]));
    }
    return worst;
}
