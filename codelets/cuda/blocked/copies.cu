#include "codelets/cuda/blocked/copies.cuh"

namespace
{

template <typename T>
__global__ void __launch_bounds__(LINE_THREADS)
    measure_kernel(members given, enum uplo part, members sizes, Notes *notes)
{
    follow_last_kernel();
    const Matrix<T> a(given);
    const int i = own_line(), end = i >= given.rows ? 0 : part == LOWER ? i + 1 : given.cols;
    Real<T> most = 0;
    for (int first = own_thread() / LINES; first < end; first += AHEAD<T> * ALONG) {
        T entries[AHEAD<T>];
        load_line(a, i, first, end, entries);
        FOR_EACH(e, AHEAD<T>) {
            const T z = part == LOWER && i == first + e * ALONG ? without_imaginary_part(entries[e])
                                                                : entries[e];
            most = is_finite_entry(z) ? fmax(most, larger_part(z)) : most;
        }
    }
    const int size = over_line(size_for(most), [](int x, int y) { return max(x, y); }),
              largest = max_in_warp(size);
    if (own_thread() < LINES)
        own_member<int>(sizes)[i] = size;
    if (own_thread() == 0)
        atomicMax(&notes[blockIdx.y].size, largest);
}

/* Row i from column `first` on, but zeros from `end` on. */
template <typename T>
__device__ void read_entries(const Copy &how, int i, int first, int end, T (&entries)[AHEAD<T>])
{
    if (IS_COMPLEX<T> && how.from_reals) {
        Real<T> reals[AHEAD<T>];
        load_line(Matrix<Real<T>>(how.from), i, first, end, reals);
        FOR_EACH(e, AHEAD<T>)
            entries[e] = as_entry<T>(reals[e]);
    } else {
        load_line(Matrix<T>(how.from), i, first, end, entries);
    }
}

template <typename T>
__device__ void mirror(const Copy &how, int i, int first, int end, T (&entries)[AHEAD<T>])
{
    T column[AHEAD<T>];
    Matrix<T> a(how.from);
    a.down = how.from.across;
    a.across = how.from.down;
    load_line(a, i, first, end, column);
    FOR_EACH(e, AHEAD<T>) {
        const int j = first + e * ALONG;
        const T z = j > i    ? conjugate(column[e])
                    : j == i ? without_imaginary_part(entries[e])
                             : entries[e];
        entries[e] = is_finite_entry(z) ? z : T();
    }
}

/* Padding may have no sizes. */
template <int COUNT>
__device__ void add_exponents(const members &sizes, int sign, int i, int first, int (&sums)[COUNT])
{
    int own[COUNT];
    if (!sizes.data || (sizes.down && i >= sizes.rows))
        return;
    load_line(Matrix<int>(sizes), i, first, sizes.across ? sizes.cols : INT32_MAX, own);
    FOR_EACH(e, COUNT)
        sums[e] += sign * exponent_of(own[e]);
}

template <typename T>
__device__ void rescale(const Copy &how, int i, int first, T (&entries)[AHEAD<T>])
{
    int exponents[AHEAD<T>] = {};
    if (!how.up.data && !how.down.data)
        return;
    add_exponents(how.up, 1, i, first, exponents);
    add_exponents(how.down, -1, i, first, exponents);
    FOR_EACH(e, AHEAD<T>)
        entries[e] = times_two_to(exponents[e], entries[e]);
}

/* A plain copy neither scales nor mirrors nor extends, and needs far fewer instructions. */
template <typename T, bool IS_PLAIN>
__global__ void __launch_bounds__(LINE_THREADS, 8)
    copy_kernel(const __grid_constant__ Copy how, Notes *notes)
{
    follow_last_kernel();
    const int i = own_line(), status = how.spares_from ? fresh(notes[blockIdx.y].status) : -1;
    const int start = how.part == UPPER ? i : 0,
              end = how.part == LOWER ? min(i + 1, how.to.cols) : how.to.cols;
    const int given = i < how.from.rows ? how.from.cols : 0,
              seen = how.looks_at_all ? given : min(given, end),
              first_written = how.rest == Copy::UNTOUCHED ? start : 0,
              written = how.rest == Copy::UNTOUCHED ? end : how.to.cols,
              last = i < how.to.rows ? max(seen, written) : 0;
    const Matrix<T> to(how.to);
    T nothing = {}; /* unless an entry is NaN or Inf */
#pragma unroll 1
    for (int first = own_thread() / LINES; first < last; first += AHEAD<T> * ALONG) {
        T entries[AHEAD<T>];
        read_entries(how, i, first, seen, entries);
        if (status >= how.spares_from)
            return;
        if (how.looks_at_all)
            FOR_EACH(e, AHEAD<T>)
                nothing = nothing + times(Real<T>(), entries[e]);
        if (how.part != GENERAL)
            FOR_EACH(e, AHEAD<T>)
                entries[e] =
                    (e * ALONG >= start - first) & (e * ALONG < end - first) ? entries[e] : T();
        FOR_EACH(e, AHEAD<T>)
            nothing = nothing + times(Real<T>(), entries[e]);
        if (!IS_PLAIN) {
            const bool is_dropped = how.not_finite && !how.spares_from && !is_finite_entry(nothing),
                       has_one = how.extends_by_ones && (i >= how.from.rows || i >= how.from.cols);
            if (how.rest == Copy::MIRRORED)
                mirror(how, i, first, given, entries);
            if (is_dropped || has_one)
                FOR_EACH(e, AHEAD<T>)
                    entries[e] = as_entry<T>(has_one && e * ALONG == i - first);
            rescale(how, i, first, entries);
            if (how.alpha.re != 1 || how.alpha.im != 0)
                FOR_EACH(e, AHEAD<T>)
                    entries[e] = narrowed<T>(how.alpha) * entries[e];
        }
        T *place = to.at + i * to.down + first * to.across;
        FOR_EACH(e, AHEAD<T>) {
            if ((e * ALONG >= first_written - first) & (e * ALONG < written - first))
                *place = to.conjugated ? conjugate(entries[e]) : entries[e];
            place += ALONG * to.across;
        }
    }
    if (how.not_finite && !is_finite_entry(nothing))
        fail(notes, how.not_finite);
}

template <typename T> constexpr auto plain_copy_kernel = copy_kernel<T, true>;
template <typename T> constexpr auto full_copy_kernel = copy_kernel<T, false>;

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
    const bool is_plain = !how.up.data && !how.down.data && how.rest != Copy::MIRRORED &&
                          !how.extends_by_ones && how.alpha.re == 1 && how.alpha.im == 0;
    if (how.to.cols > 0)
        c.launch(is_plain ? IN_PRECISION(c.run.precision, plain_copy_kernel)
                          : IN_PRECISION(c.run.precision, full_copy_kernel),
                 divide_up(how.to.rows, LINES), LINE_THREADS, how, c.notes);
}
