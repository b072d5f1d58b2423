/* Eigenvectors by Lanczos's method on (A - shift B)^-1 B: the choice of the shift, and the proof by
 * inertia that none is missed. */
#ifndef TEGULA_ALGORITHMS_MODES_SHIFTS_H
#define TEGULA_ALGORITHMS_MODES_SHIFTS_H

#include "algorithms/modes/lanczos.h"

enum { LACKS_RANK = -4, NO_DEFINITE_SHIFT = -5 };

/* Where an end of the spectrum is first looked for, or the target. A's analysis is made for that.
 */
double first_shift(struct graph *graph, const struct matrix_pair *pair, tegula_which which,
                   double target);

/* `wanted` has the members of a Lanczos process before its block. X, a single tile, gets a basis of
 * the vectors. It may also return one of the two above. */
int vectors_by_shifts(struct lanczos wanted, struct view x);

#endif
