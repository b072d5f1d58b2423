/* Finds an SVD with the library, on copies in the working precision, and judges it without. */
#include "cli/singular.h"

#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/working_copy.h"

#include <float.h>

struct work {
    struct working_copy a, u, vt;
};

static void announce_stages(struct singular_problem *p)
{
    const double k = (double)p->values.rows, longer = fmax((double)p->a.rows, (double)p->a.cols),
                 tall = longer > k, unit = k * k / ranks_count(), field = p->a.is_complex ? 4 : 1;
    const struct stage stages[MOST_STAGES] = {
        {"factoring as Q R", tall * field * unit * 2 * (longer - k / 3)},
        {"reducing to bidiagonal form", field * unit * (8 * k / 3 + 512)},
        {"finding the vectors",
         p->with_vectors * unit * (8 * k / 3 + field * (8 * k + tall * (4 * longer - 2 * k)))}};
    p->effort.flops = show_stages(stages) * ranks_count();
}

/* Returns the library's status. */
static int run(struct singular_problem *p, struct work *w)
{
    int status = copy_wrap(&w->a, p->grid, NULL);
    if (status || (status = copy_wrap(&w->u, p->grid, w->a.matrix)) ||
        (status = copy_wrap(&w->vt, p->grid, w->a.matrix)))
        return status;
    p->effort.tile = tegula_matrix_tile_cols(w->a.matrix);
    announce_stages(p);
    effort_begin(&p->effort);
    status = tegula_gesdd(NULL, p->with_vectors ? TEGULA_ECONOMY_VECTORS : TEGULA_NO_VECTORS,
                          w->a.matrix, p->values.values, w->u.matrix, w->vt.matrix);
    if (!status && !(status = copy_bring_back(&w->u)) && !(status = copy_bring_back(&w->vt)))
        effort_end(&p->effort);
    return status;
}

static int keep_results(struct singular_problem *p, struct work *w)
{
    struct problem problem = {0};
    struct dense vt = {.rows = w->vt.rows, .cols = w->vt.cols, .is_complex = p->a.is_complex};
    p->u = (struct dense){.rows = w->u.rows, .cols = w->u.cols, .is_complex = vt.is_complex};
    p->v = (struct dense){.rows = vt.cols, .cols = vt.rows, .is_complex = vt.is_complex};
    if (!dense_allocate(&p->u, &problem) || !dense_allocate(&p->v, &problem) ||
        !dense_allocate(&vt, &problem))
        return complain(problem.status, "%s", problem.text);
    copy_out(&w->u, NULL, &p->u);
    copy_out(&w->vt, NULL, &vt);
    for (int64_t j = 0; j < vt.cols; j++)
        for (int64_t i = 0; i < vt.rows; i++)
            for (int part = 0; part < dense_parts(&vt); part++)
                dense_at(&p->v, j, i)[part] = (part ? -1 : 1) * dense_at(&vt, i, j)[part];
    dense_free(&vt);
    return SUCCESS;
}

int solve_singular_problem(struct singular_problem *p, int status)
{
    const bool leads = ranks_mine() == 0;
    ranks_share(&status, sizeof status);
    if (status)
        return status;
    ranks_share(p, sizeof *p);
    p->a.values = leads ? p->a.values : NULL;
    const int64_t m = p->a.rows, n = p->a.cols, k = m < n ? m : n,
                  vectors = p->with_vectors ? k : 0;
    struct work w = {{m, n, p->single, .is_complex = p->a.is_complex},
                     {m, vectors, p->single, .is_complex = p->a.is_complex},
                     {vectors, n, p->single, .is_complex = p->a.is_complex}};
    w.a.source = p->a;
    w.u.stays_divided = w.vt.stays_divided = p->a.divided;
    struct problem problem = {0};
    p->values = (struct dense){.rows = k, .cols = 1, .is_vector = true};
    if (!dense_allocate(&p->values, &problem) ||
        (leads && !(copy_in(&w.a, &p->a, NULL, NULL, &problem) &&
                    copy_in(&w.u, NULL, NULL, NULL, &problem) &&
                    copy_in(&w.vt, NULL, NULL, NULL, &problem))))
        status = complain(problem.status, "%s", problem.text);
    status = (int)ranks_largest(status);
    status = status ? status : complain_of_library(run(p, &w));
    copy_discard(&w.a);
    if (!status &&
        dense_find_beyond(&p->values, DBL_MAX, &(int64_t){0}, &(int64_t){0}, &(double complex){0}))
        status = complain(NUMERICAL_FAILURE, "the largest singular value overflows");
    if (!status && p->a.divided) {
        status = copy_to_parts(&w.u, false, &p->u);
        status = complain_of_library(status ? status : copy_to_parts(&w.vt, true, &p->v));
    } else if (!status && leads) {
        status = keep_results(p, &w);
    }
    copy_discard(&w.u);
    copy_discard(&w.vt);
    return status;
}

/* Products with the signs X. The first three have a row per value. */
enum { X, SX, GRAM, UX, RESIDUAL, VX, PARTS };

/* Without vectors: the values have the matrix's Frobenius norm. */
bool measure_singular_errors(const struct singular_problem *p, struct decomposition_errors *errors,
                             struct problem *problem)
{
    const long double norm = dense_norm(&p->a);
    *errors =
        (struct decomposition_errors){relative(fabsl(dense_norm(&p->values) - norm), norm), NAN};
    if (!p->with_vectors)
        return true;
    struct dense m[PARTS];
    for (int k = 0; k < PARTS; k++)
        m[k].rows = k < UX ? p->values.rows : k < VX ? p->a.rows : p->a.cols;
    const bool room = allocate_probes(m, PARTS, &p->a, problem);
    if (room) {
        fill_probes(norm, &p->values, &m[X], &m[SX]);
        dense_add_product(1, false, &p->u, &m[X], &m[UX]);
        dense_add_product(1, false, &p->v, &m[X], &m[VX]);
        dense_add_product(1, false, &p->a, &m[VX], &m[RESIDUAL]);
        dense_add_product(-1, false, &p->u, &m[SX], &m[RESIDUAL]);
        errors->residual =
            fmax(errors->residual, relative(dense_norm(&m[RESIDUAL]), norm * dense_norm(&m[X])));
        errors->orthogonality = loss_of_orthogonality(&p->u, &m[UX], &m[X], &m[GRAM]);
        errors->orthogonality =
            fmax(errors->orthogonality, loss_of_orthogonality(&p->v, &m[VX], &m[X], &m[GRAM]));
    }
    free_probes(m, PARTS);
    return room;
}
