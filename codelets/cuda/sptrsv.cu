/* The two sparse triangular solves, in a launch each. A thread takes a row, and polls for those
 * that it needs. They come earlier in the order, and warps take their places in that by ticket. */
#include "codelets/cuda/mailbox.cuh"
#include "codelets/cuda/sparse_rows.cuh"

namespace
{

/* More threads would only poll, and so delay those whose turn it is. */
constexpr int THREADS = 64, MOST_BLOCKS = 256;

/* A letter's stamp counts the solves that its row has been through. */
template <typename T, bool UPPER_HALF>
__device__ void solve_row(const struct sparse_solve &s, int64_t place, Letter<T> *letters)
{
    constexpr int STEP = UPPER_HALF ? -1 : 1, STAMP = UPPER_HALF + 1;
    const int64_t n = s.x.rows;
    const int32_t *starts = s.factors.index, *cols = starts + s.factors.shape.cols_at;
    const T *values = static_cast<const T *>(s.factors.values);
    T *x = reinterpret_cast<T *>(s.x.data);
    bool busy = place < n;
    const int i = s.order[UPPER_HALF * n + (busy ? place : 0)];
    int k = UPPER_HALF ? starts[i + 1] - 1 : starts[i], col = cols[k];
    T sum = !busy ? T{} : UPPER_HALF ? x[i] : reinterpret_cast<const T *>(s.b.data)[i];
    T value = values[k], known;
    while (__any_sync(~0U, busy)) { /* so that no lane waits for another of its warp */
        if (!busy)
            continue;
        for (; col != i && (col >= n || letters[col].read(known, STAMP)); value = values[k]) {
            sum = col < n ? minus_product(sum, value, known) : sum;
            col = cols[k += STEP];
        }
        if (col == i) {
            sum = UPPER_HALF ? sum * value : sum;
            letters[i].send(sum, STAMP);
            x[i] = sum;
            busy = false;
        }
    }
}

template <typename T, bool UPPER_HALF>
__global__ void __launch_bounds__(THREADS) sptrsv_kernel(struct sparse_solve s, Letter<T> *letters)
{
    int *tickets = reinterpret_cast<int *>(letters + s.x.rows) + UPPER_HALF;
    const int lane = threadIdx.x % WARP;
    while (!is_stopped(s.guard)) {
        const int64_t first = int64_t{WARP} * from_lane(lane ? 0 : atomicAdd(tickets, 1), 0);
        if (first >= s.x.rows)
            return;
        solve_row<T, UPPER_HALF>(s, first + lane, letters);
    }
}

} // namespace

int launch_sptrsv(void *stream, const struct sparse_solve *solve, void *counters)
{
    const unsigned blocks = blocks_for(solve->x.rows, THREADS, MOST_BLOCKS);
    return in_precision(solve->x.precision, [&](auto entry) {
        using T = decltype(entry);
        Letter<T> *letters = static_cast<Letter<T> *>(counters);
        const int status =
            launch(sptrsv_kernel<T, false>, blocks, THREADS, stream, *solve, letters);
        return status ? status
                      : launch(sptrsv_kernel<T, true>, blocks, THREADS, stream, *solve, letters);
    });
}
