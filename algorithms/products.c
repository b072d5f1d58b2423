/* C = alpha A B + beta C and its symmetric kin: each tile of C sums its products in turn. */
#include "algorithms/workspace.h"

/* A product with no terms, or with a factor of zero, only scales C and reads neither A nor B. */
static bool only_scales(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
                        int64_t terms, double complex beta, struct view c)
{
    if (alpha == 0 || terms == 0)
        scale(seq, region_of(uplo, hermitian ? REAL_DIAGONAL : WITH_DIAGONAL), beta, c);
    return alpha == 0 || terms == 0;
}

static struct view mirrored(bool hermitian, struct view a)
{
    return hermitian ? adjoint(a) : transpose(a);
}

/* A B on a triangle of C, or on all of it. On a triangle B is A mirrored. */
struct product {
    enum uplo uplo;
    bool hermitian;
    double complex alpha;
    struct view a, b;
    struct axis rows, cols, inner;
};

static void add_terms(tegula_sequence *seq, const struct product *p, struct span terms,
                      double complex beta, struct view c)
{
    FOR_SPANS_IN(k, p->inner, terms.start, terms.end) {
        const double complex keep = k.start == terms.start ? beta : 1;
        FOR_SPANS(j, p->cols) {
            FOR_SPANS_IN(i, p->rows, p->uplo == LOWER ? j.start : 0,
                         p->uplo == UPPER ? j.end : c.rows) {
                if (p->uplo != GENERAL && i.start == j.start)
                    task_rank_k(seq, p->hermitian, p->uplo, p->alpha, at(p->a, i, k), keep,
                                at(c, i, j));
                else
                    task_gemm(seq, p->alpha, at(p->a, i, k), at(p->b, k, j), keep, at(c, i, j));
            }
        }
        end_step(seq);
    }
}

/* If C has too few tiles to keep the machine busy, parts of the sum go to copies of it. */
static void multiply(tegula_sequence *seq, const struct product *p, double complex beta,
                     struct view c)
{
    const int64_t tiles = count_spans(&p->rows) * count_spans(&p->cols),
                  terms = count_spans(&p->inner);
    const int64_t parts = max64(1, min64(parallel_tasks(seq) / max64(1, tiles), terms / 2));
    struct span part = {0, 0};
    for (int64_t k = 0, used = 0; k < parts; k++, part.start = part.end) {
        for (; used < terms * (k + 1) / parts; used++)
            part.end = span_after(&p->inner, part.end, p->inner.length).end;
        const struct view sum = k == 0 ? c : workspace_like(seq, c);
        add_terms(seq, p, part, k == 0 ? beta : 0, sum);
        if (k > 0)
            geadd(seq, region_of(p->uplo, WITH_DIAGONAL), 1, sum, 1, c);
    }
}

void gemm(tegula_sequence *seq, double complex alpha, struct view a, struct view b,
          double complex beta, struct view c)
{
    const struct product p = {GENERAL,
                              false,
                              alpha,
                              a,
                              b,
                              merge(rows_of(a), rows_of(c)),
                              merge(cols_of(b), cols_of(c)),
                              merge(cols_of(a), rows_of(b))};
    if (!only_scales(seq, false, GENERAL, alpha, a.cols, beta, c))
        multiply(seq, &p, beta, c);
}

void rank_k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
            struct view a, double complex beta, struct view c)
{
    const struct axis d = merge(diagonal_of(c), rows_of(a));
    if (!only_scales(seq, hermitian, uplo, alpha, a.cols, beta, c))
        multiply(
            seq,
            &(struct product){uplo, hermitian, alpha, a, mirrored(hermitian, a), d, d, cols_of(a)},
            beta, c);
}

void rank_2k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
             struct view a, struct view b, double complex beta, struct view c)
{
    const struct axis d = merge(diagonal_of(c), merge(rows_of(a), rows_of(b))),
                      inner = merge(cols_of(a), cols_of(b));
    if (only_scales(seq, hermitian, uplo, alpha, a.cols, beta, c))
        return;
    FOR_SPANS(k, inner) {
        FOR_SPANS(j, d) {
            const double complex keep = k.start == 0 ? beta : 1;
            task_rank_2k(seq, hermitian, uplo, alpha, at(a, j, k), at(b, j, k), keep, at(c, j, j));
            FOR_SPANS_IN(i, d, uplo == LOWER ? j.end : 0, uplo == LOWER ? c.rows : j.start) {
                task_gemm(seq, alpha, at(a, i, k), mirrored(hermitian, at(b, j, k)), keep,
                          at(c, i, j));
                task_gemm(seq, hermitian ? conj(alpha) : alpha, at(b, i, k),
                          mirrored(hermitian, at(a, j, k)), 1, at(c, i, j));
            }
        }
        end_step(seq);
    }
}

/* A is its own mirror image, so B A is the mirror of A times the mirror of B. */
void symm(tegula_sequence *seq, bool hermitian, enum side side, enum uplo uplo,
          double complex alpha, struct view a, struct view b, double complex beta, struct view c)
{
    if (side == RIGHT) {
        symm(seq, hermitian, LEFT, uplo, hermitian ? conj(alpha) : alpha, a, mirrored(hermitian, b),
             hermitian ? conj(beta) : beta, mirrored(hermitian, c));
        return;
    }
    const struct axis d = merge(diagonal_of(a), merge(rows_of(b), rows_of(c))),
                      cols = merge(cols_of(b), cols_of(c));
    if (only_scales(seq, false, GENERAL, alpha, a.cols, beta, c))
        return;
    if (c.cols == 1 && !a.transposed && !b.transposed &&
        !c.transposed) { /* bound by memory: read A once */
        scale(seq, region_of(GENERAL, WITH_DIAGONAL), beta, c);
        FOR_SPANS(j, d)
            FOR_SPANS_IN(i, d, uplo == LOWER ? j.start : 0, uplo == LOWER ? a.rows : j.end)
                task_symv(seq, hermitian, uplo, alpha, a, i, j, b, c);
        return;
    }
    FOR_SPANS(k, d) {
        const double complex keep = k.start == 0 ? beta : 1;
        FOR_SPANS(j, cols) {
            task_symm(seq, hermitian, uplo, alpha, at(a, k, k), at(b, k, j), keep, at(c, k, j));
            FOR_SPANS(i, d)
                if (i.start != k.start)
                    task_gemm(
                        seq, alpha,
                        at((k.start < i.start) == (uplo == LOWER) ? a : mirrored(hermitian, a), i,
                           k),
                        at(b, k, j), keep, at(c, i, j));
        }
        end_step(seq);
    }
}
