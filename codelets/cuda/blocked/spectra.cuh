/* Divide and conquer on the two diagonals that a member has been reduced to. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_SPECTRA_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_SPECTRA_CUH

#include "codelets/cuda/blocked/chunk.cuh"

/* Real matrices, if the run wants vectors. Those of a tridiagonal matrix are the right ones. */
struct RealVectors {
    members right, left;
};

/* The two columns of `diagonals` are doubles, and the second ends with zero. It stores the run's
 * values, for which it undoes the scaling by the notes' size. */
RealVectors divide_and_conquer(Chunk &c, members diagonals, int n);

#endif
