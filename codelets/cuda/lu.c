/* LU factorizations: recursions that leave the flops to trsm and gemm. cuSOLVER's own holds up the
 * other streams, turns NaN into zero and overflows on subnormal pivots. */
#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"

/* Applies the eliminations of the columns from `start` to `middle` to those from there to `end`. */
static void update(const struct device *dev, struct block a, int64_t start, int64_t middle,
                   int64_t end)
{
    const struct block l = col_part(a, start, middle), right = col_part(a, middle, end),
                       u = row_part(right, start, middle);
    blas_trsm(dev, LEFT, LOWER, UNIT, 1, row_part(l, start, middle), u);
    blas_gemm(dev, -1, row_part(l, middle, a.rows), u, 1, row_part(right, middle, a.rows));
}

static void factor_columns(const struct device *dev, const struct lu_panel *panel, int64_t start,
                           int64_t end)
{
    const int64_t size = entry_size(panel->a.precision);
    const int64_t strip = panel->mailbox ? LU_STRIP_COLUMNS(size) : LU_CLUSTER_COLUMNS(size),
                  middle = start + round_up((end - start) / 2, strip);
    if (dev->worker->status)
        return;
    if (end - start <= strip) {
        check_launch(dev->worker, "getrf",
                     (panel->mailbox ? launch_lu_strip : launch_lu_cluster)(
                         dev->worker->stream, panel, start, end - start));
        return;
    }
    factor_columns(dev, panel, start, middle);
    update(dev, panel->a, start, middle, end);
    factor_columns(dev, panel, middle, end);
}

/* A panel that is higher than one block of threads can hold needs a cluster of them, or all. */
void cuda_getrf(const struct device *dev, struct block a, struct block pivots)
{
    if (a.rows <= ROWS_IN_REGISTERS(entry_size(a.precision)) && a.cols <= BLOCKED_COLUMNS &&
        pivots.rows > (int64_t)LU_CLUSTER_COLUMNS(entry_size(a.precision))) {
        blas_factor_alone(dev, BY_LU, a, pivots);
        return;
    }
    const struct lu_limits limits = lu_limits_of(dev, a.precision);
    const struct block mailbox = a.rows <= limits.cluster_rows
                                     ? (struct block){0}
                                     : scratch(dev, INTEGER, LU_MAILBOX_BYTES / sizeof(int), 1);
    blas_set(dev, GENERAL, 0, 0, mailbox);
    factor_columns(dev, &(struct lu_panel){a, (int *)pivots.data, mailbox.data, limits}, 0,
                   pivots.rows);
    update(dev, a, 0, pivots.rows, a.cols);
    scratch_free(dev, mailbox);
}

void cuda_signed_lu(const struct device *dev, struct block a, struct block signs)
{
    const int64_t n = a.rows, half = round_up(n / 2, SIGNED_LU_ORDER), rest = n - half;
    if (n <= SIGNED_LU_ORDER) {
        LAUNCH(dev, "Householder reconstruction", signed_lu, a, signs);
        return;
    }
    const struct block first = part(a, 0, 0, half, half);
    cuda_signed_lu(dev, first, row_part(signs, 0, half));
    blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, first, part(a, half, 0, rest, half));
    update(dev, a, 0, half, n);
    cuda_signed_lu(dev, part(a, half, half, rest, rest), row_part(signs, half, n));
}
