#include "codelets/cuda/blocked/copies.cuh"

namespace
{

__device__ bool is_in(enum uplo part, int i, int j)
{
    return part == GENERAL || (part == LOWER ? i >= j : i <= j);
}

template <typename T>
__global__ void __launch_bounds__(LINE_THREADS)
    measure_kernel(members given, enum uplo part, members sizes, Notes *notes)
{
    follow_last_kernel();
    const Matrix<T> a(given);
    const int i = own_line(), end = i >= given.rows ? 0 : part == LOWER ? i + 1 : given.cols;
    Real<T> most = 0;
#pragma unroll 4
    for (int j = own_thread() / LINES; j < end; j += ALONG) {
        const T z = part == LOWER && i == j ? without_imaginary_part(a(i, j)) : a(i, j);
        most = is_finite_entry(z) ? fmax(most, larger_part(z)) : most;
    }
    const int size = over_line(size_for(most), [](int x, int y) { return max(x, y); }),
              largest = max_in_warp(size);
    if (own_thread() < LINES)
        own_member<int>(sizes)[i] = size;
    if (own_thread() == 0)
        atomicMax(&notes[blockIdx.y].size, largest);
}

template <typename T> __device__ T entry_for(const Copy &how, int i, int j)
{
    if (i >= how.from.rows || j >= how.from.cols)
        return as_entry<T>(how.extends_by_ones && i == j);
    if (IS_COMPLEX<T> && how.from_reals)
        return as_entry<T>(Matrix<Real<T>>(how.from)(i, j));
    const bool is_used = is_in(how.part, i, j), turns = !is_used && how.rest == Copy::MIRRORED;
    if (!is_used && !turns && !how.looks_at_all)
        return T();
    const T z = Matrix<T>(how.from)(turns ? j : i, turns ? i : j);
    if (turns && how.looks_at_all && !is_finite_entry(Matrix<T>(how.from)(i, j)))
        return as_entry<T>(INFINITY);
    return turns ? conjugate(z) : z;
}

template <typename T> __device__ T scaled_as(const Copy &how, int i, int j, T z)
{
    if ((how.up.data || how.down.data) && larger_part(z) > 0) /* padding may have no size */
        z = times_two_to((how.up.data ? exponent_of(Matrix<int>(how.up)(i, j)) : 0) -
                             (how.down.data ? exponent_of(Matrix<int>(how.down)(i, j)) : 0),
                         z);
    return how.alpha.re == 1 && how.alpha.im == 0 ? z : narrowed<T>(how.alpha) * z;
}

template <typename T>
__global__ void __launch_bounds__(LINE_THREADS)
    copy_kernel(const __grid_constant__ Copy how, Notes *notes)
{
    constexpr int AT_ONCE = 4;
    follow_last_kernel();
    const int i = own_line();
    if (i >= how.to.rows || (how.spares_from && fresh(notes[blockIdx.y].status) >= how.spares_from))
        return;
    bool is_finite = true;
    for (int first = own_thread() / LINES; first < how.to.cols; first += AT_ONCE * ALONG) {
        T entries[AT_ONCE];
#pragma unroll
        for (int e = 0; e < AT_ONCE; e++)
            entries[e] = entry_for<T>(how, i, first + e * ALONG);
#pragma unroll
        for (int e = 0; e < AT_ONCE; e++) {
            const int j = first + e * ALONG;
            const bool is_used = is_in(how.part, i, j) || how.rest == Copy::MIRRORED;
            T z = entries[e];
            if (j >= how.to.cols)
                break;
            if (how.not_finite && !is_finite_entry(z)) {
                is_finite = false;
                z = how.spares_from ? z : T();
            }
            z = how.rest == Copy::MIRRORED && i == j ? without_imaginary_part(z) : z;
            if (is_used || how.rest == Copy::ZEROS)
                Matrix<T>(how.to).put(i, j, is_used ? scaled_as(how, i, j, z) : T());
        }
    }
    if (!is_finite)
        fail(notes, how.not_finite);
}

} // namespace

members measure_rows(Chunk &c, members a, enum uplo part)
{
    members sizes = c.take(INTEGER, a.rows, 1);
    sizes.across = 0;
    c.launch(IN_PRECISION(c.run.precision, measure_kernel), sizes.rows / LINES, LINE_THREADS, a,
             part, sizes, c.notes);
    return sizes;
}

void copy(Chunk &c, Copy how)
{
    if (how.to.down > how.to.across && how.to.cols >= LINES) {
        for (members *a : {&how.from, &how.to, &how.up, &how.down})
            *a = transpose_of(*a);
        how.part = flip(how.part);
    }
    if (how.to.cols > 0)
        c.launch(IN_PRECISION(c.run.precision, copy_kernel), divide_up(how.to.rows, LINES),
                 LINE_THREADS, how, c.notes);
}
