/* The product of split factors, on Hopper. A block makes 128 x 128 real entries of C. One thread
 * fetches the pieces through a ring of stages, and two warp groups multiply them. The sums then
 * pass through the ring's memory, so that C is read and written in whole lines. */
#include "codelets/cuda/hopper.cuh"
#include "codelets/cuda/launch.cuh"
#include "codelets/cuda/split.h"

constexpr int SIDE = 128, STAGES = 7, SIDE_BYTES = SIDE * PIECE_BYTES, STAGE_BYTES = 2 * SIDE_BYTES,
              SHARED_BYTES = STAGES * STAGE_BYTES + STAGE_ALIGNMENT, MULTIPLIERS = 2 * WARP_GROUP,
              THREADS = MULTIPLIERS + WARP_GROUP;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

using Sums = float[HALF_SUMS];
using Tile = float[SIDE][SIDE + 4]; /* by columns, whose pairs fall into different banks */

struct Turn {
    int stage, lap;

    __device__ Turn operator++(int)
    {
        const Turn old = *this;
        *this = stage == STAGES - 1 ? Turn{0, lap + 1} : Turn{stage + 1, lap};
        return old;
    }
};

/* `start` is where the block's vectors begin among those of all members. */
__device__ static void fetch_pieces(const CUtensorMap *a, const CUtensorMap *b, int pieces,
                                    int2 start, uint32_t stages, Ring<STAGES> &ring)
{
    const int half = blockIdx.x % PAIR * SIDE / PAIR;
    Turn turn = {};
    for (int byte = 0; byte < pieces * PIECE_BYTES; byte += PIECE_BYTES, turn++) {
        const uint32_t to = stages + turn.stage * STAGE_BYTES;
        Barrier *filled = &ring.filled[turn.stage];
        ring.emptied[turn.stage].wait(turn.lap - 1);
        filled->arrive_and_expect(STAGE_BYTES);
        copy_box(to, a, byte, start.x, filled);
        copy_box_to_both(to + SIDE_BYTES + half * PIECE_BYTES, b, byte, start.y + half, filled);
    }
}

__device__ static void put_aside(Tile &tile, const Sums &sums)
{
    const int lane = threadIdx.x % WARP;
    synchronize_first<MULTIPLIERS>(); /* so the ring is free */
#pragma unroll
    for (int k = 0; k < HALF_SUMS; k++)
        tile[k / 4 * 8 + lane % 4 * 2 + k % 2][threadIdx.x / WARP * 16 + lane / 4 + k / 2 % 2 * 8] =
            sums[k];
}

/* Tensor cores truncate as they add. So the leading pieces' products are summed there only for a
 * step, and then here. The others are so small that it does not matter. */
template <int PIECES>
__device__ static void multiply_pieces(int steps, uint32_t stages, Ring<STAGES> &ring, Tile &tile)
{
    constexpr int AT_ONCE = 16 * 2; /* bytes */
    const uint32_t my_rows = threadIdx.x / WARP_GROUP * 64 * PIECE_BYTES;
    Sums total = {}, leading = {}, rest = {};
    Turn next = {}, done = {};
    for (int step = 0; step < steps; step++) {
        uint32_t at[PIECES];
#pragma unroll
        for (int piece = 0; piece < PIECES; piece++, next++) {
            ring.filled[next.stage].wait(next.lap);
            at[piece] = stages + next.stage * STAGE_BYTES;
        }
        __syncwarp();
        begin_products();
#pragma unroll
        for (int byte = 0; byte < PIECE_BYTES; byte += AT_ONCE)
            multiply<PIECES == 3>(leading, at[0] + my_rows + byte, at[0] + SIDE_BYTES + byte,
                                  byte > 0);
        commit_products();
#pragma unroll
        for (int k = 1; k < PIECES * PIECES; k++)
#pragma unroll
            for (int byte = 0; byte < PIECE_BYTES; byte += AT_ONCE)
                if (k / PIECES + k % PIECES < PIECES)
                    multiply<PIECES == 3>(rest, at[k / PIECES] + my_rows + byte,
                                          at[k % PIECES] + SIDE_BYTES + byte, true);
        commit_products();
        wait_for_sums<1>(leading);
        for (int piece = 0; piece < PIECES && step > 0; piece++)
            ring.give_back(done++.stage);
#pragma unroll
        for (int k = 0; k < HALF_SUMS; k++)
            total[k] += leading[k];
    }
    wait_for_sums<0>(rest);
#pragma unroll
    for (int k = 0; k < HALF_SUMS; k++)
        total[k] += PIECES == 2 ? rest[k] / SECOND_HALFS_GAIN : rest[k];
    put_aside(tile, total);
}

/* Without the tensor cores. A thread has every 16th row and column. */
__device__ static void multiply_unsplit(int pieces, const char *stages, Ring<STAGES> &ring,
                                        Tile &tile)
{
    constexpr int OWN = 8, APART = SIDE / OWN, QUADS = PIECE_BYTES / sizeof(float4);
    const int row = threadIdx.x % 8 + threadIdx.x / WARP % 2 * 8,
              col = threadIdx.x % WARP / 8 + threadIdx.x / (2 * WARP) * 4;
    float sums[OWN][OWN] = {};
    Turn turn = {};
    for (int piece = 0; piece < pieces; piece++) {
        const float4 *a = reinterpret_cast<const float4 *>(stages + turn.stage * STAGE_BYTES),
                     *b = a + SIDE * QUADS;
        ring.filled[turn.stage].wait(turn.lap);
#pragma unroll 2
        for (int quad = 0; quad < QUADS; quad++) {
            float4 left[OWN];
#pragma unroll
            for (int i = 0; i < OWN; i++)
                left[i] = a[(row + i * APART) * QUADS + (quad ^ row % 8)];
#pragma unroll
            for (int j = 0; j < OWN; j++) {
                const float4 right = b[(col + j * APART) * QUADS + (quad ^ col % 8)];
#pragma unroll
                for (int i = 0; i < OWN; i++)
                    sums[j][i] = sums[j][i] + left[i].x * right.x + left[i].y * right.y +
                                 left[i].z * right.z + left[i].w * right.w;
            }
        }
        __syncwarp();
        ring.give_back(turn++.stage);
    }
    synchronize_first<MULTIPLIERS>();
#pragma unroll
    for (int k = 0; k < OWN * OWN; k++)
        tile[col + k / OWN * APART][row + k % OWN * APART] = sums[k / OWN][k % OWN];
}

/* A thread's entries of C: every other one in a row. */
template <typename T> struct Entries {
    static constexpr int PARTS = sizeof(T) / sizeof(float), COUNT = SIDE / PARTS / 2;
    const struct split_product &p;
    int row, col;

    __device__ Entries(const struct split_product &product, int2 corner)
        : p(product), row(corner.x + threadIdx.x % SIDE), col(corner.y / PARTS + threadIdx.x / SIDE)
    {
    }

    /* `shifts` are those of the block's rows, and then of its columns. */
    __device__ void update(const Tile &tile, const int *shifts) const
    {
        const int diagonal = static_cast<int>(p.region.row - p.region.col) + row - col,
                  least = p.region.uplo == UPPER ? diagonal : 0,
                  most = row >= p.c.rows          ? -1
                         : p.region.uplo == LOWER ? min(diagonal, p.c.cols - col - 1)
                                                  : p.c.cols - col - 1,
                  real = p.region.diagonal == REAL_DIAGONAL ? diagonal : -1;
        T *own = reinterpret_cast<T *>(p.c.data) + blockIdx.y * p.c.next + row * p.c.down +
                 col * p.c.across;
        const T alpha = narrowed<T>(p.alpha), beta = narrowed<T>(p.beta);
        const bool reads = p.beta.re != 0 || p.beta.im != 0;
        T old[COUNT];
#pragma unroll
        for (int k = 0; k < COUNT; k++)
            old[k] = reads && 2 * k >= least && 2 * k <= most ? own[2 * k * p.c.across] : T();
        synchronize_first<MULTIPLIERS>();
#pragma unroll
        for (int k = 0; k < COUNT; k++) {
            const int i = threadIdx.x % SIDE, j = (2 * k + threadIdx.x / SIDE) * PARTS;
            float parts[PARTS];
            for (int part = 0; part < PARTS; part++)
                parts[part] = ldexpf(tile[j + part][i], -shifts[i] - shifts[SIDE + j]);
            T sum;
            memcpy(&sum, parts, sizeof sum);
            const T entry = plus_product(
                beta * (2 * k == real ? without_imaginary_part(old[k]) : old[k]), alpha, sum);
            if (2 * k >= least && 2 * k <= most)
                own[2 * k * p.c.across] = 2 * k == real ? without_imaginary_part(entry) : entry;
        }
    }
};

/* By the threads that have nothing else to do. */
__device__ static void prefetch_c(const struct split_product &p, int2 corner, int parts)
{
    constexpr int FIRST = MULTIPLIERS + WARP, LINE = 32; /* floats */
    const int lines = SIDE * parts / LINE;
    for (int k = threadIdx.x - FIRST; k < SIDE * SIDE / LINE; k += THREADS - FIRST) {
        const int row = corner.x + k % lines * LINE / parts, col = corner.y / parts + k / lines;
        if (row < p.c.rows && col < p.c.cols)
            prefetch(reinterpret_cast<float *>(p.c.data) +
                     (blockIdx.y * p.c.next + row * p.c.down + col * p.c.across) * parts);
    }
}

__device__ static bool pair_has_work(const struct region &r, int2 corner, int parts)
{
    const int64_t row = r.row + corner.x / (PAIR * SIDE) * PAIR * SIDE,
                  col = r.col + corner.y / parts;
    return r.uplo == LOWER ? row + PAIR * SIDE > col : r.uplo != UPPER || col + SIDE / parts > row;
}

#endif

/* It is empty for any other GPU. */
__global__ static void __launch_bounds__(THREADS, 1)
    gemm_split_kernel([[maybe_unused]] const __grid_constant__ CUtensorMap a,
                      [[maybe_unused]] const __grid_constant__ CUtensorMap b,
                      [[maybe_unused]] const __grid_constant__ struct split_factors f,
                      [[maybe_unused]] const __grid_constant__ struct split_product p)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ char memory[];
    __shared__ Ring<STAGES> ring;
    __shared__ int shifts[2 * SIDE];
    const int2 corner = corner_of_block<SIDE, SIDE>(f.side[0].vectors, f.side[1].vectors),
               start = {static_cast<int>(blockIdx.y) * f.side[0].vectors + corner.x,
                        static_cast<int>(blockIdx.y) * f.side[1].vectors + corner.y};
    const int parts = 1 + f.side[0].is_complex;
    if (!pair_has_work(p.region, corner, parts))
        return;
    const uint32_t stages = first_stage(memory);
    const int format = *f.format, steps = (f.side[0].terms + STEP_TERMS - 1) / STEP_TERMS;
    if (threadIdx.x == 0)
        ring.initialize(MULTIPLIERS);
    synchronize_cluster();
    if (threadIdx.x >= MULTIPLIERS) {
        keep_registers<40>();
        if (threadIdx.x == MULTIPLIERS)
            fetch_pieces(&a, &b, steps * (format == THREE_BFLOATS ? 3 : 2), start, stages, ring);
        else if (threadIdx.x >= MULTIPLIERS + WARP && (p.beta.re != 0 || p.beta.im != 0))
            prefetch_c(p, corner, parts);
        synchronize_cluster();
        return;
    }
    claim_registers<232>();
    const struct split_factor &x = f.side[threadIdx.x / SIDE];
    const int vector = (threadIdx.x < SIDE ? start.x : start.y) + threadIdx.x % SIDE,
              top = x.tops[min(vector, f.count * x.vectors - 1)];
    char *aligned = memory + (stages - shared_address(memory));
    Tile &tile = *reinterpret_cast<Tile *>(aligned);
    if (format == TWO_HALVES)
        multiply_pieces<2>(steps, stages, ring, tile);
    else if (format == THREE_BFLOATS)
        multiply_pieces<3>(steps, stages, ring, tile);
    else
        multiply_unsplit(2 * steps, aligned, ring, tile);
    shifts[threadIdx.x] = shift_for(format, top);
    if (parts == 1)
        Entries<float>(p, corner).update(tile, shifts);
    else
        Entries<Complex<float>>(p, corner).update(tile, shifts);
    synchronize_cluster();
#endif
}

bool can_split(void)
{
    return is_for_hopper(gemm_split_kernel);
}

int launch_gemm_split(void *stream, const struct split_factors *f, const struct split_product *p)
{
    const struct split_factor *x = f->side;
    const int64_t bytes = bytes_of_pieces(x->terms);
    CUtensorMap a, b;
    cudaError_t error = cudaSuccess;
    if ((error = describe(&a, x[0].pieces, bytes, bytes, f->count * x[0].vectors, SIDE)) ||
        (error = describe(&b, x[1].pieces, bytes, bytes, f->count * x[1].vectors, SIDE / PAIR)))
        return error;
    return launch_in_pairs(
        gemm_split_kernel,
        {count_blocks<SIDE, SIDE>(x[0].vectors, x[1].vectors), static_cast<unsigned>(f->count)},
        THREADS, SHARED_BYTES, stream, a, b, *f, *p);
}
