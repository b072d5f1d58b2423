/* A pass over vectors. Each thread runs the program on ROWS rows at once. The block that ends last
 * adds up all blocks' sums, in a fixed order, and takes the scalar step. */
#include "codelets/cuda/sparse_rows.cuh"

namespace
{

constexpr int THREADS = SPARSE_THREADS, WARPS = THREADS / WARP, BLOCKS_PER_MULTIPROCESSOR = 4;

template <typename T> struct SumOf {
    using type = double;
};

template <typename Real> struct SumOf<Complex<Real>> {
    using type = Complex<double>;
};

template <typename T, int ROWS> struct Machine {
    using Sum = typename SumOf<T>::type;
    const struct vector_pass &pass;
    Sum *sums;   /* the warp's next */
    int64_t row; /* the thread's first */
    T value[ROWS];

    __device__ bool has(int r) const
    {
        return row + r * THREADS < pass.vectors.rows;
    }

    __device__ T *column(int j) const
    {
        return reinterpret_cast<T *>(pass.vectors.data) + row + j * pass.vectors.ld;
    }

    __device__ void read(int j, T (&entries)[ROWS]) const
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            entries[r] = has(r) ? column(j)[r * THREADS] : T{};
    }

    __device__ void add_sum(Sum mine)
    {
        mine = sum_in_warp(mine);
        if (threadIdx.x % WARP == 0)
            *sums = *sums + mine;
        sums++;
    }

    __device__ void dot(const T (&entries)[ROWS])
    {
        Sum sum = {};
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (has(r))
                sum = plus_product(sum, converted<Sum>(conjugate(entries[r])),
                                   converted<Sum>(value[r]));
        add_sum(sum);
    }

    __device__ void safe_norm()
    {
        struct accumulator sum = accumulator(0, 0, 0);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (has(r))
                sum = combined(SQUARES, sum, squares_of(widened(value[r])));
#pragma unroll
        for (int w = 0; w < ACCUMULATOR_WORDS; w++)
            add_sum(narrowed<Sum>(number(sum.word[w], 0)));
    }

    __device__ void combine(const struct instruction &x)
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            value[r] = x.opcode == LOAD ? T{} : value[r];
#pragma unroll 2
        for (int k = 0; k < x.count; k++) {
            T entries[ROWS];
            read(x.column + k, entries);
            const T c = narrowed<T>(coefficient_of(&pass, &x, k));
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                value[r] = plus_product(value[r], c, entries[r]);
        }
    }

    __device__ void execute(const struct instruction &x)
    {
        T entries[ROWS];
        switch (x.opcode) {
        case LOAD:
        case ADD:
            combine(x);
            break;
        case MULTIPLY:
            read(x.column, entries);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                value[r] = value[r] * entries[r];
            break;
        case RANDOMIZE:
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                value[r] = narrowed<T>(random_value(pass.first_row + row + r * THREADS, x.count));
            break;
        case STORE:
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (has(r))
                    column(x.column)[r * THREADS] = value[r];
            break;
        case DOT:
            for (int k = 0; k < x.count; k++) {
                read(x.column + k, entries);
                dot(entries);
            }
            break;
        case SQUARE_NORM:
            dot(value);
            break;
        default:
            safe_norm();
        }
    }
};

__device__ __noinline__ void step_after(const struct vector_pass &pass)
{
    take_step(&pass.step, pass.state, pass.table);
}

template <typename Sum>
__device__ void conclude(const struct vector_pass &pass, const Sum sums[WARPS][MOST_SUMS])
{
    __shared__ bool is_last;
    const unsigned me = threadIdx.x, count = pass.program.sum_count;
    Sum *tally = reinterpret_cast<Sum *>(pass.tally + 2);
    __syncthreads();
    if (me < count) {
        Sum sum = {};
        for (int w = 0; w < WARPS; w++)
            sum = sum + sums[w][me];
        tally[me * gridDim.x + blockIdx.x] = sum;
        __threadfence();
    }
    __syncthreads();
    if (me == 0) /* the last one leaves the counter at zero */
        is_last =
            atomicInc(reinterpret_cast<unsigned *>(pass.tally), gridDim.x - 1) == gridDim.x - 1;
    __syncthreads();
    if (!is_last)
        return;
    __threadfence();
    for (unsigned k = me / WARP; k < count; k += WARPS) {
        Sum sum = {};
#pragma unroll 8
        for (unsigned block = me % WARP; block < gridDim.x; block += WARP)
            sum = sum + fresh(tally[k * gridDim.x + block]);
        sum = sum_in_warp(sum);
        if (me % WARP == 0)
            pass.sums[pass.program.first_sum + k] = widened(sum);
        if (me % WARP == 0 && pass.remainders)
            pass.remainders[pass.program.first_sum + k] = number(0, 0);
    }
    __syncthreads();
    if (me == 0)
        step_after(pass);
}

template <typename T, int ROWS>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_MULTIPROCESSOR)
    pass_kernel(const __grid_constant__ struct vector_pass pass)
{
    using Sum = typename SumOf<T>::type;
    __shared__ Sum sums[WARPS][MOST_SUMS];
    static_assert(MOST_SUMS == WARP, "each thread clears one");
    sums[threadIdx.x / WARP][threadIdx.x % WARP] = Sum{};
    __syncwarp();
    follow_last_kernel();
    if (is_stopped(pass.product.guard))
        return;
    for (int64_t first = blockIdx.x * int64_t{THREADS * ROWS}; first < pass.vectors.rows;
         first += gridDim.x * int64_t{THREADS * ROWS}) {
        Machine<T, ROWS> m = {pass, sums[threadIdx.x / WARP], first + threadIdx.x, {}};
        if (pass.product.a.index) {
            multiply_slices<ROWS, ENTRIES_AT_ONCE<T> / ROWS>(Factors<T>(pass.product, 0), m.row,
                                                             pass.vectors.rows, m.value);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                m.value[r] = narrowed<T>(pass.product.alpha) * m.value[r];
        }
        for (int k = 0; k < pass.program.length; k++)
            m.execute(pass.program.code[k]);
    }
    if (pass.program.sum_count > 0)
        conclude(pass, sums);
}

__global__ void scalar_kernel(struct scalar_work work)
{
    do_scalar_work(&work);
}

} // namespace

/* Code for an older GPU would not wait for the last kernel. */
bool can_launch_early(void)
{
    cudaFuncAttributes attributes = {};
    return cudaFuncGetAttributes(&attributes, pass_kernel<double, 1>) == cudaSuccess &&
           attributes.ptxVersion >= 90;
}

/* Few rows go fastest with a thread each. */
int launch_vector_pass(void *stream, int multiprocessors, bool early,
                       const struct vector_pass *pass)
{
    const int64_t most = min64(BLOCKS_PER_MULTIPROCESSOR * multiprocessors, TALLY_BLOCKS),
                  rows = max64(1, pass->vectors.rows);
    return in_precision(pass->vectors.precision, [&](auto entry) {
        using T = decltype(entry);
        constexpr int ROWS = ENTRIES_AT_ONCE<T> / 2;
        return rows <= most * THREADS
                   ? launch_early(pass_kernel<T, 1>, blocks_for(rows, THREADS), THREADS, early,
                                  stream, *pass)
                   : launch_early(pass_kernel<T, ROWS>, blocks_for(rows, THREADS * ROWS, most),
                                  THREADS, early, stream, *pass);
    });
}

int launch_scalar_work(void *stream, const struct scalar_work *work)
{
    return launch(scalar_kernel, 1, 1, stream, *work);
}
