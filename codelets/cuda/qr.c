/* Householder QR on a GPU, strip by strip. */
#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"

/* With H = T^H V^H A for the strip's reflectors, the columns on its right lose V H, and those on
 * its left give the part of T above the strip's. cuBLAS's trmm is too slow for so small a triangle.
 */
static void apply_strip(const struct device *dev, struct block a, struct block t, int64_t start,
                        int64_t end)
{
    const struct block below = row_part(a, start, a.rows);
    const struct block v = scratch(dev, a.precision, below.rows, end - start),
                       g = scratch(dev, a.precision, v.cols, a.cols),
                       h = scratch(dev, a.precision, v.cols, a.cols);
    blas_triangle(dev, LOWER, UNIT, col_part(below, start, end), v);
    blas_gemm(dev, 1, adjoined(v), below, 0, g);
    blas_gemm(dev, 1, adjoined(part(t, start, start, v.cols, v.cols)), g, 0, h);
    blas_gemm(dev, -1, v, col_part(h, end, a.cols), 1, col_part(below, end, a.cols));
    blas_gemm(dev, -1, part(t, 0, 0, start, start), adjoined(col_part(h, 0, start)), 0,
              part(t, 0, start, start, v.cols));
    scratch_free(dev, h);
    scratch_free(dev, g);
    scratch_free(dev, v);
}

static void factor_strips(const struct device *dev, const struct qr_panel *panel)
{
    const int64_t n = panel->a.cols, width = qr_strip_width(panel);
    for (int64_t start = 0; start < n && !dev->worker->status; start += width) {
        const int64_t end = min64(start + width, n);
        LAUNCH(dev, "geqrt", qr_strip, panel, start, end - start);
        if (n > width)
            apply_strip(dev, panel->a, panel->t, start, end);
    }
}

void cuda_geqrt(const struct device *dev, double negligible, struct block a, struct block t)
{
    const struct block mailbox =
        scratch(dev, INTEGER, QR_MAILBOX_BYTES_PER_ENTRY_BYTE * entry_size(a.precision) / 4, 1);
    const struct gpu *gpu = gpu_of(dev);
    if (!dev->worker->status)
        check_launch(
            dev->worker, "geqrt",
            cudaMemsetAsync(mailbox.data, 0, 4 * (size_t)mailbox.rows, dev->worker->stream));
    factor_strips(dev,
                  &(struct qr_panel){a, t, mailbox.data, gpu->multiprocessors, gpu->shared_bytes,
                                     fmax(negligible, is_single(a.precision) ? FLT_MIN : DBL_MIN)});
    scratch_free(dev, mailbox);
}
