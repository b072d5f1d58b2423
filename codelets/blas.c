#include "codelets/blas.h"

#include "codelets/strips.h"

#include <inttypes.h>

static bool nothing_to_do(const struct device *dev, struct block out)
{
    return dev->worker->status || out.rows == 0 || out.cols == 0;
}

/* The same for a factorization, whose panel may be a copy of a whole column of tiles. */
static bool cannot_factor(const struct device *dev, struct block a)
{
    if (max64(a.rows, a.ld) > INT32_MAX && !dev->worker->status)
        dev->worker->status =
            set_error(TEGULA_ERROR_STATE,
                      "a panel of %" PRId64 " rows is more than LAPACK can count", a.rows);
    return nothing_to_do(dev, a);
}

/* An equation whose output is transposed or adjoint is transposed or adjoined as a whole. These two
 * do that to its other terms. */
static struct block turned(struct block a, struct block out)
{
    return out.conjugated ? adjoined(a) : out.transposed ? transposed(a) : a;
}

static double complex turned_scalar(double complex z, struct block out)
{
    return out.conjugated ? conj(z) : z;
}

static enum side turned_side(enum side side, struct block out)
{
    return out.transposed == (side == LEFT) ? RIGHT : LEFT;
}

struct block scratch(const struct device *dev, enum precision precision, int64_t rows, int64_t cols)
{
    struct block a = {
        .rows = rows, .cols = cols, .ld = round_up(max64(1, rows), 4), .precision = precision};
    const int64_t bytes = a.ld * max64(1, cols) * entry_size(precision);
    if (!dev->worker->status && !(a.data = dev->adapter->allocate(dev, bytes)))
        dev->worker->status = set_error(
            TEGULA_ERROR_MEMORY, "the %s has no memory for a kernel's workspace of %" PRId64 " MiB",
            dev->worker->ordinal < 0 ? "host" : "GPU", divide_up(bytes, MEBIBYTE));
    return a;
}

void scratch_free(const struct device *dev, struct block a)
{
    if (a.data)
        dev->adapter->release(dev, a.data);
}

void blas_entrywise(const struct device *dev, struct entrywise e)
{
    if (!nothing_to_do(dev, e.out))
        dev->adapter->entrywise(dev, &e);
}

void blas_copy(const struct device *dev, enum uplo uplo, struct block from, struct block to)
{
    blas_entrywise(dev, (struct entrywise){{ENTRY_COPY, .region.uplo = uplo}, from, to, NULL});
}

void blas_set(const struct device *dev, enum uplo uplo, double complex off_diagonal,
              double complex diagonal, struct block a)
{
    blas_entrywise(dev,
                   (struct entrywise){
                       {ENTRY_SET, {.uplo = uplo}, number_of(off_diagonal), number_of(diagonal), 0},
                       .out = a});
}

void blas_check_diagonal(const struct device *dev, struct diagonal_check check)
{
    if (!nothing_to_do(dev, check.a))
        dev->adapter->check_diagonal(dev, &check);
}

void blas_reduce(const struct device *dev, struct reduction r)
{
    if (!nothing_to_do(dev, r.in))
        dev->adapter->reduce(dev, &r);
}

void blas_interchange(const struct device *dev, struct interchanges swaps, struct block stack)
{
    if (!nothing_to_do(dev, stack))
        dev->adapter->interchange(dev, &swaps, stack);
}

void blas_triangle(const struct device *dev, enum uplo uplo, enum diag diag, struct block from,
                   struct block to)
{
    const struct region triangle = {.uplo = uplo,
                                    .diagonal = diag == UNIT ? WITHOUT_DIAGONAL : WITH_DIAGONAL};
    blas_set(dev, flip(uplo), 0, 1, to);
    blas_entrywise(dev, (struct entrywise){{ENTRY_COPY, .region = triangle}, from, to, NULL});
}

struct block blas_flag(const struct device *dev, const struct entrywise tests[], int count)
{
    const struct block flag = scratch(dev, INTEGER, 1, 1);
    blas_set(dev, GENERAL, 0, 0, flag);
    for (int k = 0; k < count; k++)
        blas_entrywise(
            dev, (struct entrywise){tests[k].rule, .out = tests[k].out, .flag = (int *)flag.data});
    blas_check_diagonal(dev, (struct diagonal_check){NO_DEFECT, flag, 0, (int *)flag.data});
    return flag;
}

void blas_gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
               double complex beta, struct block c)
{
    if (!nothing_to_do(dev, c) && a.cols > 0)
        dev->adapter->gemm(dev, turned_scalar(alpha, c), turned(c.transposed ? b : a, c),
                           turned(c.transposed ? a : b, c), turned_scalar(beta, c), stored(c));
}

void blas_long_gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
                    double complex beta, struct block c)
{
    if (!nothing_to_do(dev, c) && a.cols > 0)
        dev->adapter->long_gemm(dev, turned_scalar(alpha, c), turned(c.transposed ? b : a, c),
                                turned(c.transposed ? a : b, c), turned_scalar(beta, c), stored(c));
}

void blas_rank_k(const struct device *dev, bool hermitian, enum uplo uplo, double complex alpha,
                 struct block a, double complex beta, struct block c)
{
    if (!nothing_to_do(dev, c))
        dev->adapter->rank_k(dev, hermitian && is_complex(c.precision), stored_uplo(c, uplo), alpha,
                             a, beta, stored(c));
}

/* Halves the triangle until it is small, which leaves nearly all the work to gemm. The libraries'
 * own trsm reach a third to two thirds of that speed. */
static void solve_left(const struct device *dev, enum uplo uplo, enum diag diag,
                       double complex alpha, struct block t, struct block b)
{
    const int64_t n = t.rows, base = dev->adapter->trsm_order;
    if (nothing_to_do(dev, b))
        return;
    if (n <= base || (b.cols <= dev->adapter->trsv_columns && !b.transposed && alpha == 1)) {
        dev->adapter->trsm(dev, turned_side(LEFT, b), stored_uplo(b, uplo), diag,
                           turned_scalar(alpha, b), turned(t, b), stored(b));
        return;
    }
    const int64_t half = round_up(n / 2, base);
    const int64_t first = uplo == LOWER ? 0 : half, firsts = uplo == LOWER ? half : n - half;
    const int64_t second = half - first, seconds = n - firsts;
    const struct block x = row_part(b, first, first + firsts),
                       y = row_part(b, second, second + seconds);
    solve_left(dev, uplo, diag, alpha, part(t, first, first, firsts, firsts), x);
    blas_gemm(dev, -1, part(t, second, first, seconds, firsts), x, alpha, y);
    solve_left(dev, uplo, diag, 1, part(t, second, second, seconds, seconds), y);
}

void blas_trsm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct block a, struct block b)
{
    if (side == LEFT)
        solve_left(dev, uplo, diag, alpha, a, b);
    else
        solve_left(dev, flip(uplo), diag, conj(alpha), adjoined(a), adjoined(b));
}

void blas_trmm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct block a, struct block b)
{
    if (!nothing_to_do(dev, b))
        dev->adapter->trmm(dev, turned_side(side, b), stored_uplo(b, uplo), diag,
                           turned_scalar(alpha, b), turned(a, b), stored(b));
}

void blas_quick_trmm(const struct device *dev, enum uplo uplo, enum diag diag, struct block a,
                     struct block b)
{
    if (a.rows > dev->adapter->full_trmm_order[is_single(a.precision)]) {
        blas_trmm(dev, LEFT, uplo, diag, 1, a, b);
        return;
    }
    const struct block full = scratch(dev, a.precision, a.rows, a.cols),
                       copy = scratch(dev, b.precision, b.rows, b.cols);
    blas_triangle(dev, uplo, diag, a, full);
    blas_copy(dev, GENERAL, b, copy);
    blas_gemm(dev, 1, full, copy, 0, b);
    scratch_free(dev, copy);
    scratch_free(dev, full);
}

void blas_factor_alone(const struct device *dev, enum batch_method method, struct block a,
                       struct block list)
{
    const struct batch_run run = {
        method, a.precision, IN_BLOCKS | TAKES_ANY, 1,
        .operand = {members_of(a), [FACTORS] = members_of(a), [LIST] = members_of(list)}};
    int64_t *info = dev->worker->info;
    dev->worker->info = NULL;
    if (!nothing_to_do(dev, a))
        dev->adapter->batch(dev, &run);
    dev->worker->info = info;
}

static struct block factor_cholesky(const struct device *dev, struct block a)
{
    return nothing_to_do(dev, a) ? (struct block){0}
                                 : dev->adapter->potrf(dev, stored_uplo(a, LOWER), stored(a));
}

/* Both libraries let NaN through, so the factor's diagonal has the last word. */
void blas_potrf(const struct device *dev, struct block a, int64_t offset)
{
    const struct block top = row_part(a, 0, a.cols);
    const bool is_fused = a.rows > a.cols && !dev->worker->status && dev->adapter->potrf_panel &&
                          dev->adapter->potrf_panel(dev, a);
    const struct block info = is_fused ? (struct block){0} : factor_cholesky(dev, top);
    blas_check_diagonal(dev, (struct diagonal_check){NOT_POSITIVE, top, offset, (int *)info.data});
    scratch_free(dev, info);
    if (!is_fused)
        blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, adjoined(top), row_part(a, a.cols, a.rows));
}

void blas_try_potrf(const struct device *dev, struct block a)
{
    scratch_free(dev, factor_cholesky(dev, a));
}

void blas_getrf(const struct device *dev, struct block a, struct block pivots, int64_t offset)
{
    if (!cannot_factor(dev, a))
        dev->adapter->getrf(dev, a, pivots);
    if (offset != 0)
        blas_entrywise(
            dev, (struct entrywise){
                     {ENTRY_AFFINE, {.uplo = GENERAL}, number(1, 0), number((double)offset, 0), 0},
                     .out = pivots});
}

void blas_signed_lu(const struct device *dev, struct block a, struct block signs)
{
    if (!nothing_to_do(dev, a))
        dev->adapter->signed_lu(dev, a, signs);
}

void blas_geqrt(const struct device *dev, double negligible, struct block a, struct block t)
{
    blas_set(dev, LOWER, 0, 0, t);
    if (!cannot_factor(dev, a))
        dev->adapter->geqrt(dev, negligible, a, t);
}

/* T = (I + D U)^-1 D, where D = diag(tau) and U is V^H V above its diagonal. A tau may be zero. */
void blas_larft(const struct device *dev, struct block a, struct block tau, struct block t)
{
    if (cannot_factor(dev, a))
        return;
    const int64_t k = a.cols;
    const struct block top = scratch(dev, a.precision, k, k), u = scratch(dev, a.precision, k, k);
    blas_triangle(dev, LOWER, UNIT, row_part(a, 0, k), top);
    const struct block rest = row_part(a, k, a.rows);
    blas_gemm(dev, 1, adjoined(top), top, 0, u);
    blas_long_gemm(dev, 1, adjoined(rest), rest, 1, u);
    blas_entrywise(dev, (struct entrywise){{ENTRY_MULTIPLY, .region.uplo = UPPER}, tau, u, NULL});
    blas_set(dev, GENERAL, 0, 0, t);
    blas_copy(dev, GENERAL, tau, diagonal_part(t));
    blas_trsm(dev, LEFT, UPPER, UNIT, 1, u, t);
    scratch_free(dev, u);
    scratch_free(dev, top);
}

static void transform_strip(const struct device *dev, const void *args, const struct block b[],
                            int64_t start, int64_t end)
{
    const struct transformation *all = args;
    const struct block u = b[0];
    for (int k = 0; k < all->count; k++) {
        const struct beside w = all->windows[k];
        const int64_t first = max64(w.first, start), cols = min64(w.end, end) - first;
        if (w.order == 0 || cols <= 0)
            continue;
        const struct block c = part(b[1], w.start, first, w.order, cols),
                           room = scratch(dev, c.precision, stored(c).rows, stored(c).cols);
        struct block copy = c;
        copy.data = room.data, copy.ld = room.ld;
        blas_copy(dev, GENERAL, stored(c), room);
        blas_gemm(dev, 1, adjoined(part(u, 0, k * u.rows, w.order, w.order)), copy, 0, c);
        scratch_free(dev, room);
    }
}

/* The windows may begin at any column, so each core has several strips. */
void blas_transform(const struct device *dev, const struct transformation *all, struct block u,
                    struct block whole)
{
    enum { NARROWEST = 8, WIDEST = 128 };
    take_strips(dev, (struct strips){transform_strip, all, (struct block[]){u, whole}, whole.cols,
                                     even_strips(dev, whole.cols, NARROWEST, WIDEST)});
}
