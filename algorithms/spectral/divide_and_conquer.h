/* The eigensystem of a symmetric tridiagonal matrix, and the SVD of an upper bidiagonal one */
#ifndef TEGULA_ALGORITHMS_SPECTRAL_DIVIDE_AND_CONQUER_H
#define TEGULA_ALGORITHMS_SPECTRAL_DIVIDE_AND_CONQUER_H

#include "codelets/spectral.h"

/* It lives in the scope that it was made in. */
struct spectrum {
    struct view
        values; /* a column of doubles: eigenvalues ascending, or singular values descending */
    enum precision precision;      /* of the vectors */
    const struct merge_node *tree; /* NULL if the call has been abandoned */
};

/* Which vectors will be asked for. Eigenvectors count as right ones. */
struct sides {
    bool right, left;
};

/* Deflation may mix the vectors of values that differ by a rounding error of the largest. Who
 * divides by the small ones cannot have that. */
enum deflation { AT_ROUNDING, FOR_SMALL_ONES };

/* T has the diagonal and the entries beside it, as two columns of doubles in one tile, with a norm
 * near 1. A bidiagonal one has a row more, of zeros. */
struct spectrum tridiagonal_values(struct graph *graph, enum precision precision, bool for_vectors,
                                   struct view t);
struct spectrum bidiagonal_values(struct graph *graph, enum precision precision, struct sides sides,
                                  enum deflation deflation, struct view t);

/* Makes each of a bidiagonal T's values right to its own size. */
void bisect_small_values(struct graph *graph, struct view t, const struct spectrum *spectrum);

/* Those in the caller's precision, divided by the scalar that T was multiplied by. */
struct view unscaled_values(struct graph *graph, enum precision precision,
                            const struct spectrum *spectrum, struct view factor);

/* Some of the vectors, as vector_workspace of the caller's scope. */
struct view vectors_of(struct graph *graph, const struct spectrum *spectrum, bool left,
                       struct span wanted);

/* Its two steps, for workspace that serves twice. */
struct view room_for_vectors(struct graph *graph, const struct spectrum *spectrum, int64_t count);
struct view vectors_in(struct graph *graph, const struct spectrum *spectrum, bool left,
                       struct span wanted, struct view z);

#endif
