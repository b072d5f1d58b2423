/* The adapter for GPUs, on cuBLAS, cuSOLVER and our own kernels. Nothing here waits for the device,
 * unless it is full. */
#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"
#include "codelets/cuda/solver_workspace.h"
#include "codelets/stack.h"
#include "scheduler/model/request.h"

static cublasOperation_t operation(struct block a)
{
    return !a.transposed ? CUBLAS_OP_N : a.conjugated ? CUBLAS_OP_C : CUBLAS_OP_T;
}

static cublasFillMode_t fill_mode(enum uplo uplo)
{
    return uplo == LOWER ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

static cublasDiagType_t diag_type(enum diag diag)
{
    return diag == UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

/* A full GPU makes a call slow, but does not fail it half way. */
static void *allocate(const struct device *dev, int64_t bytes)
{
    void *memory = gpu_scratch_allocate(dev->worker->ordinal, bytes, dev->worker->stream);
    if (!memory && (memory = gpu_pinned_allocate(bytes)))
        dev->worker->has_overflowed = true;
    return memory;
}

static void release(const struct device *dev, void *memory)
{
    if (dev->worker->has_overflowed && memory_of(memory).kind == PINNED) {
        gpu_stream_synchronize(dev->worker->stream);
        gpu_pinned_free(memory);
    } else {
        gpu_scratch_free(memory, dev->worker->stream);
    }
}

static void entrywise(const struct device *dev, const struct entrywise *e)
{
    LAUNCH(dev, "an entrywise kernel", entrywise, e);
}

static void entrywise_batch(const struct device *dev, const struct entrywise *first,
                            const struct batch *batch)
{
    LAUNCH(dev, "an entrywise kernel", entrywise_batch, first, batch);
}

static void reduce(const struct device *dev, const struct reduction *r)
{
    const int64_t slabs = reduction_slabs(r);
    const struct block parts = slabs > 1
                                   ? scratch(dev, DOUBLE, ACCUMULATOR_WORDS * slabs, r->out.cols)
                                   : (struct block){0};
    LAUNCH(dev, "a reduction", reduce, r, parts.data);
    scratch_free(dev, parts);
}

/* In batches, because planning takes quadratic time and the buffer may have all the columns. */
static void interchange(const struct device *dev, const struct interchanges *swaps,
                        struct block stack)
{
    const int64_t total = swaps->pivots.rows, buffered = interchange_buffer_columns(stack),
                  batch = min64(total, buffered < stack.cols ? 32768 : 8192);
    const struct block moves = scratch(dev, INTEGER, 4 * batch, 1),
                       buffer = scratch(dev, stack.precision, 2 * batch, buffered);
    for (int64_t done = 0; done < total && !dev->worker->status; done += batch) {
        const int64_t count = min64(batch, total - done),
                      start = swaps->backward ? total - done - count : done;
        struct interchanges some = *swaps;
        some.pivots = row_part(swaps->pivots, start, start + count);
        some.first += start;
        LAUNCH(dev, "laswp", interchange, &some, stack, stack_rows(stack), moves.data, buffer.data);
    }
    scratch_free(dev, buffer);
    scratch_free(dev, moves);
}

static void check_diagonal(const struct device *dev, const struct diagonal_check *check)
{
    LAUNCH(dev, "the check of a diagonal", check_diagonal, check, dev->worker->info);
}

static struct split_product as_split(double complex alpha, struct block a, struct block b,
                                     double complex beta, struct block c)
{
    return (struct split_product){c.precision,      1,
                                  number_of(alpha), number_of(beta),
                                  members_of(a),    members_of(b),
                                  members_of(c),    {.uplo = GENERAL}};
}

static void gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
                 double complex beta, struct block c)
{
    if (split_if_wise(dev, as_split(alpha, a, b, beta, c)))
        return;
    if (b.cols == 1 && a.rows >= GEMV_ROWS && a.cols >= GEMV_COLS && !a.transposed &&
        !b.transposed && alpha != 0) {
        LAUNCH(dev, "gemv", gemv, gpu_of(dev)->multiprocessors, number_of(alpha), a, b,
               number_of(beta), c);
        return;
    }
    cublasHandle_t h = blas_of(dev, c.precision);
    if (is_vector(b))
        check_cublas(dev->worker, "gemv",
                     cublas.gemv[c.precision](h, operation(a), (int)stored(a).rows,
                                              (int)stored(a).cols, SCALAR(c, alpha), a.data,
                                              (int)a.ld, b.data, vector_step(b), SCALAR(c, beta),
                                              c.data, 1));
    else
        check_cublas(dev->worker, "gemm",
                     cublas.gemm[c.precision](h, operation(a), operation(b), (int)c.rows,
                                              (int)c.cols, (int)a.cols, SCALAR(c, alpha), a.data,
                                              (int)a.ld, b.data, (int)b.ld, SCALAR(c, beta), c.data,
                                              (int)c.ld));
}

static void add_to(const struct device *dev, double complex alpha, struct block a,
                   double complex beta, struct block c)
{
    blas_entrywise(
        dev, (struct entrywise){
                 {ENTRY_ADD, {.uplo = GENERAL}, number_of(alpha), number_of(beta), 0}, a, c, NULL});
}

/* The products of `count` pieces of the sum, side by side, are added in pairs. */
static void gemm_by_pieces(const struct device *dev, int64_t count, double complex alpha,
                           struct block a, struct block b, double complex beta, struct block c)
{
    static const cublasComputeType_t arithmetic[2][2] = {
        {CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC},
        {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_PEDANTIC}};
    const int64_t terms = a.cols / count, n = c.cols;
    const struct block sums = scratch(dev, c.precision, c.rows, count * n);
    const cudaDataType type = data_type(c.precision);
    struct split_product pieces =
        as_split(1, col_part(a, 0, terms), row_part(b, 0, terms), 0, col_part(sums, 0, n));
    pieces.count = count;
    pieces.a.next = terms * pieces.a.across;
    pieces.b.next = terms * pieces.b.down;
    pieces.c.next = n * sums.ld;
    if (!dev->worker->status && !split_if_wise(dev, pieces))
        check_cublas(dev->worker, "gemm",
                     cublas.batched_gemm(
                         blas_of(dev, c.precision), operation(a), operation(b), (int)c.rows, (int)n,
                         (int)terms, SCALAR(c, 1), a.data, type, (int)a.ld, pieces.a.next, b.data,
                         type, (int)b.ld, pieces.b.next, SCALAR(c, 0), sums.data, type,
                         (int)sums.ld, pieces.c.next, (int)count,
                         arithmetic[is_single(c.precision)][is_lowered_by_environment(c.precision)],
                         CUBLAS_GEMM_DEFAULT));
    for (; count > 1; count -= count / 2)
        add_to(dev, 1, col_part(sums, (count - count / 2) * n, count * n), 1,
               col_part(sums, 0, count / 2 * n));
    add_to(dev, alpha, col_part(sums, 0, n), beta, c);
    scratch_free(dev, sums);
}

/* Pieces follow each other where C alone keeps the GPU busy, and otherwise go side by side. A split
 * product sums in pieces anyway. */
static void long_gemm(const struct device *dev, double complex alpha, struct block a,
                      struct block b, double complex beta, struct block c)
{
    enum { PIECE = 512, MOST_PIECES = 32, BUSY_ENTRIES = 1 << 20, ALIGNED = 16 };
    const int64_t k = a.cols;
    int64_t done = 0;
    if (c.rows * c.cols >= BUSY_ENTRIES && split_if_wise(dev, as_split(alpha, a, b, beta, c)))
        return;
    if (k >= 2 * (int64_t)PIECE && c.rows * c.cols < BUSY_ENTRIES && c.rows > 1 && c.cols > 1) {
        const int64_t count =
            min64(min64(k / PIECE, MOST_PIECES), 8 * (int64_t)BUSY_ENTRIES / (c.rows * c.cols));
        done = k / count / ALIGNED * ALIGNED * count;
        gemm_by_pieces(dev, count, alpha, col_part(a, 0, done), row_part(b, 0, done), beta, c);
    }
    const int64_t step = c.rows * c.cols < BUSY_ENTRIES
                             ? k
                             : round_up(divide_up(k, divide_up(k, 2 * (int64_t)PIECE)), ALIGNED);
    for (; done < k && !dev->worker->status; done += step) {
        const int64_t end = min64(done + step, k);
        gemm(dev, alpha, col_part(a, done, end), row_part(b, done, end), done ? 1 : beta, c);
    }
}

static void residual(const struct device *dev, const struct residual *r)
{
    LAUNCH(dev, "a residual", residual, r);
}

static void symv_in_one_pass(const struct device *dev, const struct two_sided *s)
{
    const struct block a = s->a,
                       sums[] = {scratch(dev, a.precision, a.rows, divide_up(a.cols, SYMV_COLS)),
                                 scratch(dev, a.precision, a.cols, divide_up(a.rows, SYMV_ROWS))};
    LAUNCH(dev, "symv", symv, s, sums);
    scratch_free(dev, sums[1]);
    scratch_free(dev, sums[0]);
}

/* By squares whose partial sums fit into what an idle pool keeps. */
static void symv(const struct device *dev, const struct two_sided *s)
{
    enum { SIDE = 16384 };
    for (int64_t left = 0; left < s->a.cols; left += SIDE) {
        const int64_t right = min64(left + SIDE, s->a.cols),
                      end = s->uplo == UPPER ? right : s->a.rows;
        for (int64_t top = s->uplo == LOWER ? left : 0; top < end; top += SIDE) {
            const int64_t bottom = min64(top + SIDE, end);
            const struct two_sided square = {
                s->hermitian,
                top == left ? s->uplo : GENERAL,
                s->alpha,
                part(s->a, top, left, bottom - top, right - left),
                {row_part(s->x[0], left, right), row_part(s->x[1], top, bottom)},
                {row_part(s->y[0], top, bottom), row_part(s->y[1], left, right)}};
            symv_in_one_pass(dev, &square);
        }
    }
}

/* syrk does not split its sums, so a small C leaves most of the GPU idle. gemm does. */
static void rank_k_by_gemm(const struct device *dev, bool hermitian, enum uplo uplo,
                           double complex alpha, struct block a, double complex beta,
                           struct block c)
{
    const struct block product = scratch(dev, c.precision, c.rows, c.cols);
    const struct region triangle = {uplo, hermitian ? REAL_DIAGONAL : WITH_DIAGONAL, 0, 0};
    blas_gemm(dev, 1, a, hermitian ? adjoined(a) : transposed(a), 0, product);
    blas_entrywise(
        dev, (struct entrywise){
                 {ENTRY_ADD, triangle, number_of(alpha), number_of(beta), 0}, product, c, NULL});
    scratch_free(dev, product);
}

static void rank_k(const struct device *dev, bool hermitian, enum uplo uplo, double complex alpha,
                   struct block a, double complex beta, struct block c)
{
    if ((c.rows <= 64 && a.cols >= 512) ||
        (!is_complex(c.precision) && c.rows <= 256 && a.cols > 65536)) {
        rank_k_by_gemm(dev, hermitian, uplo, alpha, a, beta, c);
        return;
    }
    struct split_product p = as_split(alpha, a, hermitian ? adjoined(a) : transposed(a), beta, c);
    p.region = (struct region){uplo, hermitian ? REAL_DIAGONAL : WITH_DIAGONAL, 0, 0};
    if (split_if_wise(dev, p))
        return;
    rank_k_routine *routine = (hermitian ? cublas.herk : cublas.syrk)[c.precision];
    check_cublas(dev->worker, hermitian ? "herk" : "syrk",
                 routine(blas_of(dev, c.precision), fill_mode(uplo), operation(a), (int)c.rows,
                         (int)a.cols, SCALAR(c, alpha), a.data, (int)a.ld, SCALAR(c, beta), c.data,
                         (int)c.ld));
}

static void trsv(const struct device *dev, enum uplo uplo, enum diag diag, struct block a,
                 struct block x)
{
    const struct block mailbox =
        scratch(dev, INTEGER, trsv_mailbox_bytes(x) / entry_size(INTEGER), 1);
    blas_set(dev, GENERAL, 0, 0, mailbox);
    LAUNCH(dev, "trsv", trsv, uplo, diag, a, x, mailbox.data);
    scratch_free(dev, mailbox);
}

static void trsm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
                 double complex alpha, struct block a, struct block b)
{
    if (side == LEFT && a.rows > SUBSTITUTION_ORDER) /* only a few vectors come whole */
        for (int64_t j = 0; j < b.cols; j += 2)
            trsv(dev, uplo, diag, a, col_part(b, j, min64(j + 2, b.cols)));
    else if (side == LEFT)
        LAUNCH(dev, "trsm", substitute, uplo, diag, number_of(alpha), a, b);
    else
        LAUNCH(dev, "trsm", substitute, flip(uplo), diag, number_of(alpha), transposed(a),
               transposed(b));
}

static void trti2(const struct device *dev, enum diag diag, struct block l, struct block inverse)
{
    LAUNCH(dev, "trtri", trti2, diag, l, inverse);
}

/* cuBLAS is much faster when it does not work in place. */
static void trmm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
                 double complex alpha, struct block a, struct block b)
{
    const struct block copy = scratch(dev, b.precision, b.rows, b.cols);
    blas_copy(dev, GENERAL, b, copy);
    if (!dev->worker->status)
        check_cublas(dev->worker, "trmm",
                     cublas.trmm[b.precision](blas_of(dev, b.precision),
                                              side == LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
                                              fill_mode(stored_uplo(a, uplo)), operation(a),
                                              diag_type(diag), (int)b.rows, (int)b.cols,
                                              SCALAR(b, alpha), a.data, (int)a.ld, copy.data,
                                              (int)copy.ld, b.data, (int)b.ld));
    scratch_free(dev, copy);
}

static void latrs(const struct device *dev, const struct guarded_solve *solve)
{
    LAUNCH(dev, "latrs", latrs, solve);
}

/* In chunks, whose workspace is a small part of the GPU's memory, or less if that is full. */
static void batch_in_blocks(const struct device *dev, const struct batch_run *run)
{
    enum { PART = 16 };
    struct worker *worker = dev->worker;
    const int64_t each = blocked_bytes(run), most = allowed_memory(dev) / PART;
    int64_t count =
        divide_up(run->count, divide_up(run->count, max64(1, min64(BLOCKED_MEMBERS, most / each))));
    const struct blocked_gpu gpu = {gpu_of(dev)->multiprocessors, gpu_of(dev)->shared_bytes,
                                    launches_early(dev)};
    struct block memory = {0};
    while (count > 1 &&
           !(memory.data = gpu_scratch_allocate(worker->ordinal, count * each, worker->stream)))
        count = divide_up(count, 2);
    if (count == 1)
        memory = scratch(dev, INTEGER, each / 4, 1);
    for (int64_t first = 0; first < run->count; first += count) {
        const struct batch_run chunk = part_of_run(run, first, min64(count, run->count - first));
        LAUNCH(dev, "a batched kernel", blocked, gpu, &chunk, memory.data, worker->info);
    }
    scratch_free(dev, memory);
}

/* The kernels for one matrix work where its result is to be. */
static void take_alone(const struct device *dev, const struct batch_run *run)
{
    const struct members *o = run->operand;
    struct batch_run copy = *run;
    copy.options |= ONLY_COPIES;
    if (run->method == PRODUCTS) {
        blas_gemm(dev, 1, as_block(o[GIVEN], run->precision), as_block(o[SIDES], run->precision), 0,
                  as_block(o[RESULT], run->precision));
        return;
    }
    batch_in_blocks(dev, &copy);
    blas_potrf(dev, as_block(o[FACTORS], run->precision), 0);
}

/* A product cannot fail. */
static bool split_batch(const struct device *dev, const struct batch_run *run)
{
    const struct members *o = run->operand;
    if (!split_if_wise(dev, (struct split_product){run->precision,
                                                   run->count,
                                                   run->alpha,
                                                   run->beta,
                                                   o[GIVEN],
                                                   o[SIDES],
                                                   o[RESULT],
                                                   {.uplo = GENERAL}}))
        return false;
    if (o[STATUSES].data)
        blas_set(dev, GENERAL, 0, 0,
                 (struct block){o[STATUSES].data, 1, run->count, o[STATUSES].next,
                                .precision = INTEGER});
    return true;
}

static void batch(const struct device *dev, const struct batch_run *run)
{
    if (run->options & ALONE) {
        take_alone(dev, run);
        return;
    }
    if (run->method == PRODUCTS && split_batch(dev, run))
        return;
    if (run->options & IN_BLOCKS) {
        batch_in_blocks(dev, run);
        return;
    }
    const struct batch_shape shape =
        batch_shape_for(run, gpu_of(dev)->multiprocessors, gpu_of(dev)->shared_bytes);
    const struct block memory =
        shape.memory ? scratch(dev, run->precision, shape.memory, 1) : (struct block){0};
    LAUNCH(dev, "a batched kernel", batch, run, shape, memory.data, dev->worker->info);
    scratch_free(dev, memory);
}

const struct adapter *cuda_adapter(struct worker *worker)
{
    static const struct adapter adapter = {
        .allocate = allocate,
        .release = release,
        .entrywise = entrywise,
        .entrywise_batch = entrywise_batch,
        .reduce = reduce,
        .interchange = interchange,
        .check_diagonal = check_diagonal,
        .gemm = gemm,
        .long_gemm = long_gemm,
        .residual = residual,
        .symv = symv,
        .rank_k = rank_k,
        .trsm = trsm,
        .trsm_order = SUBSTITUTION_ORDER,
        .trsv_columns = FEW_VECTORS,
        .trmm = trmm,
        .full_trmm_order = {256, 1024},
        .residues = cuda_residues,
        .residue_product = cuda_residue_product,
        .trti2 = trti2,
        .trti2_order = 16,
        .potrf = cuda_potrf,
        .potrf_panel = cuda_potrf_panel,
        .getrf = cuda_getrf,
        .signed_lu = cuda_signed_lu,
        .geqrt = cuda_geqrt,
        .latrs = latrs,
        .chase = cuda_chase,
        .apply_sweeps = cuda_apply_sweeps,
        .solve_leaves = cuda_solve_leaves,
        .merge_rows = cuda_merge_rows,
        .merge_matrix = cuda_merge_matrix,
        .bisect = cuda_bisect,
        .batch = batch,
        .hessenberg = cuda_hessenberg,
        .bulges = cuda_bulges,
        .transform = cuda_transform,
        .schur_step = cuda_schur_step,
        .taylor_sums = cuda_taylor_sums,
        .pivoted_panel = cuda_pivoted_panel,
        .column_step = cuda_column_step,
        .spmv = cuda_spmv,
        .sptrsv = cuda_sptrsv,
        .copy_indexed = cuda_copy_indexed,
        .vector_pass = cuda_vector_pass,
        .scalar_work = cuda_scalar_work,
        .fronts = cuda_fronts,
        .front_sweep = cuda_front_sweep,
    };
    const char *missing = cuda_routines_resolve();
    if (missing)
        worker->status = set_error(TEGULA_ERROR_SYSTEM, "this cuBLAS has no routine %s", missing);
    return missing ? NULL : &adapter;
}
