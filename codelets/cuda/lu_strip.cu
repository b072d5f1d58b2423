/* The base case of getrf: a narrow strip of a panel, with partial pivoting. Each block of threads
 * owns a slab of rows. Per column the blocks post their best row, meet, and all pick the same
 * winner. */
#include "codelets/cuda/launch.cuh"

#include <float.h>

namespace
{

constexpr int THREADS = 256, WARP = 32, WIDTH = LU_STRIP_WIDTH, MOST_BLOCKS = THREADS;

/* The blocks wait for each other, so all must be resident at once, even beside the strips of this
 * many streams. */
constexpr int CONCURRENT_STRIPS = 3;

template <typename T> struct RealOf {
    using type = T;
};

template <typename Real> struct RealOf<Complex<Real>> {
    using type = Real;
};

struct Candidate {
    double size; /* BLAS's |re| + |im|; NaN counts as infinite, so that it shows in the factors */
    int row;
};

/* Read and written as volatile, because other multiprocessors do the same. */
struct Letter {
    double size, entries[2 * WIDTH];
    int row;
};

struct Mailbox {
    unsigned arrivals;
    Letter letters[2][MOST_BLOCKS + 1]; /* the last is the diagonal's row */
};

static_assert(sizeof(Mailbox) <= LU_MAILBOX_BYTES, "the caller allocates it");

template <typename T> struct Strip {
    T *panel;
    int64_t ld;
    int rows, cols; /* of the panel */
    int first, width, slab_rows;
    int *pivots;
    Mailbox *mailbox;
    unsigned arrivals; /* before this launch */
};

template <typename Real> __device__ struct number widened(Real x)
{
    return number(x, 0);
}

template <typename Real> __device__ struct number widened(Complex<Real> x)
{
    return number(x.re, x.im);
}

template <typename T> __device__ double size_of(T x)
{
    const double size = fabs(widened(x).re) + fabs(widened(x).im);
    return size != size ? INFINITY : size;
}

__device__ Candidate better(Candidate a, Candidate b)
{
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

/* Every thread gets the best of all. Two calls must have a barrier between them. */
__device__ Candidate best_in_block(Candidate mine)
{
    __shared__ Candidate of_warp[THREADS / WARP];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        mine = better(mine, {__shfl_xor_sync(~0U, mine.size, distance),
                             __shfl_xor_sync(~0U, mine.row, distance)});
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = mine;
    __syncthreads();
    for (const Candidate other : of_warp)
        mine = better(mine, other);
    return mine;
}

__device__ void meet(unsigned *arrivals, unsigned awaited)
{
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrivals, 1U);
        while (static_cast<int>(*static_cast<volatile unsigned *>(arrivals) - awaited) < 0)
            ;
        __threadfence();
    }
    __syncthreads();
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

template <typename T> __device__ void post(volatile Letter &letter, T entry)
{
    letter.entries[2 * threadIdx.x] = widened(entry).re;
    letter.entries[2 * threadIdx.x + 1] = widened(entry).im;
}

template <typename T> __device__ T collect(const volatile Letter &letter)
{
    T entry;
    assign(entry, number(letter.entries[2 * threadIdx.x], letter.entries[2 * threadIdx.x + 1]));
    return entry;
}

/* Finds column k's pivot, swaps its row with row k and leaves that in `pivot_row`. Returns its
 * index. */
template <typename T>
__device__ int choose_pivot(const Strip<T> &s, const Slab<T> &slab, int k, T pivot_row[])
{
    const int me = static_cast<int>(threadIdx.x);
    volatile Letter *letters = s.mailbox->letters[k % 2];
    Candidate best = {-1, INT32_MAX};
    for (int row = slab.start + me; row < slab.end; row += THREADS)
        best = row < k ? best : better(best, {size_of(slab(row, k)), row});
    best = best_in_block(best);
    if (me == 0) {
        letters[blockIdx.x].size = best.size;
        letters[blockIdx.x].row = best.row;
    }
    if (me < s.width && slab.has(best.row))
        post(letters[blockIdx.x], slab(best.row, me));
    if (me < s.width && slab.has(k))
        post(letters[MOST_BLOCKS], slab(k, me));
    meet(&s.mailbox->arrivals, s.arrivals + (k + 1) * gridDim.x);
    best = best_in_block(threadIdx.x < gridDim.x ? Candidate{letters[me].size, letters[me].row}
                                                 : Candidate{-1, INT32_MAX});
    if (me < s.width) {
        pivot_row[me] = collect<T>(letters[best.row / s.slab_rows]);
        if (slab.has(best.row))
            slab(best.row, me) = collect<T>(letters[MOST_BLOCKS]);
        if (slab.has(k))
            slab(k, me) = pivot_row[me];
    }
    __syncthreads();
    return best.row;
}

/* A pivot too small to have a reciprocal is first scaled up, with its column. */
template <typename T>
__device__ void eliminate(const Slab<T> &slab, int k, int width, const T pivot_row[])
{
    const double size = size_of(pivot_row[k]);
    if (size == 0)
        return;
    const bool tiny =
        size < 4 * (sizeof(typename RealOf<T>::type) == sizeof(float) ? FLT_MIN : DBL_MIN);
    T boost;
    assign(boost, number(0x1p60, 0));
    const T inverse = reciprocal(tiny ? pivot_row[k] * boost : pivot_row[k]);
    for (int row = slab.start + static_cast<int>(threadIdx.x); row < slab.end; row += THREADS) {
        if (row <= k)
            continue;
        const T multiplier = slab(row, k) = (tiny ? slab(row, k) * boost : slab(row, k)) * inverse;
        for (int col = k + 1; col < width; col++)
            slab(row, col) = minus_product(slab(row, col), multiplier, pivot_row[col]);
    }
}

/* Makes the strip's interchanges in the panel's other columns, all at once: a thread per moving
 * row. */
template <typename T> __device__ void swap_outside(const Strip<T> &s, const int pivots[])
{
    constexpr int MOVES = 2 * WIDTH, EACH = 4, GROUP = THREADS / MOVES * EACH;
    const int move = static_cast<int>(threadIdx.x) % MOVES, step = move % WIDTH;
    const int to = step >= s.width ? 0 : move < WIDTH ? step : pivots[step];
    int from = to;
    for (int k = s.width - 1; k >= 0; k--)
        from = from == k ? pivots[k] : from == pivots[k] ? k : from;
    for (int group = static_cast<int>(blockIdx.x) * GROUP; group < s.cols - s.width;
         group += static_cast<int>(gridDim.x) * GROUP) {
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

template <typename T> __global__ void __launch_bounds__(THREADS, 4) strip_kernel(Strip<T> s)
{
    __shared__ T cache[THREADS * LU_STRIP_COLUMNS(sizeof(T))], pivot_row[WIDTH];
    __shared__ int pivots[WIDTH];
    const int start = static_cast<int>(blockIdx.x) * s.slab_rows, height = s.rows - s.first;
    const Slab<T> home = {s.panel + s.first + s.first * s.ld + start, s.ld, start,
                          height - start < s.slab_rows ? height : start + s.slab_rows};
    const bool cached = s.slab_rows == THREADS;
    const Slab<T> slab = cached ? Slab<T>{cache, THREADS, home.start, home.end} : home;
    const int row = start + static_cast<int>(threadIdx.x);
    for (int col = 0; col < s.width && cached && home.has(row); col++)
        slab(row, col) = home(row, col);
    for (int k = 0; k < s.width; k++) {
        const int pivot = choose_pivot(s, slab, k, pivot_row);
        if (threadIdx.x == 0)
            pivots[k] = pivot;
        eliminate(slab, k, s.width, pivot_row);
    }
    for (int col = 0; col < s.width && cached && home.has(row); col++)
        home(row, col) = slab(row, col);
    __syncthreads();
    if (blockIdx.x == 0 && row < s.width)
        s.pivots[s.first + row] = s.first + pivots[row] + 1;
    swap_outside(s, pivots);
}

template <typename T> int count_blocks(int *blocks)
{
    int device = 0, processors = 0, each = 0, status = cudaGetDevice(&device);
    if (!status)
        status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (!status)
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, strip_kernel<T>, THREADS, 0);
    *blocks = static_cast<int>(max64(1, min64(processors * each / CONCURRENT_STRIPS, MOST_BLOCKS)));
    return status;
}

} // namespace

int launch_lu_strip(void *stream, struct lu_panel *p, int64_t first, int64_t width)
{
    return in_precision(p->a.precision, [&](auto zero) {
        using T = decltype(zero);
        const int status = p->most_blocks ? 0 : count_blocks<T>(&p->most_blocks);
        const int64_t height = p->a.rows - first,
                      slab_rows = round_up(divide_up(height, p->most_blocks), THREADS);
        const unsigned blocks = blocks_for(height, slab_rows);
        const Strip<T> strip = {reinterpret_cast<T *>(p->a.data),
                                p->a.ld,
                                static_cast<int>(p->a.rows),
                                static_cast<int>(p->a.cols),
                                static_cast<int>(first),
                                static_cast<int>(width),
                                static_cast<int>(slab_rows),
                                p->pivots,
                                static_cast<Mailbox *>(p->mailbox),
                                p->arrivals};
        p->arrivals += blocks * static_cast<unsigned>(width);
        return status ? status : launch(strip_kernel<T>, blocks, THREADS, stream, strip);
    });
}
