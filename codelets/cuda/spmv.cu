/* The sparse product. Slices have a thread per row. CSR has a block of threads per chunk, so that
 * no row is too long. Neighbouring blocks take the same entries for each column of X. */
#include "codelets/cuda/sparse_rows.cuh"

namespace
{

constexpr int THREADS = SPARSE_THREADS, LONG_ROW = 24;

template <typename T> __device__ T &result(const struct sparse_product &p, int64_t i, int64_t j)
{
    return reinterpret_cast<T *>(p.y.data)[i + j * p.y.ld];
}

template <typename T>
__device__ void deliver(const struct sparse_product &p, int64_t i, int64_t j, T sum)
{
    T &y = result<T>(p, i, j);
    sum = narrowed<T>(p.alpha) * sum;
    y = p.beta.re == 0 && p.beta.im == 0 ? sum : plus_product(sum, narrowed<T>(p.beta), y);
}

template <typename T>
__global__ void __launch_bounds__(THREADS, 4)
    slices_kernel(struct sparse_product p, unsigned columns)
{
    const int64_t i = blockIdx.x / columns * int64_t{THREADS} + threadIdx.x,
                  j = blockIdx.x % columns;
    T sum[1];
    multiply_slices<1, ENTRIES_AT_ONCE<T>>(Factors<T>(p, j), i, p.y.rows, sum);
    if (i < p.y.rows)
        deliver(p, i, j, sum[0]);
}

/* Each lane's own terms; the whole warp helps with long ones. */
template <typename T> __device__ T sum_of_terms(const T terms[], int first, int end)
{
    const int lane = static_cast<int>(threadIdx.x) % WARP;
    T sum = {};
    for (int k = first; k < end && end - first <= LONG_ROW; k++)
        sum = sum + terms[k];
    for (unsigned left = __ballot_sync(~0U, end - first > LONG_ROW); left; left &= left - 1) {
        const int owner = __ffs(static_cast<int>(left)) - 1, last = from_lane(end, owner);
        T part = {};
        for (int k = from_lane(first, owner) + lane; k < last; k += WARP)
            part = part + terms[k];
        part = sum_in_warp(part);
        sum = lane == owner ? part : sum;
    }
    return sum;
}

/* A chunk delivers the rows that end in it, and leaves its part of the next as a carry. */
template <typename T>
__global__ void __launch_bounds__(THREADS)
    chunks_kernel(struct sparse_product p, unsigned columns, T *carries)
{
    constexpr int DEPTH = ENTRIES_AT_ONCE<T>;
    __shared__ T terms[CHUNK_STEPS];
    follow_last_kernel();
    if (is_stopped(p.guard))
        return;
    const int chunk = static_cast<int>(blockIdx.x / columns),
              j = static_cast<int>(blockIdx.x % columns), me = static_cast<int>(threadIdx.x);
    const Factors<T> f(p, j);
    const int first_row = f.starts[p.a.shape.chunks_at + chunk],
              last_row = f.starts[p.a.shape.chunks_at + chunk + 1];
    const int first = chunk * CHUNK_STEPS - first_row,
              count =
                  min((chunk + 1) * CHUNK_STEPS - last_row, static_cast<int>(p.a.shape.entries)) -
                  first;
    /* The threads take their entries in rotation, so that a warp's lie in whole lines. */
    const int rotation = first % WARP;
    for (int done = 0; done < min(count + rotation, CHUNK_STEPS); done += DEPTH * THREADS) {
        const auto place = [&](int e) {
            return (done + me + e * THREADS - rotation) & (CHUNK_STEPS - 1);
        };
        int cols[DEPTH];
        T values[DEPTH];
#pragma unroll
        for (int e = 0; e < DEPTH; e++) {
            cols[e] = f.column(first + place(e), place(e) < count);
            values[e] = f.value(first + place(e), place(e) < count);
        }
#pragma unroll
        for (int e = 0; e < DEPTH; e++)
            terms[place(e)] = values[e] * f.operand(cols[e]);
    }
    __syncthreads();
    for (int i = first_row + me; i - me % WARP <= last_row; i += THREADS) {
        const T sum = sum_of_terms(terms, i <= last_row ? max(f.starts[i] - first, 0) : 0,
                                   i < last_row    ? f.starts[i + 1] - first
                                   : i == last_row ? count
                                                   : 0);
        if (i < last_row)
            deliver(p, i, j, sum);
        else if (i == last_row)
            carries[j * int64_t{gridDim.x / columns} + chunk] = sum;
    }
}

/* A thread for each chunk. That of the first which carries into a row adds all such carries. The
 * matrix is read early, since the chunks' kernel does not write it. */
template <typename T>
__global__ void __launch_bounds__(THREADS)
    carries_kernel(struct sparse_product p, unsigned columns, int chunks, const T *carries)
{
    const int chunk = static_cast<int>(blockIdx.x / columns * THREADS + threadIdx.x);
    const int64_t j = blockIdx.x % columns;
    const int32_t *starts = p.a.index, *last_rows = starts + p.a.shape.chunks_at + 1;
    const int64_t row = chunk < chunks ? last_rows[chunk] : p.y.rows;
    const bool leads = row < p.y.rows && (chunk == 0 || last_rows[chunk - 1] != row);
    const int end = leads ? static_cast<int>((row + starts[row + 1]) / CHUNK_STEPS) : chunk;
    follow_last_kernel();
    if (is_stopped(p.guard))
        return;
    const T sum = sum_of_terms(carries + j * chunks, chunk, end);
    if (leads)
        result<T>(p, row, j) = plus_product(result<T>(p, row, j), narrowed<T>(p.alpha), sum);
}

__global__ void __launch_bounds__(THREADS) indexed_kernel(struct indexed_copy copy)
{
    const int64_t k = blockIdx.x * int64_t{THREADS} + threadIdx.x;
    for (int64_t j = 0; j < copy.packed.cols && k < copy.packed.rows; j++)
        copy_indexed(&copy, k, j);
}

} // namespace

int launch_spmv(void *stream, bool early, const struct sparse_product *p, void *carries)
{
    const unsigned columns = static_cast<unsigned>(p->y.cols);
    const int chunks = static_cast<int>(count_chunks(p->y.rows, p->a.shape.entries));
    return in_precision(p->y.precision, [&](auto entry) {
        using T = decltype(entry);
        if (p->a.shape.sliced)
            return launch(slices_kernel<T>, blocks_for(p->y.rows, THREADS) * columns, THREADS,
                          stream, *p, columns);
        const int status = launch(chunks_kernel<T>, chunks * columns, THREADS, stream, *p, columns,
                                  static_cast<T *>(carries));
        return status || chunks == 1
                   ? status
                   : launch_early(carries_kernel<T>, blocks_for(chunks, THREADS) * columns, THREADS,
                                  early, stream, *p, columns, chunks,
                                  static_cast<const T *>(carries));
    });
}

int launch_copy_indexed(void *stream, const struct indexed_copy *copy)
{
    return launch(indexed_kernel, blocks_for(copy->packed.rows, THREADS), THREADS, stream, *copy);
}
