/* Judges eigenpairs. */
#include "cli/eigenproblem.h"

/* The eigenvalues have the matrix's trace and its Frobenius norm. */
static double error_of_invariants(const struct eigenproblem *e, const struct dense *diagonal)
{
    dense_measure(&e->a, DIAGONAL, NULL, diagonal->values);
    const long double norm = dense_norm(&e->a);
    long double excess = 0;
    for (int64_t k = 0; k < e->a.rows; k++)
        excess += (long double)e->values.values[k] - diagonal->values[k];
    return fmax(relative(fabsl(dense_norm(&e->values) - norm), norm),
                relative(fabsl(excess), norm * sqrtl((long double)e->a.rows)));
}

/* Of A, or with `which` 1 of B. */
static long double norm_of(const struct eigenproblem *e, int which)
{
    const struct sparse *a = &e->sparse[which];
    return dense_norm(a->starts ? &(struct dense){a->count, 1, a->is_complex, .values = a->values}
                      : which   ? &e->b
                                : &e->a);
}

static void add_product(const struct eigenproblem *e, int which, const struct dense *x,
                        struct dense *y)
{
    const struct sparse *a = &e->sparse[which];
    if (!a->starts)
        dense_add_product(1, false, which ? &e->b : &e->a, x, y);
    for (int64_t j = 0; j < x->cols && a->starts; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            const double complex sum = (double complex)sparse_row_product(a, i, x, j);
            for (int part = 0; part < dense_parts(y); part++)
                dense_at(y, i, j)[part] += part ? cimag(sum) : creal(sum);
        }
    }
}

/* Products with the signs X. The first three have a row per eigenvalue. */
enum { X, WX, GRAM, ZX, ZWX, RESIDUAL, BZX, PARTS };

static void measure(const struct eigenproblem *e, struct dense m[PARTS],
                    struct decomposition_errors *errors)
{
    const double *w = e->values.values;
    const int64_t count = e->values.rows;
    const long double size =
        norm_of(e, 0) + (e->has_b ? fmax(fabs(w[0]), fabs(w[count - 1])) * norm_of(e, 1) : 0);
    fill_probes(size, &e->values, &m[X], &m[WX]);
    dense_add_product(1, false, &e->vectors, &m[X], &m[ZX]);
    dense_add_product(-1, false, &e->vectors, &m[WX], &m[e->has_b ? ZWX : RESIDUAL]);
    add_product(e, 0, &m[ZX], &m[RESIDUAL]);
    if (e->has_b) {
        add_product(e, 1, &m[ZWX], &m[RESIDUAL]);
        add_product(e, 1, &m[ZX], &m[BZX]);
    }

    errors->residual =
        relative(dense_norm(&m[RESIDUAL]), size * dense_norm(&m[e->is_unsymmetric ? X : ZX]));
    errors->orthogonality =
        e->is_unsymmetric
            ? NAN
            : loss_of_orthogonality(&e->vectors, &m[e->has_b ? BZX : ZX], &m[X], &m[GRAM]);
}

bool measure_eigen_errors(const struct eigenproblem *e, struct decomposition_errors *errors,
                          struct problem *problem)
{
    struct dense diagonal = {.rows = e->a.rows, .cols = 1};
    if (!dense_allocate(&diagonal, problem))
        return false;
    *errors = (struct decomposition_errors){e->with_vectors ? 0 : error_of_invariants(e, &diagonal),
                                            e->with_vectors ? 0 : NAN};
    dense_free(&diagonal);
    if (e->vectors.cols == 0)
        return true;
    struct dense m[PARTS];
    for (int k = 0; k < PARTS; k++)
        m[k].rows = k < ZX ? e->values.rows : e->a.rows;
    const bool room = allocate_probes(m, PARTS, &e->a, problem);
    if (room)
        measure(e, m, errors);
    free_probes(m, PARTS);
    return room;
}
