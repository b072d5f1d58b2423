/* The reductions of reduction.h, a block of threads per column or per slab of one. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int THREADS = 128;

__device__ struct accumulator combined_in_block(enum reduction_kind kind, struct accumulator mine)
{
    __shared__ struct accumulator partial[THREADS];
    const unsigned me = threadIdx.x;
    partial[me] = mine;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (me < half)
            partial[me] = combined(kind, partial[me], partial[me + half]);
    }
    return partial[me]; /* the first thread's is the whole */
}

/* The sum of every `step`-th entry of a column, from `first` on. */
struct AnyKind {
    __device__ static struct accumulator sum(const struct reduction &r, int64_t first, int64_t step,
                                             int64_t j)
    {
        struct accumulator sum = accumulator(0, 0, 0);
        for (int64_t i = first; i < r.in.rows; i += step)
            sum = combined(r.kind, sum, contribution(&r, i, j));
        return sum;
    }
};

/* SIZES and LARGEST stand before most factorizations, so they have loads that can be under way
 * together. */
template <typename T, reduction_kind KIND> struct Quick {
    __device__ static auto sum(const struct reduction &r, int64_t first, int64_t step, int64_t j)
    {
        constexpr int AT_ONCE = 8;
        const T *entries = reinterpret_cast<const T *>(r.in.data);
        struct accumulator sum = accumulator(0, 0, 0);
        for (; first < r.in.rows; first += AT_ONCE * step) {
            T x[AT_ONCE];
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++) {
                const int64_t i = first + k * step;
                x[k] = i < r.in.rows && is_in_region(&r.region, i, j)
                           ? entries[entry_index(&r.in, i, j)]
                           : T();
            }
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++) {
                const int64_t i = first + k * step;
                const struct number z = as_region_says(&r.region, i, j, widened(x[k]));
                if constexpr (KIND == SIZES)
                    sum = combined(SIZES, sum, sizes_of(z));
                else if ((!(modulus(z) <= sum.word[0]) || sum.word[1] == 0) && i < r.in.rows &&
                         is_in_region(&r.region, i, j))
                    sum =
                        combined(LARGEST, sum,
                                 accumulator(modulus(z), static_cast<double>(r.region.row + i + 1),
                                             static_cast<double>(r.region.col + j + 1)));
            }
        }
        return sum;
    }
};

template <typename Kind>
__global__ void __launch_bounds__(THREADS)
    reduce_kernel(struct reduction r, struct accumulator *parts)
{
    const struct accumulator sum = combined_in_block(
        r.kind, Kind::sum(r, blockIdx.y * THREADS + threadIdx.x, gridDim.y * THREADS, blockIdx.x));
    if (threadIdx.x == 0 && parts)
        parts[blockIdx.x * gridDim.y + blockIdx.y] = sum;
    else if (threadIdx.x == 0)
        accumulate(&r, blockIdx.x, sum);
}

/* The columns of a transposed block lie side by side in memory, so a thread takes a slab of one. */
template <typename Kind>
__global__ void __launch_bounds__(THREADS)
    across_kernel(struct reduction r, struct accumulator *parts)
{
    const int64_t j = blockIdx.x * int64_t{THREADS} + threadIdx.x;
    if (j >= r.out.cols)
        return;
    const struct accumulator sum = Kind::sum(r, blockIdx.y, gridDim.y, j);
    if (parts)
        parts[j * gridDim.y + blockIdx.y] = sum;
    else
        accumulate(&r, j, sum);
}

__global__ void __launch_bounds__(THREADS)
    slabs_kernel(struct reduction r, unsigned slabs, const struct accumulator *parts)
{
    struct accumulator sum = accumulator(0, 0, 0);
    for (unsigned k = threadIdx.x; k < slabs; k += THREADS)
        sum = combined(r.kind, sum, parts[blockIdx.x * slabs + k]);
    sum = combined_in_block(r.kind, sum);
    if (threadIdx.x == 0)
        accumulate(&r, blockIdx.x, sum);
}

} // namespace

static bool goes_across(const struct reduction *r)
{
    return r->in.transposed && r->out.cols >= THREADS;
}

/* A few long columns would leave most of the GPU idle. */
int reduction_slabs(const struct reduction *r)
{
    constexpr int64_t SHORTEST_SLAB = 4096, SHORTEST_ACROSS = 32, BLOCKS = 2048;
    const int64_t slabs = goes_across(r)
                              ? min64(r->in.rows / SHORTEST_ACROSS, BLOCKS * THREADS / r->out.cols)
                              : min64(r->in.rows / SHORTEST_SLAB, BLOCKS / r->out.cols);
    return slabs > 3 ? static_cast<int>(slabs) : 1;
}

int launch_reduce(void *stream, const struct reduction *r, void *parts)
{
    const unsigned columns = static_cast<unsigned>(r->out.cols), slabs = reduction_slabs(r);
    const auto launch_for = [&](auto kind) {
        using Kind = decltype(kind);
        return launch(goes_across(r) ? across_kernel<Kind> : reduce_kernel<Kind>,
                      dim3(goes_across(r) ? blocks_for(columns, THREADS) : columns, slabs), THREADS,
                      stream, *r, static_cast<struct accumulator *>(parts));
    };
    const bool is_quick = (r->kind == SIZES || r->kind == LARGEST) && !r->merges &&
                          r->region.diagonal != UNIT_DIAGONAL && !is_integer(r->in.precision);
    const int status =
        !is_quick ? launch_for(AnyKind()) : in_precision(r->in.precision, [&](auto zero) {
            using T = decltype(zero);
            return r->kind == SIZES ? launch_for(Quick<T, SIZES>())
                                    : launch_for(Quick<T, LARGEST>());
        });
    return status || !parts ? status
                            : launch(slabs_kernel, columns, THREADS, stream, *r, slabs,
                                     static_cast<const struct accumulator *>(parts));
}
