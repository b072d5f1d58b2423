/* The bulge chase as a pipeline: a block of threads takes the next sweep, and follows the one
 * before it wave by wave. During a hop it holds the diagonal block and the bulge below in
 * registers, a few columns per warp. Every warp computes the vectors for itself. */
#include "codelets/cuda/launch.cuh"
#include "codelets/cuda/progress.cuh"

namespace
{

constexpr int WARPS = 8, EACH = BAND / WARPS, HALVES = BAND / WARP;

#define FOR_HALVES(h) _Pragma("unroll") for (int h = 0; h < HALVES; h++)
#define FOR_COLUMNS(j) _Pragma("unroll") for (int j = 0; j < EACH; j++)

__device__ int lane()
{
    return static_cast<int>(threadIdx.x) % WARP;
}

__device__ int warp()
{
    return static_cast<int>(threadIdx.x) / WARP;
}

/* A lane has the entries lane + h WARP. */
template <typename T> struct Vector {
    T at[HALVES];

    /* The entry that goes with this warp's column j. */
    __device__ T for_column(int j) const
    {
        return from_lane(chosen(warp() * EACH < WARP, at[0], at[1]), (warp() * EACH + j) % WARP);
    }
};

template <typename T> struct Reflector {
    Vector<T> v;
    T tau, beta, inverse; /* v is x times the last */
};

/* The matrix has a norm near 1. A column whose squares might underflow is negligible beside that.
 */
template <typename T> __device__ Reflector<T> reflector_of(const Vector<T> &x)
{
    using Real = typename RealOf<T>::type;
    constexpr Real NEGLIGIBLE = sizeof(Real) == sizeof(float) ? 1e-28 : 1e-280;
    const auto real = [](T z) { return static_cast<Real>(widened(z).re); };
    const T alpha = from_lane(x.at[0], 0);
    const Real below = sum_in_warp((lane() ? real(conjugate(x.at[0]) * x.at[0]) : 0) +
                                   real(conjugate(x.at[1]) * x.at[1]));
    const Real square = real(conjugate(alpha) * alpha) + below;
    const bool reflects = square > NEGLIGIBLE && (below != 0 || widened(alpha).im != 0);
    const Real beta = reflects ? -copysign(sqrt(square), real(alpha)) : real(alpha);
    Reflector<T> h = {{}, T(), narrowed<T>(number(beta, 0)), T()};
    const T difference = alpha - h.beta;
    h.inverse = reflects ? reciprocal(difference) : T();
    h.tau = reflects ? times(-1 / beta, difference) : T();
    FOR_HALVES(k)
    h.v.at[k] = k == 0 && lane() == 0 ? narrowed<T>(number(1, 0)) : x.at[k] * h.inverse;
    return h;
}

/* Each step halves the columns that a lane adds up. Lane l ends with column l / 4. */
template <typename T> __device__ T sum_columns(T (&x)[EACH])
{
#pragma unroll
    for (int count = EACH / 2, distance = WARP / 2; count > 0; count /= 2, distance /= 2) {
        const bool second = lane() & distance;
#pragma unroll
        for (int j = 0; j < count; j++)
            x[j] = chosen(second, x[j + count], x[j]) +
                   from_opposite(chosen(second, x[j], x[j + count]), distance);
    }
    return sum_in_warp<WARP / EACH>(x[0]);
}

/* A sweep's column of V or U. */
template <typename T> struct Sweep {
    T *v;
    int order;

    __device__ void store(int row, const Reflector<T> &h) const
    {
        FOR_HALVES(k)
        {
            const int i = lane() + k * WARP;
            if (warp() == WARPS - 1 && row + i < order)
                v[row + i] = chosen(i == 0, h.tau, h.v.at[k]);
        }
    }

    __device__ Reflector<T> load(int row) const
    {
        Reflector<T> h = {{}, v[row], T(), T()};
        FOR_HALVES(k)
        {
            const int i = lane() + k * WARP;
            h.v.at[k] = i == 0 ? narrowed<T>(number(1, 0)) : row + i < order ? v[row + i] : T();
        }
        return h;
    }
};

/* The two blocks of a hop, a few columns per warp. Entry (i, j) of the matrix lies at i + j LD. */
template <typename T, int LD> struct Blocks {
    T *corner; /* this lane's row of the diagonal block */
    Vector<T> diagonal[EACH], bulge[EACH];

    __device__ T &at(int k, int j) const
    {
        return corner[k * WARP + (warp() * EACH + j) * LD];
    }

    /* How far entry (k, j) of the diagonal block lies below the diagonal. */
    __device__ static int depth(int k, int j)
    {
        return lane() + k * WARP - warp() * EACH - j;
    }

    __device__ void load(bool whole)
    {
        FOR_COLUMNS(j)
            FOR_HALVES(k)
            {
                diagonal[j].at[k] = whole || depth(k, j) >= 0 ? fresh(at(k, j)) : T();
                bulge[j].at[k] = fresh(at(k + HALVES, j));
            }
    }

    __device__ Vector<T> column_at(int offset) const
    {
        return {{fresh(corner[offset]), fresh(corner[offset + WARP])}};
    }

    /* The column before the diagonal block, once every warp has read it. */
    __device__ void clear_column_before(T beta) const
    {
        FOR_HALVES(k)
        if (warp() == 0)
            corner[k * WARP - LD] = chosen(k == 0 && lane() == 0, beta, T());
    }

    /* Applies h^H to one block's columns. */
    __device__ static void reflect_rows(const Reflector<T> &h, Vector<T> (&columns)[EACH])
    {
        T sums[EACH];
        FOR_COLUMNS(j)
            sums[j] = plus_product(conjugate(h.v.at[0]) * columns[j].at[0], conjugate(h.v.at[1]),
                                   columns[j].at[1]);
        const T factors = conjugate(h.tau) * sum_columns(sums);
        FOR_COLUMNS(j) {
            const T factor = from_lane(factors, j * (WARP / EACH));
            FOR_HALVES(k)
            columns[j].at[k] = minus_product(columns[j].at[k], h.v.at[k], factor);
        }
    }

    /* Subtracts y u^H from the bulge, and applies the reflector that clears its first column. */
    __device__ void finish_bulge(const Vector<T> &y, const T (&u)[EACH], const Reflector<T> &next)
    {
        FOR_COLUMNS(j)
            FOR_HALVES(k)
        bulge[j].at[k] = minus_product(bulge[j].at[k], y.at[k], conjugate(u[j]));
        reflect_rows(next, bulge);
        FOR_COLUMNS(j)
            FOR_HALVES(k)
        at(k + HALVES, j) =
            j == 0 && warp() == 0 ? chosen(k == 0 && lane() == 0, next.beta, T()) : bulge[j].at[k];
    }
};

/* Adds up the warps' parts of two vectors. What they have written to shared memory shows after it.
 */
template <typename T> __device__ void sum_over_warps(Vector<T> &x, Vector<T> &y)
{
    __shared__ T partial[2][WARPS][BAND];
    FOR_HALVES(k)
    {
        partial[0][warp()][lane() + k * WARP] = x.at[k];
        partial[1][warp()][lane() + k * WARP] = y.at[k];
    }
    __syncthreads();
    x = y = {};
#pragma unroll
    for (int other = 0; other < WARPS; other++) {
        FOR_HALVES(k)
        {
            x.at[k] = x.at[k] + partial[0][other][lane() + k * WARP];
            y.at[k] = y.at[k] + partial[1][other][lane() + k * WARP];
        }
    }
}

/* Applies h around the diagonal block, and returns the reflector that clears the bulge's first
 * column. */
template <typename T, int LD>
__device__ Reflector<T> hermitian_hop(Blocks<T, LD> &b, Vector<T> first_column,
                                      const Reflector<T> &h)
{
    using Real = typename RealOf<T>::type;
    __shared__ T of_columns[BAND];
    Vector<T> w = {}, y = {};
    T v[EACH], sums[EACH];
    FOR_COLUMNS(j) {
        v[j] = h.v.for_column(j);
        sums[j] = T();
        FOR_HALVES(k)
        {
            T &entry = b.diagonal[j].at[k];
            if (b.depth(k, j) == 0)
                entry = without_imaginary_part(entry);
            else
                sums[j] = plus_product(sums[j], conjugate(entry), h.v.at[k]);
            w.at[k] = plus_product(w.at[k], entry, v[j]);
            y.at[k] = plus_product(y.at[k], b.bulge[j].at[k], v[j]);
        }
    }
    const T of_column = sum_columns(sums);
    if (lane() % (WARP / EACH) == 0)
        of_columns[warp() * EACH + lane() / (WARP / EACH)] = of_column;
    sum_over_warps(w, y);
    FOR_HALVES(k)
    {
        w.at[k] = h.tau * (w.at[k] + of_columns[lane() + k * WARP]);
        y.at[k] = h.tau * y.at[k];
        first_column.at[k] = first_column.at[k] - y.at[k];
    }
    const T along =
        conjugate(h.tau) * (conjugate(h.v.at[0]) * w.at[0] + conjugate(h.v.at[1]) * w.at[1]);
    const Real shift = sum_in_warp(static_cast<Real>(widened(along).re)) / 2;
    const Reflector<T> next = reflector_of(first_column);
    FOR_HALVES(k)
    w.at[k] = w.at[k] - times(shift, h.v.at[k]);
    FOR_COLUMNS(j) {
        const T wj = conjugate(w.for_column(j));
        FOR_HALVES(k)
        if (b.depth(k, j) >= 0)
            b.at(k, j) = minus_product(minus_product(b.diagonal[j].at[k], h.v.at[k], wj), w.at[k],
                                       conjugate(v[j]));
    }
    b.finish_bulge(y, v, next);
    return next;
}

/* The same with h from the left, and from the right the reflector u that clears the first row. The
 * products with u are taken with that row, and scaled when its norm is known. */
template <typename T, int LD>
__device__ Reflector<T> two_sided_hop(Blocks<T, LD> &b, Vector<T> first_column,
                                      const Reflector<T> &h, Reflector<T> &u)
{
    __shared__ T first_row[BAND], first_of_diagonal[BAND];
    Vector<T> w = {}, y = {};
    b.reflect_rows(h, b.diagonal);
    FOR_COLUMNS(j) {
        const T x = conjugate(from_lane(b.diagonal[j].at[0], 0));
        if (lane() == 0)
            first_row[warp() * EACH + j] = x;
        FOR_HALVES(k)
        {
            if (j == 0 && warp() == 0) {
                first_of_diagonal[lane() + k * WARP] = b.diagonal[0].at[k];
            } else {
                w.at[k] = plus_product(w.at[k], b.diagonal[j].at[k], x);
                y.at[k] = plus_product(y.at[k], b.bulge[j].at[k], x);
            }
        }
    }
    sum_over_warps(w, y);
    u = reflector_of(Vector<T>{{first_row[lane()], first_row[lane() + WARP]}});
    FOR_HALVES(k)
    {
        w.at[k] = u.tau * plus_product(first_of_diagonal[lane() + k * WARP], u.inverse, w.at[k]);
        y.at[k] = u.tau * plus_product(first_column.at[k], u.inverse, y.at[k]);
        first_column.at[k] = first_column.at[k] - y.at[k];
    }
    const Reflector<T> next = reflector_of(first_column);
    T own[EACH];
    FOR_COLUMNS(j) {
        own[j] = u.v.for_column(j);
        FOR_HALVES(k)
        b.at(k, j) = k == 0 && lane() == 0
                         ? chosen(j == 0 && warp() == 0, u.beta, T())
                         : minus_product(b.diagonal[j].at[k], w.at[k], conjugate(own[j]));
    }
    b.finish_bulge(y, own, next);
    return next;
}

template <typename T, int ROWS>
__device__ void hop(const struct chase &c, int sweep, int row, Reflector<T> &h)
{
    const auto column_of = [&](const struct block &a) {
        return Sweep<T>{reinterpret_cast<T *>(a.data) + sweep * a.ld - c.origin,
                        static_cast<int>(c.order)};
    };
    Blocks<T, ROWS - 1> blocks;
    blocks.corner =
        reinterpret_cast<T *>(c.band.data) + (row - c.origin) * ROWS + ROWS - BAND_ROWS + lane();
    blocks.load(ROWS == TWO_SIDED_ROWS);
    const Vector<T> first_column = blocks.column_at(BAND);
    const bool is_first = row == sweep + 1;
    if (is_first) {
        h = reflector_of(blocks.column_at(1 - ROWS));
        column_of(c.v).store(row, h);
    } else if (row == row_of_hop(sweep, c.first_wave - sweep)) {
        h = column_of(c.v).load(row);
    }
    const T beta = h.beta;
    if constexpr (ROWS == TWO_SIDED_ROWS) {
        Reflector<T> u;
        h = two_sided_hop(blocks, first_column, h, u);
        column_of(c.u).store(row, u);
    } else {
        h = hermitian_hop(blocks, first_column, h);
    }
    if (is_first)
        blocks.clear_column_before(beta);
    column_of(c.v).store(row + BAND, h);
}

template <typename T, int ROWS>
__global__ void __launch_bounds__(WARPS *WARP, sizeof(T) > sizeof(double) ? 1 : 2)
    chase_kernel(struct chase c, int *counters)
{
    const int sweeps = static_cast<int>(c.v.cols);
    for (int s = take_ticket(counters[sweeps]); s < sweeps; s = take_ticket(counters[sweeps])) {
        const int first = max(0, static_cast<int>(c.first_wave) - s),
                  end = min(static_cast<int>(c.end_wave) - s,
                            static_cast<int>(count_hops(c.order, s)));
        Reflector<T> h = {};
        int seen = s == 0 ? FINISHED : 0;
        for (int k = first; k < end; k++) {
            if (threadIdx.x == 0)
                await(counters[s - 1], k + 2, seen);
            __syncthreads();
            hop<T, ROWS>(c, s, static_cast<int>(row_of_hop(s, k)), h);
            __syncthreads();
            if (threadIdx.x == WARP && k + 1 < end)
                announce(counters[s], k + 1);
        }
        if (threadIdx.x == WARP)
            announce(counters[s], FINISHED);
    }
}

} // namespace

int launch_chase(void *stream, int multiprocessors, const struct chase *chase, void *counters)
{
    const int64_t at_once = min64(chase->v.cols, count_hops(chase->order, 0) / 2 + 4);
    return in_precision(chase->band.precision, [&](auto zero) {
        using T = decltype(zero);
        return launch(chase->u.data ? chase_kernel<T, TWO_SIDED_ROWS> : chase_kernel<T, BAND_ROWS>,
                      blocks_for(at_once, 1, 2 * multiprocessors), WARPS * WARP, stream, *chase,
                      static_cast<int *>(counters));
    });
}
