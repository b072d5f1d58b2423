/* The operations that are plain loops. */
#include "codelets/cpu/operations.h"
#include "scheduler/data/movers.h"

#include <string.h>

/* Lines of memory that a transposing loop works on at once, to use each cache line fully. */
enum { STRIP = 16 };

/* As many threads as have enough to do. Short lines that lie far apart each cost a miss. */
static int sharers(const struct device *dev, struct block a)
{
    enum { LINE = 64, LEAST_LINES = 256, LEAST_BYTES = 512 << 10 };
    const int64_t line = stored(a).rows * entry_size(a.precision), lines = stored(a).cols;
    return dev->worker->threads < 2
               ? 1
               : (int)min64(dev->worker->threads, line < LINE && a.ld > LINE
                                                      ? lines / LEAST_LINES
                                                      : lines * line / LEAST_BYTES);
}

static bool sets_zeros(const struct entry_rule *r)
{
    return r->operation == ENTRY_SET && r->alpha.re == 0 && r->alpha.im == 0 &&
           !signbit(r->alpha.re) && !signbit(r->alpha.im);
}

/* A plain copy, or zeros, on each line of memory's part beside the diagonal; the rest goes entry by
 * entry. */
static void fill_lines(const struct entrywise *e)
{
    const struct block in = stored(e->in), out = stored(e->out);
    const struct region *r = &e->rule.region;
    const enum uplo uplo = stored_uplo(e->out, r->uplo);
    const int64_t size = row_stride(out),
                  shift = e->out.transposed ? r->row - r->col : r->col - r->row;
    for (int64_t j = 0; j < out.cols; j++) {
        const int64_t k = j + shift, above = max64(0, min64(k, out.rows)),
                      below = max64(0, min64(k + 1, out.rows));
        const int64_t parts[2][2] = {{0, uplo == LOWER ? 0 : above},
                                     {below, uplo == UPPER ? below : out.rows}};
        for (int p = 0; p < 2; p++) {
            char *to = out.data + j * col_stride(out) + parts[p][0] * size;
            const size_t bytes = (size_t)((parts[p][1] - parts[p][0]) * size);
            if (in.data)
                memcpy(to, in.data + j * col_stride(in) + parts[p][0] * size, bytes);
            else
                memset(to, 0, bytes);
        }
        if (above < below)
            entrywise_apply(e, e->out.transposed ? j : k, e->out.transposed ? k : j);
    }
}

/* out = alpha in + beta out, where both are real, even on complex entries. */
static bool is_real_sum(const struct entrywise *e)
{
    const struct entry_rule *r = &e->rule;
    return r->operation == ENTRY_ADD && r->alpha.re != 0 && r->alpha.im == 0 && r->beta.im == 0 &&
           r->region.diagonal == WITH_DIAGONAL && !e->flag && e->in.precision == e->out.precision &&
           e->in.conjugated == e->out.conjugated && !is_integer(e->out.precision);
}

// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type
#define ADD_LINE(name, Real)                                                                       \
    static void name(double alpha, const void *x, double beta, void *y, int64_t first,             \
                     int64_t end)                                                                  \
    {                                                                                              \
        _Pragma("omp simd") for (int64_t k = first; k < (beta == 0 ? end : first);                 \
                                 k++)((Real *)y)[k] = (Real)(alpha * ((const Real *)x)[k]);        \
        _Pragma("omp simd") for (int64_t k = first; k < (beta == 0 ? first : end); k++)(           \
            (Real *)y)[k] = (Real)(alpha * ((const Real *)x)[k] + beta * ((Real *)y)[k]);          \
    }
// NOLINTEND(bugprone-macro-parentheses)
ADD_LINE(add_floats, float)
ADD_LINE(add_doubles, double)

static void add_lines(const struct entrywise *e)
{
    const struct block in = stored(e->in), out = stored(e->out);
    const struct region *r = &e->rule.region;
    const enum uplo uplo = stored_uplo(e->out, r->uplo);
    const int64_t parts = is_complex(out.precision) ? 2 : 1,
                  shift = e->out.transposed ? r->row - r->col : r->col - r->row;
    for (int64_t j = 0; j < out.cols; j++)
        (is_single(out.precision) ? add_floats : add_doubles)(
            e->rule.alpha.re, in.data + j * col_stride(in), e->rule.beta.re,
            out.data + j * col_stride(out), parts * (uplo == LOWER ? max64(0, j + shift) : 0),
            parts * (uplo == UPPER ? min64(out.rows, j + shift + 1) : out.rows));
}

static bool scales_all_by_one(const struct entrywise *e)
{
    bool is_one = is_scaling(e->rule.operation);
    for (int64_t j = 0; j < e->in.cols && is_one; j++)
        for (int64_t i = 0; i < e->in.rows && is_one; i++)
            is_one = scales_by_one(e, i, j);
    return is_one;
}

static bool is_power_of_two(double x)
{
    return fabs(x) > 0x1p-1000 && fabs(x) < 0x1p1000 && x == ldexp(1, ilogb(x));
}

static void multiply_line(double factor, double line[], int64_t count)
{
#pragma omp simd
    for (int64_t k = 0; k < count; k++)
        line[k] *= factor;
}

static double scaled_by(double x, double factor, bool divides)
{
    return divides ? x / factor : factor == 0 ? 0 : x * factor;
}

/* By real factors in double precision, which are the same along a line of memory or differ. */
static void scale_lines(const struct entrywise *e)
{
    const struct block out = stored(e->out), in = e->out.transposed ? transposed(e->in) : e->in;
    const bool divides = e->rule.operation == ENTRY_DIVIDE, single = is_single(out.precision);
    const int paired = is_complex(out.precision);
    const int64_t along = in.rows > 1 ? row_stride(in) : 0,
                  across = in.cols > 1 ? col_stride(in) : 0;
    for (int64_t j = 0; j < out.cols; j++) {
        void *line = out.data + j * col_stride(out);
        const double first = *(const double *)(in.data + j * across);
        if (!along && !single && first != 0 && (!divides || is_power_of_two(first))) {
            multiply_line(divides ? 1 / first : first, line, out.rows << paired);
            continue;
        }
        for (int64_t k = 0; k < out.rows << paired; k++) {
            const double factor = *(const double *)(in.data + j * across + (k >> paired) * along),
                         x = single ? ((float *)line)[k] : ((double *)line)[k],
                         y = scaled_by(x, factor, divides);
            if (single)
                ((float *)line)[k] = (float)y;
            else
                ((double *)line)[k] = y;
        }
    }
}

static void apply_to_each(const struct entrywise e, bool crossed)
{
    const int64_t length = stored(e.out).rows, lines = stored(e.out).cols;
    const int64_t strip = crossed ? STRIP : length;
    for (int64_t start = 0; start < length; start += strip)
        for (int64_t line = 0; line < lines; line++)
            for (int64_t k = start; k < min64(start + strip, length); k++)
                entrywise_apply(&e, e.out.transposed ? line : k, e.out.transposed ? k : line);
}

/* With a constant size the copies become single moves. */
static inline void copy_entries(struct block in, struct block out, size_t size)
{
    enum { HEIGHT = 128 };
    const int64_t down = row_stride(in), across = col_stride(in);
    for (int64_t top = 0; top < out.rows; top += HEIGHT)
        for (int64_t j = 0; j < out.cols; j++)
            for (int64_t i = top; i < min64(top + HEIGHT, out.rows); i++)
                memcpy(out.data + j * col_stride(out) + (size_t)i * size,
                       in.data + i * down + j * across, size);
}

/* All of a block, whose lines are short or run across the output's. */
static void copy_scattered(struct block in, struct block out)
{
    in = out.transposed ? transposed(in) : in;
    if (entry_size(out.precision) == sizeof(float))
        copy_entries(in, stored(out), sizeof(float));
    else if (entry_size(out.precision) == sizeof(double))
        copy_entries(in, stored(out), sizeof(double));
    else
        copy_entries(in, stored(out), sizeof(double complex));
}

static void apply_rule(const struct entrywise e)
{
    const bool crossed = e.in.rows > 0 && e.in.transposed != e.out.transposed;
    const bool whole =
        e.rule.region.uplo == GENERAL && e.rule.region.diagonal == WITH_DIAGONAL && !e.flag;
    if (whole && is_plain_copy(&e) && (crossed || stored(e.out).rows < STRIP / 2)) {
        copy_scattered(e.in, e.out);
        return;
    }
    struct entrywise off_diagonal = e;
    off_diagonal.rule.region.diagonal = WITHOUT_DIAGONAL;
    if (!crossed && !e.flag && e.rule.region.diagonal != ONLY_DIAGONAL &&
        (is_plain_copy(&off_diagonal) || (sets_zeros(&e.rule) && !e.out.conjugated))) {
        fill_lines(&e);
        return;
    }
    if (!crossed && is_real_sum(&e)) {
        add_lines(&e);
        return;
    }
    if (scales_all_by_one(&e))
        return;
    if (whole && is_scaling(e.rule.operation) && e.in.precision == DOUBLE &&
        !is_integer(e.out.precision)) {
        scale_lines(&e);
        return;
    }
    apply_to_each(e, crossed);
}

/* A share of the longer side, if the other is short; otherwise of the lines. */
static void apply_to_share(void *operation, int share, int shares)
{
    struct entrywise e = *(const struct entrywise *)operation;
    const bool by_rows = e.out.transposed != (stored(e.out).cols < shares);
    const int64_t length = by_rows ? e.out.rows : e.out.cols, first = length * share / shares,
                  end = length * (share + 1) / shares;
    *(by_rows ? &e.rule.region.row : &e.rule.region.col) += first;
    e.out = (by_rows ? row_part : col_part)(e.out, first, end);
    e.in = e.in.data ? (by_rows ? row_part : col_part)(e.in, first, end) : e.in;
    if (first < end)
        apply_rule(e);
}

/* Only rules whose input, if any, is like their output can be cut anywhere. */
void cpu_entrywise(const struct device *dev, const struct entrywise *operation)
{
    struct entrywise e = *operation;
    const bool is_alike = !e.flag && (!e.in.data || e.rule.operation <= ENTRY_ADD);
    const int threads =
        is_alike ? (int)max64(sharers(dev, e.out), e.in.data ? sharers(dev, e.in) : 1) : 1;
    if (threads > 1)
        movers_share(threads, apply_to_share, &e);
    else
        apply_rule(e);
}

void cpu_entrywise_batch(const struct device *dev, const struct entrywise *first,
                         const struct batch *batch)
{
    for (int64_t k = 0; k < batch->count; k++) {
        const struct entrywise e = member_of_batch(*first, batch, k);
        cpu_entrywise(dev, &e);
    }
}

void cpu_check_diagonal(const struct device *dev, const struct diagonal_check *check)
{
    for (int64_t k = min64(check->a.rows, check->a.cols) - 1; k >= 0; k--)
        if (is_defective(check, k))
            *dev->worker->info = check->offset + k + 1;
}

/* Adds each of some entries that lie side by side to its own lane. */
// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type
#define ADD_SIZES(name, Real)                                                                      \
    static void name(const char *entries, int64_t count, double largest[], double sums[])          \
    {                                                                                              \
        _Pragma("omp simd") for (int64_t k = 0; k < count; k++)                                    \
        {                                                                                          \
            const double size = fabs((double)((const Real *)entries)[k]);                          \
            largest[k] = largest[k] < size ? size : largest[k];                                    \
            sums[k] += size;                                                                       \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)
ADD_SIZES(add_float_sizes, float)
ADD_SIZES(add_double_sizes, double)

/* Of a transposed block of real entries. A lane takes a column. */
static void reduce_across(const struct reduction *r)
{
    enum { WIDTH = 256 };
    const struct block a = r->in;
    for (int64_t j = 0; j < a.cols; j += WIDTH) {
        const int64_t cols = min64(WIDTH, a.cols - j);
        double largest[WIDTH] = {0}, sums[WIDTH] = {0};
        for (int64_t i = 0; i < a.rows; i++)
            (a.precision == FLOAT ? add_float_sizes : add_double_sizes)(part(a, i, j, 1, 1).data,
                                                                        cols, largest, sums);
        for (int64_t c = 0; c < cols; c++)
            accumulate(r, j + c,
                       r->kind == SUM ? accumulator(sums[c], 0, 0)
                                      : accumulator(largest[c], sums[c], 0));
    }
}

/* Of rows of a plain block of real entries, which the region takes as they are. Those of `rows`
 * that may still matter are left there. */
static struct accumulator reduce_down(const struct reduction *r, int64_t j, int64_t rows[2])
{
    const struct block a = r->in;
    const int64_t size = entry_size(a.precision);
    const char *column = a.data + j * a.ld * size;
    double largest[STRIP] = {0}, sums[STRIP] = {0}, most = 0, sum = 0;
    for (int64_t i = rows[0]; i < rows[1]; i += STRIP)
        (size == sizeof(float) ? add_float_sizes : add_double_sizes)(
            column + i * size, min64(STRIP, rows[1] - i), largest, sums);
    for (int k = 0; k < STRIP; k++) {
        most = most < largest[k] ? largest[k] : most;
        sum += sums[k];
    }
    if (r->kind != LARGEST) {
        rows[1] = rows[0];
        return r->kind == SUM ? accumulator(sum, 0, 0) : accumulator(most, sum, 0);
    }
    while (!isnan(sum) && rows[0] < rows[1] &&
           fabs(size == sizeof(float) ? ((const float *)column)[rows[0]]
                                      : ((const double *)column)[rows[0]]) < most)
        rows[0]++;
    rows[1] = isnan(sum) ? rows[1] : min64(rows[1], rows[0] + 1);
    return accumulator(0, 0, 0);
}

/* Whether the region takes all of a block, and as it is. */
static bool takes_all(const struct region *r, struct block a)
{
    const bool meets_diagonal = r->row < r->col + a.cols && r->col < r->row + a.rows;
    return is_in_region(r, a.rows - 1, 0) && is_in_region(r, 0, a.cols - 1) &&
           (r->diagonal == WITH_DIAGONAL || !meets_diagonal);
}

static void reduce_column(const struct reduction *r, int64_t j)
{
    const struct region *region = &r->region;
    const int64_t m = r->in.rows, k = region->col + j - region->row, above = max64(0, min64(k, m)),
                  below = max64(0, min64(k + 1, m));
    const bool is_whole = region->uplo == GENERAL && region->diagonal == WITH_DIAGONAL;
    int64_t parts[3][2] = {{0, is_whole ? m : above}, {above, below}, {below, m}};
    struct accumulator sum = accumulator(0, 0, 0);
    for (int p = 0; p < (is_whole ? 1 : 3); p++) {
        if (parts[p][0] == parts[p][1] || !is_in_region(region, parts[p][0], j))
            continue;
        if (p != 1)
            sum = combined(r->kind, sum, reduce_down(r, j, parts[p]));
        for (int64_t i = parts[p][0]; i < parts[p][1]; i++)
            sum = combined(r->kind, sum, contribution(r, i, j));
    }
    accumulate(r, j, sum);
}

static void reduce_share(void *reduction, int share, int shares)
{
    struct reduction r = *(const struct reduction *)reduction;
    if (shares > 1) {
        const int64_t first = r.in.cols * share / shares, end = r.in.cols * (share + 1) / shares;
        r.region.col += first;
        r.in = col_part(r.in, first, end);
        r.out = col_part(r.out, first, end);
    }
    const bool takes_sizes =
        r.kind <= SIZES && !r.merges && (r.in.precision == FLOAT || r.in.precision == DOUBLE);
    if (takes_sizes && !r.in.transposed) {
        for (int64_t j = 0; j < r.in.cols; j++)
            reduce_column(&r, j);
        return;
    }
    if (takes_sizes && r.kind != LARGEST && takes_all(&r.region, r.in)) {
        reduce_across(&r);
        return;
    }
    const int64_t strip = r.in.transposed ? STRIP : r.in.rows;
    for (int64_t start = 0; start < r.in.rows; start += strip) {
        for (int64_t j = 0; j < r.out.cols; j++) {
            struct accumulator sum = accumulator(0, 0, 0);
            for (int64_t i = start; i < min64(start + strip, r.in.rows); i++)
                sum = combined(r.kind, sum, contribution(&r, i, j));
            accumulate(&r, j, sum);
        }
    }
}

void cpu_reduce(const struct device *dev, const struct reduction *reduction)
{
    struct reduction r = *reduction;
    movers_share(r.merges || r.other.data ? 1 : (int)min64(sharers(dev, r.in), r.in.cols),
                 reduce_share, &r);
}
