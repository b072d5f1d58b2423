/* Where LAPACK's routines and Tegula's differ by more than their arguments' order. */
#ifndef TEGULA_COMPAT_LAPACK_CASES_H
#define TEGULA_COMPAT_LAPACK_CASES_H

#include "compat/lapack/dispatch.h"

#include <math.h>

/* Tegula takes 'C' for a real matrix too. */
static inline bool is_strange_adjoint(enum prefix p, const struct arguments *x)
{
    return !has_two_parts(p) && is_letter(x->trans, 'C');
}

/* LAPACK's versions differ on the others. */
static inline bool has_plain_norm(enum prefix p, const struct arguments *x)
{
    return real_at(p, x->anorm) > 0 && isfinite(real_at(p, x->anorm));
}

/* For each row. */
static inline int least_work_of_geev(enum prefix p, const struct arguments *x)
{
    return has_two_parts(p) ? 2 : is_letter(x->jobvl, 'V') || is_letter(x->jobvr, 'V') ? 4 : 3;
}

int adapt_gees(enum prefix p, struct arguments *x);
int adapt_trtrs(enum prefix p, struct arguments *x);
int adapt_gecon(enum prefix p, struct arguments *x);
int adapt_gelss(enum prefix p, struct arguments *x);

/* Calls the routine with pivots, bounds and counts as Tegula has them. */
int call_translated(const struct symbol *symbol, struct arguments x);

#endif
