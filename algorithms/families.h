/* What each family of routines costs, for the planner. Each is defined beside its algorithm. */
#ifndef TEGULA_ALGORITHMS_FAMILIES_H
#define TEGULA_ALGORITHMS_FAMILIES_H

#include "scheduler/model/request.h"

/* m, n and k are the request's sizes as doubles. */
#define FAMILY(name, routines, ...)                                                                \
    static struct cost name##_cost(const struct request *request)                                  \
    {                                                                                              \
        __attribute__((unused)) const double m = (double)request->m, n = (double)request->n,       \
                                             k = (double)request->k;                               \
        return (struct cost){__VA_ARGS__};                                                         \
    }                                                                                              \
    const struct family name##_family = {routines, name##_cost}

#define ALL_FAMILIES(X)                                                                            \
    X(cholesky)                                                                                    \
    X(cholesky_solve)                                                                              \
    X(lu)                                                                                          \
    X(lu_solve)                                                                                    \
    X(checked_solve)                                                                               \
    X(checked_inverse)                                                                             \
    X(incremental_lu)                                                                              \
    X(qr)                                                                                          \
    X(qr_product)                                                                                  \
    X(eigen) X(pencil) X(svd) X(product) X(symmetric_product) X(rank_update) X(vector_product)     \
        X(triangle) X(inverse) X(condition) X(entrywise)

#define DECLARE_FAMILY(name) extern const struct family name##_family;
ALL_FAMILIES(DECLARE_FAMILY)

/* By a routine's name without a precision's letter; NULL if no family has it. */
const struct family *family_of(const char *routine);

#endif
