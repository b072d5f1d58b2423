/* L D L^H in LAPACK's storage. That of the upper triangle is the lower one's, for the matrix with
 * its rows and columns in reverse order. */
#include "algorithms/pivoting/ldl.h"
#include "algorithms/pivoting/routines.h"

#include <stdlib.h>

static void turn_around(struct graph *graph, struct view a)
{
    const struct scope scope = scope_open(graph);
    const struct view half = one_tile(graph, precision_of(a), a.rows, a.cols);
    reverse(graph, a, half);
    reverse(graph, transpose(half), transpose(a));
    scope_close(graph, scope);
}

static struct view lower_copy(struct graph *graph, struct stored_ldl s)
{
    const struct view l = one_tile(graph, precision_of(s.a), s.a.rows, s.a.rows);
    lacpy(graph, s.uplo, s.a, l);
    if (s.uplo == UPPER)
        turn_around(graph, l);
    return l;
}

static void store_triangle(struct graph *graph, struct view l, enum on_diagonal diagonal,
                           struct stored_ldl s)
{
    if (s.uplo == UPPER)
        turn_around(graph, l);
    if (l.storage != s.a.storage)
        entrywise(graph, (struct entry_rule){ENTRY_COPY, .region = region_of(s.uplo, diagonal)}, l,
                  s.a);
}

/* From the one order to the other, counted from 0. */
static int64_t turned(struct stored_ldl s, int64_t k)
{
    return s.uplo == UPPER ? s.a.rows - 1 - k : k;
}

static void store_pivots(struct stored_ldl s, const struct elimination *e)
{
    for (int64_t k = 0; k < e->done; k++) {
        const bool is_pair = e->pairs[k] || (k > 0 && e->pairs[k - 1]);
        const int64_t row = e->swaps[k + (e->pairs[k] && e->rule.rule == AS_SYTRF)];
        s.pivots[turned(s, k)] = (int)(turned(s, row) + 1) * (is_pair ? -1 : 1);
    }
}

/* Returns whether D is regular. */
static bool judge_pivots(struct graph *graph, struct stored_ldl s, const struct elimination *e,
                         struct block diagonal)
{
    int64_t zero = -1;
    for (int64_t k = 0; k < e->done; k++) {
        if (!isfinite(larger_part(entry_get(&diagonal, k, 0)))) {
            fail_with(graph, OVERFLOWED, s.a.rows + 2);
            return false;
        }
        if (zero < 0 && s.pivots[turned(s, k)] > 0 && larger_part(entry_get(&diagonal, k, 0)) == 0)
            zero = k;
    }
    if (zero >= 0)
        fail_with(graph, ZERO_PIVOT, turned(s, zero) + 1);
    return zero < 0;
}

bool sytrf(struct graph *graph, enum pivot_rule rule, struct stored_ldl s, int64_t eligible,
           int64_t *done)
{
    const struct scope scope = scope_open(graph);
    const struct view l = s.uplo == LOWER ? room_for_elimination(graph, s.a) : lower_copy(graph, s);
    const struct region given = region_of(LOWER, s.hermitian ? REAL_DIAGONAL : WITH_DIAGONAL);
    struct elimination e;
    struct block diagonal = {0};
    if (!isfinite(norm_now(graph, MAX_NORM, (struct structured){l, given, false}))) {
        fail_with(graph, NOT_FINITE, s.a.rows + 1);
    } else if (begin_elimination(graph, l,
                                 (struct pivoted_panel){rule, s.hermitian,
                                                        .eligible = (int)eligible,
                                                        .is_tentative = rule == AS_SYTRF},
                                 &e)) {
        while (eliminate_panel(graph, &e)) {
        }
        diagonal = mirror_of_diagonal(graph, l).block;
    }
    if (diagonal.data) {
        order_rows(graph, &e, true);
        store_triangle(graph, l, given.diagonal, s);
        store_pivots(s, &e);
        *done = e.done;
    }
    const bool is_regular = diagonal.data && judge_pivots(graph, s, &e, diagonal);
    scope_close(graph, scope);
    return is_regular;
}

int64_t first_bad_pivot(struct stored_ldl s)
{
    for (int64_t k = 0, order = 0; k < s.a.rows; k += order) {
        order = s.pivots[turned(s, k)] < 0 ? 2 : 1;
        for (int64_t i = k; i < k + order; i++) {
            const int64_t given = i < s.a.rows ? s.pivots[turned(s, i)] : 0,
                          row = turned(s, llabs(given) - 1);
            if ((given < 0) != (order == 2) || row < i || row >= s.a.rows)
                return turned(s, min64(i, s.a.rows - 1));
        }
    }
    return -1;
}

/* sytrf gives both rows of a pair the second's partner, and sytrf_rook each its own, which differ.
 */
static bool load_elimination(struct graph *graph, struct stored_ldl s, struct elimination *e)
{
    if (s.a.rows == 0 ||
        !begin_elimination(graph, lower_copy(graph, s),
                           (struct pivoted_panel){ROOK, .hermitian = s.hermitian}, e))
        return false;
    for (int k = 0; k < s.a.rows; k++) {
        const int given = s.pivots[turned(s, k)];
        e->pairs[k] = given < 0 && !(k > 0 && e->pairs[k - 1]);
        e->swaps[k] =
            e->pairs[k] && given == s.pivots[turned(s, k + 1)] ? k : (int)turned(s, abs(given) - 1);
        e->applied[k] = k + 1 + e->pairs[k];
    }
    e->done = s.a.rows;
    return true;
}

static bool load_factors(struct graph *graph, struct stored_ldl s, struct ldl *f)
{
    if (!load_elimination(graph, s, &f->e))
        return false;
    order_rows(graph, &f->e, false);
    return take_d_out(graph, f);
}

/* The pairs' entries below the diagonal change places with those of E, which are zero at first. */
void syconv(struct graph *graph, bool reverts, struct stored_ldl s, struct view e)
{
    struct elimination steps;
    if (!load_elimination(graph, s, &steps))
        return;
    const int64_t n = s.a.rows;
    const struct view below = at(steps.a, span(1, n), span(0, n - 1));
    const struct mirror in_a = mirror_of_diagonal(graph, below),
                        in_e = reverts ? mirror_of(graph, e)
                                       : mirror_of_zeros(graph, precision_of(e), n, 1);
    if (!in_a.block.data || !in_e.block.data)
        return;
    for (int64_t k = 0; k < n; k++) {
        steps.applied[k] = reverts ? (int)n : steps.applied[k];
        if (!steps.pairs[k])
            continue;
        const struct number own = entry_get(&in_a.block, k, 0);
        entry_put(&in_a.block, k, 0, entry_get(&in_e.block, turned(s, k), 0));
        entry_put(&in_e.block, turned(s, k), 0, own);
    }
    copy_diagonal(graph, true, below, in_a.view);
    order_rows(graph, &steps, reverts);
    store_triangle(graph, steps.a, WITH_DIAGONAL, s);
    if (!reverts)
        lacpy(graph, GENERAL, in_e.view, e);
}

void sytrs(struct graph *graph, struct stored_ldl s, struct view b)
{
    struct ldl f;
    if (b.cols == 0 || !load_factors(graph, s, &f))
        return;
    if (f.zero) {
        fail_with(graph, ZERO_PIVOT, turned(s, f.zero - 1) + 1);
        return;
    }
    const struct view x = one_tile(graph, precision_of(b), b.rows, b.cols);
    s.uplo == UPPER ? reverse(graph, b, x) : lacpy(graph, GENERAL, b, x);
    solve_by_ldl(graph, &f, false, x);
    s.uplo == UPPER ? reverse(graph, x, b) : lacpy(graph, GENERAL, x, b);
}

void sysv(struct graph *graph, struct stored_ldl s, struct view b)
{
    if (sytrf(graph, AS_SYTRF, s, s.a.rows, &(int64_t){0}))
        sytrs(graph, s, b);
}

void sycon(struct graph *graph, struct stored_ldl s, double a_norm, struct view rcond)
{
    struct ldl f;
    if (load_factors(graph, s, &f))
        ldl_rcond(graph, &f, a_norm, rcond);
    else if (s.a.rows == 0)
        laset(graph, GENERAL, 1, 1, rcond);
}

void inertia(struct graph *graph, struct stored_ldl s, int64_t *const counts[3])
{
    struct ldl f;
    int64_t found[3] = {0};
    if (load_factors(graph, s, &f) &&
        !isfinite(norm_now(graph, MAX_NORM,
                           (struct structured){f.e.a, region_of(LOWER, WITH_DIAGONAL), false})))
        fail_with(graph, NOT_FINITE, 1);
    else if (s.a.rows > 0 && !is_abandoned(graph))
        count_inertia(graph, &f, found);
    for (int k = 0; k < 3; k++)
        *counts[k] = found[k];
}

FAMILY(indefinite_solve, "sytrs hetrs sycon hecon syconv syinertia heinertia", ITERATED,
       .flops = 2 * n * n * (k + 50), .steps = 2 * n, .workspace = n * (n + 3 * k),
       .lapack_passes = 2);
