/* Solves an eigenproblem with the library, on copies in the working precision. */
#include "cli/eigenproblem.h"

#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/working_copy.h"

#include <float.h>
#include <inttypes.h>

struct work {
    struct working_copy a, b, z;
    struct dense values;
    int64_t found;
};

static int64_t most_found(const struct eigenproblem *e)
{
    return e->range == TEGULA_INDEX_RANGE ? e->last - e->first + 1 : e->a.rows;
}

static void announce_stages(struct eigenproblem *e)
{
    const double n = (double)e->a.rows, k = e->with_vectors ? (double)most_found(e) : 0,
                 unit = (e->a.is_complex ? 4 : 1) * n * n / ranks_count();
    const struct stage stages[MOST_STAGES] = {
        {"reducing to a standard problem", e->has_b ? unit * 4 * n / 3 : 0},
        {"reducing to tridiagonal form", unit * (4 * n / 3 + 384)},
        {"finding the tridiagonal matrix's vectors",
         k > 0 ? n * n * (n / 3 + k) / ranks_count() : 0},
        {"transforming the vectors back", unit * (4 + e->has_b) * k}};
    e->effort.flops = show_stages(stages) * ranks_count();
}

/* Returns the library's status. */
static int run(struct eigenproblem *e, struct work *w)
{
    const tegula_job job = e->with_vectors ? TEGULA_VECTORS : TEGULA_NO_VECTORS;
    int status = copy_wrap(&w->a, e->grid, NULL);
    if (status || (e->has_b && (status = copy_wrap(&w->b, e->grid, w->a.matrix))) ||
        (status = copy_wrap(&w->z, e->grid, w->a.matrix)))
        return status;
    e->effort.tile = tegula_matrix_tile_cols(w->a.matrix);
    announce_stages(e);
    effort_begin(&e->effort);
    status =
        e->has_b
            ? tegula_hegvx(NULL, 1, job, e->range, TEGULA_LOWER, w->a.matrix, w->b.matrix, e->low,
                           e->high, e->first, e->last, &w->found, w->values.values, w->z.matrix)
            : tegula_heevx(NULL, job, e->range, TEGULA_LOWER, w->a.matrix, e->low, e->high,
                           e->first, e->last, &w->found, w->values.values, w->z.matrix);
    if (!status && !(status = copy_bring_back(&w->z)))
        effort_end(&e->effort);
    return status;
}

static int complain_of_solver(const struct eigenproblem *e, int status)
{
    if (e->has_b && status > e->a.rows)
        return complain(NUMERICAL_FAILURE,
                        "B is not positive definite: its leading minor of order %" PRId64 " is not",
                        status - e->a.rows);
    if (e->has_b && status == 1)
        return complain(NUMERICAL_FAILURE,
                        "the eigenvalues overflow: B is too small beside A, or nearly singular");
    return complain_of_library(status);
}

static int keep_results(struct eigenproblem *e, const struct work *w)
{
    struct problem problem = {0};
    int64_t i = 0, j = 0;
    e->values = (struct dense){.rows = w->found, .cols = 1, .is_vector = true};
    e->vectors.rows = e->a.rows, e->vectors.cols = e->with_vectors ? w->found : 0;
    e->vectors.is_complex = e->a.is_complex;
    if (!dense_allocate(&e->values, &problem) ||
        !(e->vectors.divided || dense_allocate(&e->vectors, &problem)))
        return complain(problem.status, "%s", problem.text);
    for (int64_t k = 0; k < w->found; k++)
        e->values.values[k] = w->values.values[k];
    if (!e->vectors.divided)
        copy_out(&w->z, NULL, &e->vectors);
    if (dense_find_beyond(&e->values, DBL_MAX, &i, &j, &(double complex){0}))
        return complain(NUMERICAL_FAILURE, "eigenvalue %" PRId64 " overflows", i + 1);
    return SUCCESS;
}

int solve_eigenproblem(struct eigenproblem *e, int status)
{
    ranks_share(&status, sizeof status);
    if (status)
        return status;
    ranks_share(e, sizeof *e);
    const bool leads = ranks_mine() == 0;
    if (!leads)
        e->a.values = e->b.values = NULL;
    const int64_t n = e->a.rows;
    const struct working_copy square = {n, n, e->single, .is_complex = e->a.is_complex};
    struct work w = {square, square, square, .values = {.rows = n, .cols = 1}};
    struct problem problem = {0};
    w.a.source = e->a, w.b.source = e->b;
    w.z.stays_divided = e->a.divided;
    w.z.cols = e->with_vectors ? most_found(e) : 0;
    if (!dense_allocate(&w.values, &problem) ||
        (leads && !(copy_in(&w.a, &e->a, NULL, NULL, &problem) &&
                    (!e->has_b || copy_in(&w.b, &e->b, NULL, NULL, &problem)) &&
                    copy_in(&w.z, NULL, NULL, NULL, &problem))))
        status = complain(problem.status, "%s", problem.text);
    status = (int)ranks_largest(status);
    status = status ? status : complain_of_solver(e, run(e, &w));
    copy_discard(&w.a);
    copy_discard(&w.b);
    if (!status && w.z.stays_divided)
        status = complain_of_library(copy_to_parts(&w.z, false, &e->vectors));
    if (!status && leads)
        status = keep_results(e, &w);
    copy_discard(&w.z);
    dense_free(&w.values);
    return status;
}
