/* The base case of getrf: a narrow strip of a panel, with partial pivoting. Each block of threads
 * owns a slab of rows. Per column the blocks post their best row, and all pick the same winner. */
#include "codelets/cuda/launch.cuh"

#include <float.h>

namespace
{

constexpr int MOST_THREADS = 512, WARP = 32, WIDTH = LU_STRIP_WIDTH, MOST_BLOCKS = 96;

/* The blocks wait for each other, so all must be resident at once, even beside the strips of this
 * many streams. */
constexpr int CONCURRENT_STRIPS = 3, PER_PROCESSOR = 2;

template <typename T> struct RealOf {
    using type = T;
};

template <typename Real> struct RealOf<Complex<Real>> {
    using type = Real;
};

struct Candidate {
    unsigned long long size; /* the bits of a double, which sort like the number */
    int row;
};

/* 32 bits of data under the number of the column that they belong to. A reader waits for that
 * number, so no fence is needed. */
using Word = volatile unsigned long long;

struct Letter {
    Word size[2], row, entries[WARP];
};

struct Mailbox {
    Letter letters[2][MOST_BLOCKS + 1]; /* the last is the diagonal's row */
};

static_assert(LU_STRIP_ROW_BYTES == WARP * sizeof(unsigned), "a lane carries a word of a row");
static_assert(sizeof(Mailbox) <= LU_MAILBOX_BYTES, "the caller allocates it");

template <typename T> struct Strip {
    T *panel;
    int64_t ld;
    int rows, cols; /* of the panel */
    int first, width, slab_rows;
    int *pivots;
    Mailbox *mailbox;
};

template <typename Real> __device__ struct number widened(Real x)
{
    return number(x, 0);
}

template <typename Real> __device__ struct number widened(Complex<Real> x)
{
    return number(x.re, x.im);
}

/* BLAS's |re| + |im|. NaN counts as infinite, so that it shows in the factors. */
template <typename T> __device__ double size_of(T x)
{
    const double size = fabs(widened(x).re) + fabs(widened(x).im);
    return size != size ? INFINITY : size;
}

__device__ Candidate better(Candidate a, Candidate b)
{
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

__device__ Candidate nobody()
{
    return {0, INT32_MAX};
}

__device__ Candidate best_in_warp(Candidate mine)
{
#if __CUDA_ARCH__ >= 800
    const unsigned long long high = __reduce_max_sync(~0U, static_cast<unsigned>(mine.size >> 32));
    const unsigned long long size =
        high << 32 |
        __reduce_max_sync(~0U, mine.size >> 32 == high ? static_cast<unsigned>(mine.size) : 0U);
    return {size, __reduce_min_sync(~0U, mine.size == size ? mine.row : INT32_MAX)};
#else
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        mine = better(mine, {__shfl_xor_sync(~0U, mine.size, distance),
                             __shfl_xor_sync(~0U, mine.row, distance)});
    return mine;
#endif
}

__device__ void post(Word &word, unsigned stamp, unsigned data)
{
    word = static_cast<unsigned long long>(stamp) << 32 | data;
}

/* Waits for all the words together, so that their round trips overlap. */
template <int N> __device__ void collect(Word *const (&words)[N], unsigned stamp, unsigned data[])
{
    for (bool complete = false; !complete;) {
        complete = true;
#pragma unroll
        for (int i = 0; i < N; i++) {
            const unsigned long long seen = *words[i];
            data[i] = static_cast<unsigned>(seen);
            complete &= seen >> 32 == stamp;
        }
    }
}

/* A block's rows, from `start` to `end` of the strip. */
template <typename T> struct Slab {
    T *entries;
    int64_t ld;
    int start, end;

    __device__ T &operator()(int row, int col) const
    {
        return entries[row - start + col * ld];
    }

    __device__ bool has(int row) const
    {
        return row >= start && row < end;
    }
};

/* The first warp's job: agrees on column k's pivot with the other blocks, swaps its row with row k
 * and leaves that in `pivot_row`. Returns its index. */
template <typename T>
__device__ int elect(const Strip<T> &s, const Slab<T> &slab, int k, Candidate ours, T pivot_row[])
{
    constexpr int WORDS = sizeof(T) / sizeof(unsigned);
    const int lane = static_cast<int>(threadIdx.x), col = lane / WORDS;
    const auto word_of = [&](T &entry) -> unsigned & {
        return reinterpret_cast<unsigned *>(&entry)[lane % WORDS];
    };
    const unsigned stamp = s.first + k + 1;
    Letter *letters = s.mailbox->letters[k % 2], &mine = letters[blockIdx.x];
    if (lane == 0) {
        post(mine.size[0], stamp, static_cast<unsigned>(ours.size >> 32));
        post(mine.size[1], stamp, static_cast<unsigned>(ours.size));
        post(mine.row, stamp, ours.row);
    }
    if (col < s.width && slab.has(ours.row))
        post(mine.entries[lane], stamp, word_of(slab(ours.row, col)));
    if (col < s.width && slab.has(k))
        post(letters[MOST_BLOCKS].entries[lane], stamp, word_of(slab(k, col)));
    Candidate best = nobody();
    unsigned data[3];
    for (unsigned block = lane; block < gridDim.x; block += WARP) {
        Letter &letter = letters[block];
        collect<3>({&letter.size[0], &letter.size[1], &letter.row}, stamp, data);
        best = better(best, {static_cast<unsigned long long>(data[0]) << 32 | data[1],
                             static_cast<int>(data[2])});
    }
    best = best_in_warp(best);
    if (col < s.width) {
        collect<2>(
            {&letters[best.row / s.slab_rows].entries[lane], &letters[MOST_BLOCKS].entries[lane]},
            stamp, data);
        word_of(pivot_row[col]) = data[0];
        if (slab.has(best.row))
            word_of(slab(best.row, col)) = data[1];
        if (slab.has(k))
            word_of(slab(k, col)) = data[0];
    }
    return best.row;
}

template <typename T>
__device__ void choose_pivot(const Strip<T> &s, const Slab<T> &slab, int k, T pivot_row[],
                             int pivots[])
{
    __shared__ Candidate of_warp[MOST_THREADS / WARP];
    const int me = static_cast<int>(threadIdx.x), threads = static_cast<int>(blockDim.x);
    Candidate best = nobody();
    for (int row = slab.start + me; row < slab.end; row += threads)
        best = row < k ? best
                       : better(best, {static_cast<unsigned long long>(
                                           __double_as_longlong(size_of(slab(row, k)))),
                                       row});
    best = best_in_warp(best);
    if (me % WARP == 0)
        of_warp[me / WARP] = best;
    __syncthreads();
    if (me < WARP) {
        best = best_in_warp(me < threads / WARP ? of_warp[me] : nobody());
        const int pivot = elect(s, slab, k, best, pivot_row);
        if (me == 0)
            pivots[k] = pivot;
    }
    __syncthreads();
}

/* A pivot too small to have a reciprocal is first scaled up, with its column. */
template <typename T>
__device__ void eliminate(const Slab<T> &slab, int k, int width, const T pivot_row[])
{
    constexpr int AT_ONCE = 4;
    const double size = size_of(pivot_row[k]);
    if (size == 0)
        return;
    const bool tiny =
        size < 4 * (sizeof(typename RealOf<T>::type) == sizeof(float) ? FLT_MIN : DBL_MIN);
    T boost;
    assign(boost, number(0x1p60, 0));
    const T inverse = reciprocal(tiny ? pivot_row[k] * boost : pivot_row[k]);
    for (int row = slab.start + static_cast<int>(threadIdx.x); row < slab.end;
         row += static_cast<int>(blockDim.x)) {
        if (row <= k)
            continue;
        const T multiplier = slab(row, k) = (tiny ? slab(row, k) * boost : slab(row, k)) * inverse;
        for (int first = k + 1; first < width; first += AT_ONCE) {
            T values[AT_ONCE];
#pragma unroll
            for (int e = 0; e < AT_ONCE; e++)
                if (first + e < width)
                    values[e] =
                        minus_product(slab(row, first + e), multiplier, pivot_row[first + e]);
#pragma unroll
            for (int e = 0; e < AT_ONCE; e++)
                if (first + e < width)
                    slab(row, first + e) = values[e];
        }
    }
}

/* Makes the strip's interchanges in the panel's other columns, all at once: a thread per moving
 * row. */
template <typename T> __device__ void swap_outside(const Strip<T> &s, const int pivots[])
{
    constexpr int MOVES = 2 * WIDTH, EACH = 4;
    const int at_once = static_cast<int>(blockDim.x) / MOVES * EACH;
    const int move = static_cast<int>(threadIdx.x) % MOVES, step = move % WIDTH;
    const int to = step >= s.width ? 0 : move < WIDTH ? step : pivots[step];
    int from = to;
    for (int k = s.width - 1; k >= 0; k--)
        from = from == k ? pivots[k] : from == pivots[k] ? k : from;
    for (int group = static_cast<int>(blockIdx.x) * at_once; group < s.cols - s.width;
         group += static_cast<int>(gridDim.x) * at_once) {
        T *columns[EACH], values[EACH];
#pragma unroll
        for (int e = 0; e < EACH; e++) {
            const int col = group + static_cast<int>(threadIdx.x) / MOVES * EACH + e;
            columns[e] = col < s.cols - s.width && from != to
                             ? s.panel + s.first + (col < s.first ? col : col + s.width) * s.ld
                             : nullptr;
            values[e] = columns[e] ? columns[e][from] : T();
        }
        __syncthreads();
#pragma unroll
        for (int e = 0; e < EACH; e++)
            if (columns[e])
                columns[e][to] = values[e];
    }
}

/* CACHED says that each thread has one row, which it keeps in shared memory. */
template <typename T, bool CACHED>
__global__ void __launch_bounds__(MOST_THREADS, PER_PROCESSOR) strip_kernel(Strip<T> s)
{
    extern __shared__ double cache[];
    __shared__ T pivot_row[WIDTH];
    __shared__ int pivots[WIDTH];
    const int start = static_cast<int>(blockIdx.x) * s.slab_rows, height = s.rows - s.first;
    const Slab<T> home = {s.panel + s.first + s.first * s.ld + start, s.ld, start,
                          height - start < s.slab_rows ? height : start + s.slab_rows};
    const Slab<T> slab =
        CACHED ? Slab<T>{reinterpret_cast<T *>(cache), s.slab_rows, home.start, home.end} : home;
    const int row = start + static_cast<int>(threadIdx.x);
    for (int col = 0; col < s.width && CACHED && home.has(row); col++)
        slab(row, col) = home(row, col);
    for (int k = 0; k < s.width; k++) {
        choose_pivot(s, slab, k, pivot_row, pivots);
        eliminate(slab, k, s.width, pivot_row);
    }
    for (int col = 0; col < s.width && CACHED && home.has(row); col++)
        home(row, col) = slab(row, col);
    __syncthreads();
    if (blockIdx.x == 0 && row < s.width)
        s.pivots[s.first + row] = s.first + pivots[row] + 1;
    swap_outside(s, pivots);
}

template <typename T> int fit_to_gpu(struct lu_panel *p)
{
    constexpr int OTHER_SHARED_BYTES = 2048;
    int device = 0, processors = 0, shared = 0, each = 0, status = cudaGetDevice(&device);
    if (!status)
        status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (!status)
        status = cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    p->threads = static_cast<int>(
        min64((shared - OTHER_SHARED_BYTES) / LU_STRIP_ROW_BYTES / WARP * WARP, MOST_THREADS));
    const int bytes = p->threads * LU_STRIP_ROW_BYTES;
    if (!status)
        status = cudaFuncSetAttribute(strip_kernel<T, true>,
                                      cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    if (!status)
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, strip_kernel<T, true>,
                                                               p->threads, bytes);
    p->most_blocks = static_cast<int>(
        max64(1, min64(processors * min64(each, PER_PROCESSOR) / CONCURRENT_STRIPS, MOST_BLOCKS)));
    return status;
}

} // namespace

int launch_lu_strip(void *stream, struct lu_panel *p, int64_t first, int64_t width)
{
    return in_precision(p->a.precision, [&](auto zero) {
        using T = decltype(zero);
        const int status = p->most_blocks ? 0 : fit_to_gpu<T>(p);
        if (status)
            return status;
        const int64_t height = p->a.rows - first,
                      slab_rows = round_up(divide_up(height, p->most_blocks), p->threads);
        const Strip<T> strip = {reinterpret_cast<T *>(p->a.data),  p->a.ld,
                                static_cast<int>(p->a.rows),       static_cast<int>(p->a.cols),
                                static_cast<int>(first),           static_cast<int>(width),
                                static_cast<int>(slab_rows),       p->pivots,
                                static_cast<Mailbox *>(p->mailbox)};
        const bool cached = slab_rows == p->threads;
        return launch_sharing(cached ? strip_kernel<T, true> : strip_kernel<T, false>,
                              blocks_for(height, slab_rows), p->threads,
                              cached ? p->threads * LU_STRIP_ROW_BYTES : 0, stream, strip);
    });
}
