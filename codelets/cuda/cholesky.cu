/* A = L L^H for a panel, in one launch. A block of threads takes the next small tile by
 * ticket, in column order, so it waits only for blocks that are running. Tiles are published a
 * chunk of columns at a time: the solves trail the diagonal tile by one chunk, and the updates
 * trail those. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int TILE = 64, CHUNK = 16, CHUNKS = TILE / CHUNK, ROWS = 4, THREADS = TILE / ROWS * CHUNK;

/* Zero between launches. */
struct Progress {
    int tickets, finished_blocks;
    volatile int chunks[CHOLESKY_ROWS / TILE]; /* published in each row of tiles */
};

static_assert(sizeof(Progress) <= COUNTER_BYTES, "the caller allocates it");

template <typename T> struct alignas(16) Chunk {
    T at[CHUNK][TILE + 4];
};

/* A thread keeps ROWS rows of a tile, and one column of each chunk. */
__device__ int own_column()
{
    return static_cast<int>(threadIdx.x) % CHUNK;
}

__device__ int own_row()
{
    return static_cast<int>(threadIdx.x) / CHUNK * ROWS;
}

template <typename T> struct Trapezoid {
    Strided<T> a;
    int rows;

    __device__ bool has(int i, int j) const
    {
        return i < rows && j <= i;
    }

    /* Past its end it is the identity. Other blocks write it, so the nearest cache is passed by. */
    __device__ T get(int i, int j) const
    {
        return has(i, j) ? fresh(a(i, j)) : as_entry<T>(i == j);
    }
};

/* A thread's share of a chunk on its way between global and shared memory, so that accesses
 * coalesce. */
template <typename T> struct Share {
    static constexpr int COUNT = TILE * CHUNK / THREADS;
    int top, left, down, across;
    T values[COUNT];

    __device__ explicit Share(bool down_first, int me)
        : top(down_first ? me % TILE : me / CHUNK), left(down_first ? me / TILE : me % CHUNK),
          down(down_first ? 0 : THREADS / CHUNK), across(down_first ? THREADS / TILE : 0)
    {
    }

    __device__ void load(const Trapezoid<T> &l, int tile_row, int chunk)
    {
#pragma unroll
        for (int e = 0; e < COUNT; e++)
            values[e] = l.get(tile_row * TILE + top + e * down, chunk * CHUNK + left + e * across);
    }

    __device__ void put(Chunk<T> &to) const
    {
#pragma unroll
        for (int e = 0; e < COUNT; e++)
            to.at[left + e * across][top + e * down] = values[e];
    }

    __device__ void store(const Chunk<T> &from, const Trapezoid<T> &l, int tile_row,
                          int chunk) const
    {
#pragma unroll
        for (int e = 0; e < COUNT; e++) {
            const int i = tile_row * TILE + top + e * down, j = chunk * CHUNK + left + e * across;
            if (l.has(i, j))
                l.a(i, j) = from.at[left + e * across][top + e * down];
        }
    }
};

/* Waits until rows i and j of tiles have published the chunk. Returns how many both have. Another
 * barrier must come before the next call. */
__device__ int wait_for(const Progress *progress, int i, int j, int chunk)
{
    __shared__ int published;
    if (threadIdx.x == 0) {
        int least = 0;
        while ((least = min(progress->chunks[i], progress->chunks[j])) <= chunk)
            ;
        __threadfence();
        published = least;
    }
    __syncthreads();
    return published;
}

template <typename T>
__device__ void subtract_product(T (&x)[CHUNKS][ROWS], const Chunk<T> &a, const Chunk<T> &b)
{
#pragma unroll
    for (int k = 0; k < CHUNK; k++)
#pragma unroll
        for (int c = 0; c < CHUNKS; c++)
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                x[c][r] = minus_product(x[c][r], a.at[k][own_row() + r],
                                        conjugate(b.at[k][c * CHUNK + own_column()]));
}

/* Subtracts the multiples of column k of chunk q from the later columns. `factors` has one for each
 * of the tile's. */
template <typename T>
__device__ void eliminate(T (&x)[CHUNKS][ROWS], int q, int k, const T (&column)[ROWS],
                          const T (&factors)[CHUNKS])
{
#pragma unroll
    for (int c = q; c < CHUNKS; c++)
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const T updated = minus_product(x[c][r], column[r], conjugate(factors[c]));
            x[c][r] = c > q || own_column() > k ? updated : own_column() == k ? column[r] : x[c][r];
        }
}

/* A pivot that is not positive stays on the diagonal, and all after it is NaN. */
template <typename T> __device__ void factor_chunk(T (&x)[CHUNKS][ROWS], int q)
{
    __shared__ __align__(16) T columns[2][TILE];
    Real<T> own_pivot = 0;
#pragma unroll 4
    for (int k = 0; k < CHUNK; k++) {
        T *shared = columns[k % 2], column[ROWS], factors[CHUNKS] = {};
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (own_column() == k)
                shared[own_row() + r] = x[q][r];
        __syncthreads();
        const Real<T> pivot = real_part(shared[q * CHUNK + k]),
                      scale = static_cast<Real<T>>(rsqrt(static_cast<double>(pivot)));
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            column[r] = times(scale, shared[own_row() + r]);
#pragma unroll
        for (int c = q; c < CHUNKS; c++)
            factors[c] = times(scale, shared[c * CHUNK + own_column()]);
        eliminate(x, q, k, column, factors);
        own_pivot = own_column() == k ? pivot : own_pivot;
    }
    const T root = as_entry<T>(own_pivot > 0 ? sqrt(own_pivot) : own_pivot);
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        x[q][r] = own_row() + r == q * CHUNK + own_column() ? root : x[q][r];
}

template <typename T> __device__ void solve_chunk(T (&x)[CHUNKS][ROWS], int q, const Chunk<T> &l)
{
    const Real<T> inverse = 1 / real_part(l.at[own_column()][q * CHUNK + own_column()]);
#pragma unroll 4
    for (int k = 0; k < CHUNK; k++) {
        T column[ROWS], factors[CHUNKS] = {};
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            column[r] = from_lane<CHUNK>(times(inverse, x[q][r]), k);
#pragma unroll
        for (int c = q; c < CHUNKS; c++)
            factors[c] = l.at[k][c * CHUNK + own_column()];
        eliminate(x, q, k, column, factors);
    }
}

template <typename T>
__device__ void do_tile(const Trapezoid<T> &l, Progress *progress, int i, int j)
{
    __shared__ Chunk<T> chunks[2];
    Share<T> ours(l.a.down == 1, static_cast<int>(threadIdx.x)), theirs = ours;
    T x[CHUNKS][ROWS];
#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            x[c][r] = l.get(i * TILE + own_row() + r, j * TILE + c * CHUNK + own_column());

    for (int chunk = 0, published = 0; chunk < j * CHUNKS; chunk++) {
        if (chunk == published) {
            published = min(wait_for(progress, i, j, chunk), j * CHUNKS);
            ours.load(l, i, chunk), theirs.load(l, j, chunk);
        }
        __syncthreads();
        ours.put(chunks[0]), theirs.put(chunks[1]);
        __syncthreads();
        if (chunk + 1 < published)
            ours.load(l, i, chunk + 1), theirs.load(l, j, chunk + 1);
        subtract_product(x, chunks[0], chunks[1]);
    }

#pragma unroll
    for (int q = 0; q < CHUNKS; q++) {
        const int chunk = j * CHUNKS + q;
        if (i == j) {
            factor_chunk(x, q);
        } else {
            wait_for(progress, j, j, chunk);
            theirs.load(l, j, chunk);
            theirs.put(chunks[1]);
            __syncthreads();
            solve_chunk(x, q, chunks[1]);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            chunks[0].at[own_column()][own_row() + r] = x[q][r];
        __syncthreads();
        ours.store(chunks[0], l, i, chunk);
        __syncthreads();
        if (threadIdx.x == THREADS - 1) {
            __threadfence();
            progress->chunks[i] = chunk + 1;
        }
    }
}

template <typename T>
__global__ void __launch_bounds__(THREADS)
    cholesky_kernel(Trapezoid<T> l, int tile_rows, int tile_cols, Progress *progress)
{
    __shared__ int ticket;
    for (;;) {
        if (threadIdx.x == 0)
            ticket = atomicAdd(&progress->tickets, 1);
        __syncthreads();
        int below = ticket, j = 0;
        for (; j < tile_cols && below >= tile_rows - j; j++)
            below -= tile_rows - j;
        if (j == tile_cols)
            break;
        do_tile(l, progress, j + below, j);
    }
    if (threadIdx.x > 0)
        return;
    __threadfence();
    if (atomicAdd(&progress->finished_blocks, 1) == static_cast<int>(gridDim.x) - 1) {
        __threadfence();
        progress->tickets = progress->finished_blocks = 0;
        for (int i = 0; i < tile_rows; i++)
            progress->chunks[i] = 0;
    }
}

/* Blocks that share a multiprocessor slow the critical path, which pays only in a tall panel. */
template <typename T> int launch_as(void *stream, struct block a, void *counters)
{
    const int tile_rows = static_cast<int>(divide_up(a.rows, TILE)),
              tile_cols = static_cast<int>(divide_up(a.cols, TILE)),
              tiles = tile_cols * (2 * tile_rows - tile_cols + 1) / 2;
    return launch(cholesky_kernel<T>, blocks_for(tiles, 1, a.rows > a.cols ? 256 : 128), THREADS,
                  stream, Trapezoid<T>{Strided<T>(a), static_cast<int>(a.rows)}, tile_rows,
                  tile_cols, static_cast<Progress *>(counters));
}

} // namespace

int launch_cholesky(void *stream, struct block a, void *counters)
{
    return in_precision(
        a.precision, [&](auto entry) { return launch_as<decltype(entry)>(stream, a, counters); });
}
