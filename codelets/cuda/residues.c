/* codelets/residues.h on a GPU. */
#include "codelets/cuda/handles.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"
#include "codelets/moduli.h"
#include "codelets/stack.h"
#include "scheduler/base/settings.h"

static int slices_in(const struct block *piece)
{
    return (int)divide_up(piece->rows, SLICE_TERMS);
}

static void find_units(const struct device *dev, const struct basis *basis, struct block stack,
                       double *units)
{
    struct sliced_lengths lengths = {.vectors = (int)stack.cols, .terms = (int)stack_rows(stack)};
    for (const struct block *x = &stack; x; x = x->below)
        lengths.slices += slices_in(x);
    const struct block memory = scratch(dev, DOUBLE, 2 * stack.cols * lengths.slices, 2);
    lengths.whole = (struct lengths *)memory.data;
    lengths.clipped = (struct lengths *)col_part(memory, 1, 2).data;
    for (int clips = 0; clips <= basis->is_guarded; clips++) {
        int slice = 0;
        for (const struct block *x = &stack; x; slice += slices_in(x), x = x->below)
            LAUNCH(dev, "residues", measure, *x, slice, clips, &lengths);
    }
    LAUNCH(dev, "residues", find_units, basis, &lengths, units);
    scratch_free(dev, memory);
}

void cuda_residues(const struct device *dev, const struct basis *basis, struct block stack,
                   const struct planes *out)
{
    int64_t first = 0;
    find_units(dev, basis, stack, out->units);
    for (const struct block *x = &stack; x; first += x->rows, x = x->below)
        LAUNCH(dev, "residues", convert, basis, *x, first, stack_rows(stack), out);
}

/* Conjugation exchanges the planes of a pair, so the first and the second of each are a batch.
 * Returns the rows that are done: some cards take them only in fours. */
static int64_t multiply_planes(const struct device *dev, const struct basis *basis,
                               const struct residue_product *p, int64_t row, int64_t col,
                               struct block sums)
{
    const int batches = 1 + basis->is_complex;
    const int32_t one = 1, zero = 0;
    const int64_t length = plane_length(p->terms), rows = sums.rows / 4 * 4,
                  cols = sums.cols / basis->planes;
    for (int k = 0; k < batches && rows > 0 && !dev->worker->status; k++) {
        const cublasStatus_t status = cublas.batched_gemm(
            blas_of(dev, DOUBLE), CUBLAS_OP_T, CUBLAS_OP_N, (int)rows, (int)cols, (int)length, &one,
            p->a.data + row * p->a.stride + plane_start(&p->a, k, p->terms), CUDA_R_8I,
            (int)p->a.stride, batches * length,
            p->b.data + col * p->b.stride + plane_start(&p->b, k, p->terms), CUDA_R_8I,
            (int)p->b.stride, batches * length, &zero, col_part(sums, k * cols, sums.cols).data,
            CUDA_R_32I, (int)sums.ld, batches * cols * sums.ld, basis->planes / batches,
            CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
        if (status != CUBLAS_STATUS_SUCCESS) {
            cudaGetLastError();
            integer_products_are_refused = true;
            return 0;
        }
    }
    return rows;
}

/* C goes in parts, whose sums take 128 MiB at most. */
static void multiply_by_cublas(const struct device *dev, const struct basis *basis,
                               const struct residue_product *p)
{
    const int64_t height = min64(p->c.rows, basis->is_complex ? 1024 : 2048),
                  width = min64(p->c.cols, 1024);
    const struct block memory = scratch(dev, INTEGER, height, width * basis->planes);
    for (int64_t col = 0; col < p->c.cols; col += width) {
        for (int64_t row = 0; row < p->c.rows && !dev->worker->status; row += height) {
            const int64_t rows = min64(height, p->c.rows - row),
                          cols = min64(width, p->c.cols - col);
            const struct block sums = part(memory, 0, 0, rows, cols * basis->planes);
            if (!any_is_written(p->uplo, row, col, rows, cols))
                continue;
            const int64_t done = multiply_planes(dev, basis, p, row, col, sums);
            if (done < rows && !dev->worker->status)
                LAUNCH(dev, "gemm-int8", plane_sums, basis->planes, p, row + done, col,
                       row_part(sums, done, rows));
            LAUNCH(dev, "gemm-int8", recombine, basis, p, row, col, sums);
        }
    }
    scratch_free(dev, memory);
}

static struct planes vectors_from(struct planes x, int64_t first)
{
    return (struct planes){x.data + first * x.stride, x.stride, x.units + first, x.conjugated};
}

/* Blocks that start together share their operands in the cache, so a wide C goes in squares that
 * are one wave of them. */
static void multiply_fused(const struct device *dev, const struct basis *basis,
                           const struct residue_product *whole)
{
    enum { SIDE = 2048 };
    const struct block c = whole->c;
    const int64_t side =
        whole->uplo == GENERAL && min64(c.rows, c.cols) > SIDE ? SIDE : max64(c.rows, c.cols);
    const int multiprocessors = gpu_of(dev)->multiprocessors;
    const struct block memory = scratch(
        dev, INTEGER, fused_workspace_bytes(basis, c, multiprocessors) / entry_size(INTEGER), 1);
    for (int64_t col = 0; col < c.cols; col += side) {
        for (int64_t row = 0; row < c.rows && !dev->worker->status; row += side) {
            struct residue_product p = *whole;
            p.a = vectors_from(p.a, row);
            p.b = vectors_from(p.b, col);
            p.c = part(c, row, col, min64(side, c.rows - row), min64(side, c.cols - col));
            LAUNCH(dev, "gemm-int8", gemm_int8, multiprocessors, basis, &p, memory.data);
        }
    }
    scratch_free(dev, memory);
}

void cuda_residue_product(const struct device *dev, const struct basis *basis,
                          const struct residue_product *product)
{
    const bool fuses =
        setting(SETTING_EMULATION) != EMULATE_ALWAYS_BY_CUBLAS && can_fuse_residues();
    (fuses ? multiply_fused : multiply_by_cublas)(dev, basis, product);
}
