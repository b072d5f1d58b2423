/* The checked solve: LU with equilibrated rows. Beside the right-hand sides it solves for a random
 * one, the probe. The residuals of that and of the first judge the factors, and the length of the
 * probe's solution says whether the condition needs a closer look. */
#include "codelets/cuda/blocked/copies.cuh"
#include "codelets/cuda/blocked/pivots.cuh"
#include "codelets/cuda/blocked/triangle.cuh"

namespace
{

constexpr int JUDGED = 2;

/* From a row as it is in the workspace to the same in the matrix as a whole scaled to about 1,
 * which has the condition of the given one. */
__device__ int exponent_to_whole(const members &sizes, const Notes *notes, int i)
{
    return exponent_of(own_member<int>(sizes)[i]) - exponent_of(notes[blockIdx.y].size);
}

/* The probe is X's first column. `given` keeps the judged ones. */
template <typename T>
__global__ void probe_kernel(int n, members sizes, members sides, members given, const Notes *notes)
{
    follow_last_kernel();
    const Columns<T> x(sides), b(given);
    for (int i = own_thread(); i < sides.rows; i += all_threads()) {
        const Real<T> random = probe_entry(i);
        b(i, 0) = x(i, 0) =
            as_entry<T>(i < n ? ldexp(random, -exponent_to_whole(sizes, notes, i)) : 0);
        b(i, 1) = x(i, 1);
    }
}

/* Each row's backward error must be what sound factors give. It also finds the matrix's norm. */
template <typename T>
__global__ void __launch_bounds__(LINE_THREADS)
    residual_kernel(members matrix, members sizes, members solutions, members given, Notes *notes)
{
    constexpr int COUNT = 4;
    using Wide = std::conditional_t<IS_COMPLEX<T>, Complex<double>, double>;
    follow_last_kernel();
    const Matrix<T> a(matrix);
    const Columns<T> x(solutions), b(given);
    const int n = matrix.rows, i = min(own_line(), n - 1),
              exponent = -exponent_of(own_member<int>(sizes)[i]);
    Wide products[JUDGED] = {};
    Real<T> sum = 0, largest[JUDGED] = {};
    for (int first = own_thread() / LINES; first < n; first += COUNT * ALONG) {
        T entries[COUNT], unknowns[JUDGED][COUNT];
        load_line(a, i, first, n, entries);
        FOR_EACH(c, JUDGED)
            FOR_EACH(e, COUNT)
                unknowns[c][e] = x(min(first + e * ALONG, n - 1), c);
        FOR_EACH(e, COUNT) {
            const T z = times_two_to(exponent, entries[e]);
            sum += IS_COMPLEX<T> ? sqrt(squared_modulus(z)) : fabs(real_part(z));
            FOR_EACH(c, JUDGED) {
                const T y = unknowns[c][e];
                products[c] = plus_product(products[c], converted<Wide>(z), converted<Wide>(y));
                largest[c] = fmax(largest[c], fmax(fabs(real_part(y)), fabs(imaginary_part(y))));
            }
        }
    }
    const auto add = [](auto p, auto q) { return p + q; };
    const double length = over_line(sum, add), tolerance = (2 + sqrt(1.0 * n)) * 2 * ROUNDING<T>;
    bool is_sound = true;
    for (int c = 0; c < JUDGED; c++) {
        const double residual = larger_part(converted<Wide>(b(i, c)) - over_line(products[c], add)),
                     most = over_line(largest[c], [](auto p, auto q) { return fmax(p, q); });
        is_sound &= isfinite(residual) &&
                    residual <= tolerance * most * length + tolerance * larger_part(b(i, c));
    }
    if (own_thread() >= LINES)
        return;
    if (!is_sound)
        fail(notes, n + IN_DOUBT);
    atomicMax(&notes[blockIdx.y].norm, static_cast<unsigned long long>(__double_as_longlong(
                                           ldexp(length, exponent_to_whole(sizes, notes, i)))));
}

/* The probe nearly always shows that the matrix is far from singular. Otherwise its solution is
 * largest in a long row of the inverse, which gives the estimate of that one's norm. */
template <typename T>
__global__ void __launch_bounds__(STRIP_THREADS)
    condition_kernel(members lu, members pivots, members sizes, members probe, Notes *notes)
{
    __shared__ Top<T> top;
    __shared__ double results[WARP];
    __shared__ int places[WARP];
    __shared__ short order[2 * BLOCKED_ROWS];
    follow_last_kernel();
    const Columns<T> x(probe);
    const int n = lu.rows, status = notes[blockIdx.y].status;
    const double limit =
        1 / (__longlong_as_double(static_cast<long long>(notes[blockIdx.y].norm)) * ROUNDING<T>);
    double size = 0;
    for (int i = own_thread(); i < n; i += all_threads())
        size = fmax(size, static_cast<double>(larger_part(x(i, 0))));
    size = over_block(size, results, [](double p, double q) { return fmax(p, q); });
    if (status || size * PROBE_MARGIN < limit)
        return;
    int row = 0;
    for (int i = own_thread(); i < n; i += all_threads())
        row = larger_part(x(i, 0)) == size ? i : row;
    row = over_block(row, places, [](int p, int q) { return max(p, q); });
    for (int i = own_thread(); i < n; i += all_threads())
        x(i, 0) = as_entry<T>(i == row);
    find_order(pivots, order);
#pragma unroll 1
    for (int step = 0; step < 2; step++)
        solve_strip(top, {lu, step == 0, step == 1, true}, x, 1);
    double sum = 0;
    for (int i = own_thread(); i < n; i += all_threads()) {
        const struct number z = widened(x(i, 0));
        sum += ldexp(hypot(z.re, z.im), -exponent_to_whole(sizes, notes, order[i]));
    }
    if (!(over_block(sum, results, [](double p, double q) { return p + q; }) < limit) &&
        own_thread() == 0)
        fail(notes, n + ILL_CONDITIONED);
}

} // namespace

void blocked_checked_solve(Chunk &c)
{
    const enum precision precision = c.run.precision;
    const members a = c.run.operand[GIVEN], result = c.run.operand[RESULT];
    const int n = a.rows, threads = threads_for_strip(n);
    const members all = c.take(n, padded(n) + 1 + result.cols), lu = corner(all, n, n),
                  x = c.from(all, 0, padded(n)), solutions = c.from(x, 0, 1),
                  given = c.take(n, JUDGED), pivots = corner(c.take(INTEGER, n, 1), n, 1),
                  sizes = measure_rows(c, a);
    for (Copy how : {loading(c, a, corner(all, all.rows, all.rows)), loading_sides(c, solutions)}) {
        how.down = sizes;
        copy(c, how);
    }
    c.launch(IN_PRECISION(precision, probe_kernel), 1, threads, n, sizes, x, given, c.notes);
    factor_by_lu(c, all, n, n, pivots);
    solve_triangle(c, lu, UPPER, NON_UNIT, x);
    c.launch(IN_PRECISION(precision, residual_kernel), divide_up(n, LINES), LINE_THREADS, a, sizes,
             x, given, c.notes);
    Copy deliver = storing(solutions, result);
    deliver.not_finite = n + IN_DOUBT;
    copy(c, deliver);
    c.launch(IN_PRECISION(precision, condition_kernel), 1, threads, lu, pivots, sizes, x, c.notes);
}
