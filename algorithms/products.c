/* C = alpha A B + beta C and its symmetric kin: each tile of C sums its products in turn. */
#include "algorithms/emulation.h"
#include "algorithms/family.h"
#include "algorithms/update.h"
#include "algorithms/workspace.h"

/* A product with no terms, or with a factor of zero, only scales C and reads neither A nor B. */
static bool only_scales(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                        int64_t terms, double complex beta, struct view c)
{
    if (alpha == 0 || terms == 0)
        scale(graph, region_of(uplo, hermitian ? REAL_DIAGONAL : WITH_DIAGONAL), beta, c);
    return alpha == 0 || terms == 0;
}

/* A B on a triangle of C, or on all of it. On a triangle B is A mirrored. */
struct product {
    enum uplo uplo;
    bool hermitian;
    double complex alpha;
    struct view a, b;
    struct axis rows, cols;
};

static void add_terms(struct graph *graph, const struct product *p, const struct axis *inner,
                      struct span terms, double complex beta, struct view c)
{
    FOR_SPANS_IN(k, *inner, terms.start, terms.end) {
        const double complex keep = k.start == terms.start ? beta : 1;
        if (p->uplo == GENERAL)
            update(graph, p->alpha, cols_at(p->a, k), rows_at(p->b, k), keep, c);
        else
            update_triangle(graph, p->hermitian, p->uplo, p->alpha, cols_at(p->a, k), keep, c);
        end_step(graph);
    }
}

/* If C has too few tiles to keep the machine busy, parts of the sum go to copies of it. */
static void multiply(struct graph *graph, const struct product *p, double complex beta,
                     struct view c)
{
    HINT(graph, .stays_native = !repays_its_upload(graph, p->a, p->b, c));
    const struct axis inner = fused_terms(graph, p->a, p->b, c);
    const int64_t tiles = count_spans(&p->rows) * count_spans(&p->cols),
                  terms = count_spans(&inner);
    const int64_t parts = max64(1, min64(graph->plan->parallel_tasks / max64(1, tiles), terms / 2));
    struct span part = {0, 0};
    for (int64_t k = 0, used = 0; k < parts; k++, part.start = part.end) {
        for (; used < terms * (k + 1) / parts; used++)
            part.end = span_after(&inner, part.end, inner.length).end;
        const struct scope scope = scope_open(graph);
        const struct view sum = k == 0 ? c : workspace_like(graph, c);
        add_terms(graph, p, &inner, part, k == 0 ? beta : 0, sum);
        if (k > 0)
            geadd(graph, region_of(p->uplo, WITH_DIAGONAL), 1, sum, 1, c);
        scope_close(graph, scope);
    }
}

void gemm(struct graph *graph, double complex alpha, struct view a, struct view b,
          double complex beta, struct view c)
{
    const struct product p = {
        GENERAL, false, alpha, a, b, merge(rows_of(a), rows_of(c)), merge(cols_of(b), cols_of(c))};
    if (!only_scales(graph, false, GENERAL, alpha, a.cols, beta, c))
        multiply(graph, &p, beta, c);
}

void rank_k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
            struct view a, double complex beta, struct view c)
{
    const struct axis d = merge(diagonal_of(c), rows_of(a));
    if (!only_scales(graph, hermitian, uplo, alpha, a.cols, beta, c))
        multiply(graph, &(struct product){uplo, hermitian, alpha, a, mirrored(hermitian, a), d, d},
                 beta, c);
}

void rank_2k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
             struct view a, struct view b, double complex beta, struct view c)
{
    const struct axis d = merge(diagonal_of(c), merge(rows_of(a), rows_of(b))),
                      inner = merge(cols_of(a), cols_of(b));
    if (only_scales(graph, hermitian, uplo, alpha, a.cols, beta, c))
        return;
    FOR_SPANS(k, inner) {
        FOR_SPANS(j, d) {
            const double complex keep = k.start == 0 ? beta : 1;
            task_rank_2k(graph, hermitian, uplo, alpha, at(a, j, k), at(b, j, k), keep,
                         at(c, j, j));
            const struct span rest = uplo == LOWER ? span(j.end, c.rows) : span(0, j.start);
            update(graph, alpha, at(a, rest, k), mirrored(hermitian, at(b, j, k)), keep,
                   at(c, rest, j));
            update(graph, hermitian ? conj(alpha) : alpha, at(b, rest, k),
                   mirrored(hermitian, at(a, j, k)), 1, at(c, rest, j));
        }
        end_step(graph);
    }
}

/* A is its own mirror image, so B A is the mirror of A times the mirror of B. */
void symm(struct graph *graph, bool hermitian, enum side side, enum uplo uplo, double complex alpha,
          struct view a, struct view b, double complex beta, struct view c)
{
    if (side == RIGHT) {
        symm(graph, hermitian, LEFT, uplo, hermitian ? conj(alpha) : alpha, a,
             mirrored(hermitian, b), hermitian ? conj(beta) : beta, mirrored(hermitian, c));
        return;
    }
    const struct axis d = merge(diagonal_of(a), merge(rows_of(b), rows_of(c))),
                      cols = merge(cols_of(b), cols_of(c));
    if (only_scales(graph, false, GENERAL, alpha, a.cols, beta, c))
        return;
    if (c.cols == 1 && !a.transposed && !b.transposed &&
        !c.transposed) { /* bound by memory: read A once */
        scale(graph, region_of(GENERAL, WITH_DIAGONAL), beta, c);
        FOR_SPANS(j, d)
            FOR_SPANS_IN(i, d, uplo == LOWER ? j.start : 0, uplo == LOWER ? a.rows : j.end)
                task_symv(graph, hermitian, uplo, alpha, a, i, j, b, c);
        return;
    }
    FOR_SPANS(k, d) {
        const double complex keep = k.start == 0 ? beta : 1;
        const struct span above = span(0, k.start), below = span(k.end, a.rows);
        FOR_SPANS(j, cols)
            task_symm(graph, hermitian, uplo, alpha, at(a, k, k), at(b, k, j), keep, at(c, k, j));
        update(graph, alpha, at(uplo == UPPER ? a : mirrored(hermitian, a), above, k),
               rows_at(b, k), keep, rows_at(c, above));
        update(graph, alpha, at(uplo == LOWER ? a : mirrored(hermitian, a), below, k),
               rows_at(b, k), keep, rows_at(c, below));
        end_step(graph);
    }
}

FAMILY(product, "gemm", DEEP, .flops = 2 * m * n * k,
       .results = m * n + n * k + m * k - fmax(m, k) * fmax(fmin(m, k), n),
       .rows = max64(request->m, request->k),
       .cols = max64(min64(request->m, request->k), request->n));
FAMILY(symmetric_product, "symm hemm", SQUARE, .flops = 2 * n * n * k,
       .results = n * k + n * fmin(n, k));
FAMILY(rank_update, "syrk herk syr2k her2k", SQUARE, .flops = m * m * (n + k),
       .results = m * (fmin(m, n) + k), .rows = request->m, .cols = max64(request->m, request->n));
FAMILY(vector_product, "gemv symv hemv trsv", ONE_PASS, .flops = 2 * m * n);
