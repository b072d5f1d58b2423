/* What LU's two levels share, and the object that holds a factorization's side data. */
#ifndef TEGULA_API_LU_H
#define TEGULA_API_LU_H

#include "algorithms/lu.h"
#include "api/operands.h"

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

void check_pivot_range(struct call *call, int position, int64_t rows);
void check_pivots(struct call *call, int position, const int *ipiv, int64_t count, int64_t step,
                  int64_t rows);

/* `pivots` has no storage unless the caller brings it. With a B, solves if that went well. */
void run_getrf(struct call *call, enum pivoting pivoting, struct view a, struct view pivots,
               const struct view *b, tegula_lu **object);

/* Gives the caller, if it wants one, an object that shares the call's side data. */
void keep_lu(struct call *call, tegula_lu **object, struct lu lu, int64_t rows, int64_t cols);

/* The first and the last step of a call that makes an object, which may be NULL. */
void clear_lu(tegula_lu **object);
int close_with_lu(struct call *call, tegula_lu **object);

#endif
