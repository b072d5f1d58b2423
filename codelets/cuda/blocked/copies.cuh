/* Between the operands and the workspace. A copy also scales, and looks for NaN and Inf. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_COPIES_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_COPIES_CUH

#include "codelets/cuda/blocked/chunk.cuh"

/* A size is an exponent, with a bias so that 0 can stand for zeros alone. Sizes are integers in a
 * view whose steps are 0 where entries share one. */
constexpr int SIZE_BIAS = 2048;

template <typename R> __device__ int size_for(R largest)
{
    return largest > 0 && isfinite(largest) ? ilogb(largest) + SIZE_BIAS : 0;
}

__device__ inline int exponent_of(int size)
{
    return size ? size - SIZE_BIAS : 0;
}

/* In two steps, since the power itself may be out of range. */
template <typename T> __device__ T times_two_to(int exponent, T z)
{
    constexpr bool IS_SINGLE = sizeof(Real<T>) == 4;
    constexpr int MOST = IS_SINGLE ? 126 : 1022;
    const auto power = [](int e) -> Real<T> {
        if constexpr (IS_SINGLE)
            return __int_as_float((e + MOST + 1) << 23);
        else
            return __hiloint2double((e + MOST + 1) << 20, 0);
    };
    exponent = max(-2 * MOST, min(exponent, 2 * MOST));
    return times(power(exponent >> 1), times(power(exponent - (exponent >> 1)), z));
}

/* Those of A's rows. The notes get the largest. */
members measure_rows(Chunk &c, members a, enum uplo part = GENERAL);

inline members measure_columns(Chunk &c, members a)
{
    return transpose_of(measure_rows(c, transpose_of(a)));
}

inline members measure_whole(Chunk &c, members a, enum uplo part)
{
    measure_rows(c, a, part);
    return {reinterpret_cast<char *>(c.notes) + offsetof(Notes, size),
            0,
            0,
            sizeof(Notes) / sizeof(int),
            1,
            1,
            false};
}

/* The entries that `from` lacks are zeros. */
struct Copy {
    members from, to;
    enum uplo part = GENERAL;
    enum { ZEROS, UNTOUCHED, MIRRORED } rest = ZEROS;
    bool extends_by_ones = false; /* on the diagonal */
    bool from_reals = false;
    members up = {}, down = {}; /* sizes, by which it multiplies and divides */
    struct number alpha = {1, 0};
    int not_finite = 0; /* the status that NaN or Inf gives, if any */
    bool looks_at_all = false;
    int spares_from = 0; /* the least status of the members that it leaves alone, if any */
};

/* Where NaN or Inf gives a status, a scaled workspace gets neither. */
void copy(Chunk &c, Copy how);

/* The run's matrix, whose NaN or Inf fails it. */
inline Copy loading(const Chunk &c, members from, members to, enum uplo part = GENERAL)
{
    const members a = c.run.operand[GIVEN];
    Copy how = {from, to, part};
    how.not_finite = c.run.options & TAKES_ANY ? 0 : min(a.rows, a.cols) + NOT_FINITE_MEMBER;
    how.looks_at_all = c.run.options & LOOKS_AT_ALL;
    return how;
}

/* Its right-hand sides, which are the identity if it has none. */
inline Copy loading_sides(const Chunk &c, members to)
{
    const members b = c.run.operand[SIDES];
    Copy how = loading(c, b.data ? b : members(), to);
    how.extends_by_ones = !b.data;
    return how;
}

/* A result, of the members that have not failed. */
inline Copy storing(members from, members to, enum uplo part = GENERAL)
{
    Copy how = {from, to.data ? to : members(), part};
    how.spares_from = 1;
    return how;
}

/* A block for work that goes along rows has a few of them, and many threads along each. Either
 * order of the entries then gives a warp whole sectors of memory. */
constexpr int LINES = 8, ALONG = 16, LINE_THREADS = LINES * ALONG;
template <typename T> constexpr int AHEAD = sizeof(T) > 8 ? 4 : 8;

__device__ inline int own_line()
{
    return own_block() * LINES + own_thread() % LINES;
}

/* A thread's next entries of row i, which are zero from column `end` on. */
template <typename T, int COUNT>
__device__ void load_line(Matrix<T> a, int i, int first, int end, T (&entries)[COUNT])
{
    const T *place = a.at + i * a.down + first * a.across;
    const int rest = end - first;
    FOR_EACH(e, COUNT) {
        entries[e] = T();
        if (e * ALONG < rest)
            entries[e] = *place;
        place += ALONG * a.across;
    }
    if constexpr (IS_COMPLEX<T>)
        FOR_EACH(e, COUNT)
            entries[e] = a.conjugated ? conjugate(entries[e]) : entries[e];
}

/* For all the threads of a row. */
template <typename X, typename Join> __device__ X over_line(X x, Join join)
{
    __shared__ X results[LINE_THREADS / WARP][LINES];
    for (int distance = LINES; distance < WARP; distance *= 2)
        x = join(x, from_opposite(x, distance));
    __syncthreads();
    if (own_lane() < LINES)
        results[own_warp()][own_lane()] = x;
    __syncthreads();
    x = results[0][own_thread() % LINES];
    for (int w = 1; w < LINE_THREADS / WARP; w++)
        x = join(x, results[w][own_thread() % LINES]);
    return x;
}

#endif
