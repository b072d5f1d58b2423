/* codelets/residual.h. A block takes some rows of one column, and several threads share each sum.
 */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int ROWS = WARP, SHARES = 8;

__global__ void __launch_bounds__(ROWS *SHARES)
    residual_kernel(const __grid_constant__ struct residual r)
{
    __shared__ struct exact_sum shared[SHARES][ROWS][2];
    const int me = threadIdx.x, row = r.a.transposed ? me / SHARES : me % ROWS,
              share = r.a.transposed ? me % SHARES : me / ROWS;
    const int64_t i = blockIdx.x / r.y.cols * ROWS + row, col = blockIdx.x % r.y.cols;
    struct exact_sum sums[2] = {};
    if (i < r.y.rows)
        add_exact_terms(&r, i, col, share, r.a.cols, SHARES, sums);
    for (int part = 0; part < 2; part++)
        shared[share][row][part] = sums[part];
    __syncthreads();
    if (share > 0 || i >= r.y.rows)
        return;
    for (int other = 1; other < SHARES; other++) {
        for (int part = 0; part < 2; part++) {
            add_exactly(&sums[part], shared[other][row][part].head);
            sums[part].tail += shared[other][row][part].tail;
        }
    }
    subtract_sums(&r, i, col, sums);
}

} // namespace

int launch_residual(void *stream, const struct residual *r)
{
    return launch(residual_kernel, blocks_for(r->y.rows, ROWS) * r->y.cols, ROWS * SHARES, stream,
                  *r);
}
