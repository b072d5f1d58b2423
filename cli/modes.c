/* `tegula eig` for a few eigenvalues at an end of a sparse spectrum. */
#include "cli/eigenproblem.h"
#include "cli/progress.h"
#include "cli/sparse_copy.h"
#include "cli/working_copy.h"

#include <string.h>

bool are_few_at_an_end(const struct eigenproblem *e, int64_t order)
{
    enum { ALWAYS_QUICK = 2048, FEW_PART = 16 };
    return e->range == TEGULA_INDEX_RANGE && order > ALWAYS_QUICK && e->last <= order &&
           ranks_count() == 1 &&
           (e->last <= order / FEW_PART || order - e->first < order / FEW_PART);
}

/* Drops the pairs between the end and the range. */
static void keep_range(struct dense *a, int64_t first, int64_t count, bool by_rows)
{
    const size_t size = sizeof(double) * (size_t)(dense_parts(a) * (by_rows ? 1 : a->rows));
    memmove(a->values, (char *)a->values + (size_t)first * size, (size_t)count * size);
    *(by_rows ? &a->rows : &a->cols) = count;
}

static int run(struct eigenproblem *e, tegula_sparse *const pair[2], bool from_lowest,
               struct working_copy *v)
{
    int64_t before = 0, after = 0;
    int status = copy_wrap(v, e->grid, NULL);
    if (status)
        return status;
    show_activity("finding the modes");
    tegula_statistic("flops", &before);
    effort_begin(&e->effort);
    status = tegula_sparse_modes(pair[0], pair[1], from_lowest ? TEGULA_LOWEST : TEGULA_HIGHEST, 0,
                                 0, e->values.values, v->matrix);
    if (!status && !(status = copy_bring_back(v)))
        effort_end(&e->effort);
    tegula_statistic("flops", &after);
    e->effort.flops = (double)(after - before);
    return status;
}

int solve_for_modes(struct eigenproblem *e, bool *is_refused)
{
    const int64_t n = e->a.rows;
    const bool from_lowest = e->last <= n / 2;
    const int64_t count = from_lowest ? e->last : n - e->first + 1;
    struct working_copy v = {n, count, e->single, .is_complex = e->a.is_complex};
    struct problem problem = {0};
    tegula_sparse *pair[2] = {NULL};
    e->values = (struct dense){count, 1, .is_vector = true};
    e->vectors = (struct dense){n, count, .is_complex = e->a.is_complex};
    int status = dense_allocate(&e->values, &problem) && dense_allocate(&e->vectors, &problem) &&
                         copy_or_borrow(&v, &e->vectors, &problem)
                     ? SUCCESS
                     : complain(problem.status, "%s", problem.text);
    for (int k = 0; k < 1 + e->has_b && !status; k++)
        status = copy_sparse(&e->sparse[k], e->single, &pair[k]);
    const int outcome = status ? 0 : run(e, pair, from_lowest, &v);
    *is_refused = outcome == -1 && !e->has_b;
    if (outcome == -1 || outcome == -2)
        status = *is_refused ? SUCCESS
                             : complain(BAD_INPUT, "%s", strrchr(tegula_last_error(), ':') + 2);
    else if (outcome)
        status = complain_of_library(outcome);
    if (!status && !outcome)
        copy_out(&v, NULL, &e->vectors);
    copy_discard(&v);
    tegula_sparse_destroy(pair[0]);
    tegula_sparse_destroy(pair[1]);
    if (status || outcome) {
        dense_free(&e->values);
        dense_free(&e->vectors);
        return status;
    }
    keep_range(&e->values, from_lowest ? e->first - 1 : 0, e->last - e->first + 1, true);
    keep_range(&e->vectors, from_lowest ? e->first - 1 : 0, e->last - e->first + 1, false);
    return SUCCESS;
}
