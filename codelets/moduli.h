/* The moduli of codelets/residues.h, and their constants. */
#ifndef TEGULA_CODELETS_MODULI_H
#define TEGULA_CODELETS_MODULI_H

#include "codelets/residues.h"

/* Without the guard, the moduli's product is about 2^110. With it, 2^118, which makes up for the
 * factor of 10 that it allows. */
const struct basis *basis_for(bool is_complex, bool is_guarded);

/* Set once cuBLAS has refused one. Those that are planned by then take a slow kernel of ours. */
extern _Atomic bool integer_products_are_refused;

#endif
