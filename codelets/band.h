/* A lower band, and the reflectors that make it tridiagonal if it is Hermitian, and otherwise
 * bidiagonal. This header is C and CUDA C++.
 *
 * Column j of the band's storage holds the entries from (j, j) down, with room for the bulges. It
 * is followed by BAND columns of zeros. Unless the band is Hermitian it is two-sided: BAND rows
 * come first, for what the chase fills in above the diagonal.
 *
 * Sweep s clears column s and chases the bulge to the end, in hops. Its hop h reflects the BAND
 * rows from s + 1 + h BAND on. The reflector lies in those rows of column s of a matrix V, with tau
 * in the place of its leading 1. A two-sided band has other reflectors for those columns, in a
 * matrix U. A hop belongs to wave h + s, and needs only what earlier waves, and earlier sweeps in
 * its own, have done */
#ifndef TEGULA_CODELETS_BAND_H
#define TEGULA_CODELETS_BAND_H

#include "codelets/block.h"
#include "scheduler/model/blocking.h"

enum { BAND_ROWS = 2 * BAND, TWO_SIDED_ROWS = 3 * BAND };

/* Some waves of some sweeps, all counted from the first of those. */
struct chase {
    int64_t order; /* of the matrix from that sweep's column on */
    int64_t first_wave, end_wave;
    int64_t origin;          /* the band's first column and V's first row in these blocks */
    struct block band, v, u; /* plain; V and U have a column per sweep; U may have no data */
};

ANYWHERE int64_t row_of_hop(int64_t sweep, int64_t hop)
{
    return sweep + 1 + hop * BAND;
}

/* The hops of a sweep, in a matrix of this order. */
ANYWHERE int64_t count_hops(int64_t order, int64_t sweep)
{
    return (order - sweep + BAND - 2) / BAND;
}

#endif
