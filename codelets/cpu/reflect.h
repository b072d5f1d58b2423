/* A real reflector H = I - tau v v^T applied to a block of BAND rows. At this size
 * LAPACK's larf and larfy spend most of their time on calls. */
#ifndef TEGULA_CODELETS_CPU_REFLECT_H
#define TEGULA_CODELETS_CPU_REFLECT_H

#include "codelets/band.h"

/* H A, A H, or H A H on the lower triangle of a symmetric A. Its upper triangle must be finite, and
 * is rewritten as it was. */
enum reflection { FROM_LEFT, FROM_RIGHT, FROM_BOTH_SIDES };

void reflect_real(enum reflection how, const void *v, const void *tau, struct block a);

#endif
