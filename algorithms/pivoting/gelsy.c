/* The shortest least-squares solution by pivoted QR. The rank is the order of the largest leading
 * triangle of R whose estimated condition is below 1 / rcond; R's rows beyond it count as zero. */
#include "algorithms/pivoting/elimination.h"
#include "algorithms/pivoting/routines.h"
#include "algorithms/qr.h"
#include "algorithms/scaling.h"
#include "blas/library.h"
#include "blas/routines.h"

/* Bischof's incremental estimate of the largest singular value, or the smallest. */
struct extreme {
    int job;
    double value;
    struct block vector;
};

static void extend(struct extreme *e, struct block column, int64_t k)
{
    double complex room[4] = {0};
    const enum precision real = real_precision(column.precision);
    const struct block before = {(char *)room, 1, 1, 1, .precision = real},
                       after = {(char *)&room[1], 1, 1, 1, .precision = real},
                       sine = {(char *)&room[2], 1, 1, 1, .precision = column.precision},
                       cosine = {(char *)&room[3], 1, 1, 1, .precision = column.precision};
    entry_put(&before, 0, 0, number(e->value, 0));
    BLAS_CALL(tegula_blas[column.precision].laic1(&e->job, INT(k), e->vector.data, before.data,
                                                  column.data, row_part(column, k, k + 1).data,
                                                  after.data, sine.data, cosine.data));
    const struct number factor = entry_get(&sine, 0, 0);
    for (int64_t i = 0; i < k; i++)
        entry_put(&e->vector, i, 0, product_of(factor, entry_get(&e->vector, i, 0)));
    entry_put(&e->vector, k, 0, entry_get(&cosine, 0, 0));
    e->value = entry_get(&after, 0, 0).re;
}

static int64_t rank_of(struct graph *graph, struct view r, double rcond)
{
    const struct axis strips = regular(r.cols, 512);
    const struct block vectors = mirror_of_zeros(graph, precision_of(r), r.rows, 2).block;
    struct extreme largest = {1, 0, col_part(vectors, 0, 1)},
                   smallest = {2, 0, col_part(vectors, 1, 2)};
    int64_t rank = 0;
    FOR_SPANS(j, strips) {
        const struct scope scope = scope_open(graph);
        const struct block strip = mirror_of(graph, at(r, span(0, j.end), j)).block;
        for (; rank < j.end && strip.data; rank++) {
            for (struct extreme *e = &largest; e; e = e == &largest ? &smallest : NULL) {
                if (rank > 0)
                    extend(e, col_part(strip, rank - j.start, strip.cols), rank);
                else
                    e->value = modulus(entry_get(&strip, 0, 0)),
                    entry_put(&e->vector, 0, 0, number(1, 0));
            }
            if (smallest.value == 0 || (rank > 0 && largest.value * rcond > smallest.value))
                break;
        }
        scope_close(graph, scope);
        if (rank < j.end)
            break;
    }
    return rank;
}

/* X = P X */
static void undo_order(struct graph *graph, const int order[], struct view x)
{
    int *swaps = scope_memory(graph, x.rows, sizeof *swaps);
    for (int k = 0; k < x.rows && swaps; k++)
        for (swaps[k] = order[k] - 1; swaps[k] < k;)
            swaps[k] = swaps[swaps[k]];
    if (swaps)
        laswp(graph, true, swaps_for_tasks(graph, swaps, x.rows, 1), 0, x);
}

/* The shortest solution for the first rows of R. Their own triangle takes the place of R's. */
static void solve_trapezoid(struct graph *graph, struct view r, struct view x)
{
    const struct view tall = workspace_like(graph, adjoint(r)),
                      own = at(tall, span(0, r.rows), span(0, r.rows));
    lacpy(graph, LOWER, adjoint(r), tall);
    gels(graph, true, tall, ONE_DOMAIN, x);
    lacpy(graph, UPPER, own, cols_at(r, span(0, r.rows)));
}

void gelsy(struct graph *graph, struct view a, struct view b, int order[], double rcond,
           int64_t *rank)
{
    const int64_t k = min64(a.rows, a.cols);
    const struct view given = rows_at(b, span(0, a.rows)), x = rows_at(b, span(0, a.cols)),
                      tau = one_tile(graph, precision_of(a), k, 1);
    *rank = 0;
    if (!fetch_largest(graph, given, 1, &(double){0}))
        return;
    const double factor = scale_into_range(graph, a, 1);
    if (factor == 0 || !geqp3(graph, a, order, tau))
        return;
    *rank = rank_of(graph, at(a, span(0, k), span(0, k)), rcond);
    const struct span top = span(0, *rank);
    if (b.cols > 0 && *rank > 0) {
        const struct view b_factors = column_sizes(graph, whole_matrix(given)).largest;
        to_balancing_factors(graph, precision_of(b), 1, b_factors);
        apply(graph, ENTRY_MULTIPLY, b_factors, given);
        unmqr_with_tau(graph, LEFT, true, cols_at(a, span(0, k)), tau, given);
        if (*rank == a.cols)
            trsm(graph, LEFT, UPPER, NON_UNIT, 1, at(a, top, top), x);
        else
            solve_trapezoid(graph, rows_at(a, top), x);
        undo_order(graph, order, x);
        unscale_solution(graph, constant(graph, DOUBLE, factor), b_factors, a.cols, b);
        check_range(graph, x, 2);
    } else {
        laset(graph, GENERAL, 0, 0, x);
    }
    scale(graph, region_of(UPPER, WITH_DIAGONAL), 1 / factor, a);
}
