/* Cholesky on a GPU. */
#include "codelets/blas.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"
#include "codelets/cuda/solver_workspace.h"

static void potrf_lower(const struct device *dev, struct block a, int *info)
{
    const struct solver *h = solver_of(dev);
    const cudaDataType type = data_type(a.precision);
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    struct solver_workspace w = {0};
    if (h &&
        solver_workspace_open(dev, &w,
                              cusolver.potrf_size(h->handle, h->params, lower, a.rows, type, a.data,
                                                  a.ld, type, &w.device_bytes, &w.host_bytes)))
        check_cusolver(dev->worker, "potrf",
                       cusolver.potrf(h->handle, h->params, lower, a.rows, type, a.data, a.ld, type,
                                      w.device.data, w.device_bytes, w.host, w.host_bytes, info));
    solver_workspace_close(dev, &w);
}

/* cuSOLVER factors an upper triangle at a third of the speed, so it gets a lower copy. */
static void potrf_upper(const struct device *dev, struct block a, int *info)
{
    const struct block copy = scratch(dev, a.precision, a.rows, a.cols);
    blas_copy(dev, GENERAL, adjoined(a), copy);
    if (!dev->worker->status)
        potrf_lower(dev, copy, info);
    blas_copy(dev, LOWER, copy, adjoined(a));
    scratch_free(dev, copy);
}

/* The kernel's solves and products cost little as long as they hide behind its critical path. */
static int64_t panel_width(int64_t rows)
{
    return rows <= 2048 ? rows : rows <= 4096 ? 1024 : 512;
}

static void factor_in_panels(const struct device *dev, struct block a)
{
    for (int64_t k = 0; k < a.rows && !dev->worker->status && counters_of(dev);) {
        const int64_t rows = a.rows - k, width = panel_width(rows);
        const struct block panel = part(a, k, k, rows, width);
        LAUNCH(dev, "potrf", cholesky, panel, counters_of(dev));
        k += width;
        blas_rank_k(dev, true, LOWER, -1, row_part(panel, width, rows), 1,
                    part(a, k, k, rows - width, rows - width));
    }
}

static void potrf_own(const struct device *dev, struct block a)
{
    enum { LARGEST_IN_PANELS = 10240 };
    const int64_t n = a.rows, half = round_up(n / 2, LARGEST_IN_PANELS);
    if (dev->worker->status)
        return;
    if (n > LARGEST_IN_PANELS) {
        const struct block first = part(a, 0, 0, half, half),
                           below = part(a, half, 0, n - half, half),
                           rest = part(a, half, half, n - half, n - half);
        potrf_own(dev, first);
        blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, adjoined(first), below);
        blas_rank_k(dev, true, LOWER, -1, below, 1, rest);
        potrf_own(dev, rest);
    } else {
        factor_in_panels(dev, a);
    }
}

enum { FUSED_COLUMNS = 256 };

static void factor_tall(const struct device *dev, struct block a)
{
    const int64_t half = round_up(a.cols / 2, FUSED_COLUMNS), rest = a.cols - half;
    if (a.cols == FUSED_COLUMNS) {
        LAUNCH(dev, "potrf", cholesky, a, counters_of(dev));
        return;
    }
    const struct block beside = part(a, half, 0, rest, half),
                       right = part(a, half, half, a.rows - half, rest);
    factor_tall(dev, col_part(a, 0, half));
    blas_rank_k(dev, true, LOWER, -1, beside, 1, row_part(right, 0, rest));
    blas_gemm(dev, -1, part(a, a.cols, 0, a.rows - a.cols, half), adjoined(beside), 1,
              row_part(right, rest, right.rows));
    factor_tall(dev, right);
}

bool cuda_potrf_panel(const struct device *dev, struct block a)
{
    if (a.precision == COMPLEX_DOUBLE || a.cols % FUSED_COLUMNS != 0 || a.rows > CHOLESKY_ROWS ||
        !counters_of(dev))
        return false;
    factor_tall(dev, a);
    return true;
}

/* Our kernel has a shorter critical path than cuSOLVER's, except in double complex. */
struct block cuda_potrf(const struct device *dev, enum uplo uplo, struct block a)
{
    enum { LARGEST_OF_CUSOLVER = 4096 }; /* beyond which our deeper products win */
    if (a.precision != COMPLEX_DOUBLE || a.rows > LARGEST_OF_CUSOLVER || !can_use_cusolver()) {
        potrf_own(dev, uplo == LOWER ? a : adjoined(a));
        return (struct block){0};
    }
    const struct block info = scratch(dev, INTEGER, 1, 1);
    if (info.data)
        (uplo == LOWER ? potrf_lower : potrf_upper)(dev, a, (int *)info.data);
    return info;
}
