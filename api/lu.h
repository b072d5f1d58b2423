/* The object that holds an LU factorization's side data. */
#ifndef TEGULA_API_LU_H
#define TEGULA_API_LU_H

#include "algorithms/lu.h"
#include "api/checks.h"

struct tegula_lu {
    struct lu lu;
    int64_t rows, cols;
    bool points_up;           /* a pivot does, which no factorization's would */
    enum precision precision; /* of the side data of incremental pivoting */
};

/* Checks that `object` belongs to a square matrix like A, and makes its data operands of the call.
 */
const struct lu *call_lu(struct call *call, int position, const tegula_lu *object, struct view a);

/* LAPACK's pivots for a matrix of order n. Those that are read are checked. */
struct lu call_pivots(struct call *call, int position, const int *ipiv, int64_t n,
                      enum access access);

#endif
