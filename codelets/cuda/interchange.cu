/* Row interchanges in parallel. The pivots are first turned into moves, each a row and the row
 * whose entries it ends up with; then all moving rows are packed into a buffer, and unpacked in
 * their new places. Packing and unpacking each take any subset of the tiles. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int THREADS = 256, MOST_THREADS = 1024, MOVES_AT_ONCE = 8, TILES_PER_LAUNCH = 32;

/* Scattered rows are slow to reach, so a few blocks do it while gemm keeps the rest of the GPU. */
constexpr int MOST_BLOCKS = 64;

enum Phases { PACK = 1, UNPACK = 2, BOTH = PACK | UNPACK };

struct Move {
    int to, from; /* -1 for no move */
};

/* Threads 2k and 2k + 1 follow the two rows of interchange k back through all the interchanges. */
__global__ void plan_kernel(struct interchanges swaps, int rows, Move *moves)
{
    __shared__ int partner[THREADS];
    const int count = static_cast<int>(swaps.pivots.rows),
              first = static_cast<int>(swaps.first - swaps.origin);
    const int id = static_cast<int>(blockIdx.x * THREADS + threadIdx.x);
    const auto reach = [&](int k) { return static_cast<int>(partner_of(&swaps, k, rows)); };
    const int to = id >= 2 * count ? -1 : id % 2 ? reach(id / 2) : first + id / 2;
    int from = to;
    for (int done = 0; done < count; done += THREADS) {
        const int step = done + static_cast<int>(threadIdx.x);
        __syncthreads();
        if (step < count)
            partner[threadIdx.x] = reach(swaps.backward ? step : count - 1 - step);
        __syncthreads();
        for (int s = 0; s < THREADS && done + s < count; s++) {
            const int row = first + (swaps.backward ? done + s : count - 1 - done - s);
            from = from == row ? partner[s] : from == partner[s] ? row : from;
        }
    }
    const bool planned_elsewhere = id % 2 && to >= first && to < first + count;
    if (id < 2 * count)
        moves[id % 2 * count + id / 2] =
            from == to || planned_elsewhere ? Move{-1, -1} : Move{to, from};
}

template <typename T> struct Tiles {
    int count, end[TILES_PER_LAUNCH], start;
    Strided<T> tile[TILES_PER_LAUNCH];

    /* Null if the row is in none of them. */
    __device__ T *find(int row, int64_t col) const
    {
        if (row < start || row >= end[count - 1])
            return nullptr;
        int t = 0;
        while (row >= end[t])
            t++;
        return &tile[t](row - (t ? end[t - 1] : start), col);
    }
};

template <bool PACKS, typename T>
__device__ void move_column(const Tiles<T> &tiles, const Move *moves, int count, int64_t col,
                            T *packed)
{
    const int threads = static_cast<int>(blockDim.x);
    for (int first = static_cast<int>(threadIdx.x); first < count;
         first += threads * MOVES_AT_ONCE) {
        T *entries[MOVES_AT_ONCE], values[MOVES_AT_ONCE];
#pragma unroll
        for (int e = 0; e < MOVES_AT_ONCE; e++) {
            const int id = first + e * threads;
            entries[e] = tiles.find(id >= count ? -1 : PACKS ? moves[id].from : moves[id].to, col);
        }
#pragma unroll
        for (int e = 0; e < MOVES_AT_ONCE; e++)
            values[e] = !entries[e] ? T() : PACKS ? *entries[e] : packed[first + e * threads];
#pragma unroll
        for (int e = 0; e < MOVES_AT_ONCE; e++)
            if (entries[e])
                (PACKS ? packed[first + e * threads] : *entries[e]) = values[e];
    }
}

/* With both phases at once, a column is unpacked while it is still in the cache. */
template <typename T>
__global__ void __launch_bounds__(MOST_THREADS)
    move_kernel(const __grid_constant__ Tiles<T> tiles, const Move *moves, int count, T *buffer,
                int64_t cols, Phases phases)
{
    for (int64_t col = blockIdx.x; col < cols; col += gridDim.x) {
        T *packed = buffer + (phases == BOTH ? blockIdx.x : col) * count;
        if (phases & PACK)
            move_column<true>(tiles, moves, count, col, packed);
        __syncthreads();
        if (phases & UNPACK)
            move_column<false>(tiles, moves, count, col, packed);
    }
}

/* For so many columns that they fill the GPU, if they lie side by side. A thread takes one. */
template <typename T>
__global__ void __launch_bounds__(THREADS)
    swap_kernel(struct interchanges swaps, Strided<T> a, int64_t rows, int64_t cols)
{
    const int64_t col = blockIdx.x * int64_t{THREADS} + threadIdx.x, count = swaps.pivots.rows;
    for (int64_t step = 0; step < count && col < cols; step++) {
        const int64_t k = swaps.backward ? count - 1 - step : step;
        T &first = a(swaps.first - swaps.origin + k, col),
          &second = a(partner_of(&swaps, k, rows), col);
        const T x = first, y = second;
        first = y, second = x;
    }
}

template <typename T>
int move_rows(void *stream, const struct block *stack, const Move *moves, int count, T *buffer,
              Phases phases)
{
    int status = 0, row = 0;
    const int64_t cols = stack->cols;
    while (stack && !status) {
        Tiles<T> tiles = {};
        tiles.start = row;
        for (; stack && tiles.count < TILES_PER_LAUNCH; stack = stack->below, tiles.count++) {
            tiles.tile[tiles.count] = Strided<T>(*stack);
            tiles.end[tiles.count] = row += static_cast<int>(stack->rows);
        }
        status = launch(move_kernel<T>, blocks_for(cols, 1, MOST_BLOCKS),
                        count > THREADS * MOVES_AT_ONCE ? MOST_THREADS : THREADS, stream, tiles,
                        moves, count, buffer, cols, phases);
    }
    return status;
}

bool fits_one_launch(struct block stack)
{
    int tiles = 0;
    for (const struct block *tile = &stack; tile; tile = tile->below)
        tiles++;
    return tiles <= TILES_PER_LAUNCH;
}

} // namespace

int64_t interchange_buffer_columns(struct block stack)
{
    return fits_one_launch(stack) ? min64(stack.cols, MOST_BLOCKS) : stack.cols;
}

int launch_interchange(void *stream, const struct interchanges *swaps, struct block stack,
                       int64_t rows, void *moves, void *buffer)
{
    constexpr int64_t FILLING = 1 << 16;
    if (stack.transposed && !stack.below && stack.cols >= FILLING)
        return in_precision(stack.precision, [&](auto zero) {
            using T = decltype(zero);
            return launch(swap_kernel<T>, blocks_for(stack.cols, THREADS), THREADS, stream, *swaps,
                          Strided<T>(stack), rows, stack.cols);
        });
    const int count = 2 * static_cast<int>(swaps->pivots.rows);
    Move *plan = static_cast<Move *>(moves);
    const int status = launch(plan_kernel, blocks_for(count, THREADS), THREADS, stream, *swaps,
                              static_cast<int>(rows), plan);

    const auto run = [&](Phases phases) {
        return in_precision(stack.precision, [&](auto zero) {
            return move_rows(stream, &stack, plan, count, static_cast<decltype(zero) *>(buffer),
                             phases);
        });
    };
    if (status)
        return status;
    if (fits_one_launch(stack))
        return run(BOTH);
    const int packing = run(PACK);
    return packing ? packing : run(UNPACK);
}
