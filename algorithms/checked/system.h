/* A square system op(A) X = B as the caller gives it, and one factorization of its matrix. */
#ifndef TEGULA_ALGORITHMS_CHECKED_SYSTEM_H
#define TEGULA_ALGORITHMS_CHECKED_SYSTEM_H

#include "algorithms/pivoting/ldl.h"
#include "algorithms/qr.h"
#include "algorithms/scaling.h"

struct square_system {
    tegula_structure structure;
    enum uplo uplo; /* GENERAL for any matrix, and LOWER for a definite one */
    bool adjoined;  /* op(A) is A^H; never if it is mirrored */
    int options;
    struct view a, b; /* the second is NO_INPUT for an inverse */
    struct view f;    /* for the factors or the inverse: A itself, another matrix or NO_INPUT */
};

/* The factors of F = diag(rows) A diag(cols). */
struct factorization {
    const struct square_system *system;
    struct view f, rows, cols; /* the last two are columns of doubles, or NO_INPUT for ones */
    tegula_method method;
    struct lu lu;
    struct qr qr;
    struct ldl ldl;
};

static inline bool takes_lu(const struct square_system *s)
{
    return s->structure != TEGULA_POSITIVE_DEFINITE && s->structure != TEGULA_TRIANGULAR;
}

/* Sets F = A, with all of its entries if it takes LU. */
void load_matrix(struct graph *graph, const struct factorization *f);

/* F, before it is factored. */
struct structured loaded_matrix(const struct factorization *f);

/* Y = alpha op(M) X + beta Y, or the same with op(M)^H, where M is A or an unfactored F.
 * For the adjoint, one that takes LU must have all its entries. */
void multiply_by_system(struct graph *graph, const struct square_system *s, bool adjoint_op,
                        double alpha, struct view m, struct view x, double beta, struct view y);

/* Opens a gate that fails if there are no factors to solve with, and forgives that unless the
 * structure was wrong. LU takes the factorization's pivots, if it has any. */
struct gate factor_matrix(struct graph *graph, struct factorization *f);

/* The same for a copy in single precision, which takes F's place. Its failure proves nothing. */
struct gate factor_in_single(struct graph *graph, struct factorization *f);

static inline bool is_scaled(const struct factorization *f)
{
    return f->rows.storage || f->cols.storage;
}

/* The scaling of the equations, and that of the unknowns. */
static inline struct view scaling_of(const struct factorization *f, bool unknowns)
{
    return unknowns != f->system->adjoined ? f->cols : f->rows;
}

/* Multiplies or divides each row of X by its factor, if there are any. */
void rescale(struct graph *graph, enum entry_operation operation, struct view factors,
             struct view x);

/* X = op(A)^-1 X */
void solve_by_factors(struct graph *graph, const struct factorization *f, struct view x);

/* Overwrites the factors with A^-1. */
void invert_factors(struct graph *graph, const struct factorization *f);

/* F's, given its norm; after QR, its triangle's. */
void estimate_rcond(struct graph *graph, const struct factorization *f, enum norm which,
                    double norm, struct view rcond);

#endif
