#include "compat/lapack/cases.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The system names a zero on the diagonal. */
int adapt_trtrs(enum prefix p, struct arguments *x)
{
    const int64_t n = *x->n, lda = *x->lda;
    if (lda < n)
        return REFUSED;
    for (int64_t k = 0; k < n && is_letter(x->diag, 'N'); k++)
        if (scalar_at(p, (char *)x->a + (size_t)(k * lda + k) * bytes_in_entry(p)) == 0)
            return REFUSED;
    return TYPED(trsm, trsm, TEGULA_LEFT, *x->uplo, *x->trans, *x->diag, n, *x->nrhs, 1, x->a, lda,
                 x->b, *x->ldb);
}

/* LAPACK's latdf, which has orders up to 8, reads what its own gecon leaves in the workspace. Its
 * info is 1 if the factors hold NaN. */
int adapt_gecon(enum prefix p, struct arguments *x)
{
    if (*x->n <= 8 || !has_plain_norm(p, x))
        return REFUSED;
    int status =
        TYPED(gecon, gecon, *x->norm, *x->n, x->a, *x->lda, real_at(p, x->anorm), x->rcond);
    if (status || real_at(p, x->rcond) > 0 ||
        (status = TYPED(lange, lange, 'M', *x->n, *x->n, x->a, *x->lda, x->rcond)))
        return status;
    if (isnan(real_at(p, x->rcond)))
        return 1;
    memset(x->rcond, 0, bytes_in_entry(p) / (1 + has_two_parts(p)));
    return 0;
}

/* It also leaves the right singular vectors in A, and takes an rcond of 0 as it is. */
int adapt_gelss(enum prefix p, struct arguments *x)
{
    const int64_t m = *x->m, n = *x->n, ld = MAX(1, m);
    const double given = real_at(p, x->rcond),
                 epsilon = p == S || p == C ? FLT_EPSILON : DBL_EPSILON,
                 rcond = given < 0   ? epsilon
                         : given > 0 ? given
                                     : FLT_MIN;
    if (m < 0 || n < 0 || *x->lda < ld || *x->ldb < MAX(ld, n) || *x->nrhs < 0 || !(given < 1))
        return REFUSED;
    void *copy = malloc((size_t)(ld * n + 1) * bytes_in_entry(p));
    for (size_t j = 0, size = bytes_in_entry(p); j < (size_t)n && copy; j++)
        memcpy((char *)copy + j * (size_t)ld * size, (char *)x->a + j * (size_t)*x->lda * size,
               (size_t)m * size);
    const int status =
        copy ? TYPED(gelsd, gelsd, m, n, *x->nrhs, copy, ld, x->b, *x->ldb, x->s, rcond, &x->count)
             : REFUSED;
    free(copy);
    return status ? status
                  : TYPED(gesvd, gesvd, TEGULA_NO_VECTORS, TEGULA_OVERWRITING_VECTORS, m, n, x->a,
                          *x->lda, x->s, NULL, 1, NULL, 1);
}

/* Both of a real matrix's pair count if either does. */
static void ask_for_each(enum prefix p, const struct arguments *x, int flags[])
{
    for (size_t k = 0, at = 0; k < (size_t)*x->n; k++, at += bytes_in_entry(p)) {
        flags[k] = 0 != (has_two_parts(p) ? ((int (*)(void *))x->select)((char *)x->w + at)
                                          : ((int (*)(void *, void *))x->select)(
                                                (char *)x->wr + at, (char *)x->wi + at));
        if (!has_two_parts(p) && real_at(p, (char *)x->wi + at) < 0)
            flags[k - 1] = flags[k] |= flags[k - 1];
    }
}

/* The caller's function runs between two calls, since SciPy's may never return: it jumps out if
 * Python raises an exception. */
int adapt_gees(enum prefix p, struct arguments *x)
{
    const int64_t n = *x->n;
    const bool sorts = is_letter(x->sort, 'S');
    const char sort = (char)(sorts ? 'N' : *x->sort);
    int *flags = x->bwork;
    int status = has_two_parts(p) ? COMPLEX_TYPED(gees, *x->jobvs, sort, NULL, n, x->a, *x->lda,
                                                  &x->count, x->w, x->vs, *x->ldvs)
                                  : REAL_TYPED(gees, *x->jobvs, sort, NULL, n, x->a, *x->lda,
                                               &x->count, x->wr, x->wi, x->vs, *x->ldvs);
    if (status || !sorts)
        return status;
    ask_for_each(p, x, flags);
    status = has_two_parts(p) ? COMPLEX_TYPED(trsen, 'N', *x->jobvs, flags, n, x->a, *x->lda, x->vs,
                                              *x->ldvs, x->w, &x->count, NULL, NULL)
                              : REAL_TYPED(trsen, 'N', *x->jobvs, flags, n, x->a, *x->lda, x->vs,
                                           *x->ldvs, x->wr, x->wi, &x->count, NULL, NULL);
    if (status)
        return status > 0 ? (int)n + 1 : status;
    ask_for_each(p, x, flags);
    x->count = 0;
    for (int64_t k = 0; k < n; k++) {
        status = flags[k] && x->count < k ? (int)n + 2 : status;
        x->count += flags[k];
    }
    return status;
}

/* As for vectors that have converged and are full. LAPACK sets isuppz only if all are asked for,
 * and SciPy has no room for it otherwise. */
static void describe_vectors(const struct arguments *x)
{
    const bool has_supports = x->isuppz && !is_letter(x->range, 'V') && x->count == *x->n;
    for (int64_t k = 0; k < x->count && x->ifail; k++)
        x->ifail[k] = 0;
    for (int64_t k = 0; k < 2 * x->count && has_supports; k++)
        x->isuppz[k] = k % 2 ? *x->n : 1;
}

/* Tegula's pivots are ints. */
static int call_with_pivots(const struct symbol *symbol, struct arguments *x, integer given[])
{
    const int64_t count = MAX(0, x->m && x->ipiv ? MIN(*x->m, *x->n) : *x->n);
    const bool are_inputs =
        strstr(symbol->routine->name, "trs") || strstr(symbol->routine->name, "getri");
    if (!(x->pivots = calloc((size_t)count + 1, sizeof *x->pivots)))
        return REFUSED;
    for (int64_t k = 0; k < count && (are_inputs || x->jpvt); k++)
        x->pivots[k] = (int)given[k];
    const int status = symbol->routine->call(symbol->precision, x);
    for (int64_t k = 0; k < count && !are_inputs && status >= 0; k++)
        given[k] = x->pivots[k];
    free(x->pivots);
    return status;
}

/* LAPACK does not read the bounds that the range does not use, so they may be anything. */
int call_translated(const struct symbol *symbol, struct arguments x)
{
    double no_value = 0;
    integer no_index = 0, *count = x.found ? x.found : x.rank ? x.rank : x.sdim ? x.sdim : x.iter;
    if (x.range && !is_letter(x.range, 'V'))
        x.vl = x.vu = &no_value;
    if (x.range && !is_letter(x.range, 'I'))
        x.il = x.iu = &no_index;
    integer *pivots = x.ipiv ? x.ipiv : x.piv ? x.piv : x.jpvt;
    const int status = pivots ? call_with_pivots(symbol, &x, pivots)
                              : symbol->routine->call(symbol->precision, &x);
    if (count && status >= 0)
        *count = (integer)x.count;
    if (x.range && status == 0 && is_letter(x.job, 'V'))
        describe_vectors(&x);
    return status;
}
