/* The first stage of hetrd */
#ifndef TEGULA_ALGORITHMS_SPECTRAL_HE2HB_H
#define TEGULA_ALGORITHMS_SPECTRAL_HE2HB_H

#include "codelets/spectral.h"

/* Sets the band of A's lower triangle times `factor`, and the panels' reflectors unless those have
 * no storage. */
void he2hb(struct graph *graph, const struct blocking *blocking, struct view a, struct view factor,
           struct view band, struct view panels, struct view tau);

#endif
