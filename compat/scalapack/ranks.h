/* From a BLACS context to Tegula's ranks. Tegula stays on a context's ranks until it ends. */
#ifndef TEGULA_COMPAT_SCALAPACK_RANKS_H
#define TEGULA_COMPAT_SCALAPACK_RANKS_H

#include "compat/scalapack/layout.h"

/* False if this process is not in the context. `caller` is the call's return address. */
bool grid_of(int context, const void *caller, struct grid *grid);

/* Collective. Returns NULL, or on all ranks why Tegula cannot work on them. */
const char *join(const struct grid *grid);

#endif
