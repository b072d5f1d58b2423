/* A P = Q R, where each pivot is the longest of the columns that are left. Those are the pivots of
 * Cholesky on A^H A, which costs a product, not a pass over A for each. Squaring loses half the
 * digits, so a round trusts it only while its pivots stay large, and then forms it anew (Fukaya,
 * Nakatsukasa and Yamamoto, 2024). The true lengths follow from R, and a round keeps only the
 * pivots that they confirm. */
#include "algorithms/pivoting/elimination.h"
#include "algorithms/pivoting/routines.h"
#include "algorithms/qr.h"
#include "algorithms/scaling.h"
#include "scheduler/model/blocking.h"

#include <stdlib.h>

struct column {
    double length;
    int place;
};

struct pivoted_qr {
    struct view a, tau;
    int *order;
    int64_t done, most_in_round;
    struct column *columns; /* of the rest of A */
    int *swaps;
};

/* The swaps count within the rest of A. */
static void exchange_columns(struct graph *graph, const struct pivoted_qr *q, const int swaps[],
                             int64_t count)
{
    bool moves = false;
    for (int64_t k = 0; k < count; k++)
        moves |= swaps[k] != k;
    exchange_in_list(swaps, count, q->order + q->done);
    if (moves)
        laswp(graph, false, swaps_for_tasks(graph, swaps, count, 1), 0,
              transpose(joined(graph, cols_at(q->a, span(q->done, q->a.cols)))));
}

/* Brings the first of q's columns to the front, in their order. */
static void bring_forward(struct graph *graph, const struct pivoted_qr *q, int64_t count)
{
    for (int k = 0; k < count; k++) {
        int place = q->columns[k].place;
        while (place < k)
            place = q->swaps[place];
        q->swaps[k] = place;
    }
    exchange_columns(graph, q, q->swaps, count);
}

static void reflect(struct graph *graph, bool adjoint_q, struct view v, struct view tau,
                    struct view c)
{
    if (c.cols == 0)
        return;
    const struct rescaled rescaled = rescale_extremes(graph, LEFT, c);
    unmqr_with_tau(graph, LEFT, adjoint_q, v, tau, c);
    undo_rescaling(graph, GENERAL, rescaled);
}

static void factor_columns(struct graph *graph, const struct pivoted_qr *q, int64_t count)
{
    const struct scope scope = scope_open(graph);
    const struct view rest = trailing(q->a, q->done), v = cols_at(rest, span(0, count)),
                      tau = rows_at(q->tau, span(q->done, q->done + count));
    geqrf_with_tau(graph, v, tau);
    reflect(graph, true, v, tau, cols_at(rest, span(count, rest.cols)));
    scope_close(graph, scope);
}

/* Takes back the reflectors from those that are done up to `end`. */
static void undo_columns(struct graph *graph, const struct pivoted_qr *q, int64_t end)
{
    const struct view rest = trailing(q->a, q->done), own = cols_at(rest, span(0, end - q->done)),
                      v = workspace_copy(graph, own);
    laset(graph, LOWER, 0, 0, rows_at(own, span(1, own.rows)));
    reflect(graph, false, v, rows_at(q->tau, span(q->done, end)), rest);
}

/* Of the Cholesky steps from `first` on, how many have pivots that stand clear of the rounding
 * errors in the columns that were left. `squares` follows the exchanges. */
static int64_t trusted_steps(struct graph *graph, const struct elimination *e, int64_t first,
                             double squares[])
{
    const struct span steps = span(first, e->done);
    const struct block roots = mirror_of_diagonal(graph, at(e->a, steps, steps)).block;
    int64_t trusted = e->done;
    double largest = 0;
    for (int64_t k = first; k < e->done; k++) {
        const double own = squares[k];
        squares[k] = squares[e->swaps[k]], squares[e->swaps[k]] = own;
    }
    for (int64_t k = e->a.rows - 1; k >= first && roots.data; k--) {
        largest = fmax(largest, squares[k]);
        if (k < e->done && square_modulus(entry_get(&roots, k - first, 0)) <
                               sqrt(epsilon_of(roots.precision)) * largest)
            trusted = k;
    }
    return trusted;
}

/* Among the first columns, which have q's lengths. It brings them to the front, and returns their
 * count. */
static int64_t choose_pivots(struct graph *graph, const struct pivoted_qr *q, int64_t candidates,
                             double unit)
{
    const enum precision precision = precision_of(q->a);
    const struct scope scope = scope_open(graph);
    struct view a = cols_at(trailing(q->a, q->done), span(0, candidates));
    const struct view gram = one_tile(graph, precision, a.cols, a.cols);
    const int64_t most = min64(q->most_in_round, min64(a.rows, a.cols));
    double *squares = scope_memory(graph, a.cols, sizeof *squares);
    struct elimination e;
    int64_t trusted = 0;
    if (unit != 1) {
        a = workspace_copy(graph, a);
        scale(graph, region_of(GENERAL, WITH_DIAGONAL), unit, a);
    }
    rank_k(graph, true, LOWER, 1, adjoint(joined(graph, a)), 0, gram);
    const struct pivoted_panel rule = {LARGEST_DIAGONAL, true, .eligible = (int)a.cols,
                                       least_safe(precision)};
    bool goes_on = begin_elimination(graph, gram, rule, &e);
    for (int64_t k = 0; k < a.cols && goes_on; k++)
        squares[k] = pow(unit * q->columns[k].length, 2);
    while (goes_on && trusted == e.done && trusted < most) {
        const struct scope step = scope_open(graph);
        goes_on = eliminate_panel(graph, &e);
        trusted = trusted_steps(graph, &e, trusted, squares);
        scope_close(graph, step);
    }
    trusted = min64(trusted, most);
    exchange_columns(graph, q, e.swaps, trusted);
    scope_close(graph, scope);
    return trusted;
}

/* Of the columns that have just been factored. 0 if the call has failed. */
static int64_t confirmed_pivots(struct graph *graph, const struct pivoted_qr *q, int64_t count,
                                double unit)
{
    const struct view rest = trailing(q->a, q->done),
                      r = joined(graph, rows_at(rest, span(0, count))),
                      diagonal = one_tile(graph, precision_of(r), count, 1),
                      found = one_tile(graph, DOUBLE, 1, r.cols);
    const struct span beyond = span(count, r.cols);
    const struct axis cols = cols_of(r);
    copy_diagonal(graph, false, cols_at(r, span(0, count)), diagonal);
    if (length_of(beyond) > 0)
        lacpy(graph, GENERAL,
              column_lengths(graph, whole_matrix(at(rest, span(count, rest.rows), beyond))),
              cols_at(found, beyond));
    FOR_SPANS(j, cols) {
        const struct scope scope = scope_open(graph);
        task_column_step(graph,
                         (struct column_step){GREEDY_CHECK, .first = j.start, unit,
                                              1 + sqrt(epsilon_of(precision_of(r))) / 8},
                         has_several_rows(r) ? in_one_tile(graph, cols_at(r, j)) : cols_at(r, j),
                         diagonal, cols_at(found, j));
        scope_close(graph, scope);
    }
    const double *first_failures = fetch_rows(graph, &found, 1);
    for (int64_t j = 0; j < r.cols && first_failures; j++)
        count = min64(count, (int64_t)first_failures[j]);
    return first_failures ? count : 0;
}

static int by_length(const void *first, const void *second)
{
    const struct column *a = first, *b = second;
    return a->length != b->length ? (a->length < b->length) - (a->length > b->length)
                                  : a->place - b->place;
}

/* Sets q's columns, and returns the longest; NaN if the call has failed. */
static double measure_rest(struct graph *graph, const struct pivoted_qr *q)
{
    const struct view row = column_lengths(graph, whole_matrix(trailing(q->a, q->done)));
    const double *lengths = fetch_rows(graph, &row, 1);
    double longest = lengths ? 0 : NAN;
    for (int j = 0; j < row.cols && lengths; j++) {
        q->columns[j] = (struct column){lengths[j], j};
        longest = lengths[j] > longest || isnan(lengths[j]) ? lengths[j] : longest;
    }
    return longest;
}

/* A wide matrix's Gram matrix would be too large, so only its longest columns are candidates.
 * Returns whether it has taken any. */
static bool take_round(struct graph *graph, struct pivoted_qr *q, double longest)
{
    const struct view rest = trailing(q->a, q->done);
    const int64_t candidates =
        min64(rest.cols,
              max64(2 * rest.rows,
                    pivoting_blocking_for(graph->plan, precision_of(rest), rest.rows).candidates));
    const int exponent = ilogb(longest), reach = is_single(precision_of(rest)) ? 16 : 100;
    const double unit =
        abs(exponent) < reach ? 1 : ldexp(1, (int)min64(-exponent, DBL_MAX_EXP - 1));
    if (candidates < rest.cols) {
        qsort(q->columns, (size_t)rest.cols, sizeof *q->columns, by_length);
        bring_forward(graph, q, candidates);
    }
    const int64_t count = choose_pivots(graph, q, candidates, unit), end = q->done + count;
    if (count == 0)
        return false;
    factor_columns(graph, q, count);
    const int64_t confirmed = confirmed_pivots(graph, q, count, unit);
    q->done += confirmed;
    q->most_in_round = confirmed < count ? 2 * confirmed + 8 : 2 * q->most_in_round;
    q->most_in_round = min64(q->most_in_round, q->tau.rows);
    if (confirmed > 0 && confirmed < count)
        undo_columns(graph, q, end);
    return confirmed > 0;
}

static void take_fixed_columns(struct graph *graph, struct pivoted_qr *q)
{
    int64_t count = 0;
    for (int j = 0; j < q->a.cols; j++) {
        if (q->order[j] != 0)
            q->columns[count++].place = j;
        q->order[j] = j + 1;
    }
    bring_forward(graph, q, count);
    if (min64(count, q->tau.rows) > 0)
        factor_columns(graph, q, min64(count, q->tau.rows));
    q->done = min64(count, q->tau.rows);
}

bool geqp3(struct graph *graph, struct view a, int order[], struct view tau)
{
    struct pivoted_qr q = {a,
                           one_tile(graph, precision_of(a), tau.rows, 1),
                           order,
                           0,
                           tau.rows,
                           scope_memory(graph, a.cols + 1, sizeof *q.columns),
                           scope_memory(graph, a.cols + 1, sizeof *q.swaps)};
    double longest = is_abandoned(graph) ? NAN : tau.rows > 0 ? measure_rest(graph, &q) : 0;
    if (!(longest <= largest_number(precision_of(a)))) {
        if (fetch_largest(graph, a, 1, &longest))
            fail_with(graph, OVERFLOWED, 2);
        return false;
    }
    take_fixed_columns(graph, &q);
    for (bool goes_on = true; goes_on && q.done < tau.rows && longest > 0;) {
        const struct scope scope = scope_open(graph);
        longest = q.done > 0 ? measure_rest(graph, &q) : longest;
        goes_on = longest > 0 && take_round(graph, &q, longest);
        scope_close(graph, scope);
    }
    if (tau.rows > 0)
        laset(graph, GENERAL, 0, 0, rows_at(q.tau, span(q.done, tau.rows)));
    lacpy(graph, GENERAL, q.tau, tau);
    return q.done == tau.rows || longest == 0;
}

FAMILY(pivoted_qr, "geqp3 gelsy", ITERATED,
       .flops = fmin(m, n) * (3 * m * n - fmin(m, n) * fmin(m, n) / 3) + 4 * m * n * k,
       .steps = 26 * fmin(m, n), .workspace = fmin(2 * m, n) * fmin(2 * m, n), .lapack_passes = 200,
       .has_panels = true);
