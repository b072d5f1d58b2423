#ifndef TEGULA_ALGORITHMS_FAMILIES_H
#define TEGULA_ALGORITHMS_FAMILIES_H

#include "scheduler/model/request.h"

// clang-format off
#define ALL_FAMILIES(X) X(cholesky) X(cholesky_solve) X(lu) X(lu_solve) X(checked_solve) \
    X(checked_inverse) X(mixed_lu) X(mixed_cholesky) X(incremental_lu) X(qr) X(qr_product) X(eigen) X(pencil) X(svd) X(indefinite) X(indefinite_solve) \
    X(pivoted_qr) X(schur) X(exponential) X(product) \
    X(symmetric_product) X(rank_update) X(vector_product) X(triangle) X(inverse) X(condition) X(entrywise)
// clang-format on
#define DECLARE_FAMILY(name) extern const struct family name##_family;
ALL_FAMILIES(DECLARE_FAMILY)

/* By a routine's name without a precision's letter; NULL if no family has it. */
const struct family *family_of(const char *routine);

#endif
