/* Tegula's own CUDA kernels for the stand-in: the CPU's adapter does their work, on a stream's
 * thread. They take the place of the .cu files in the library. */
#include "codelets/cuda/kernels.h"

#include "codelets/blas.h"
#include "codelets/cuda/fronts.h"
#include "codelets/cuda/pivoting_kernels.h"
#include "codelets/cuda/schur_kernels.h"
#include "codelets/cuda/split.h"
#include "codelets/stack.h"
#include "scheduler/machine/cuda/probe.h"
#include "tests/stand_in/stand_in.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

/* The arguments of any kernel. */
struct launch {
    struct block a, b, c;
    int64_t first, count;
    enum uplo uplo;
    enum diag diag;
    struct number alpha, beta;
    void *data;
    union {
        struct entrywise entrywise;
        struct reduction reduce;
        struct diagonal_check check;
        struct two_sided symv;
        struct residual residual;
        struct interchanges swaps;
        struct guarded_solve latrs;
        struct chase chase;
        struct leaves solve_leaves;
        struct merge merge;
        struct bisection bisect;
        struct sparse_product spmv;
        struct indexed_copy copy_indexed;
        struct sparse_solve sptrsv;
        struct vector_pass vector_pass;
        struct scalar_work scalar_work;
        struct front_work fronts;
        struct front_sweep front_sweep;
        struct residue_product product;
        struct planes planes;
        struct batch_run run;
        struct hessenberg_panel hessenberg;
        struct bulges bulges;
        struct pivoted_panel pivoted_panel;
        struct column_step column_step;
        struct transformation transform;
        struct schur_step schur_step;
        struct taylor_sums taylor_sums;
        struct split_product split;
        struct split_factors factors;
    };
    struct batch batch;
    struct basis basis;
    struct sliced_lengths lengths;
    enum merge_phase phase;
    void (*body)(const struct device *, const struct launch *);
};

static void run(void *arguments)
{
    const struct launch *x = arguments;
    struct worker worker = {.id = -1, .ordinal = -1, .info = x->data};
    x->body(&(struct device){cpu_adapter(&worker), &worker}, x);
    if (worker.status)
        abort();
}

static int launch(void *stream, const struct launch *x)
{
    const struct block blocks[] = {x->a, x->b, x->c};
    for (int k = 0; k < COUNT_OF(blocks); k++)
        stand_in_check(blocks[k].rows && blocks[k].cols ? blocks[k].data : NULL);
    return (int)stand_in_launch(stream, run, x, sizeof *x);
}

/* A launcher with its parameters, what it keeps of them, and then the body. */
#define UNWRAP(...) __VA_ARGS__
#define KERNEL(name, parameters, ...)                                                              \
    static void name##_body(const struct device *dev, const struct launch *x);                     \
    int launch_##name(void *stream, UNWRAP parameters)                                             \
    {                                                                                              \
        const struct launch x = {__VA_ARGS__, .body = name##_body};                                \
        return launch(stream, &x);                                                                 \
    }                                                                                              \
    static void name##_body(const struct device *dev, const struct launch *x)

/* Two of its blocks are named, to be checked. */
#define AS_ON_THE_CPU(name, first, second, ...)                                                    \
    KERNEL(name, (__VA_ARGS__), first, second, .name = *given)                                     \
    {                                                                                              \
        dev->adapter->name(dev, &x->name);                                                         \
    }

AS_ON_THE_CPU(entrywise, given->in, given->out, const struct entrywise *given)
AS_ON_THE_CPU(reduce, given->in, given->out, const struct reduction *given, void *parts)
AS_ON_THE_CPU(symv, given->a, given->y[0], const struct two_sided *given,
              const struct block sums[2])
AS_ON_THE_CPU(residual, given->a, given->y, const struct residual *given)
AS_ON_THE_CPU(latrs, given->a, given->x, const struct guarded_solve *given)
AS_ON_THE_CPU(chase, given->band, given->v, int multiprocessors, const struct chase *given,
              void *counters)
AS_ON_THE_CPU(solve_leaves, given->t, given->spectrum, const struct leaves *given, void *work)
AS_ON_THE_CPU(bisect, {0}, {0}, const struct bisection *given)
AS_ON_THE_CPU(spmv, given->x, given->y, bool early, const struct sparse_product *given,
              void *carries)
AS_ON_THE_CPU(copy_indexed, given->whole, given->packed, const struct indexed_copy *given)
AS_ON_THE_CPU(sptrsv, given->b, given->x, const struct sparse_solve *given, void *counters)
AS_ON_THE_CPU(vector_pass, given->vectors, given->product.y, int multiprocessors, bool early,
              const struct vector_pass *given)
AS_ON_THE_CPU(scalar_work, {0}, {0}, const struct scalar_work *given)
AS_ON_THE_CPU(fronts, given->on[OF_INDEX], given->on[OF_PANELS], const struct front_work *given,
              int shared_bytes)
AS_ON_THE_CPU(front_sweep, given->work.on[OF_INDEX], given->groups[0].panels,
              const struct front_sweep *given, void *counters)
AS_ON_THE_CPU(hessenberg, given->a, given->y, const struct hessenberg_panel *given,
              int multiprocessors, void *memory)
AS_ON_THE_CPU(pivoted_panel, given->a, given->w, const struct pivoted_panel *given,
              int multiprocessors, struct block memory, struct finding *posts)
AS_ON_THE_CPU(taylor_sums, given->blocks[0], given->blocks[4], const struct taylor_sums *given)
AS_ON_THE_CPU(column_step, given->a, given->of_each, const struct column_step *given)

KERNEL(trial_panel,
       (const struct pivoted_panel *given, struct block memory, int *lists, int shared_bytes),
       given->a, given->w, memory, .pivoted_panel = *given)
{
    dev->adapter->pivoted_panel(dev, &x->pivoted_panel);
}

KERNEL(bulges,
       (const struct bulges *given, struct block h, struct block u, void *memory, int shared_bytes),
       h, u, .bulges = *given)
{
    dev->adapter->bulges(dev, &x->bulges, x->a, x->b);
}

KERNEL(transform,
       (const struct transformation *given, struct block u, struct block c, int multiprocessors,
        int shared_bytes),
       u, c, .transform = *given)
{
    dev->adapter->transform(dev, &x->transform, x->a, x->b);
}

KERNEL(schur_step, (const struct schur_step *given, int64_t *info), given->a, given->x,
       .data = info, .schur_step = *given)
{
    dev->adapter->schur_step(dev, &x->schur_step);
}

#define ANSWER(type, name, value, ...)                                                             \
    type name(__VA_ARGS__)                                                                         \
    {                                                                                              \
        return value;                                                                              \
    }

ANSWER(cudaError_t, probe_architecture, stand_in_enter(__func__), void)
ANSWER(int, reduction_slabs, 1, const struct reduction *r)
ANSWER(int64_t, interchange_buffer_columns, stack.cols, struct block stack)
ANSWER(int, find_lu_strip_limits, (limits->threads = 1, 0), enum precision precision,
       struct lu_limits *limits)
ANSWER(int64_t, find_lu_cluster_rows, 100, enum precision precision)
ANSWER(int64_t, qr_strip_width, 64, const struct qr_panel *panel)
ANSWER(int64_t, sweep_block_entries, 1, struct block v)
ANSWER(int64_t, sweep_counters, 1, struct block v, struct block c)
ANSWER(bool, can_launch_early, true, void)
ANSWER(bool, can_fuse_residues, true, void)
ANSWER(int64_t, fused_workspace_bytes, 64, const struct basis *basis, struct block c,
       int multiprocessors)

static double complex as_complex(struct number z)
{
    return __builtin_complex(z.re, z.im);
}

KERNEL(entrywise_batch, (const struct entrywise *first, const struct batch *batch),
       .entrywise = *first, .batch = *batch)
{
    dev->adapter->entrywise_batch(dev, &x->entrywise, &x->batch);
}

ANSWER(struct batch_shape, batch_shape_for, (struct batch_shape){0}, const struct batch_run *run,
       int multiprocessors, int most_shared_bytes)

KERNEL(batch,
       (const struct batch_run *given, struct batch_shape shape, void *memory, int64_t *info),
       .run = *given, .data = info)
{
    dev->adapter->batch(dev, &x->run);
}

ANSWER(bool, can_split, true, void)

/* It only touches the workspace's ends. */
KERNEL(split, (const struct split_factors *given), .factors = *given)
{
    *x->factors.format = UNSPLIT;
    for (const struct split_factor *f = x->factors.side; f < x->factors.side + 2; f++) {
        const int64_t vectors = (int64_t)x->factors.count * f->vectors;
        f->tops[vectors - 1] = 0;
        f->pieces[vectors * bytes_of_pieces(f->terms) - 1] = 0;
    }
}

KERNEL(gemm_split, (const struct split_factors *factors, const struct split_product *given),
       .split = *given)
{
    const struct split_product *p = &x->split;
    struct batch_run run = {PRODUCTS,
                            p->precision,
                            0,
                            p->count,
                            p->alpha,
                            p->beta,
                            {[GIVEN] = p->a, [SIDES] = p->b, [RESULT] = p->c}};
    run.operand[RESULT].conjugated = false;
    if (p->region.uplo == GENERAL) {
        dev->adapter->batch(dev, &run);
        return;
    }
    const struct block product = scratch(dev, p->precision, p->c.rows, p->c.cols);
    run.beta = number(0, 0);
    run.operand[RESULT] = members_of(product);
    dev->adapter->batch(dev, &run);
    blas_entrywise(dev, (struct entrywise){{ENTRY_ADD, p->region, number(1, 0), p->beta, 0},
                                           product,
                                           as_block(p->c, p->precision),
                                           NULL});
    scratch_free(dev, product);
}

ANSWER(int64_t, blocked_bytes,
       16 * (int64_t)run->operand[GIVEN].rows * run->operand[GIVEN].cols + 128,
       const struct batch_run *run)

KERNEL(blocked,
       (struct blocked_gpu gpu, const struct batch_run *given, void *memory, int64_t *info),
       .run = *given, .data = info)
{
    const struct members *o = x->run.operand;
    if (x->run.method == BY_LU && x->run.options & TAKES_ANY)
        blas_getrf(dev, as_block(o[GIVEN], x->run.precision), as_block(o[LIST], INTEGER), 0);
    else
        dev->adapter->batch(dev, &x->run);
}

KERNEL(trti2, (enum diag diag, struct block l, struct block inverse), l, inverse, .diag = diag)
{
    dev->adapter->trti2(dev, x->diag, x->a, x->b);
}

KERNEL(check_diagonal, (const struct diagonal_check *check, int64_t *info), check->a,
       .check = *check, .data = info)
{
    dev->adapter->check_diagonal(dev, &x->check);
}

KERNEL(substitute,
       (enum uplo uplo, enum diag diag, struct number alpha, struct block t, struct block b), t, b,
       .uplo = uplo, .diag = diag, .alpha = alpha)
{
    blas_trsm(dev, LEFT, x->uplo, x->diag, as_complex(x->alpha), x->a, x->b);
}

ANSWER(int64_t, trsv_mailbox_bytes, 16, struct block x)

int launch_trsv(void *stream, enum uplo uplo, enum diag diag, struct block t, struct block x,
                void *mailbox)
{
    return launch_substitute(stream, uplo, diag, number(1, 0), t, x);
}

KERNEL(gemv,
       (int multiprocessors, struct number alpha, struct block a, struct block v,
        struct number beta, struct block y),
       a, v, y, .alpha = alpha, .beta = beta)
{
    blas_gemm(dev, as_complex(x->alpha), x->a, x->b, as_complex(x->beta), x->c);
}

/* The caller's list of tiles does not last. */
static struct block *copy_of_stack(const struct block *stack)
{
    struct block *copy = stack ? malloc(sizeof *copy) : NULL;
    if (copy) {
        *copy = *stack;
        copy->below = copy_of_stack(stack->below);
    }
    return copy;
}

static void free_stack(const struct block *stack)
{
    if (stack)
        free_stack(stack->below);
    free((void *)stack);
}

static void interchange_body(const struct device *dev, const struct launch *x)
{
    dev->adapter->interchange(dev, &x->swaps, *(struct block *)x->data);
    free_stack(x->data);
}

int launch_interchange(void *stream, const struct interchanges *swaps, struct block stack,
                       int64_t rows, void *moves, void *buffer)
{
    const struct launch x = {stack, swaps->pivots, .swaps = *swaps, .data = copy_of_stack(&stack),
                             .body = interchange_body};
    const int error = launch(stream, &x);
    if (error)
        free_stack(x.data);
    return error; // NOLINT(clang-analyzer-unix.Malloc)
}

KERNEL(lu_strip, (const struct lu_panel *panel, int64_t first, int64_t width), panel->a,
       .first = first, .count = width, .data = panel->pivots)
{
    const int64_t end = x->first + x->count;
    const struct block pivots = {(char *)((int *)x->data + x->first), x->count, 1, x->count,
                                 INTEGER};
    blas_getrf(dev, part(x->a, x->first, x->first, x->a.rows - x->first, x->count), pivots,
               x->first);
    const struct interchanges swaps = {.pivots = pivots, .first = x->first};
    blas_interchange(dev, swaps, col_part(x->a, 0, x->first));
    blas_interchange(dev, swaps, col_part(x->a, end, x->a.cols));
}

int launch_lu_cluster(void *stream, const struct lu_panel *panel, int64_t first, int64_t width)
{
    return launch_lu_strip(stream, panel, first, width);
}

KERNEL(cholesky, (struct block a, void *counters), a)
{
    const struct block top = row_part(x->a, 0, x->a.cols);
    blas_try_potrf(dev, top);
    blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, adjoined(top), row_part(x->a, x->a.cols, x->a.rows));
}

KERNEL(qr_strip, (const struct qr_panel *panel, int64_t first, int64_t width),
       part(panel->a, first, first, panel->a.rows - first, width),
       part(panel->t, first, first, width, width))
{
    dev->adapter->geqrt(dev, 0, x->a, x->b);
}

KERNEL(signed_lu, (struct block a, struct block signs), a, signs)
{
    dev->adapter->signed_lu(dev, x->a, x->b);
}

KERNEL(apply_sweeps,
       (bool adjoint, struct block v, struct block c, struct block blocks, void *counters), v, c,
       .count = adjoint)
{
    dev->adapter->apply_sweeps(dev, x->count, x->a, x->b);
}

KERNEL(merge_rows,
       (const struct merge *merge, enum merge_phase phase, int64_t first, int64_t count),
       .merge = *merge, .phase = phase, .first = first, .count = count)
{
    dev->adapter->merge_rows(dev, &x->merge, x->phase, x->first, x->count);
}

KERNEL(merge_matrix, (const struct merge *merge, int64_t row, int64_t col, struct block part), part,
       .merge = *merge, .first = row, .count = col)
{
    dev->adapter->merge_matrix(dev, &x->merge, x->first, x->count, x->a);
}

static struct lengths total(const struct sliced_lengths *all, const struct lengths *of, int64_t j)
{
    struct lengths sum = {0, 0};
    for (int64_t s = 0; s < all->slices; s++) {
        sum.sum += of[s * all->vectors + j].sum;
        sum.squares += of[s * all->vectors + j].squares;
    }
    return sum;
}

KERNEL(measure, (struct block piece, int slice, bool clips, const struct sliced_lengths *lengths),
       piece, .first = slice, .count = clips, .lengths = *lengths)
{
    const struct sliced_lengths *all = &x->lengths;
    for (int64_t j = 0; j < x->a.cols; j++) {
        const double most = x->count ? root_mean_square(total(all, all->whole, j), all->terms) : 0;
        for (int64_t i = 0; i < x->a.rows; i++) {
            struct lengths *l =
                &(x->count ? all->clipped
                           : all->whole)[(x->first + i / SLICE_TERMS) * all->vectors + j];
            *l = i % SLICE_TERMS ? *l : (struct lengths){0, 0};
            if (x->count)
                add_clipped_length(l, entry_get(&x->a, i, j), most, is_complex(x->a.precision));
            else
                add_length(l, entry_get(&x->a, i, j));
        }
    }
}

KERNEL(find_units, (const struct basis *basis, const struct sliced_lengths *lengths, double *units),
       .basis = *basis, .lengths = *lengths, .data = units)
{
    const struct sliced_lengths *all = &x->lengths;
    for (int64_t j = 0; j < all->vectors; j++)
        ((double *)x->data)[j] =
            unit_for(&x->basis, total(all, all->whole, j),
                     total(all, x->basis.is_guarded ? all->clipped : all->whole, j), all->terms);
}

KERNEL(convert,
       (const struct basis *basis, struct block piece, int64_t first, int64_t terms,
        const struct planes *out),
       piece, .basis = *basis, .first = first, .count = terms, .planes = *out)
{
    const struct planes *out = &x->planes;
    const int64_t last = x->first + x->a.rows, end = last == x->count ? plane_length(last) : last;
    for (int64_t j = 0; j < x->a.cols; j++) {
        for (int64_t i = x->first; i < end && out->units[j] > 0; i++) {
            const struct number z = i < last ? entry_get(&x->a, i - x->first, j) : number(0, 0);
            const uint64_t parts[] = {biased_integer(z.re, 1 / out->units[j]),
                                      biased_integer(z.im, 1 / out->units[j])};
            for (int p = 0; p < x->basis.planes; p++)
                out->data[j * out->stride + plane_start(out, p, x->count) + i] =
                    (char)residue_of(&x->basis.plane[p], parts, x->basis.is_complex);
        }
    }
}

KERNEL(gemm_int8,
       (int multiprocessors, const struct basis *basis, const struct residue_product *product,
        void *workspace),
       .basis = *basis, .product = *product)
{
    dev->adapter->residue_product(dev, &x->basis, &x->product);
}

KERNEL(plane_sums,
       (int planes, const struct residue_product *p, int64_t row, int64_t col, struct block sums),
       sums, .product = *p, .first = row, .count = col, .basis.planes = planes)
{
    const struct residue_product *p = &x->product;
    const int64_t cols = x->a.cols / x->basis.planes;
    for (int64_t j = 0; j < x->a.cols; j++) {
        for (int64_t i = 0; i < x->a.rows; i++) {
            const int plane = (int)(j / cols);
            const char *a = p->a.data + (x->first + i) * p->a.stride +
                            plane_start(&p->a, plane, p->terms),
                       *b = p->b.data + (x->count + j % cols) * p->b.stride +
                            plane_start(&p->b, plane, p->terms);
            int32_t sum = 0;
            for (int64_t k = 0; k < p->terms; k++)
                sum += (int8_t)a[k] * (int8_t)b[k];
            ((int32_t *)x->a.data)[i + j * x->a.ld] = sum;
        }
    }
}

KERNEL(recombine,
       (const struct basis *basis, const struct residue_product *product, int64_t row, int64_t col,
        struct block sums),
       sums, .basis = *basis, .product = *product, .first = row, .count = col)
{
    const struct basis *basis = &x->basis;
    const struct residue_product *p = &x->product;
    const int64_t cols = x->a.cols / basis->planes;
    for (int64_t e = 0; e < x->a.rows * cols; e++) {
        const int64_t down = e % x->a.rows, across = e / x->a.rows, i = x->first + down,
                      j = x->count + across;
        struct wide_sum sums[2] = {0};
        if (!is_written(p, i, j))
            continue;
        for (int k = 0; k < basis->planes; k++) {
            const int32_t sum = ((int32_t *)x->a.data)[down + (k * cols + across) * x->a.ld];
            for (int part = 0; part <= basis->is_complex; part++)
                add_residue(&sums[part], basis->plane[k].weight[part],
                            residue_of_sum(&basis->plane[k], sum));
        }
        update_entry(p, i, j, number(integer_from(basis, sums[0]), integer_from(basis, sums[1])),
                     p->a.units[i] * p->b.units[j], old_entry(p, i, j, basis->is_complex),
                     basis->is_complex);
    }
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
