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

template <typename T> __global__ void __launch_bounds__(THREADS) substitute_kernel(System<T> s)
{
    constexpr int W = WIDTH<T>;
    __shared__ __align__(16) T square[W][W];
    const int64_t column = blockIdx.x * int64_t{THREADS} + threadIdx.x;
    const bool mine = column < s.columns;
    for (int row = 0; row < s.order; row += W) {
        T x[W];
#pragma unroll
        for (int i = 0; i < W; i++) {
            x[i] = mine && row + i < s.order ? s.b(row + i, column) : T();
            if (s.scaled)
                x[i] = s.alpha * x[i];
        }
        for (int col = 0; col < row; col += W) {
            T known[W];
#pragma unroll
            for (int j = 0; j < W; j++)
                known[j] = mine ? s.b(col + j, column) : T();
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
            if (mine && row + j < s.order)
                s.b(row + j, column) = x[j];
        }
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
        return launch(substitute_kernel<T>, blocks_for(b.cols, THREADS), THREADS, stream, s);
    });
}
