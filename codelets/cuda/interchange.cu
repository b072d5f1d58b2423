/* Row interchanges in parallel. The pivots are first turned into moves, each a row and the row
 * whose entries it ends up with; then all moving rows are packed into a buffer, and unpacked in
 * their new places. Packing and unpacking each take any subset of the tiles. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int THREADS = 128, COLUMNS_PER_THREAD = 16, TILES_PER_LAUNCH = 32;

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
    const auto partner_of = [&](int k) {
        const int64_t row =
            static_cast<int64_t>(entry_get(&swaps.pivots, k, 0).re) - 1 - swaps.origin;
        return row >= 0 && row < rows ? static_cast<int>(row) : first + k;
    };
    const int to = id >= 2 * count ? -1 : id % 2 ? partner_of(id / 2) : first + id / 2;
    int from = to;
    for (int done = 0; done < count; done += THREADS) {
        const int step = done + static_cast<int>(threadIdx.x);
        __syncthreads();
        if (step < count)
            partner[threadIdx.x] = partner_of(swaps.backward ? step : count - 1 - step);
        __syncthreads();
        for (int s = 0; s < THREADS && done + s < count; s++) {
            const int row = first + (swaps.backward ? done + s : count - 1 - done - s);
            from = from == row ? partner[s] : from == partner[s] ? row : from;
        }
    }
    if (id < 2 * count)
        moves[id % 2 * count + id / 2] = from == to ? Move{-1, -1} : Move{to, from};
}

template <typename T> struct Tiles {
    int count, end[TILES_PER_LAUNCH], start;
    Strided<T> tile[TILES_PER_LAUNCH];
};

template <typename T>
__global__ void __launch_bounds__(THREADS)
    move_kernel(const __grid_constant__ Tiles<T> tiles, const Move *moves, int count, T *buffer,
                int64_t cols, bool packs)
{
    const int id = static_cast<int>(blockIdx.y * THREADS + threadIdx.x);
    const int row = id >= count ? -1 : packs ? moves[id].from : moves[id].to;
    if (row < tiles.start || row >= tiles.end[tiles.count - 1])
        return;
    int t = 0;
    while (row >= tiles.end[t])
        t++;
    const int64_t first = blockIdx.x * int64_t{COLUMNS_PER_THREAD}, across = tiles.tile[t].across;
    T *entries = &tiles.tile[t](row - (t ? tiles.end[t - 1] : tiles.start), first),
      *packed = buffer + id + first * count;
    const T *from = packs ? entries : packed;
    T *to = packs ? packed : entries, values[COLUMNS_PER_THREAD];
#pragma unroll
    for (int j = 0; j < COLUMNS_PER_THREAD; j++)
        if (first + j < cols)
            values[j] = from[j * (packs ? across : count)];
#pragma unroll
    for (int j = 0; j < COLUMNS_PER_THREAD; j++)
        if (first + j < cols)
            to[j * (packs ? count : across)] = values[j];
}

template <typename T>
int move_rows(void *stream, const struct block *stack, const Move *moves, int count, T *buffer,
              bool packs)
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
        status = launch(move_kernel<T>,
                        dim3(blocks_for(cols, COLUMNS_PER_THREAD), blocks_for(count, THREADS)),
                        THREADS, stream, tiles, moves, count, buffer, cols, packs);
    }
    return status;
}

} // namespace

int launch_interchange(void *stream, const struct interchanges *swaps, struct block stack,
                       int64_t rows, void *moves, void *buffer)
{
    const int count = 2 * static_cast<int>(swaps->pivots.rows);
    Move *plan = static_cast<Move *>(moves);
    int status = launch(plan_kernel, blocks_for(count, THREADS), THREADS, stream, *swaps,
                        static_cast<int>(rows), plan);
    for (int packs = 1; packs >= 0 && !status; packs--)
        status = in_precision(stack.precision, [&](auto zero) {
            return move_rows(stream, &stack, plan, count, static_cast<decltype(zero) *>(buffer),
                             packs);
        });
    return status;
}
