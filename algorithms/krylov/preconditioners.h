/* What the preconditioners keep of a sparse matrix. It is computed once, on the host, by each rank
 * for its own blocks; entries between blocks are left out. */
#ifndef TEGULA_ALGORITHMS_KRYLOV_PRECONDITIONERS_H
#define TEGULA_ALGORITHMS_KRYLOV_PRECONDITIONERS_H

#include "tiles/sparse.h"

enum preconditioner_kind {
    AUTO_PRECONDITIONER,
    UNPRECONDITIONED,
    JACOBI,
    BLOCK_JACOBI,
    ILU0,
    IC0,
    CALLBACK_PRECONDITIONER,
    PRECONDITIONER_KINDS
};

enum { LARGEST_JACOBI_BLOCK = 32 };

struct preconditioner {
    enum preconditioner_kind kind;
    int block_count;
    struct preconditioner_block {
        struct sparse_rows rows; /* the small blocks' inverses, or the factors */
        struct view column;      /* the diagonal's reciprocals, or the order of the factors' rows */
    } * blocks;
    int64_t bad_row; /* the first without a pivot, counted from 1; or 0 */
    double shift;    /* the part of its diagonal that IC(0) has added to A */
    bool is_scalar;  /* Jacobi's diagonal is constant */
};

/* For `factor` times A. It is collective, and returns a status. */
int preconditioner_create(struct preconditioner *m, enum preconditioner_kind kind,
                          const struct sparse *a, double factor, int jacobi_block,
                          const struct context *call);
void preconditioner_destroy(struct preconditioner *m);

#endif
