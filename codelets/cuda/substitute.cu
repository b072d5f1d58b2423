/* The base case of trsm. It substitutes, as the BLAS does, and inverts nothing but the diagonal. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int THREADS = 128;

/* The unknowns that a thread keeps in registers. */
template <typename T> constexpr int WIDTH = sizeof(T) > sizeof(double) ? 16 : 32;

template <typename T> struct System {
    Strided<T> t, b; /* t is lower triangular */
    int order;
    int64_t columns;
    bool conjugated, unit, scaled;
    T alpha, one;
};

/* Loads the square of t at (row, col) as square[j][i], with reciprocals on t's diagonal. */
template <typename T>
__device__ void load_square(const System<T> &s, int row, int col, T (&square)[WIDTH<T>][WIDTH<T>])
{
    constexpr int W = WIDTH<T>;
    const bool down_first = s.t.down == 1 || s.t.down == -1;
    __syncthreads();
#pragma unroll
    for (int e = 0; e < W * W; e += THREADS) {
        const int fast = (e + static_cast<int>(threadIdx.x)) % W,
                  slow = (e + static_cast<int>(threadIdx.x)) / W;
        const int i = down_first ? fast : slow, j = down_first ? slow : fast;
        const bool stored = row + i < s.order && col + j < row + i + !s.unit;
        const T value = stored ? s.t(row + i, col + j) : T();
        square[j][i] = s.conjugated ? conjugate(value) : value;
    }
    __syncthreads();
    if (row == col) {
        const int k = static_cast<int>(threadIdx.x);
        if (k < W)
            square[k][k] = s.unit || row + k >= s.order ? s.one : reciprocal(square[k][k]);
        __syncthreads();
    }
}

/* Copies the rows of b from `row` on to the threads, a column each, or back. Where columns are
 * contiguous they are STAGED: they pass through shared memory, so that the accesses coalesce. */
template <bool STORES, bool STAGED, typename T>
__device__ void exchange(const System<T> &s, int row, T (&x)[WIDTH<T>], T (*stage)[WIDTH<T> + 1])
{
    constexpr int W = WIDTH<T>;
    const int me = static_cast<int>(threadIdx.x);
    const int64_t first = blockIdx.x * int64_t{THREADS};
    const auto swap_with_stage = [&] {
        __syncthreads();
#pragma unroll
        for (int i = 0; i < W; i++)
            stage[STORES ? me : i * (THREADS / W) + me / W][STORES ? i : me % W] = x[i];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < W; i++)
            x[i] = stage[STORES ? i * (THREADS / W) + me / W : me][STORES ? me % W : i];
    };
    if (STAGED && STORES)
        swap_with_stage();
#pragma unroll
    for (int e = 0; e < W; e++) {
        const int i = row + (STAGED ? me % W : e);
        const int64_t j = first + (STAGED ? e * (THREADS / W) + me / W : me);
        const bool inside = i < s.order && j < s.columns;
        if (!STORES)
            x[e] = inside ? s.b(i, j) : T();
        else if (inside)
            s.b(i, j) = x[e];
    }
    if (STAGED && !STORES)
        swap_with_stage();
}

template <typename T, bool STAGED>
__global__ void __launch_bounds__(THREADS) substitute_kernel(System<T> s)
{
    constexpr int W = WIDTH<T>;
    __shared__ __align__(16) T square[W][W];
    __shared__ T stage[STAGED ? THREADS : 1][W + 1];
    for (int row = 0; row < s.order; row += W) {
        T x[W];
        exchange<false, STAGED>(s, row, x, stage);
#pragma unroll
        for (int i = 0; i < W; i++)
            if (s.scaled)
                x[i] = s.alpha * x[i];
        for (int col = 0; col < row; col += W) {
            T known[W];
            exchange<false, STAGED>(s, col, known, stage);
            load_square(s, row, col, square);
#pragma unroll
            for (int j = 0; j < W; j++)
#pragma unroll
                for (int i = 0; i < W; i++)
                    x[i] = minus_product(x[i], square[j][i], known[j]);
        }
        load_square(s, row, row, square);
#pragma unroll
        for (int j = 0; j < W; j++) {
            if (!s.unit)
                x[j] = x[j] * square[j][j];
#pragma unroll
            for (int i = j + 1; i < W; i++)
                x[i] = minus_product(x[i], square[j][i], x[j]);
        }
        exchange<true, STAGED>(s, row, x, stage);
    }
}

} // namespace

int launch_substitute(void *stream, enum uplo uplo, enum diag diag, struct number alpha,
                      struct block t, struct block b)
{
    return in_precision(b.precision, [&](auto zero) {
        using T = decltype(zero);
        const int order = static_cast<int>(t.rows);
        System<T> s = {Strided<T>(t),
                       Strided<T>(b),
                       order,
                       b.cols,
                       t.conjugated,
                       diag == UNIT,
                       alpha.re != 1 || alpha.im != 0,
                       zero,
                       zero};
        assign(s.alpha, alpha);
        assign(s.one, number(1, 0));
        if (uplo == UPPER) { /* which is lower when read from the end */
            s.t.data = &s.t(order - 1, order - 1);
            s.b.data = &s.b(order - 1, 0);
            s.t.down = -s.t.down;
            s.t.across = -s.t.across;
            s.b.down = -s.b.down;
        }
        return launch(b.transposed ? substitute_kernel<T, false> : substitute_kernel<T, true>,
                      blocks_for(b.cols, THREADS), THREADS, stream, s);
    });
}
