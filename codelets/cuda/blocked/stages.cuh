/* The stages of eigenproblems and of the SVD that have files of their own. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_STAGES_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_STAGES_CUH

#include "codelets/cuda/blocked/reflectors.cuh"

/* Reduces a Hermitian matrix, which is stored whole, with many blocks of threads. False if the
 * members are too many for that, or the process has too little of the GPU. */
bool reduce_on_many(Chunk &c, const Reflectors &q, members diagonals);

/* Real matrices, if the run wants vectors. Those of a tridiagonal matrix are the right ones. */
struct RealVectors {
    members right, left;
};

/* The two columns of `diagonals` are doubles, and the second ends with zero. It stores the run's
 * values, for which it undoes the scaling by the notes' size. */
RealVectors divide_and_conquer(Chunk &c, members diagonals, int n);

#endif
