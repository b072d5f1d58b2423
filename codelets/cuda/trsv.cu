/* X = T^-1 X by substitution, for one or two columns. A block of threads takes the next rows by
 * ticket, so it waits only for blocks that are running. It reads its rows of T ahead of the
 * unknowns that multiply them. */
#include "codelets/cuda/launch.cuh"
#include "codelets/cuda/mailbox.cuh"

namespace
{

constexpr int ROWS = 2 * WARP, GROUPS = 4, THREADS = ROWS * GROUPS, EACH = ROWS / GROUPS;

/* Each unknown is posted here as it is found. */
template <typename T> struct Mailbox {
    int *tickets;

    __device__ int take_ticket() const
    {
        return atomicAdd(tickets, 1);
    }

    __device__ Letter<T> &of(int64_t index) const
    {
        return reinterpret_cast<Letter<T> *>(tickets + 4)[index];
    }

    __device__ void put(int64_t index, T x) const
    {
        of(index).send(x, 1);
    }

    /* If all blocks looked without a pause, they would hold up the one that is next. */
    __device__ T get(int64_t index, bool is_next) const
    {
        T x;
        while (!of(index).read(x, 1))
            if (!is_next)
                __nanosleep(400);
        return x;
    }
};

template <typename T> struct System {
    Strided<T> t, x; /* t is lower triangular */
    int64_t order;
    bool conjugated, unit;
};

/* A lower triangle, column by column. */
__device__ int packed(int i, int j)
{
    return j * (2 * ROWS - 1 - j) / 2 + i;
}

/* One warp, with two unknowns in each lane. The triangle has reciprocals on its diagonal. */
template <typename T> __device__ void substitute(const T *triangle, bool unit, int order, T (&x)[2])
{
    const int lane = static_cast<int>(threadIdx.x) % WARP;
#pragma unroll
    for (int half = 0; half < 2; half++) {
#pragma unroll 8
        for (int owner = 0; owner < WARP; owner++) {
            const int j = half * WARP + owner;
            const T *column = triangle + packed(0, j);
            const T known = from_lane(unit || j >= order ? x[half] : x[half] * column[j], owner),
                    eliminated = minus_product(x[half], column[half * WARP + lane], known);
            x[half] = chosen(lane > owner, eliminated, chosen(lane == owner, known, x[half]));
            if (half == 0)
                x[1] = minus_product(x[1], column[WARP + lane], known);
        }
    }
}

/* The same by division, for the triangle of `s` at `top`. */
template <typename T>
__device__ void divide(const System<T> &s, int64_t top, const T *triangle, int order, T (&x)[2])
{
    const int lane = static_cast<int>(threadIdx.x) % WARP;
#pragma unroll 1
    for (int j = 0; j < order; j++) {
        const T pivot = s.t(top + j, top + j),
                known = quotient(from_lane(chosen(j < WARP, x[0], x[1]), j % WARP),
                                 s.conjugated ? conjugate(pivot) : pivot);
#pragma unroll
        for (int half = 0; half < 2; half++)
            if (half * WARP + lane >= j)
                x[half] =
                    half * WARP + lane == j
                        ? known
                        : minus_product(x[half], triangle[packed(half * WARP + lane, j)], known);
    }
}

template <typename T, int COLS>
__global__ void __launch_bounds__(THREADS, sizeof(T) > sizeof(double) ? 2 : 4)
    trsv_kernel(System<T> s, Mailbox<T> mailbox)
{
    __shared__ T triangle[ROWS * (ROWS + 1) / 2], sums[COLS][GROUPS][ROWS], known[2][COLS][ROWS];
    __shared__ int ticket;
    const int me = static_cast<int>(threadIdx.x);
    const bool down_first = s.t.down == 1 || s.t.down == -1;
    const int row = down_first ? me % ROWS : me / GROUPS,
              group = down_first ? me / ROWS : me % GROUPS;
    if (me == 0)
        ticket = mailbox.take_ticket();
    __syncthreads();
    const int64_t top = int64_t{ticket} * ROWS;
    const bool inside = top + row < s.order;

    bool extreme = false;
    for (int j = group; j <= row; j += GROUPS) {
        const bool stored = inside && (j < row || !s.unit);
        const T entry = stored ? s.t(top + row, top + j) : T(),
                value = s.conjugated ? conjugate(entry) : entry;
        triangle[packed(row, j)] = stored && j == row ? reciprocal(value) : value;
        extreme |= j == row && is_extreme(value);
    }

    T sum[COLS];
    for (int c = 0; c < COLS; c++)
        sum[c] = inside && group == 0 ? s.x(top + row, c) : T();
    for (int64_t left = 0; left < top; left += ROWS) {
        T entries[EACH], (*unknowns)[ROWS] = known[left / ROWS % 2];
#pragma unroll
        for (int e = 0; e < EACH; e++)
            entries[e] = inside ? s.t(top + row, left + group + e * GROUPS) : T();
        if (me < COLS * ROWS)
            unknowns[me / ROWS][me % ROWS] =
                mailbox.get(me / ROWS * s.order + left + me % ROWS, left + ROWS == top);
        __syncthreads();
#pragma unroll
        for (int e = 0; e < EACH; e++)
            for (int c = 0; c < COLS; c++)
                sum[c] = minus_product(sum[c], s.conjugated ? conjugate(entries[e]) : entries[e],
                                       unknowns[c][group + e * GROUPS]);
    }
    for (int c = 0; c < COLS; c++)
        sums[c][group][row] = sum[c];
    extreme = __syncthreads_or(extreme);

    const int order = s.order - top < ROWS ? static_cast<int>(s.order - top) : ROWS,
              col = me / WARP, lane = me % WARP;
    if (col >= COLS)
        return;
    T x[2] = {};
    for (int g = 0; g < GROUPS; g++)
        x[0] = x[0] + sums[col][g][lane], x[1] = x[1] + sums[col][g][WARP + lane];
    if (extreme)
        divide(s, top, triangle, order, x);
    else
        substitute(triangle, s.unit, order, x);
    for (int half = 0; half < 2 && half * WARP + lane < order; half++) {
        mailbox.put(col * s.order + top + half * WARP + lane, x[half]);
        s.x(top + half * WARP + lane, col) = x[half];
    }
}

} // namespace

int64_t trsv_mailbox_bytes(struct block x)
{
    return 16 + 2 * entry_size(x.precision) * x.rows * x.cols;
}

int launch_trsv(void *stream, enum uplo uplo, enum diag diag, struct block t, struct block x,
                void *mailbox)
{
    return in_precision(x.precision, [&](auto zero) {
        using T = decltype(zero);
        System<T> s = {Strided<T>(t), Strided<T>(x), t.rows, t.conjugated, diag == UNIT};
        if (uplo == UPPER)
            reverse_system(s.t, s.x, t.rows);
        return launch(x.cols == 1 ? trsv_kernel<T, 1> : trsv_kernel<T, 2>, blocks_for(t.rows, ROWS),
                      THREADS, stream, s, Mailbox<T>{static_cast<int *>(mailbox)});
    });
}
