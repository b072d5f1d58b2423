/* The passes on both sides of the planes' products: numbers to residues, and sums to numbers. */
#include "codelets/cuda/launch.cuh"

/* Eight threads share a vector, so a warp reads whole sectors whichever way the vectors lie. */
constexpr int THREADS = 256, SHARERS = 8, VECTORS = THREADS / SHARERS, RUN = 16;
static_assert(SHARERS * RUN == PLANE_ALIGNMENT, "a block converts one stretch of each plane");

template <typename Work> static int in_double_precision(bool is_complex, Work work)
{
    return is_complex ? work(Complex<double>()) : work(double());
}

__device__ static struct lengths total(const struct sliced_lengths &l, const struct lengths *of,
                                       int j)
{
    struct lengths sum = {0, 0};
    for (int s = 0; s < l.slices; s++) {
        sum.sum += of[s * l.vectors + j].sum;
        sum.squares += of[s * l.vectors + j].squares;
    }
    return sum;
}

template <typename T, bool CLIPS>
__global__ void __launch_bounds__(THREADS)
    measure_kernel(Strided<T> x, int rows, int slice, struct sliced_lengths all)
{
    const int j = blockIdx.x * VECTORS + threadIdx.x / SHARERS, sharer = threadIdx.x % SHARERS,
              start = blockIdx.y * SLICE_TERMS,
              end = j < all.vectors ? min(rows, start + SLICE_TERMS) : 0;
    const double most = CLIPS && end ? root_mean_square(total(all, all.whole, j), all.terms) : 0;
    struct lengths l = {0, 0};
#pragma unroll 16
    for (int i = start + sharer; i < end; i += SHARERS)
        if (CLIPS)
            add_clipped_length(&l, widened(x(i, j)), most, IS_COMPLEX<T>);
        else
            add_length(&l, widened(x(i, j)));
    l = {sum_in_warp<SHARERS>(l.sum), sum_in_warp<SHARERS>(l.squares)};
    if (sharer == 0 && end)
        (CLIPS ? all.clipped : all.whole)[(slice + blockIdx.y) * all.vectors + j] = l;
}

int launch_measure(void *stream, struct block piece, int slice, bool clips,
                   const struct sliced_lengths *lengths)
{
    const dim3 grid(blocks_for(piece.cols, VECTORS), blocks_for(piece.rows, SLICE_TERMS));
    return in_double_precision(is_complex(piece.precision), [&](auto entry) {
        using T = decltype(entry);
        return launch(clips ? measure_kernel<T, true> : measure_kernel<T, false>, grid, THREADS,
                      stream, Strided<T>(piece), static_cast<int>(piece.rows), slice, *lengths);
    });
}

__global__ void find_units_kernel(const __grid_constant__ struct basis basis,
                                  struct sliced_lengths all, double *units)
{
    const int j = blockIdx.x * THREADS + threadIdx.x;
    if (j < all.vectors)
        units[j] = unit_for(&basis, total(all, all.whole, j),
                            total(all, basis.is_guarded ? all.clipped : all.whole, j), all.terms);
}

int launch_find_units(void *stream, const struct basis *basis, const struct sliced_lengths *lengths,
                      double *units)
{
    return launch(find_units_kernel, blocks_for(lengths->vectors, THREADS), THREADS, stream, *basis,
                  *lengths, units);
}

/* A piece has the terms from `first` to `last`, and writes the planes up to `end`. */
struct Stretch {
    int first, last, end, terms, vectors;
    bool conjugated;
};

/* A thread converts a run of terms, which is one store to each plane unless a piece ends in it. */
template <typename T>
__global__ void __launch_bounds__(THREADS)
    convert_kernel(const __grid_constant__ struct basis basis, Strided<T> x, Stretch s,
                   struct planes out)
{
    const int j = blockIdx.x * VECTORS + threadIdx.x / SHARERS,
              start = (s.first / PLANE_ALIGNMENT + blockIdx.y) * PLANE_ALIGNMENT +
                      threadIdx.x % SHARERS * RUN;
    if (j >= s.vectors || start + RUN <= s.first || start >= s.end || out.units[j] == 0)
        return;
    const double scale = 1 / out.units[j];
    uint64_t parts[RUN][1 + IS_COMPLEX<T>];
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        const int i = start + k;
        const struct number z =
            i >= s.first && i < s.last ? widened(x(i - s.first, j)) : number(0, 0);
        parts[k][0] = biased_integer(z.re, scale);
        if constexpr (IS_COMPLEX<T>)
            parts[k][1] = biased_integer(s.conjugated ? -z.im : z.im, scale);
    }
    for (int p = 0; p < basis.planes; p++) {
        char *to = out.data + j * out.stride + plane_start(&out, p, s.terms) + start;
        uint32_t words[RUN / 4] = {};
#pragma unroll
        for (int k = 0; k < RUN; k++)
            words[k / 4] |= residue_of(&basis.plane[p], parts[k], IS_COMPLEX<T>) << k % 4 * 8;
        if (start >= s.first && start + RUN <= s.end) {
            *reinterpret_cast<uint4 *>(to) = {words[0], words[1], words[2], words[3]};
            continue;
        }
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (start + k >= s.first && start + k < s.end)
                to[k] = static_cast<char>(words[k / 4] >> k % 4 * 8);
    }
}

int launch_convert(void *stream, const struct basis *basis, struct block piece, int64_t first,
                   int64_t terms, const struct planes *out)
{
    const int64_t last = first + piece.rows, end = last == terms ? plane_length(terms) : last;
    const Stretch s = {static_cast<int>(first), static_cast<int>(last),       static_cast<int>(end),
                       static_cast<int>(terms), static_cast<int>(piece.cols), piece.conjugated};
    const dim3 grid(blocks_for(piece.cols, VECTORS),
                    blocks_for(end - first / PLANE_ALIGNMENT * PLANE_ALIGNMENT, PLANE_ALIGNMENT));
    return in_double_precision(basis->is_complex, [&](auto entry) {
        using T = decltype(entry);
        return launch(convert_kernel<T>, grid, THREADS, stream, *basis, Strided<T>(piece), s, *out);
    });
}

template <typename T>
__global__ void __launch_bounds__(THREADS)
    recombine_kernel(const __grid_constant__ struct basis basis,
                     const __grid_constant__ struct residue_product p, int64_t row, int64_t col,
                     Strided<int32_t> sums, int rows)
{
    constexpr int PLANES = IS_COMPLEX<T> ? MOST_PLANES : MOST_REAL_PLANES;
    const int down = blockIdx.x * THREADS + threadIdx.x;
    const int64_t i = row + down, j = col + blockIdx.y;
    if (down >= rows || !is_written(&p, i, j))
        return;
    const struct number old = old_entry(&p, i, j, IS_COMPLEX<T>);
    int32_t given[PLANES];
#pragma unroll
    for (int k = 0; k < PLANES; k++)
        given[k] = k < basis.planes ? sums(down, k * gridDim.y + blockIdx.y) : 0;
    struct wide_sum wide[2] = {};
#pragma unroll
    for (int k = 0; k < PLANES; k++)
        for (int part = 0; part <= IS_COMPLEX<T>; part++)
            add_residue(&wide[part], basis.plane[k].weight[part],
                        residue_of_sum(&basis.plane[k], given[k]));
    update_entry(&p, i, j, number(integer_from(&basis, wide[0]), integer_from(&basis, wide[1])),
                 p.a.units[i] * p.b.units[j], old, IS_COMPLEX<T>);
}

int launch_recombine(void *stream, const struct basis *basis, const struct residue_product *product,
                     int64_t row, int64_t col, struct block sums)
{
    const dim3 grid(blocks_for(sums.rows, THREADS), blocks_for(sums.cols, basis->planes));
    return in_double_precision(basis->is_complex, [&](auto entry) {
        return launch(recombine_kernel<decltype(entry)>, grid, THREADS, stream, *basis, *product,
                      row, col, Strided<int32_t>(sums), static_cast<int>(sums.rows));
    });
}

/* A warp per sum. */
static __global__ void plane_sums_kernel(struct residue_product p, int64_t row, int64_t col,
                                         Strided<int32_t> sums)
{
    const int plane = static_cast<int>(blockIdx.z);
    const int *a = reinterpret_cast<const int *>(p.a.data + (row + blockIdx.x) * p.a.stride +
                                                 plane_start(&p.a, plane, p.terms)),
              *b = reinterpret_cast<const int *>(p.b.data + (col + blockIdx.y) * p.b.stride +
                                                 plane_start(&p.b, plane, p.terms));
    int sum = 0;
    for (int64_t k = threadIdx.x; k < plane_length(p.terms) / 4; k += WARP)
        sum = __dp4a(a[k], b[k], sum);
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    if (threadIdx.x == 0)
        sums(blockIdx.x, plane * gridDim.y + blockIdx.y) = sum;
}

int launch_plane_sums(void *stream, int planes, const struct residue_product *p, int64_t row,
                      int64_t col, struct block sums)
{
    return launch(plane_sums_kernel,
                  dim3(static_cast<unsigned>(sums.rows), blocks_for(sums.cols, planes), planes),
                  WARP, stream, *p, row, col, Strided<int32_t>(sums));
}
