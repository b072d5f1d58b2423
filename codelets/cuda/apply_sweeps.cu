/* Applies the sweeps' reflectors. One hop of a group of BAND sweeps is 8 block reflectors of 8,
 * which reach 2 BAND rows: a warp keeps that window of its columns in registers, and slides it
 * down. A block of threads takes one group on some columns, and follows the block that has the
 * group before.
 *
 * With rows and sweeps in reverse, the adjoint has the same shape and order. */
#include "codelets/cuda/progress.cuh"
#include "codelets/cuda/small_products.cuh"

#include <cuda_pipeline.h>

namespace
{

constexpr int WARPS = 8, BLOCKS = BAND / SIDE, HEIGHT = BAND + SIDE,
              BLOCK_ENTRIES = 2 * HEIGHT * SIDE;

/* Block reflectors come through a ring in shared memory. */
constexpr int SLOTS = 3, SLOT_BYTES = BLOCK_ENTRIES * sizeof(Complex<double>), COPY_BYTES = 16;

/* A warp says how far it is only every few hops, since that waits for its stores. */
constexpr int HOPS_PER_ANNOUNCEMENT = 4;

/* The arithmetic is T's, which may be wider than what is stored. */
template <typename T, typename Stored> struct Sweeps {
    Strided<Stored> v, c;
    int rows, sweeps, columns;
    bool adjoint;
    T *blocks;
};

/* The groups, and their hops, are numbered in the order in which they are applied. */
struct Group {
    int start, hops;
    int64_t first_block;
    bool adjoint;

    template <typename T, typename Stored>
    __device__ Group(const Sweeps<T, Stored> &s, int number)
        : start((s.adjoint ? number : (s.sweeps - 1) / BAND - number) * BAND),
          hops(static_cast<int>(count_hops(s.rows, start))),
          first_block(number * count_hops(s.rows, 0) * BLOCKS), adjoint(s.adjoint)
    {
    }

    /* The row of C that is so many after the first window's first. */
    __device__ int row(int offset) const
    {
        return adjoint ? start + (hops + 1) * BAND - 1 - offset : start + offset;
    }
};

/* A warp forms one block reflector I + Y V^H, and stores conj(V) and Y as add_low_rank takes them.
 */
template <typename T, typename Stored>
__global__ void __launch_bounds__(WARP) arrange_kernel(Sweeps<T, Stored> s)
{
    constexpr int EACH = (HEIGHT + WARP - 1) / WARP;
    const Group group(s, static_cast<int>(blockIdx.y));
    const int step = static_cast<int>(blockIdx.x) / BLOCKS,
              block = BLOCKS - 1 - static_cast<int>(blockIdx.x) % BLOCKS,
              lane = static_cast<int>(threadIdx.x);
    if (step >= group.hops)
        return;
    T v[SIDE][EACH], y[SIDE][EACH], tau[SIDE];
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        const int sweep =
                      group.start + (s.adjoint ? BAND - 1 - block * SIDE - j : block * SIDE + j),
                  top =
                      static_cast<int>(row_of_hop(sweep, s.adjoint ? group.hops - 1 - step : step));
        const bool exists = sweep < s.sweeps && top < s.rows;
        tau[j] =
            !exists ? T() : converted<T>(s.adjoint ? conjugate(s.v(top, sweep)) : s.v(top, sweep));
#pragma unroll
        for (int e = 0; e < EACH; e++) {
            const int row = group.row(step * BAND + block * SIDE + lane + e * WARP);
            v[j][e] = !exists || row < top || row >= min(top + BAND, s.rows) ? T()
                      : row == top ? narrowed<T>(number(1, 0))
                                   : converted<T>(s.v(row, sweep));
        }
    }
    T *out = s.blocks + (group.first_block + blockIdx.x) * BLOCK_ENTRIES;
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        T sum[EACH] = {v[j][0], v[j][1], v[j][2]};
#pragma unroll
        for (int k = 0; k < j; k++) {
            const T along =
                sum_in_warp(conjugate(v[k][0]) * v[j][0] + conjugate(v[k][1]) * v[j][1] +
                            conjugate(v[k][2]) * v[j][2]);
#pragma unroll
            for (int e = 0; e < EACH; e++)
                sum[e] = plus_product(sum[e], along, y[k][e]);
        }
#pragma unroll
        for (int e = 0; e < EACH; e++)
            y[j][e] = T() - tau[j] * sum[e];
    }
#pragma unroll
    for (int e = 0, i = lane; e < EACH; e++, i += WARP) {
#pragma unroll
        for (int j = 0; j < SIDE && i < HEIGHT; j += 2) {
            out[j * HEIGHT + i] = conjugate(v[j][e]);
            out[(j + 1) * HEIGHT + i] = conjugate(v[j + 1][e]);
            *reinterpret_cast<Pair<T> *>(out + (HEIGHT + i) * SIDE + j) = {y[j][e], y[j + 1][e]};
        }
    }
}

/* A lane's entries of C, BAND rows at a time. */
template <typename T, typename Stored> struct Columns {
    static constexpr int COUNT = Fragment<T>::COLUMNS;
    using Unit =
        std::conditional_t<sizeof(Stored) == sizeof(float), float2, double2>; /* if a pair is one */

    Stored *at[COUNT]; /* null beyond the last */
    int rows;
    bool are_aligned;

    __device__ Columns(const Sweeps<T, Stored> &s, int first)
        : rows(s.rows), are_aligned(COUNT == 2 && !s.adjoint)
    {
#pragma unroll
        for (int c = 0; c < COUNT; c++) {
            const int column = first + static_cast<int>(threadIdx.x) % WARP / QUAD + c * SIDE;
            at[c] = column < s.columns ? &s.c(0, column) : nullptr;
            are_aligned &= at[c] && reinterpret_cast<uintptr_t>(at[c]) % sizeof(Pair<Stored>) == 0;
        }
    }

    template <bool STORES>
    __device__ void move(Fragment<T> *x, const Group &group, int offset) const
    {
        const int first = group.row(offset + static_cast<int>(threadIdx.x) % QUAD * 2),
                  down = group.adjoint ? -1 : 1;
        if constexpr (COUNT == 2) {
            if (are_aligned && group.row(offset) + BAND <= rows) {
#pragma unroll
                for (int k = 0; k < BLOCKS * COUNT; k++) {
                    Unit *pair = reinterpret_cast<Unit *>(at[k % COUNT] + first + k / COUNT * SIDE);
                    T(&own)[2] = x[k / COUNT].at[k % COUNT];
                    if (STORES) {
                        *pair = {converted<Stored>(own[0]), converted<Stored>(own[1])};
                    } else {
                        const Unit both = __ldcg(pair);
                        own[0] = both.x;
                        own[1] = both.y;
                    }
                }
                return;
            }
        }
#pragma unroll
        for (int k = 0; k < BLOCKS * COUNT * 2; k++) {
            const int q = k / 2 / COUNT, c = k / 2 % COUNT, row = first + down * (q * SIDE + k % 2);
            const bool exists = at[c] && row < rows && row >= group.start;
            if (!STORES)
                x[q].at[c][k % 2] = exists ? converted<T>(fresh(at[c][row])) : T();
            else if (exists)
                at[c][row] = converted<Stored>(x[q].at[c][k % 2]);
        }
    }
};

template <typename T> struct Ring {
    static constexpr int BLOCKS_IN_SLOT = SLOT_BYTES / sizeof(T) / BLOCK_ENTRIES;
    char *slots;
    const char *next, *end;
    int oldest;

    __device__ void fetch(int slot)
    {
        for (int at = static_cast<int>(threadIdx.x) * COPY_BYTES; at < SLOT_BYTES && next < end;
             at += WARPS * WARP * COPY_BYTES)
            __pipeline_memcpy_async(slots + slot * SLOT_BYTES + at, next + at, COPY_BYTES);
        __pipeline_commit();
        next += SLOT_BYTES;
    }

    /* The slot that was returned before is filled anew. */
    __device__ const T *advance()
    {
        __pipeline_wait_prior(SLOTS - 2);
        __syncthreads();
        const int slot = oldest;
        fetch(slot == 0 ? SLOTS - 1 : slot - 1);
        oldest = slot == SLOTS - 1 ? 0 : slot + 1;
        return reinterpret_cast<const T *>(slots + slot * SLOT_BYTES);
    }
};

template <typename T> constexpr int WARP_COLUMNS = Fragment<T>::COLUMNS *SIDE;

/* A counter says how many hops' rows its warp has left for good. */
template <typename T, typename Stored>
__global__ void __launch_bounds__(WARPS *WARP, 1)
    apply_kernel(Sweeps<T, Stored> s, int strips, int *counters)
{
    extern __shared__ double2 shared[];
    const int ticket = take_ticket(*counters), warp = static_cast<int>(threadIdx.x) / WARP;
    const bool leads = threadIdx.x % WARP == 0;
    const Group group(s, ticket / strips);
    const Columns<T, Stored> columns(s, (ticket % strips * WARPS + warp) * WARP_COLUMNS<T>);
    int *own = counters + 1 + ticket * WARPS + warp, seen = ticket < strips ? FINISHED : 0;
    const T *blocks = s.blocks + group.first_block * BLOCK_ENTRIES;
    Ring<T> ring = {
        reinterpret_cast<char *>(shared), reinterpret_cast<const char *>(blocks),
        reinterpret_cast<const char *>(blocks + int64_t{group.hops} * BLOCKS * BLOCK_ENTRIES), 0};
    for (int slot = 0; slot < SLOTS - 1; slot++)
        ring.fetch(slot);
    const auto load = [&](Fragment<T> *x, int hop) {
        if (leads)
            await(own[-strips * WARPS], hop + 1, seen);
        __syncwarp();
        columns.template move<false>(x, group, hop * BAND);
    };

    Fragment<T> window[2 * BLOCKS], next[BLOCKS];
    load(window, 0);
    load(window + BLOCKS, 1);
    for (int hop = 0; hop < group.hops; hop++) {
        load(next, hop + 2);
        const T *block = nullptr;
#pragma unroll
        for (int k = 0; k < BLOCKS; k++, block += BLOCK_ENTRIES) {
            if (k % Ring<T>::BLOCKS_IN_SLOT == 0)
                block = ring.advance();
            add_low_rank<BLOCKS + 1>(window + BLOCKS - 1 - k, block, block + BLOCK_ENTRIES / 2);
        }
        if (leads && hop % HOPS_PER_ANNOUNCEMENT == HOPS_PER_ANNOUNCEMENT - 1)
            announce(*own, hop);
        columns.template move<true>(window, group, hop * BAND);
#pragma unroll
        for (int q = 0; q < BLOCKS; q++) {
            window[q] = window[q + BLOCKS];
            window[q + BLOCKS] = next[q];
        }
    }
    columns.template move<true>(window, group, group.hops * BAND);
    __syncwarp();
    if (leads)
        announce(*own, FINISHED);
}

int count_strips(struct block c)
{
    return static_cast<int>(divide_up(c.cols, WARPS * (is_complex(c.precision) ? SIDE : 2 * SIDE)));
}

template <typename T, typename Stored>
int apply(void *stream, bool adjoint, struct block v, struct block c, void *blocks, int *counters)
{
    const Sweeps<T, Stored> s = {Strided<Stored>(v),       Strided<Stored>(c),
                                 static_cast<int>(v.rows), static_cast<int>(v.cols),
                                 static_cast<int>(c.cols), adjoint,
                                 static_cast<T *>(blocks)};
    const unsigned groups = blocks_for(v.cols, BAND);
    int error = launch(arrange_kernel<T, Stored>,
                       dim3(static_cast<unsigned>(count_hops(v.rows, 0)) * BLOCKS, groups), WARP,
                       stream, s);
    if (!error)
        error =
            cudaFuncSetAttribute(apply_kernel<T, Stored>,
                                 cudaFuncAttributeMaxDynamicSharedMemorySize, SLOTS * SLOT_BYTES);
    const cudaLaunchConfig_t config = {
        groups * count_strips(c),          WARPS * WARP, SLOTS * SLOT_BYTES,
        static_cast<cudaStream_t>(stream), nullptr,      0};
    return error
               ? error
               : cudaLaunchKernelEx(&config, apply_kernel<T, Stored>, s, count_strips(c), counters);
}

} // namespace

int64_t sweep_block_entries(struct block v)
{
    return divide_up(v.cols, BAND) * count_hops(v.rows, 0) * BLOCKS * BLOCK_ENTRIES;
}

int64_t sweep_counters(struct block v, struct block c)
{
    return 1 + divide_up(v.cols, BAND) * count_strips(c) * WARPS;
}

int launch_apply_sweeps(void *stream, bool adjoint, struct block v, struct block c,
                        struct block blocks, void *counters)
{
    return in_precision(c.precision, [&](auto zero) {
        using Stored = decltype(zero);
        using Wide = std::conditional_t<IS_COMPLEX<Stored>, Complex<double>, double>;
        return (is_single(blocks.precision) ? apply<Stored, Stored>
                                            : apply<Wide, Stored>)(stream, adjoint, v, c,
                                                                   blocks.data,
                                                                   static_cast<int *>(counters));
    });
}
