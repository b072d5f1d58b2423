/* A panel of the Hessenberg reduction in one cooperative launch. Each block of threads has a slab
 * of rows. For each column they meet twice: to sum V^H b, and then the length of b. Most of the
 * time goes to the product of A and the new reflector, which reads all of A. */
#include "codelets/cuda/schur_kernels.h"
#include "codelets/cuda/slab.cuh"

namespace
{

constexpr int THREADS = 1024, WARPS = THREADS / WARP, WIDTH = HESSENBERG_PANEL;

/* What a block tells the others. The squares are as they are, enlarged and reduced. */
struct Post {
    Complex<double> first[WIDTH], second[WIDTH];
    double squares[4];
};

static_assert(sizeof(Post) == HESSENBERG_WORDS * sizeof(double), "the caller allocates it");

template <typename T> struct Panel {
    Strided<T> a, v, t, y; /* all begin with A's second row */
    int rows, width;
    T *b;
    Post *posts;
    Slab slab;
};

template <typename T> struct Shared {
    T partial[THREADS], first[WIDTH], second[WIDTH], factors[WIDTH];
    double squares[3];
};

/* The slab's part of V^H b, from row `first` on. */
template <typename T>
__device__ void post_products(const Panel<T> &p, int first, int count, Complex<double> *sums)
{
    const int start = max(first, p.slab.start()), end = p.slab.end();
    for (int k = threadIdx.x / WARP; k < count; k += WARPS) {
        T sum = T();
        for (int i = start + threadIdx.x % WARP; i < end; i += WARP)
            sum = plus_product(sum, conjugate(p.v(i, k)), p.b[i]);
        sum = sum_in_warp(sum);
        if (threadIdx.x % WARP == 0)
            assign(sums[k], widened(sum));
    }
}

template <typename T>
__device__ void collect_products(const Panel<T> &p, bool is_first, int count, T *sums)
{
    for (int k = threadIdx.x / WARP; k < count; k += WARPS) {
        Complex<double> sum = {0, 0};
        for (int other = threadIdx.x % WARP; other < gridDim.x; other += WARP)
            sum = sum + fresh((is_first ? p.posts[other].first : p.posts[other].second)[k]);
        sum = sum_in_warp(sum);
        if (threadIdx.x % WARP == 0)
            assign(sums[k], widened(sum));
    }
}

__device__ double scale_of(int kind)
{
    return kind == 0 ? 1 : kind == 1 ? 0x1p600 : 0x1p-600;
}

/* The last three warps have a kind of square each. */
template <typename T> __device__ void post_squares(const Panel<T> &p, int first)
{
    const int kind = WARPS - 1 - threadIdx.x / WARP, end = p.slab.end();
    if (kind >= 3)
        return;
    double sum = 0;
    for (int i = max(first, p.slab.start()) + threadIdx.x % WARP; i < end; i += WARP)
        sum += square_modulus(real_times(scale_of(kind), widened(p.b[i])));
    sum = sum_in_warp(sum);
    if (threadIdx.x % WARP == 0)
        p.posts[blockIdx.x].squares[kind] = sum;
}

template <typename T> __device__ void collect_squares(const Panel<T> &p, Shared<T> &s)
{
    const int kind = WARPS - 1 - threadIdx.x / WARP;
    if (kind >= 3)
        return;
    double sum = 0;
    for (int other = threadIdx.x % WARP; other < gridDim.x; other += WARP)
        sum += fresh(p.posts[other].squares[kind]);
    sum = sum_in_warp(sum);
    if (threadIdx.x % WARP == 0)
        s.squares[kind] = sum;
}

/* v is 1 on top of `factor` times the rest of b. */
template <typename T> struct Reflector {
    T tau, factor, beta;
};

/* A column that is nearly subnormal counts as zero below its first entry. */
template <typename T> __device__ Reflector<T> reflector_of(T first, const double squares[3])
{
    const double least = sizeof(typename RealOf<T>::type) == sizeof(float) ? FLT_MIN / FLT_EPSILON
                                                                           : DBL_MIN / DBL_EPSILON;
    const int kind = squares[0] > DBL_MAX ? 2 : squares[0] < 0x1p-900 ? 1 : 0;
    const struct number alpha = widened(first);
    const double rest = sqrt(squares[kind]) / scale_of(kind),
                 beta = -copysign(hypot(modulus(alpha), rest), alpha.re);
    if ((rest == 0 && alpha.im == 0) || fabs(beta) < least)
        return {T(), T(), without_imaginary_part(first)};
    return {narrowed<T>(number((beta - alpha.re) / beta, -alpha.im / beta)),
            narrowed<T>(quotient(number(1, 0), number(alpha.re - beta, alpha.im))),
            narrowed<T>(number(beta, 0))};
}

/* Gives column c the reflections so far from the right, and posts V^H times that. */
template <typename T> __device__ void reflect_from_right(const Panel<T> &p, Shared<T> &s, int c)
{
    if (threadIdx.x < c)
        s.factors[threadIdx.x] = threadIdx.x == c - 1 ? narrowed<T>(number(1, 0))
                                                      : conjugate(fresh(p.v(c - 1, threadIdx.x)));
    __syncthreads();
    multiply_slab<THREADS>(
        p.slab, s.partial, p.y, c, [&](int k) { return s.factors[k]; },
        [&](int i, T sum) { p.a(i, c) = p.a(i, c) - sum; });
}

template <typename T>
__global__ void __launch_bounds__(THREADS) hessenberg_kernel(Slab slab, Panel<T> p)
{
    p.slab = slab;
    __shared__ Shared<T> s;
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int me = threadIdx.x, start = p.slab.start(), end = p.slab.end();
    const T one = narrowed<T>(number(1, 0));
    for (int c = 0; c < p.width; c++) {
        /* The others still read b, so the column stays in A until they have met. */
        Panel<T> column = p;
        column.b = &p.a(0, c);
        reflect_from_right(p, s, c);
        post_products(column, 0, c, p.posts[blockIdx.x].first);
        grid.sync();

        collect_products(p, true, c, s.first);
        __syncthreads();
        for (int k = me / WARP; k < c; k += WARPS) {
            T sum = T();
            for (int l = me % WARP; l <= k; l += WARP)
                sum = plus_product(sum, conjugate(fresh(p.t(l, k))), s.first[l]);
            sum = sum_in_warp(sum);
            if (me % WARP == 0)
                s.factors[k] = sum;
        }
        __syncthreads();
        multiply_slab<THREADS>(
            p.slab, s.partial, p.v, c, [&](int k) { return s.factors[k]; },
            [&](int i, T sum) { p.b[i] = p.a(i, c) - sum; });
        post_products(p, c + 1, c, p.posts[blockIdx.x].second);
        post_squares(p, c + 1);
        grid.sync();

        collect_products(p, false, c, s.second);
        collect_squares(p, s);
        __syncthreads();
        const Reflector<T> r = reflector_of(fresh(p.b[c]), s.squares);
        if (me < c) /* V^H v */
            s.second[me] = plus_product(conjugate(fresh(p.v(c, me))), r.factor, s.second[me]);
        for (int i = start + me; i < end; i += THREADS) {
            p.v(i, c) = i > c ? r.factor * p.b[i] : i == c ? one : T();
            p.a(i, c) = i > c ? p.v(i, c) : i == c ? r.beta : p.b[i];
        }
        __syncthreads();
        for (int k = blockIdx.x * WARPS + me / WARP; k < p.width; k += gridDim.x * WARPS) {
            T sum = T();
            for (int l = k + me % WARP; l < c; l += WARP)
                sum = minus_product(sum, p.t(k, l), s.second[l]);
            sum = sum_in_warp(sum);
            if (me % WARP == 0)
                p.t(k, c) = k == c ? r.tau : r.tau * sum;
        }
        Strided<T> rest = p.a;
        rest.data = &p.a(0, c + 2);
        multiply_slab<THREADS>(
            p.slab, s.partial, rest, p.rows - c - 1,
            [&](int j) { return r.factor * p.b[c + 1 + j]; },
            [&](int i, T sum) { p.y(i, c) = p.a(i, c + 1) + sum; });
        multiply_slab<THREADS>(
            p.slab, s.partial, p.y, c, [&](int k) { return s.second[k]; },
            [&](int i, T sum) { p.y(i, c) = r.tau * (p.y(i, c) - sum); });
    }
}

} // namespace

int launch_hessenberg(void *stream, const struct hessenberg_panel *panel, int multiprocessors,
                      void *memory)
{
    return in_precision(panel->a.precision, [&](auto entry) {
        using T = decltype(entry);
        const int rows = static_cast<int>(panel->a.rows) - 1;
        T *b = static_cast<T *>(memory);
        const Panel<T> p = {Strided<T>(row_part(panel->a, 1, rows + 1)),
                            Strided<T>(panel->v),
                            Strided<T>(panel->t),
                            Strided<T>(panel->y),
                            rows,
                            static_cast<int>(panel->t.cols),
                            b,
                            reinterpret_cast<Post *>(b + round_up(rows, 4)),
                            {}};
        return launch_on_slabs(hessenberg_kernel<T>, THREADS, rows, multiprocessors, stream, p);
    });
}
