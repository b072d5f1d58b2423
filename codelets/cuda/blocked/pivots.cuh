/* What LU's factorization shares with the solves that use it. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_PIVOTS_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_PIVOTS_CUH

#include "codelets/cuda/blocked/chunk.cuh"

/* Factors the m x n matrix at the top of `a`. Further columns after its padding undergo the same
 * eliminations. The pivots are LAPACK's. */
void factor_by_lu(Chunk &c, members a, int m, int n, members pivots);

/* Finds the row that the interchanges bring to each place. Returns to thread 0 the first pivot that
 * is no row, counted from 1. `order` has room for two lists. */
__device__ inline int find_order(const members &pivots, short order[])
{
    const int n = pivots.rows;
    int wrong = 0;
    for (int k = own_thread(); k < n; k += all_threads()) {
        const int row = Matrix<int>(pivots)(k, 0);
        order[k] = static_cast<short>(k);
        order[n + k] = static_cast<short>(row >= 1 && row <= n ? row - 1 : -1);
    }
    __syncthreads();
    for (int k = 0; k < n && own_thread() == 0 && !wrong; k++) {
        const short row = order[n + k], displaced = order[k];
        wrong = row < 0 ? k + 1 : 0;
        order[k] = order[row < 0 ? k : row];
        order[row < 0 ? k : row] = displaced;
    }
    __syncthreads();
    return wrong;
}

#endif
