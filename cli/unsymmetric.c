/* `tegula eig` for a matrix that is not Hermitian. It always finds the vectors, since only they can
 * check the values. */
#include "cli/eigenproblem.h"
#include "cli/progress.h"
#include "cli/working_copy.h"

#include <float.h>
#include <stdlib.h>

struct eigenvalue {
    double complex value;
    int64_t column;
};

static int by_real_part(const void *first, const void *second)
{
    const struct eigenvalue *a = first, *b = second;
    const double x = creal(a->value) != creal(b->value) ? creal(a->value) - creal(b->value)
                                                        : cimag(a->value) - cimag(b->value);
    return x != 0 ? (x > 0) - (x < 0) : (a->column > b->column) - (a->column < b->column);
}

static int run(struct eigenproblem *e, struct working_copy *a, struct working_copy *v,
               struct dense *w)
{
    const double n = (double)a->rows, unit = (a->is_complex ? 4 : 1) * n * n * n;
    int status = copy_wrap(a, e->grid, NULL);
    if (status || (status = copy_wrap(v, e->grid, a->matrix)))
        return status;
    e->effort.tile = a->rows;
    e->effort.flops =
        show_stages((const struct stage[MOST_STAGES]){{"reducing to Hessenberg form", 6 * unit},
                                                      {"iterating to the Schur form", 10 * unit},
                                                      {"finding the vectors", 1.5 * unit}});
    effort_begin(&e->effort);
    status = tegula_geev(NULL, TEGULA_NO_VECTORS, TEGULA_VECTORS, a->matrix,
                         (double complex *)w->values, NULL, v->matrix);
    if (!status && !(status = copy_bring_back(v)))
        effort_end(&e->effort);
    return status;
}

/* V has LAPACK's format, in which two real columns stand for a pair. */
static void copy_vector(const struct dense *v, struct eigenvalue of, double complex to[])
{
    const double sign = v->is_complex ? 0 : (cimag(of.value) > 0) - (cimag(of.value) < 0);
    const int64_t first = of.column - (sign < 0);
    for (int64_t i = 0; i < v->rows; i++)
        to[i] = dense_get(v, i, first) + (sign != 0 ? I * sign * dense_get(v, i, first + 1) : 0);
}

static bool keep_selected(struct eigenproblem *e, const struct dense *w, const struct dense *v,
                          struct problem *problem)
{
    struct eigenvalue *sorted = reserve(w->rows, 1, sizeof *sorted, problem);
    int64_t count = 0;
    if (!sorted)
        return false;
    for (int64_t k = 0; k < w->rows; k++)
        sorted[k] = (struct eigenvalue){dense_get(w, k, 0), k};
    qsort(sorted, (size_t)w->rows, sizeof *sorted, by_real_part);
    for (int64_t k = 0; k < w->rows; k++)
        if (e->range == TEGULA_INDEX_RANGE ? k + 1 >= e->first && k < e->last
            : e->range == TEGULA_VALUE_RANGE
                ? creal(sorted[k].value) > e->low && creal(sorted[k].value) <= e->high
                : true)
            sorted[count++] = sorted[k];
    e->values = (struct dense){count, 1, true, .is_vector = true};
    e->vectors = (struct dense){w->rows, count, .is_complex = true};
    const bool has_room =
        dense_allocate(&e->values, problem) && dense_allocate(&e->vectors, problem);
    for (int64_t k = 0; k < count && has_room; k++) {
        *(double complex *)dense_at(&e->values, k, 0) = sorted[k].value;
        copy_vector(v, sorted[k], (double complex *)dense_at(&e->vectors, 0, k));
    }
    unreserve(sorted, w->rows, 1, sizeof *sorted);
    return has_room;
}

int solve_unsymmetric(struct eigenproblem *e)
{
    const int64_t n = e->a.rows;
    struct working_copy a = {n, n, e->single, .is_complex = e->a.is_complex}, z = a;
    struct dense w = {n, 1, .is_complex = true}, v = {n, n, .is_complex = e->a.is_complex};
    struct problem problem = {0};
    int status = dense_allocate(&w, &problem) && copy_or_borrow(&a, &e->a, &problem) &&
                         copy_in(&z, NULL, NULL, NULL, &problem)
                     ? complain_of_library(run(e, &a, &z, &w))
                     : complain(problem.status, "%s", problem.text);
    copy_discard(&a);
    if (!status &&
        dense_find_beyond(&w, DBL_MAX, &(int64_t){0}, &(int64_t){0}, &(double complex){0}))
        status = complain(NUMERICAL_FAILURE, "an eigenvalue overflows");
    if (!status && dense_allocate(&v, &problem))
        copy_out(&z, NULL, &v);
    copy_discard(&z);
    if (!status &&
        !(v.values && keep_selected(e, &w, &v, &problem) && dense_make_complex(&e->a, &problem)))
        status = complain(problem.status, "%s", problem.text);
    dense_free(&w);
    dense_free(&v);
    return status;
}
