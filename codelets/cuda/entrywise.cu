/* The operations of entry_rules.h, a thread per entry. */
#include "codelets/cuda/launch.cuh"

namespace
{

/* A block of threads covers squares of the output, so a transposed input is read in whole lines
 * too. */
constexpr int SIDE = 32, LINES_AT_ONCE = 8, MOST_BLOCKS_ACROSS = 65535;

__global__ void __launch_bounds__(SIDE *LINES_AT_ONCE)
    entrywise_kernel(struct entrywise e, int64_t length, int64_t lines)
{
    const int64_t k = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
    for (int64_t first = blockIdx.y * int64_t{SIDE}; first < lines && k < length;
         first += gridDim.y * int64_t{SIDE})
        for (int64_t line = first + threadIdx.y; line < first + SIDE && line < lines;
             line += blockDim.y)
            entrywise_apply(&e, e.out.transposed ? line : k, e.out.transposed ? k : line);
}

template <typename T> __device__ void convert(T from, T &to)
{
    to = from;
}

template <typename From, typename To> __device__ void convert(From from, To &to)
{
    assign(to, widened(from));
}

/* The same for a copy of whole entries, whose loads can be under way together. */
template <typename From, typename To = From>
__global__ void __launch_bounds__(SIDE *LINES_AT_ONCE)
    copy_kernel(struct entrywise e, int64_t length, int64_t lines)
{
    constexpr int EACH = SIDE / LINES_AT_ONCE;
    const int64_t k = blockIdx.x * int64_t{SIDE} + threadIdx.x;
    const bool turns = e.in.transposed != e.out.transposed;
    for (int64_t first = blockIdx.y * int64_t{SIDE} + threadIdx.y * EACH;
         first < lines && k < length; first += gridDim.y * int64_t{SIDE}) {
        const From *from = reinterpret_cast<const From *>(e.in.data) +
                           (turns ? first + k * e.in.ld : k + first * e.in.ld);
        To *to = reinterpret_cast<To *>(e.out.data) + k + first * e.out.ld;
        const auto is_copied = [&](int64_t line) {
            return line < lines && (e.rule.region.uplo == GENERAL ||
                                    is_in_region(&e.rule.region, e.out.transposed ? line : k,
                                                 e.out.transposed ? k : line));
        };
        From entries[EACH] = {};
#pragma unroll
        for (int d = 0; d < EACH; d++)
            if (is_copied(first + d))
                entries[d] = from[d * (turns ? 1 : e.in.ld)];
#pragma unroll
        for (int d = 0; d < EACH; d++)
            if (is_copied(first + d))
                convert(entries[d], to[d * e.out.ld]);
    }
}

decltype(&entrywise_kernel) quickest_kernel(const struct entrywise *e)
{
    const enum precision from = e->in.precision, to = e->out.precision;
    if (e->rule.operation != ENTRY_COPY || e->flag || e->rule.region.diagonal != WITH_DIAGONAL ||
        e->in.conjugated != e->out.conjugated)
        return entrywise_kernel;
    if (from != to)
        return from == DOUBLE && to == FLOAT ? copy_kernel<double, float>
               : from == COMPLEX_DOUBLE && to == COMPLEX_FLOAT
                   ? copy_kernel<Complex<double>, Complex<float>>
                   : entrywise_kernel;
    return entry_size(to) == 4    ? copy_kernel<float>
           : to == COMPLEX_DOUBLE ? copy_kernel<Complex<double>>
           : to == COMPLEX_FLOAT  ? copy_kernel<Complex<float>>
                                  : copy_kernel<double>;
}

__global__ void batch_kernel(struct entrywise first, struct batch batch)
{
    const int64_t rows = first.out.rows, size = rows * first.out.cols;
    for (int64_t k = blockIdx.x * int64_t{blockDim.x} + threadIdx.x; k < size * batch.count;
         k += gridDim.x * int64_t{blockDim.x}) {
        const struct entrywise e = member_of_batch(first, &batch, k / size);
        entrywise_apply(&e, k % rows, k % size / rows);
    }
}

__global__ void check_diagonal_kernel(struct diagonal_check check, int order, int64_t *info)
{
    __shared__ int first;
    if (threadIdx.x == 0)
        first = order;
    __syncthreads();
    for (int k = static_cast<int>(threadIdx.x); k < order; k += static_cast<int>(blockDim.x))
        if (is_defective(&check, k))
            atomicMin(&first, k);
    __syncthreads();
    if (threadIdx.x == 0 && first < order)
        *info = check.offset + first + 1;
}

__global__ void trti2_kernel(struct block l, enum diag diag, struct block inverse)
{
    invert_column(&l, diag, &inverse, threadIdx.x);
}

/* A block of threads per column. */
__global__ void latrs_kernel(struct guarded_solve solve)
{
    solve_guarded_column(&solve, blockIdx.x, static_cast<int>(threadIdx.x),
                         static_cast<int>(blockDim.x));
}

} // namespace

int launch_latrs(void *stream, const struct guarded_solve *solve)
{
    return launch(latrs_kernel, static_cast<unsigned>(solve->x.cols),
                  WARP * blocks_for(solve->a.rows, 4 * WARP, 8), stream, *solve);
}

int launch_entrywise(void *stream, const struct entrywise *e)
{
    const int64_t length = e->out.transposed ? e->out.cols : e->out.rows;
    const int64_t lines = e->out.transposed ? e->out.rows : e->out.cols;
    const int at_once = lines < LINES_AT_ONCE / 2 ? 1 : LINES_AT_ONCE,
              along = SIDE * LINES_AT_ONCE / at_once;
    return launch(at_once > 1 ? quickest_kernel(e) : entrywise_kernel,
                  dim3(blocks_for(length, along), blocks_for(lines, SIDE, MOST_BLOCKS_ACROSS)),
                  dim3(along, at_once), stream, *e, length, lines);
}

int launch_entrywise_batch(void *stream, const struct entrywise *first, const struct batch *batch)
{
    return launch(batch_kernel,
                  blocks_for(first->out.rows * first->out.cols * batch->count, 256, 1 << 20), 256,
                  stream, *first, *batch);
}

int launch_trti2(void *stream, enum diag diag, struct block l, struct block inverse)
{
    return launch(trti2_kernel, 1, static_cast<unsigned>(l.rows), stream, l, diag, inverse);
}

int launch_check_diagonal(void *stream, const struct diagonal_check *check, int64_t *info)
{
    return launch(check_diagonal_kernel, 1, 256, stream, *check,
                  static_cast<int>(min64(check->a.rows, check->a.cols)), info);
}
