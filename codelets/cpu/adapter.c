/* The adapter for CPU cores, on OpenBLAS. */
#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/blas.h"
#include "codelets/cpu/extremes.h"
#include "codelets/cpu/operations.h"
#include "codelets/fronts/products.h"

#include <float.h>
#include <stdlib.h>

static void *allocate(const struct device *dev, int64_t bytes)
{
    (void)dev;
    return aligned_alloc(64, (size_t)round_up(bytes, 64));
}

static void release(const struct device *dev, void *memory)
{
    (void)dev;
    free(memory);
}

/* OpenBLAS's complex gemv, hemv and trsv read one entry past a vector, where there may be no
 * memory. So they get a copy with room for that. */
static struct block padded(const struct device *dev, struct block x)
{
    if (!is_complex(x.precision))
        return x;
    const struct block copy = row_part(scratch(dev, x.precision, x.rows + 1, 1), 0, x.rows);
    blas_copy(dev, GENERAL, x, copy);
    return copy;
}

static void unpad(const struct device *dev, struct block copy, bool written, struct block x)
{
    if (!is_complex(x.precision))
        return;
    if (written)
        blas_copy(dev, GENERAL, copy, x);
    scratch_free(dev, copy);
}

static void gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
                 double complex beta, struct block c)
{
    const struct routines *f = &tegula_blas[c.precision];
    if (!is_vector(b)) {
        BLAS_CALL(f->gemm(LETTER(op_of(a)), LETTER(op_of(b)), INT(c.rows), INT(c.cols), INT(a.cols),
                          SCALAR(c, alpha), a.data, INT(a.ld), b.data, INT(b.ld), SCALAR(c, beta),
                          c.data, INT(c.ld), 1, 1));
        return;
    }
    if (beta == 0) /* some versions of gemv multiply by it, and keep a NaN */
        cpu_entrywise(dev, &(struct entrywise){{ENTRY_SET, .region.uplo = GENERAL}, .out = c});
    const struct block x = padded(dev, b);
    if (!dev->worker->status)
        BLAS_CALL(f->gemv(LETTER(op_of(a)), INT(stored(a).rows), INT(stored(a).cols),
                          SCALAR(c, alpha), a.data, INT(a.ld), x.data, INT(vector_step(x)),
                          SCALAR(c, beta), c.data, INT(1), 1));
    unpad(dev, x, false, b);
}

/* By squares of A, which stay in the cache whichever way it lies. */
static void residual(const struct device *dev, const struct residual *r)
{
    enum { SIDE = 32 };
    (void)dev;
    for (int64_t top = 0; top < r->y.rows; top += SIDE) {
        const int64_t rows = min64(SIDE, r->y.rows - top);
        for (int64_t col = 0; col < r->y.cols; col++) {
            struct exact_sum sums[SIDE][2] = {0};
            for (int64_t j = 0; j < r->a.cols; j += SIDE)
                for (int64_t i = 0; i < rows; i++)
                    add_exact_terms(r, top + i, col, j, min64(j + SIDE, r->a.cols), 1, sums[i]);
            for (int64_t i = 0; i < rows; i++)
                subtract_sums(r, top + i, col, sums[i]);
        }
    }
}

/* Off the diagonal it goes by strips of columns, which the second product finds in the cache. */
static void symv(const struct device *dev, const struct two_sided *s)
{
    enum { STRIP_BYTES = 128 << 10 };
    const struct block a = s->a;
    const struct routines *f = &tegula_blas[a.precision];
    const double complex alpha = __builtin_complex(s->alpha.re, s->alpha.im);
    if (s->uplo != GENERAL) {
        const struct block x = padded(dev, s->x[0]), y = padded(dev, s->y[0]);
        if (!dev->worker->status)
            BLAS_CALL((s->hermitian ? f->hemv : f->symv)(
                LETTER(s->uplo), INT(a.rows), SCALAR(a, alpha), a.data, INT(a.ld), x.data,
                INT(vector_step(x)), SCALAR(a, 1), y.data, INT(vector_step(y)), 1));
        unpad(dev, y, true, s->y[0]);
        unpad(dev, x, false, s->x[0]);
        return;
    }
    const int64_t width = max64(4, STRIP_BYTES / (a.rows * entry_size(a.precision)));
    for (int64_t j = 0; j < a.cols; j += width) {
        const int64_t end = min64(j + width, a.cols);
        const struct block strip = col_part(a, j, end);
        blas_gemm(dev, alpha, strip, row_part(s->x[0], j, end), 1, s->y[0]);
        blas_gemm(dev, alpha, s->hermitian ? adjoined(strip) : transposed(strip), s->x[1], 1,
                  row_part(s->y[1], j, end));
    }
}

static void rank_k(const struct device *dev, bool hermitian, enum uplo uplo, double complex alpha,
                   struct block a, double complex beta, struct block c)
{
    (void)dev;
    const struct routines *f = &tegula_blas[c.precision];
    BLAS_CALL((hermitian ? f->herk : f->syrk)(LETTER(uplo), LETTER(op_of(a)), INT(c.rows),
                                              INT(a.cols), SCALAR(c, alpha), a.data, INT(a.ld),
                                              SCALAR(c, beta), c.data, INT(c.ld), 1, 1));
}

static void trsv(const struct device *dev, enum uplo uplo, enum diag diag, struct block a,
                 struct block b)
{
    const struct block x = padded(dev, b);
    if (!dev->worker->status)
        BLAS_CALL(tegula_blas[b.precision].trsv(LETTER(stored_uplo(a, uplo)), LETTER(op_of(a)),
                                                LETTER(diag), INT(a.rows), a.data, INT(a.ld),
                                                x.data, INT(1), 1, 1, 1));
    unpad(dev, x, true, b);
}

static void trsm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
                 double complex alpha, struct block a, struct block b)
{
    const struct routines *f = &tegula_blas[b.precision];
    if (diag == NON_UNIT && has_extreme_diagonal(a))
        trsm_by_division(side, uplo, diag, alpha, a, b);
    else if (side == LEFT && b.cols <= dev->adapter->trsv_columns && alpha == 1)
        for (int64_t j = 0; j < b.cols; j++)
            trsv(dev, uplo, diag, a, col_part(b, j, j + 1));
    else
        BLAS_CALL(f->trsm(LETTER(side), LETTER(stored_uplo(a, uplo)), LETTER(op_of(a)),
                          LETTER(diag), INT(b.rows), INT(b.cols), SCALAR(b, alpha), a.data,
                          INT(a.ld), b.data, INT(b.ld), 1, 1, 1, 1));
}

static struct block potrf(const struct device *dev, enum uplo uplo, struct block a)
{
    const struct block info = scratch(dev, INTEGER, 1, 1);
    if (info.data)
        BLAS_CALL(tegula_blas[a.precision].potrf(LETTER(uplo), INT(a.rows), a.data, INT(a.ld),
                                                 (int *)info.data, 1));
    return info;
}

static void trmm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
                 double complex alpha, struct block a, struct block b)
{
    (void)dev;
    BLAS_CALL(tegula_blas[b.precision].trmm(
        LETTER(side), LETTER(stored_uplo(a, uplo)), LETTER(op_of(a)), LETTER(diag), INT(b.rows),
        INT(b.cols), SCALAR(b, alpha), a.data, INT(a.ld), b.data, INT(b.ld), 1, 1, 1, 1));
}

static void trti2(const struct device *dev, enum diag diag, struct block l, struct block inverse)
{
    (void)dev;
    for (int64_t j = 0; j < l.rows; j++)
        invert_column(&l, diag, &inverse, j);
}

static bool has_ordinary_pivots(struct block a)
{
    const double least = is_single(a.precision) ? sqrtf(FLT_MIN) : sqrt(DBL_MIN);
    for (int64_t k = 0; k < min64(a.rows, a.cols); k++) {
        const double size = modulus(entry_get(&a, k, k));
        if (!(size > least && size < 1 / least))
            return false;
    }
    return true;
}

/* OpenBLAS's getrf is the faster on a small block and on many threads, but only LAPACK's recursion
 * divides safely by an extreme pivot. */
static void getrf(const struct device *dev, struct block a, struct block pivots)
{
    enum { SMALL_BLOCK = 400 * 400, FEW_THREADS = 4 };
    const struct routines *f = &tegula_blas[a.precision];
    if (is_complex(a.precision) && has_huge_column(a)) {
        getrf_by_division(a, (int *)pivots.data);
        return;
    }
    if (a.rows * a.cols <= SMALL_BLOCK || dev->worker->threads > FEW_THREADS) {
        const struct block copy = scratch(dev, a.precision, a.rows, a.cols);
        if (!copy.data)
            return;
        blas_copy(dev, GENERAL, a, copy);
        BLAS_CALL(
            f->getrf(INT(a.rows), INT(a.cols), a.data, INT(a.ld), (int *)pivots.data, &(int){0}));
        const bool sound = has_ordinary_pivots(a);
        if (!sound)
            blas_copy(dev, GENERAL, copy, a);
        scratch_free(dev, copy);
        if (sound)
            return;
    }
    BLAS_CALL(
        f->getrf2(INT(a.rows), INT(a.cols), a.data, INT(a.ld), (int *)pivots.data, &(int){0}));
}

static void signed_lu(const struct device *dev, struct block a, struct block signs)
{
    (void)dev;
    BLAS_CALL(tegula_blas[a.precision].signed_lu(INT(a.rows), INT(a.cols), a.data, INT(a.ld),
                                                 signs.data, &(int){0}));
}

static void geqrt(const struct device *dev, double negligible, struct block a, struct block t)
{
    enum { SMALL_PANEL = 1 << 14 }; /* for which recursion is all calls */
    (void)dev, (void)negligible;
    const struct routines *f = &tegula_blas[a.precision];
    BLAS_CALL((a.rows * a.cols <= SMALL_PANEL ? f->geqrt2 : f->geqrt3)(
        INT(a.rows), INT(a.cols), a.data, INT(a.ld), t.data, INT(t.ld), &(int){0}));
}

static void latrs(const struct device *dev, const struct guarded_solve *given)
{
    (void)dev;
    const struct guarded_solve solve = *given; /* a copy that the stores cannot alias */
    for (int64_t j = 0; j < solve.x.cols; j++)
        solve_guarded_column(&solve, j, 0, 1);
}

const struct adapter *cpu_adapter(struct worker *worker)
{
    static const struct adapter adapter = {
        .allocate = allocate,
        .release = release,
        .entrywise = cpu_entrywise,
        .entrywise_batch = cpu_entrywise_batch,
        .reduce = cpu_reduce,
        .interchange = cpu_interchange,
        .check_diagonal = cpu_check_diagonal,
        .gemm = gemm,
        .long_gemm = gemm,
        .residual = residual,
        .symv = symv,
        .rank_k = rank_k,
        .trsm = trsm,
        .trsm_order = 48,
        .trsv_columns = 2,
        .trmm = trmm,
        .residues = cpu_residues,
        .residue_product = cpu_residue_product,
        .trti2 = trti2,
        .trti2_order = 8,
        .potrf = potrf,
        .getrf = getrf,
        .signed_lu = signed_lu,
        .geqrt = geqrt,
        .latrs = latrs,
        .chase = cpu_chase,
        .apply_sweeps = cpu_apply_sweeps,
        .solve_leaves = cpu_solve_leaves,
        .merge_rows = cpu_merge_rows,
        .merge_matrix = cpu_merge_matrix,
        .bisect = cpu_bisect,
        .batch = cpu_batch,
        .hessenberg = cpu_hessenberg,
        .bulges = cpu_bulges,
        .transform = blas_transform,
        .schur_step = cpu_schur_step,
        .taylor_sums = cpu_taylor_sums,
        .pivoted_panel = cpu_pivoted_panel,
        .column_step = cpu_column_step,
        .spmv = cpu_spmv,
        .sptrsv = cpu_sptrsv,
        .copy_indexed = cpu_copy_indexed,
        .vector_pass = cpu_vector_pass,
        .scalar_work = cpu_scalar_work,
        .fronts = cpu_fronts,
        .front_sweep = sweep_group_by_group,
    };
    if (!tegula_blas_has_buffer())
        worker->status = set_error(
            TEGULA_ERROR_MEMORY,
            "the limit on this process's memory (ulimit -v or -d) leaves no room for OpenBLAS");
    return worker->status ? NULL : &adapter;
}
