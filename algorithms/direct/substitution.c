#include "algorithms/direct/substitution.h"

#include "algorithms/mirror.h"
#include "algorithms/spmv.h"

/* A symmetric matrix is its transpose, and the other cases differ by conjugation. */
static struct front_task with_trans(const struct forest *forest, int trans, struct front_task how)
{
    how.transposed = forest->kind == LU_FACTORS && trans != 'N';
    how.conjugated = trans == (forest->kind != LU_FACTORS && forest->hermitian ? 'T' : 'C');
    return how;
}

void substitute(struct graph *graph, const struct fronts *f, int trans, struct front_task how,
                struct view b, struct view x)
{
    const int32_t count = f->arrangement.count;
    const struct scope scope = scope_open(graph);
    const struct tile_size size =
        run_of(precision_of(b), f->arrangement.forest.vector_length * b.cols);
    const struct view vectors = b.cols == 1 && kept_are_writable(graph, &f->kept)
                                    ? f->kept.tiles[VECTORS_TILE]
                                    : one_tile(graph, size.precision, size.rows, size.cols);
    prefer_huge_pages(vectors);
    how = with_trans(&f->arrangement.forest, trans, how);
    how.columns = b.cols;
    for (int32_t k = 0; k < 2 * count; k++) {
        struct view on[FRONT_OPERANDS] = {[OF_VECTORS] = vectors};
        how.step = k < count ? FORWARD : BACKWARD;
        how.begins = k == 0;
        on[k < count ? OF_SIDES : OF_SOLUTION] = k < count ? b : x;
        const int32_t group = k < count ? k : 2 * count - 1 - k;
        if (f->arrangement.groups[group].route.groups > 0)
            submit_on_group(graph, f, group, how, on);
    }
    scope_close(graph, scope);
}

static double error_of(const double sizes[SCALED_SIZES], double norm)
{
    if (!(sizes[SIZE_OF_R] + sizes[SIZE_OF_X] < INFINITY))
        return INFINITY;
    return (double)(sizes[SIZE_OF_R] /
                    ((long double)norm * sizes[SIZE_OF_X] + sizes[SIZE_OF_B] + LDBL_MIN));
}

static void judge(struct graph *graph, const struct fronts *f, struct sparse_norms norms, int trans,
                  struct view on[FRONT_OPERANDS], struct refinement *result)
{
    const struct scope scope = scope_open(graph);
    const int64_t columns = on[OF_SIDES].cols;
    on[OF_SIZES] = one_tile(graph, DOUBLE, MEASURED_SIZES, columns);
    submit_on_group(
        graph, f, 0,
        with_trans(&f->arrangement.forest, trans, (struct front_task){MEASURE, .columns = columns}),
        on);
    const struct block found = mirror_of(graph, on[OF_SIZES]).block;
    result->error = found.data ? 0 : NAN;
    result->amplification = 0;
    for (int64_t j = 0; j < columns && found.data; j++) {
        const double *plain = (const double *)found.data + j * found.ld,
                     *scaled = plain + SCALED_SIZES;
        result->error =
            fmax(result->error, fmax(error_of(plain, norms.plain), error_of(scaled, norms.scaled)));
        result->amplification =
            fmax(result->amplification, norms.scaled * (scaled[SIZE_OF_X] / scaled[SIZE_OF_B]));
    }
    scope_close(graph, scope);
}

/* The residual of a long row has rounding errors of its own. */
struct refinement solve_and_refine(struct graph *graph, const struct fronts *f,
                                   struct sparse_operand a, struct sparse_norms norms, int trans,
                                   struct view b, struct view x)
{
    const double eps = epsilon_of(precision_of(b)), enough = 8 * eps,
                 allowed = fmin((40 + (double)norms.longest / 8) * eps, sqrt(eps));
    const struct scope scope = scope_open(graph);
    const struct view r = one_tile(graph, precision_of(b), b.rows, b.cols);
    struct refinement result = {.error = INFINITY};
    double last = INFINITY;
    prefer_huge_pages(r);
    for (int step = 0; step == 0 || (result.error > enough && result.error < last / 2); step++) {
        last = result.error;
        substitute(graph, f, trans, (struct front_task){.adds = step > 0}, step > 0 ? r : b, x);
        lacpy(graph, GENERAL, b, r);
        spmv(graph, trans, -1, a, x, 1, r);
        judge(graph, f, norms, trans,
              (struct view[FRONT_OPERANDS]){[OF_OTHERS] = r, [OF_SIDES] = b, [OF_SOLUTION] = x},
              &result);
        result.first_error = step == 0 ? result.error : result.first_error;
    }
    result.is_accurate = result.error <= allowed;
    scope_close(graph, scope);
    return result;
}
