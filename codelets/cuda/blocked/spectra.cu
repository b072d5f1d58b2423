/* Eigenpairs and the SVD. One block of threads reduces a member to two diagonals, as LAPACK's latrd
 * and labrd do: during a launch the matrix is A - P Q^H, and each reflector adds columns to P and
 * Q. A product then subtracts those. */
#include "codelets/cuda/blocked/stages.cuh"

#include "codelets/cuda/blocked/copies.cuh"

namespace
{

/* A warp reads 128 bytes of each of four columns at a time. */
constexpr int MOST_THREADS = 512, STEPS = PANEL / 2, DOWN = 8, ACROSS = WARP / DOWN, PIECES = 8;

/* Calls put(j, z) with the entries of A^H x. */
template <typename T, typename Put>
__device__ void multiply_adjoint(Columns<T> a, int rows, int first, int cols, const T *x, Put put)
{
    constexpr int LENGTH = Piece<T>::LENGTH;
#pragma unroll 1
    for (int start = first + ACROSS * own_warp(); start < cols; start += ACROSS * all_warps()) {
        const int j = start + own_lane() / DOWN;
        T sums[2] = {};
        const int top = own_lane() % DOWN * LENGTH;
        const T *column = &a(top, min(j, cols - 1));
#pragma unroll 1
        for (int i = 0; i < rows; i += PIECES * DOWN * LENGTH) {
            Piece<T> p[PIECES] = {}, q[PIECES] = {};
            FOR_EACH(d, PIECES)
                if (d * DOWN * LENGTH < rows - top - i)
                    p[d] = piece_at(column + i + d * DOWN * LENGTH);
            FOR_EACH(d, PIECES)
                if (d * DOWN * LENGTH < rows - top - i)
                    q[d] = piece_at(x + top + i + d * DOWN * LENGTH);
            FOR_EACH(d, PIECES)
                FOR_EACH(e, LENGTH)
                    sums[e % 2] = plus_product(sums[e % 2], conjugate(p[d].at[e]), q[d].at[e]);
        }
        const T sum = sum_in_warp<DOWN>(sums[0] + sums[1]);
        if (own_lane() % DOWN == 0 && j < cols)
            put(j, sum);
    }
}

/* Calls put(i, z) with the entries of A x, for which x(j) has those of x. */
template <typename T, typename X, typename Put>
__device__ void multiply_plain(Columns<T> a, int rows, int first, int cols, X x, Put put)
{
    constexpr int LENGTH = Piece<T>::LENGTH;
    const int layer = own_lane() / DOWN;
#pragma unroll 1
    for (int start = DOWN * LENGTH * own_warp(); start < rows;
         start += DOWN * LENGTH * all_warps()) {
        const int i = start + own_lane() % DOWN * LENGTH;
        T sums[LENGTH] = {}, own = {};
#pragma unroll 1
        for (int j = first + layer; j < cols && i < rows; j += PIECES * ACROSS) {
            const T *place = &a(i, j);
            Piece<T> p[PIECES] = {};
            T factors[PIECES] = {};
            FOR_EACH(d, PIECES)
                if (d * ACROSS < cols - j)
                    p[d] = piece_at(place + d * ACROSS * a.ld);
            FOR_EACH(d, PIECES)
                if (d * ACROSS < cols - j)
                    factors[d] = x(j + d * ACROSS);
            FOR_EACH(d, PIECES)
                FOR_EACH(e, LENGTH)
                    sums[e] = plus_product(sums[e], p[d].at[e], factors[d]);
        }
#pragma unroll
        for (int e = 0; e < LENGTH; e++) {
            for (int distance = DOWN; distance < WARP; distance *= 2)
                sums[e] = sums[e] + from_opposite(sums[e], distance);
            own = layer == e ? sums[e] : own;
        }
        if (layer < LENGTH && i < rows)
            put(i + layer, own);
    }
}

/* Side 0 has the reflectors from the left, and P; side 1 those from the right, and Q. */
struct Reduction {
    Reflectors reflectors[2];
    members terms[2], diagonals;
    int rows[2];
    bool is_hermitian;
};

/* The part from the diagonal entry `first` on, seen from one side. */
template <typename T> struct Side {
    const Reduction &r;
    int side, first, rows, other_rows;
    Columns<T> a, own, other;

    __device__ Side(const Reduction &r, int side, int first)
        : r(r), side(side), first(first), rows(r.terms[side].rows - first),
          other_rows(r.terms[!side].rows - first),
          a(Columns<T>(r.reflectors[0].v).from(first, first)),
          own(Columns<T>(r.terms[side]).from(first, 0)),
          other(Columns<T>(r.terms[!side]).from(first, 0))
    {
    }

    /* Makes the reflector for column or row k, whose vector becomes term `t`. Returns tau. */
    __device__ T make_reflector(int k, int t, T *alpha, Real<T> results[]) const
    {
        const int start = k + (side || r.is_hermitian);
        const Columns<double> diagonals = Columns<double>(r.diagonals).from(first + k, 0);
        const Columns<T> v = Columns<T>(r.reflectors[side].v).from(first, first);
        Real<T> below = 0;
        multiply_plain(
            own, rows, 0, t, [&](int j) { return conjugate(other(k, j)); },
            [&](int i, T lost) {
                const T z = (side ? conjugate(a(k, i)) : a(i, k)) - lost;
                if (i == k && r.is_hermitian)
                    diagonals(0, 0) = real_part(z);
                if (i == start)
                    *alpha = z;
                below += i > start ? squared_modulus(z) : 0;
                own(i, t) = z;
            });
        below = over_block(below, results, [](auto x, auto y) { return x + y; });
        const Reflector<T> h(start < rows ? *alpha : T(), below);
        for (int i = own_thread(); i < rows; i += all_threads()) {
            own(i, t) = i > start ? h.scale * own(i, t) : as_entry<T>(i == start);
            if (i > start)
                v(i, k) = own(i, t);
        }
        if (own_thread() == 0) {
            diagonals(0, start - k) = h.beta;
            Columns<T>(r.reflectors[side].tau)(first + k, 0) = h.tau;
        }
        __syncthreads();
        return h.tau;
    }

    /* The other side's term is tau times the matrix, or its adjoint, times that vector. Returns
     * this thread's part of the two terms' product. */
    __device__ T make_partner(int k, int t, T tau, T overlaps[]) const
    {
        const T *x = &own(0, t);
        const auto keep = [&](int i, T z) { other(i, t) = z; };
        const int cols = r.rows[1] - first;
        multiply_adjoint(own, rows, 0, t, x, [&](int j, T z) { overlaps[j] = z; });
        if (side)
            multiply_plain(
                a, other_rows, k + 1, cols, [&](int j) { return x[j]; }, keep);
        else
            multiply_adjoint(a, rows, k + 1, cols, x, keep);
        __syncthreads();
        T product = {};
        multiply_plain(
            other, other_rows, 0, t, [&](int j) { return overlaps[j]; },
            [&](int i, T lost) {
                const T z = i > k && first + i < r.rows[!side] ? tau * (other(i, t) - lost) : T();
                other(i, t) = z;
                if (r.is_hermitian)
                    product = plus_product(product, conjugate(x[i]), z);
            });
        return product;
    }
};

/* A reflector of a Hermitian matrix acts from both sides, and gives both of a step's terms. */
template <typename T>
__global__ void __launch_bounds__(MOST_THREADS, 1)
    reduction_kernel(const __grid_constant__ Reduction r, int first)
{
    __shared__ T alpha, overlaps[PANEL];
    __shared__ Real<T> results[WARP];
    follow_last_kernel();
    for (int t = 0; t < 2 * min(STEPS, r.rows[1] - first); t += 1 + r.is_hermitian) {
        const Side<T> s(r, t % 2, first);
        const T tau = s.make_reflector(t / 2, t, &alpha, results),
                product = s.make_partner(t / 2, t, tau, overlaps);
        if (r.is_hermitian) {
            const Real<T> half = over_block(real_part(conjugate(tau) * product) / 2, results,
                                            [](auto x, auto y) { return x + y; });
            for (int i = own_thread(); i < s.rows; i += all_threads()) {
                const T v = s.own(i, t), w = s.other(i, t) - times(half, v);
                s.own(i, t + 1) = s.other(i, t) = w;
                s.other(i, t + 1) = v;
            }
        }
        __syncthreads();
    }
}

/* Of a matrix that is not wide. */
Reduction reduce(Chunk &c, members given, bool is_hermitian)
{
    const int m = given.rows, n = given.cols;
    const members a = c.take(m, padded(n));
    Copy load = loading(c, given, a, is_hermitian ? LOWER : GENERAL);
    load.rest = is_hermitian ? Copy::MIRRORED : Copy::ZEROS;
    load.down = measure_whole(c, given, load.part);
    copy(c, load);
    const Reduction r = {{reflectors_in(c, a, n, is_hermitian),
                          reflectors_in(c, c.take(n, is_hermitian ? 0 : padded(n)), n, 1)},
                         {c.take(m, PANEL), c.take(n, PANEL)},
                         c.take(DOUBLE, n, 2),
                         {m, n},
                         is_hermitian};
    if (is_hermitian && reduce_on_many(c, r.reflectors[0], r.diagonals))
        return r;
    copy(c, {members(), r.reflectors[1].v});
    for (int first = 0; first < n; first += STEPS) {
        const int next = first + STEPS;
        const int64_t warps = divide_up((m - first) * entry_size(c.run.precision), 2 * 16 * DOWN);
        c.launch(IN_PRECISION(c.run.precision, reduction_kernel), 1,
                 min64(MOST_THREADS, WARP * max64(2, warps)), r, first);
        if (next < n)
            multiply(c, c.run.precision,
                     {c.from(r.terms[0], next, 0),
                      adjoint_of(c.from(r.terms[1], next, 0)),
                      c.part(a, next, next, m - next, n - next),
                      {-1, 0},
                      {1, 0}});
    }
    return r;
}

/* Stores Q times the real vectors, which the identity extends. */
void transform_back(Chunk &c, const Reflectors &q, members vectors, members result)
{
    Copy load = {vectors, c.take(result.rows, result.cols)};
    load.extends_by_ones = load.from_reals = true;
    copy(c, load);
    find_gram_matrices(c, q);
    apply_q(c, q, load.to);
    copy(c, storing(load.to, result));
}

} // namespace

void blocked_eigenpairs(Chunk &c)
{
    const members a = c.run.operand[GIVEN], result = c.run.operand[RESULT];
    const Reduction r = reduce(c, a, true);
    const RealVectors z = divide_and_conquer(c, r.diagonals, a.rows);
    if (result.data)
        transform_back(c, r.reflectors[0], z.right, result);
}

/* A wide matrix is decomposed as its transpose. */
void blocked_singular_triplets(Chunk &c)
{
    const members a = c.run.operand[GIVEN], u = c.run.operand[RESULT],
                  vt = c.run.operand[ADJOINT_VECTORS];
    const bool is_wide = a.rows < a.cols;
    const Reduction r = reduce(c, is_wide ? transpose_of(a) : a, false);
    const RealVectors z = divide_and_conquer(c, r.diagonals, r.rows[1]);
    if (!u.data)
        return;
    transform_back(c, r.reflectors[0], z.left, is_wide ? transpose_of(vt) : u);
    transform_back(c, r.reflectors[1], z.right, adjoint_of(is_wide ? transpose_of(u) : vt));
}
