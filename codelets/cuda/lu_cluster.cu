/* The base case of getrf for a panel whose rows fit the threads of one cluster, which GPUs have
 * from compute capability 9 on. Each thread keeps a row in registers and tracks its place; rows
 * move only at the end. Blocks post their best row in each other's shared memory. */
#include "codelets/cuda/lu_strip.cuh"

#include <cooperative_groups.h>

namespace
{

constexpr int MOST_THREADS = 512, USUAL_THREADS = 256, MOST_BLOCKS = 16;

template <typename T> constexpr int WIDTH = LU_CLUSTER_COLUMNS(sizeof(T));

#if __CUDA_ARCH__ >= 900
template <typename T> struct alignas(16) Letter {
    T entries[WIDTH<T>];
    Candidate candidate;
};

/* Letters of even and odd columns, and barriers that count their bytes as they arrive. A cluster's
 * own barrier would cost a fence per column. */
template <typename T> struct Inbox {
    Letter<T> letters[2][MOST_BLOCKS];
    uint64_t barriers[2];

    __device__ static unsigned address(const void *shared)
    {
        return static_cast<unsigned>(__cvta_generic_to_shared(shared));
    }

    __device__ void open()
    {
        if (threadIdx.x < 2)
            asm volatile(
                "mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address(&barriers[threadIdx.x]))
                : "memory");
        cooperative_groups::this_cluster().sync();
    }

    /* Sends the index-th 16 bytes of this block's letter. */
    __device__ void send(int k, unsigned block, unsigned index, int4 bytes)
    {
        asm volatile("{ .reg .b32 to, barrier;"
                     "mapa.shared::cluster.u32 to, %0, %2;"
                     "mapa.shared::cluster.u32 barrier, %1, %2;"
                     "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [to], {%3, "
                     "%4, %5, %6}, [barrier]; }" ::"r"(
                         address(reinterpret_cast<int4 *>(&letters[k % 2][blockIdx.x]) + index)),
                     "r"(address(&barriers[k % 2])), "r"(block), "r"(bytes.x), "r"(bytes.y),
                     "r"(bytes.z), "r"(bytes.w)
                     : "memory");
    }

    __device__ const Letter<T> *receive(int k)
    {
        const unsigned barrier = address(&barriers[k % 2]), bytes = gridDim.x * sizeof(Letter<T>);
        if (threadIdx.x == 0)
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                         "r"(bytes)
                         : "memory");
        for (unsigned complete = 0; !complete;)
            asm volatile("{ .reg .pred done;"
                         "mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%1], %2;"
                         "selp.u32 %0, 1, 0, done; }"
                         : "=r"(complete)
                         : "r"(barrier), "r"(k / 2 % 2)
                         : "memory");
        return letters[k % 2];
    }
};

/* Agrees with all blocks on the best candidate, and returns its letter. */
template <typename T>
__device__ const Letter<T> &elect(Inbox<T> &inbox, int k, Candidate mine, const T (&x)[WIDTH<T>])
{
    __shared__ Candidate of_warp[MOST_THREADS / WARP];
    __shared__ Letter<T> draft;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    Candidate best = best_in_warp(mine);
    if (lane == 0)
        of_warp[warp] = best;
    __syncthreads();
    best = best_in_warp(lane < blockDim.x / WARP ? of_warp[lane] : nobody());
    if (best.row == INT32_MAX ? threadIdx.x == 0 : best.row == mine.row) {
        draft.candidate = best;
#pragma unroll
        for (int j = 0; j < WIDTH<T>; j++)
            draft.entries[j] = x[j];
    }
    __syncthreads();
    for (unsigned block = warp; block < gridDim.x && lane < sizeof draft / sizeof(int4);
         block += blockDim.x / WARP)
        inbox.send(k, block, lane, reinterpret_cast<const int4 *>(&draft)[lane]);
    const Letter<T> *letters = inbox.receive(k);
    const Candidate offered = lane < gridDim.x ? letters[lane].candidate : nobody();
    const int winner = best_in_warp(offered).row;
    return letters[__ffs(__ballot_sync(~0U, offered.row == winner)) - 1];
}

/* Registers cannot be indexed, so each step rotates the row, and x[0] is always column k. */
template <typename T> __device__ void factor(const Strip<T> &s)
{
    constexpr int W = WIDTH<T>;
    __shared__ Inbox<T> inbox;
    __shared__ int pivots[W];
    T *strip = s.panel + s.first + s.first * s.ld, x[W];
    int place = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const bool has_row = place < s.rows - s.first;
#pragma unroll
    for (int j = 0; j < W; j++)
        x[j] = has_row && j < s.width ? strip[place + j * s.ld] : T();
    inbox.open();
    for (int k = 0; k < s.width; k++) {
        const Letter<T> &pivot =
            elect(inbox, k, has_row && place >= k ? candidate(x[0], place) : nobody(), x);
        const int row = pivot.candidate.row;
        if (threadIdx.x == 0)
            pivots[k] = row;
        place = place == row ? k : place == k ? row : place;
        const bool eliminates = place > k && pivot.candidate.size > 0;
        const T first = eliminates ? Divisor<T>(pivot.entries[0]).quotient(x[0]) : x[0];
        const int changed = eliminates ? s.width - k : 0;
#pragma unroll
        for (int j = 1; j < W; j++)
            x[j - 1] = j < changed ? minus_product(x[j], first, pivot.entries[j]) : x[j];
        x[W - 1] = first;
    }
#pragma unroll
    for (int j = 0; j < W; j++)
        if (has_row && j >= W - s.width)
            strip[place + (j - (W - s.width)) * s.ld] = x[j];
    __syncthreads();
    swap_outside<W>(s, pivots);
}
#endif

template <typename T>
__global__ void __launch_bounds__(MOST_THREADS) cluster_kernel([[maybe_unused]] Strip<T> s)
{
#if __CUDA_ARCH__ >= 900
    factor(s);
#endif
}

} // namespace

int64_t find_lu_cluster_rows(enum precision precision)
{
    return in_precision(precision, [](auto zero) {
        const auto kernel = cluster_kernel<decltype(zero)>;
        cudaFuncAttributes built = {};
        cudaLaunchConfig_t config = {};
        config.gridDim = MOST_BLOCKS;
        config.blockDim = MOST_THREADS;
        int blocks = 0;
        const bool possible =
            !cudaFuncGetAttributes(&built, kernel) && built.ptxVersion >= 90 &&
            !cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) &&
            !cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config);
        cudaGetLastError();
        return !possible || blocks < MOST_BLOCKS / 2
                   ? 0
                   : (blocks < MOST_BLOCKS ? MOST_BLOCKS / 2 : MOST_BLOCKS) * MOST_THREADS;
    });
}

int launch_lu_cluster(void *stream, const struct lu_panel *p, int64_t first, int64_t width)
{
    const int64_t height = p->a.rows - first;
    const unsigned threads = height * MOST_THREADS <= p->limits.cluster_rows * USUAL_THREADS
                                 ? USUAL_THREADS
                                 : MOST_THREADS;
    unsigned blocks = 2;
    while (blocks * threads < height)
        blocks *= 2;
    cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {blocks, 1, 1};
    const cudaLaunchConfig_t config = {blocks,   threads, 0, static_cast<cudaStream_t>(stream),
                                       &cluster, 1};
    return in_precision(p->a.precision, [&](auto zero) -> int {
        using T = decltype(zero);
        return cudaLaunchKernelEx(&config, cluster_kernel<T>, Strip<T>(p, first, width));
    });
}
