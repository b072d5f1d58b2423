/* The routines that routines.txt names. */
#ifndef TEGULA_COMPAT_SCALAPACK_ROUTINES_H
#define TEGULA_COMPAT_SCALAPACK_ROUTINES_H

#include "compat/scalapack/dispatch.h"

#define EXPORT __attribute__((visibility("default")))

extern const struct routine product_routine, symmetric_update_routine, hermitian_update_routine,
    substitution_routine, cholesky_routine, cholesky_solve_routine, lu_routine, lu_solve_routine,
    qr_routine, least_squares_routine, all_eigenpairs_routine, some_eigenpairs_routine, svd_routine;

#endif
