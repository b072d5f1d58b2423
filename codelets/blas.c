#include "codelets/blas.h"

#include <inttypes.h>

static bool nothing_to_do(const struct device *dev, struct block out)
{
    return dev->worker->status || out.rows == 0 || out.cols == 0;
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
    blas_entrywise(dev, (struct entrywise){ENTRY_COPY, uplo, .in = from, .out = to});
}

void blas_add(const struct device *dev, double complex alpha, struct block a, double complex beta,
              struct block b)
{
    blas_entrywise(dev, (struct entrywise){ENTRY_ADD, GENERAL, number_of(alpha), number_of(beta),
                                           .in = a, .out = b});
}

void blas_set(const struct device *dev, enum uplo uplo, double complex off_diagonal,
              double complex diagonal, struct block a)
{
    blas_entrywise(dev, (struct entrywise){ENTRY_SET, uplo, number_of(off_diagonal),
                                           number_of(diagonal), .out = a});
}

void blas_check_diagonal(const struct device *dev, struct diagonal_check check)
{
    if (!nothing_to_do(dev, check.a))
        dev->adapter->check_diagonal(dev, &check);
}

void blas_gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
               double complex beta, struct block c)
{
    if (nothing_to_do(dev, c) || (a.cols == 0 && beta == 1))
        return;
    if (a.cols == 0)
        blas_add(dev, beta, c, 0, c);
    else
        dev->adapter->gemm(dev, turned_scalar(alpha, c), turned(c.transposed ? b : a, c),
                           turned(c.transposed ? a : b, c), turned_scalar(beta, c), stored(c));
}

void blas_rank_k(const struct device *dev, bool hermitian, enum uplo uplo, double complex alpha,
                 struct block a, double complex beta, struct block c)
{
    if (!nothing_to_do(dev, c))
        dev->adapter->rank_k(dev, hermitian && is_complex(c.precision), stored_uplo(c, uplo), alpha,
                             a, beta, stored(c));
}

void blas_trsm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct block a, struct block b)
{
    if (!nothing_to_do(dev, b))
        dev->adapter->trsm(dev, turned_side(side, b), stored_uplo(b, uplo), diag,
                           turned_scalar(alpha, b), turned(a, b), stored(b));
}

/* Both libraries let NaN through, so the factor's diagonal has the last word. */
void blas_potrf(const struct device *dev, struct block a, int64_t offset)
{
    const struct block info = scratch(dev, INTEGER, 1, 1);
    if (!nothing_to_do(dev, a))
        dev->adapter->potrf(dev, stored_uplo(a, LOWER), stored(a), (int *)info.data);
    blas_check_diagonal(dev, (struct diagonal_check){NOT_POSITIVE, a, offset, (int *)info.data});
    scratch_free(dev, info);
}
