/* The planes' products and the remainder theorem in one launch, on Hopper. A block makes 128 x 256
 * entries of C. One warp fetches the planes through a ring of stages, and two warp groups multiply
 * them. Each plane's sums shrink to a byte and wait in the block's slot of the workspace, until
 * all planes are done. Then they and C come back through the ring's memory. */
#include "codelets/cuda/hopper.cuh"
#include "codelets/cuda/launch.cuh"

#include <cuda_pipeline_primitives.h>

constexpr int ROWS = 128, COLS = 256, STAGES = 4, STAGE_BYTES = (ROWS + COLS) * PLANE_ALIGNMENT,
              SHARED_BYTES = STAGES * STAGE_BYTES + STAGE_ALIGNMENT, MULTIPLIERS = 256,
              THREADS = MULTIPLIERS + WARP;

/* The workspace begins with a flag for each slot. A slot has, for each plane and each of a thread's
 * pieces of 8 sums, a word pair for each thread. */
constexpr int FLAG_BYTES = 4096;

struct Workspace {
    int *taken;
    uint2 *residues;
    int slots;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

constexpr int PAIR_ROWS = PAIR * ROWS, PIECE = 8, PIECES = SUMS / PIECE;

/* A multiprocessor holds one block, so there is a slot for each that runs, and as a rule the
 * first try finds it. A search would delay blocks unequally, until they shared nothing in the
 * cache. */
__device__ static int take_slot(const Workspace &w)
{
    int slot = (static_cast<int>(gridDim.x) > w.slots ? multiprocessor() : blockIdx.x) % w.slots;
    while (atomicExch(&w.taken[slot], 1))
        slot = (slot + 1) % w.slots;
    __threadfence();
    return slot;
}

__device__ static void fetch_planes(const CUtensorMap *a, const CUtensorMap *b, int planes,
                                    const struct residue_product &p, int2 corner, uint32_t stages,
                                    Ring<STAGES> &ring)
{
    const int length = static_cast<int>(plane_length(p.terms)),
              half = blockIdx.x % PAIR * COLS / PAIR;
    for (int plane = 0, turn = 0; plane < planes; plane++) {
        for (int term = 0; term < length; term += PLANE_ALIGNMENT, turn++) {
            const uint32_t to = stages + turn % STAGES * STAGE_BYTES;
            Barrier *filled = &ring.filled[turn % STAGES];
            ring.emptied[turn % STAGES].wait(turn / STAGES - 1);
            filled->arrive_and_expect(STAGE_BYTES);
            copy_box(to, a, static_cast<int>(plane_start(&p.a, plane, p.terms)) + term, corner.x,
                     filled);
            copy_box_to_both(to + (ROWS + half) * PLANE_ALIGNMENT, b,
                             static_cast<int>(plane_start(&p.b, plane, p.terms)) + term,
                             corner.y + half, filled);
        }
    }
}

__device__ static void multiply_planes(const struct basis &basis, int steps, uint32_t stages,
                                       Ring<STAGES> &ring, uint2 *residues)
{
    const uint32_t my_rows = threadIdx.x / 128 * 64 * PLANE_ALIGNMENT;
    int32_t sums[SUMS] = {};
    for (int plane = 0, turn = 0; plane < basis.planes; plane++) {
        for (int step = 0; step < steps; step++, turn++) {
            const uint32_t stage = stages + turn % STAGES * STAGE_BYTES;
            ring.filled[turn % STAGES].wait(turn / STAGES);
            __syncwarp();
            begin_products();
#pragma unroll
            for (int term = 0; term < PLANE_ALIGNMENT; term += 32)
                multiply(sums, stage + my_rows + term, stage + ROWS * PLANE_ALIGNMENT + term,
                         step + term > 0);
            end_products();
            if (step > 0)
                ring.give_back((turn - 1) % STAGES);
            __syncwarp();
        }
        wait_for_sums(sums);
        ring.give_back((turn - 1) % STAGES);
#pragma unroll
        for (int piece = 0; piece < PIECES; piece++) {
            uint32_t words[2] = {};
#pragma unroll
            for (int k = 0; k < PIECE; k++)
                words[k / 4] += residue_of_sum(&basis.plane[plane], sums[piece * PIECE + k])
                                << k % 4 * 8;
            __stcg(&residues[(plane * PIECES + piece) * MULTIPLIERS], {words[0], words[1]});
        }
    }
}

/* A thread turns its sums into entries of C a piece at a time, while the next pieces are on their
 * way to shared memory. There each has a word for each plane, and then the old entries. */
template <bool COMPLEX> struct Recombination {
    static constexpr int PLANES = COMPLEX ? MOST_PLANES : MOST_REAL_PLANES, PARTS = 1 + COMPLEX,
                         WORDS = PLANES + PIECE * PARTS,
                         BUFFERS = STAGES * STAGE_BYTES / (WORDS * MULTIPLIERS * sizeof(uint2));
    static_assert(BUFFERS >= 2, "a piece arrives while one is used");

    const struct basis &basis;
    const struct residue_product &p;
    const uint2 *residues;
    uint2 *staged;
    const double *col_units; /* from `col` on */
    int row, col;

    __device__ int row_of(int k) const
    {
        return row + k / 2 % 2 * 8;
    }

    __device__ static int across(int piece, int k)
    {
        return 16 * piece + k / 4 * 8 + k % 2;
    }

    __device__ uint2 &word(int piece, int index) const
    {
        return staged[(piece % BUFFERS * WORDS + index) * MULTIPLIERS];
    }

    __device__ double &old_part(int piece, int k, int part) const
    {
        return reinterpret_cast<double &>(word(piece, PLANES + k * PARTS + part));
    }

    __device__ bool reads_c() const
    {
        return p.beta.re != 0 || p.beta.im != 0;
    }

    __device__ void fetch(int piece) const
    {
#pragma unroll
        for (int k = 0; k < PLANES; k++)
            if (piece < PIECES && k < basis.planes)
                __pipeline_memcpy_async(
                    &word(piece, k), &residues[(k * PIECES + piece) * MULTIPLIERS], sizeof(uint2));
#pragma unroll
        for (int k = 0; k < PIECE * PARTS; k++) {
            const int i = row_of(k / PARTS), j = col + across(piece, k / PARTS);
            if (piece < PIECES && reads_c() && is_written(&p, i, j))
                __pipeline_memcpy_async(&old_part(piece, k / PARTS, k % PARTS),
                                        entry_of_c(&p, i, j, COMPLEX) + k % PARTS, sizeof(double));
        }
        __pipeline_commit();
    }

    /* The real or the imaginary parts. Planes beyond the basis weigh nothing. */
    __device__ void rebuild(int piece, int part, double (&integers)[PIECE]) const
    {
        struct wide_sum sums[PIECE] = {};
#pragma unroll(COMPLEX ? 8 : 5)
        for (int k = 0; k < PLANES; k++) {
            const uint2 bytes = word(piece, min(k, basis.planes - 1));
#pragma unroll
            for (int e = 0; e < PIECE; e++)
                add_residue(&sums[e], basis.plane[k].weight[part],
                            __byte_perm(e < 4 ? bytes.x : bytes.y, 0, 0x4440 + e % 4));
        }
#pragma unroll
        for (int e = 0; e < PIECE; e++)
            integers[e] = integer_from(&basis, sums[e]);
    }

    __device__ void finish(int piece, const double row_units[2]) const
    {
        double re[PIECE], im[PIECE] = {};
        rebuild(piece, 0, re);
        if constexpr (COMPLEX)
            rebuild(piece, 1, im);
#pragma unroll
        for (int k = 0; k < PIECE; k++)
            if (is_written(&p, row_of(k), col + across(piece, k)))
                update_entry(
                    &p, row_of(k), col + across(piece, k), number(re[k], im[k]),
                    row_units[k / 2 % 2] * col_units[across(piece, k)],
                    reads_c() ? number(old_part(piece, k, 0), COMPLEX ? old_part(piece, k, 1) : 0)
                              : number(0, 0),
                    COMPLEX);
    }

    __device__ void run() const
    {
        const double row_units[] = {row < p.c.rows ? p.a.units[row] : 0,
                                    row + 8 < p.c.rows ? p.a.units[row + 8] : 0};
#pragma unroll 1
        for (int next = 0; next < PIECES + BUFFERS - 1; next++) {
            fetch(next);
            __pipeline_wait_prior(BUFFERS - 1);
            if (next >= BUFFERS - 1)
                finish(next - (BUFFERS - 1), row_units);
        }
    }
};

#endif

/* It is empty for any other GPU. */
template <bool COMPLEX>
__global__ void __launch_bounds__(THREADS, 1)
    gemm_int8_kernel([[maybe_unused]] const __grid_constant__ CUtensorMap a,
                     [[maybe_unused]] const __grid_constant__ CUtensorMap b,
                     [[maybe_unused]] const __grid_constant__ struct basis basis,
                     [[maybe_unused]] const __grid_constant__ struct residue_product p,
                     [[maybe_unused]] Workspace w)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ char memory[];
    __shared__ Ring<STAGES> ring;
    __shared__ int slot;
    __shared__ double col_units[COLS];
    const int2 corner =
        corner_of_block<ROWS, COLS>(static_cast<int>(p.c.rows), static_cast<int>(p.c.cols));
    const uint32_t stages = first_stage(memory);
    if (!any_is_written(p.uplo, corner.x / PAIR_ROWS * PAIR_ROWS, corner.y, PAIR_ROWS, COLS))
        return;
    if (threadIdx.x == 0) {
        slot = take_slot(w);
        ring.initialize(MULTIPLIERS);
    }
    if (threadIdx.x < COLS && corner.y + threadIdx.x < p.c.cols)
        col_units[threadIdx.x] = p.b.units[corner.y + threadIdx.x];
    synchronize_cluster();
    if (threadIdx.x < MULTIPLIERS) {
        uint2 *residues = w.residues + slot * basis.planes * PIECES * MULTIPLIERS + threadIdx.x;
        multiply_planes(basis, static_cast<int>(plane_length(p.terms) / PLANE_ALIGNMENT), stages,
                        ring, residues);
        const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, first = lane % 4 * 2;
        uint2 *staged = reinterpret_cast<uint2 *>(memory + (stages - shared_address(memory)));
        synchronize_first<MULTIPLIERS>(); /* so the ring is free */
        Recombination<COMPLEX>{basis,
                               p,
                               residues,
                               staged + threadIdx.x,
                               col_units + first,
                               corner.x + warp * 16 + lane / 4,
                               corner.y + first}
            .run();
    } else if (threadIdx.x == MULTIPLIERS) {
        fetch_planes(&a, &b, basis.planes, p, corner, stages, ring);
    }
    synchronize_cluster();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicExch(&w.taken[slot], 0);
    }
#endif
}

bool can_fuse_residues(void)
{
    return is_for_hopper(gemm_int8_kernel<false>);
}

static unsigned count_blocks(struct block c)
{
    return count_blocks<ROWS, COLS>(static_cast<int>(c.rows), static_cast<int>(c.cols));
}

static int count_slots(struct block c, int multiprocessors)
{
    return static_cast<int>(
        min64(count_blocks(c), min64(multiprocessors, FLAG_BYTES / sizeof(int))));
}

int64_t fused_workspace_bytes(const struct basis *basis, struct block c, int multiprocessors)
{
    return FLAG_BYTES + int64_t{count_slots(c, multiprocessors)} * basis->planes * ROWS * COLS;
}

int launch_gemm_int8(void *stream, int multiprocessors, const struct basis *basis,
                     const struct residue_product *product, void *workspace)
{
    const auto kernel = basis->is_complex ? gemm_int8_kernel<true> : gemm_int8_kernel<false>;
    const struct block c = product->c;
    const int64_t bytes = basis->planes * plane_length(product->terms);
    const Workspace w = {static_cast<int *>(workspace),
                         reinterpret_cast<uint2 *>(static_cast<char *>(workspace) + FLAG_BYTES),
                         count_slots(c, multiprocessors)};
    CUtensorMap a, b;
    cudaError_t error = cudaSuccess;
    if ((error = describe(&a, product->a.data, bytes, product->a.stride, c.rows, ROWS)) ||
        (error = describe(&b, product->b.data, bytes, product->b.stride, c.cols, COLS / PAIR)) ||
        (error = cudaMemsetAsync(w.taken, 0, FLAG_BYTES, static_cast<cudaStream_t>(stream))))
        return error;
    return launch_in_pairs(kernel, count_blocks(c), THREADS, SHARED_BYTES, stream, a, b, *basis,
                           *product, w);
}
