/* One cycle of each method. It solves for the correction E, zero at first, from the residual R. */
#ifndef TEGULA_ALGORITHMS_KRYLOV_METHODS_H
#define TEGULA_ALGORITHMS_KRYLOV_METHODS_H

#include "algorithms/krylov/system.h"

enum method_kind { AUTO_METHOD, CG, MINRES, BICGSTAB, IDR, GMRES, DIRECT, METHOD_KINDS };

static inline bool is_for_hermitian(enum method_kind method)
{
    return method == CG || method == MINRES;
}

struct method {
    int vectors, vectors_per_size; /* of its own */
    bool is_monotone;              /* its residual never grows */

    /* A shadow residual, or space, is R's own or the usual one for the seed 0, and otherwise new.
     */
    void (*begin)(struct system *, int seed);
    void (*iterate)(struct system *, int64_t iteration);
    void (*end)(struct system *, int64_t iterations); /* may be NULL */
};

extern const struct method methods[METHOD_KINDS];

#endif
