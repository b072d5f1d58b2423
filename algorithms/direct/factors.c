#include "algorithms/direct/factors.h"

#include "algorithms/direct/scaling.h"
#include "algorithms/mirror.h"
#include "scheduler/base/statistics.h"
#include "scheduler/graph/helpers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 4))) static int blame(struct factors *f, int status,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(f->cause, sizeof f->cause, format, arguments);
    va_end(arguments);
    return status;
}

static int call_singular(struct factors *f)
{
    return blame(f, TEGULA_NUMERICALLY_SINGULAR,
                 "A is numerically singular: its condition number is beyond the precision, even "
                 "after scaling");
}

static int threads_of(const struct graph *graph)
{
    return host_threads_in(&graph->plan->machine);
}

struct loading {
    const struct factors *f;
    const struct whole_rows *a;
    struct sparse_norms norms[MOST_PARTS];
};

static void take_larger(struct sparse_norms *all, struct sparse_norms own)
{
    all->plain = own.plain > all->plain ? fmin(own.plain, DBL_MAX) : all->plain;
    all->scaled = own.scaled > all->scaled ? own.scaled : all->scaled;
    all->longest = max64(all->longest, own.longest);
}

static void load_rows(void *state, int part, int64_t start, int64_t end)
{
    struct loading *x = state;
    const struct fronts *fronts = &x->f->fronts;
    const struct whole_rows a = *x->a;
    const struct block values = {fronts->values, .precision = a.values.precision};
    const double *of_cols = column_scales(x->f);
    const int32_t *slots = fronts->arrangement.slots;
    struct sparse_norms norms = {0};
    for (int64_t i = start; i < end; i++) {
        struct sparse_norms row = {.longest = a.starts[i + 1] - a.starts[i]};
        const double own = fronts->sign * fronts->scales[i];
        for (int32_t k = a.starts[i]; k < a.starts[i + 1]; k++) {
            const struct number z = entry_get(&a.values, k, 0),
                                s = real_times(of_cols[a.cols[k]], real_times(own, z));
            row.plain += fabs(z.re) + fabs(z.im);
            row.scaled += fabs(s.re) + fabs(s.im);
            if (slots[k] != NO_ENTRY)
                entry_put(&values, slots[k], 0, s);
        }
        take_larger(&norms, row);
    }
    x->norms[part] = norms;
}

static bool find_transposed_norms(struct graph *graph, struct factors *f)
{
    struct whole_rows a;
    struct sparse_norms *cols = scope_memory(graph, f->matrix->cols, sizeof *cols);
    if (!cols || !gather_rows(graph, f->matrix, &a))
        return false;
    for (int32_t i = 0; i < a.n; i++) {
        for (int32_t k = a.starts[i]; k < a.starts[i + 1]; k++) {
            cols[a.cols[k]].plain += size_at(&a, k);
            cols[a.cols[k]].scaled +=
                f->fronts.scales[i] * size_at(&a, k) * column_scales(f)[a.cols[k]];
            cols[a.cols[k]].longest++;
        }
    }
    for (int32_t j = 0; j < a.n; j++)
        take_larger(&f->norms[1], cols[j]);
    return true;
}

static int choose_scales(struct graph *graph, struct factors *f, const struct whole_rows *a,
                         enum factor_kind kind)
{
    const double *first = f->analysis.scales;
    if (kind == CHOLESKY_FACTORS) {
        scale_by_diagonal(threads_of(graph), a, &f->analysis.pattern, f->fronts.scales);
        return 0;
    }
    for (int64_t k = 0; k < (int64_t)(1 + f->analysis.is_lu) * a->n; k++)
        f->fronts.scales[k] = first ? first[k] : 1;
    const int32_t empty = equilibrate_rows(graph, a, f->fronts.scales, column_scales(f));
    if (empty)
        return blame(f, TEGULA_STRUCTURALLY_SINGULAR,
                     "A is structurally singular: %s %d, counted from 1, has only zeros",
                     empty > 0 ? "row" : "column", empty > 0 ? empty : -empty);
    if (f->analysis.unmatched)
        return blame(f, TEGULA_STRUCTURALLY_SINGULAR,
                     "A is structurally singular: some rows, among them row %d counted from 1, "
                     "have non-zeros in fewer columns than they are",
                     f->analysis.unmatched);
    return is_abandoned(graph) ? CALL_HAS_FAILED : 0;
}

static bool make_room(struct graph *graph, struct factors *f)
{
    const double GIBIBYTE = 0x1p30, SMALL = 0x1p25;
    if (kept_are_writable(graph, &f->fronts.kept))
        return true;
    fronts_destroy(graph, &f->fronts);
    const double bytes = bytes_of_factors(&f->analysis.figures),
                 room = bytes < SMALL ? SMALL : room_to_keep(graph);
    if (bytes > room)
        graph_abandon(graph, set_error(TEGULA_ERROR_MEMORY,
                                       "the factors need %.3g GiB, but there is memory for %.3g",
                                       bytes / GIBIBYTE, room / GIBIBYTE));
    return bytes <= room && fronts_create(graph, &f->analysis, &f->fronts);
}

static int factor_as(struct graph *graph, struct factors *f, const struct whole_rows *a,
                     enum factor_kind kind, struct traits traits)
{
    struct loading loading = {f, .a = a};
    f->is_factored = false;
    const int status = make_room(graph, f) ? choose_scales(graph, f, a, kind) : CALL_HAS_FAILED;
    if (status)
        return status;
    f->fronts.arrangement.forest.kind = kind;
    f->fronts.arrangement.forest.hermitian = kind != LU_FACTORS && traits.is_hermitian;
    f->fronts.sign = kind == CHOLESKY_FACTORS ? traits.sign : 1;
    share_rows(threads_of(graph), a->n, load_rows, &loading);
    memset(f->norms, 0, sizeof f->norms);
    for (int part = 0; part < MOST_PARTS; part++)
        take_larger(&f->norms[0], loading.norms[part]);
    statistic_add(SPARSE_FLOPS,
                  (int64_t)f->analysis.figures.flops * (is_complex(a->values.precision) ? 4 : 1));
    if (!eliminate_fronts(graph, &f->fronts, f->sizes))
        return CALL_HAS_FAILED;
    f->is_factored = kind != CHOLESKY_FACTORS || f->sizes[WORST_PIVOT] < INFINITY;
    return f->is_factored ? 0 : NOT_AS_DEFINITE;
}

static int factor(struct graph *graph, struct factors *f, const struct whole_rows *a,
                  struct traits traits, enum definiteness wanted)
{
    const int sign = wanted == ONLY_POSITIVE ? 1 : -(wanted == ONLY_NEGATIVE);
    int status = NOT_AS_DEFINITE;
    if (!f->analysis.is_lu && traits.is_hermitian && traits.sign && traits.sign != -sign &&
        wanted != LIKELY_INDEFINITE)
        status = factor_as(graph, f, a, CHOLESKY_FACTORS, traits);
    return status != NOT_AS_DEFINITE || sign
               ? status
               : factor_as(graph, f, a, f->analysis.is_lu ? LU_FACTORS : LDL_FACTORS, traits);
}

static int factor_again(struct graph *graph, struct factors *f, enum definiteness wanted)
{
    struct whole_rows a;
    return gather_rows(graph, f->matrix, &a)
               ? factor(graph, f, &a, traits_of(threads_of(graph), &a, &f->analysis.pattern),
                        wanted)
               : CALL_HAS_FAILED;
}

/* Marks the vertices whose pivots have made L large, or were replaced though their columns had
 * more. A pivot stands for its column, and for the row that has come to it. Returns their count. */
static int64_t mark_poor_pivots(const struct factors *f, const struct block *details,
                                bool is_poor[])
{
    const enum precision precision = f->analysis.figures.precision;
    const double most = fmax(4, pow(epsilon_of(precision), -0.2) / pow(4, f->rounds)),
                 stand_in = stand_in_pivot(precision);
    int64_t count = 0;
    for (int64_t k = 0; k < details->rows; k++) {
        for (int side = !f->analysis.is_lu; side < 2; side++) {
            const int64_t pivot = side ? (int64_t)detail(details, k, PIVOT_PLACE) : k;
            const double growth = detail(details, pivot, PIVOT_GROWTH);
            is_poor[f->fronts.arrangement.vertices[k]] |=
                growth > (fabs(detail(details, pivot, PIVOT_RE)) == stand_in
                              ? 16 * least_pivot(precision) / stand_in
                              : most);
        }
        count += is_poor[f->fronts.arrangement.vertices[k]];
    }
    return count;
}

/* Gives them to their fronts' parents and factors again. If that has not helped, whole fronts
 * follow, and go ever further. Returns TEGULA_NOT_CONVERGED if there is nothing left to try. */
static int delay_pivots(struct graph *graph, struct factors *f)
{
    enum { SINGLE_ROUNDS = 3, NEAR_ROUNDS = 6, MOST_ROUNDS = 30 };
    struct tree *t = &f->analysis.tree;
    const struct scope scope = scope_open(graph);
    const struct block details = pivot_details(graph, &f->fronts);
    bool *is_poor = scope_memory(graph, t->n, sizeof(bool)),
         *has_poor = scope_memory(graph, t->count, sizeof(bool));
    if (!details.data || !is_poor || !has_poor)
        return CALL_HAS_FAILED;
    while (f->rounds < MOST_ROUNDS && mark_poor_pivots(f, &details, is_poor) == 0)
        f->rounds = f->rounds < NEAR_ROUNDS ? f->rounds + 1 : MOST_ROUNDS;
    if (f->rounds == MOST_ROUNDS)
        return blame(f, TEGULA_NOT_CONVERGED,
                     "the factors grow too much for a solution to be made accurate");
    for (int32_t v = 0; v < t->n; v++)
        has_poor[t->fronts[v]] |= is_poor[v];
    for (int32_t v = 0; v < t->n; v++) {
        if (!(f->rounds < SINGLE_ROUNDS ? is_poor[v] : has_poor[t->fronts[v]]))
            continue;
        f->analysis.delayed++;
        for (int64_t k = 0;
             k < 1 << max64(0, f->rounds - NEAR_ROUNDS) && t->parents[t->fronts[v]] != NO_FRONT;
             k++)
            t->fronts[v] = t->parents[t->fronts[v]];
    }
    f->rounds++;
    fronts_destroy(graph, &f->fronts);
    f->is_factored = false;
    const int status = analysis_follow_moves(graph, &f->analysis)
                           ? factor_again(graph, f, LIKELY_INDEFINITE)
                           : CALL_HAS_FAILED;
    scope_close(graph, scope);
    return status;
}

/* After that, a pivot that had to be replaced shows that A is singular. */
static int strengthen(struct graph *graph, struct factors *f)
{
    const int status = delay_pivots(graph, f);
    return status == TEGULA_NOT_CONVERGED && f->sizes[IS_PERTURBED] == 1 ? call_singular(f)
                                                                         : status;
}

/* Random, in the scaled system or in A's. */
static struct view random_side(struct graph *graph, const struct factors *f, bool is_scaled)
{
    const struct mirror b = mirror_of_zeros(graph, f->matrix->precision, f->matrix->rows, 1);
    for (int64_t i = 0; i < b.block.rows && b.block.data; i++)
        entry_put(&b.block, i, 0,
                  real_times(is_scaled ? 1 : 1 / f->fronts.scales[i], random_value(i, 1)));
    return b.view;
}

static struct refinement try_a_solve(struct graph *graph, const struct factors *f)
{
    const struct scope scope = scope_open(graph);
    const struct view b = random_side(graph, f, false);
    const struct refinement result =
        solve_and_refine(graph, &f->fronts, sparse_operand_in(graph, f->matrix), f->norms[0], 'N',
                         b, one_tile(graph, precision_of(b), b.rows, 1));
    scope_close(graph, scope);
    return result;
}

/* Beside b. A huge x can have a small backward error without that. */
static bool has_small_residual(struct refinement r)
{
    return r.error * r.amplification < 1e-3;
}

/* Strengthens the factors until refinement converges; or with a finite `distance` until they are
 * A's own, and if that can be had in a few rounds, within that distance without refinement. */
static int make_sound(struct graph *graph, struct factors *f, double distance)
{
    enum { ROUNDS_FOR_DISTANCE = 3 };
    for (int tries = 0;; tries++) {
        const struct refinement r = try_a_solve(graph, f);
        if (isnan(r.error))
            return CALL_HAS_FAILED;
        const bool will_do = r.is_accurate && (f->sizes[IS_PERTURBED] == 0 ||
                                               (distance == INFINITY && has_small_residual(r)));
        if (will_do && (r.first_error <= distance || tries >= ROUNDS_FOR_DISTANCE))
            return 0;
        const int status = strengthen(graph, f);
        if (status)
            return will_do && status == TEGULA_NOT_CONVERGED ? 0 : status;
    }
}

/* Two steps of inverse iteration bound the scaled matrix's condition number from below. Rounding
 * may leave a singular matrix's somewhat short of 1 / eps, but then it has a tiny pivot. */
static int check_condition(struct graph *graph, struct factors *f)
{
    const struct scope scope = scope_open(graph);
    const struct view b = random_side(graph, f, true),
                      x = one_tile(graph, precision_of(b), b.rows, 1);
    substitute(graph, &f->fronts, 'N', (struct front_task){.is_scaled = true}, b, x);
    const double first = norm_now(graph, FROBENIUS_NORM, whole_matrix(x));
    substitute(graph, &f->fronts, 'C', (struct front_task){.is_scaled = true}, x, x);
    const double second = norm_now(graph, FROBENIUS_NORM, whole_matrix(x));
    scope_close(graph, scope);
    const double eps = epsilon_of(precision_of(b)),
                 most = f->sizes[WORST_PIVOT] * sqrt(eps) > 1 ? 1.0 / 16 : 1;
    return second / first * f->norms[0].scaled * eps < most ? 0 : call_singular(f);
}

/* Rounding may leave so much of a pivot that should be zero. */
static double doubtful_pivot(const struct factors *f)
{
    const double eps = epsilon_of(f->analysis.figures.precision);
    return fmax(4 * sqrt(eps), 16 * eps * f->analysis.tree.n);
}

static int check(struct graph *graph, struct factors *f)
{
    if (f->sizes[WORST_PIVOT] * doubtful_pivot(f) < 1)
        return 0;
    const int status =
        f->fronts.arrangement.forest.kind == CHOLESKY_FACTORS ? 0 : make_sound(graph, f, INFINITY);
    return status ? status : check_condition(graph, f);
}

static int take_matrix(struct graph *graph, struct factors *f, struct sparse *a,
                       enum definiteness wanted)
{
    struct whole_rows rows;
    if (!gather_rows(graph, a, &rows))
        return CALL_HAS_FAILED;
    if (f->analysis.tree.parents && a != f->matrix &&
        !has_pattern(threads_of(graph), &rows, &f->analysis.pattern))
        return OTHER_PATTERN;
    const bool is_new = a != f->matrix;
    if (is_new) {
        a->references++;
        sparse_release_in(graph, f->matrix);
    }
    f->matrix = a, f->is_factored = false, f->rounds = 0;
    struct traits traits = f->analysis.tree.parents && is_new
                               ? traits_of(threads_of(graph), &rows, &f->analysis.pattern)
                               : f->analysis.traits;
    if (!f->analysis.tree.parents || (is_new && f->analysis.is_provisional) ||
        (!f->analysis.is_lu && !traits.is_hermitian && !traits.is_symmetric)) {
        fronts_destroy(graph, &f->fronts);
        analysis_destroy(&f->analysis);
        if (!analyse(graph, &graph->plan->machine, &rows, &f->analysis)) {
            analysis_destroy(&f->analysis);
            return CALL_HAS_FAILED;
        }
        traits = f->analysis.traits;
    }
    f->analysis.traits = traits;
    if (!traits.is_finite)
        return blame(f, TEGULA_NOT_FINITE, "A holds NaN or Inf");
    return rows.n > 0 ? factor(graph, f, &rows, traits, wanted) : (f->is_factored = true, 0);
}

int factors_compute(struct graph *graph, struct factors *f, struct sparse *a,
                    enum definiteness wanted)
{
    const struct scope scope = scope_open(graph);
    int status = take_matrix(graph, f, a, wanted);
    if (status != OTHER_PATTERN)
        f->status = status = status || a->rows == 0 ? status : check(graph, f);
    scope_close(graph, scope);
    return status;
}

static int bring_within_reach(struct graph *graph, struct factors *f)
{
    return f->matrix->rows == 0 || (f->is_factored && kept_are_readable(graph, &f->fronts.kept))
               ? f->status
               : factors_compute(graph, f, f->matrix, ANY_DEFINITENESS);
}

static int solve_in_one_tile(struct graph *graph, struct factors *f, int trans, bool accepts_huge,
                             struct view b, struct view x)
{
    const bool of_transpose = trans != 'N' && f->analysis.is_lu;
    for (int status = 0;;) {
        if (of_transpose && f->norms[1].longest == 0 && !find_transposed_norms(graph, f))
            return CALL_HAS_FAILED;
        const struct refinement r =
            solve_and_refine(graph, &f->fronts, sparse_operand_in(graph, f->matrix),
                             f->norms[of_transpose], trans, b, x);
        f->error = fmax(f->error, r.error);
        if (isnan(r.error))
            return CALL_HAS_FAILED;
        if (r.is_accurate)
            return accepts_huge || r.amplification * epsilon_of(precision_of(b)) < 1 ||
                           has_small_residual(r)
                       ? 0
                       : call_singular(f);
        if (r.error == INFINITY && (f->sizes[WORST_PIVOT] * doubtful_pivot(f) < 1 ||
                                    !isfinite(norm_now(graph, MAX_NORM, whole_matrix(b)))))
            return blame(f, TEGULA_NOT_FINITE, "B holds NaN or Inf, or X overflows");
        if ((status = strengthen(graph, f)))
            return status;
        f->error = 0;
    }
}

int factors_solve(struct graph *graph, struct factors *f, int trans, bool accepts_huge,
                  struct view b, struct view x)
{
    int status = bring_within_reach(graph, f);
    f->error = 0;
    if (trans != 'N' && !status)
        graph_agree(graph, sparse_transpose(f->matrix));
    for (int64_t j = 0; j < b.cols && b.rows > 0 && !status; j += MOST_SIDES) {
        const struct span some = span(j, min64(j + MOST_SIDES, b.cols));
        const struct scope scope = scope_open(graph);
        const struct view given = cols_at(b, some),
                          solution = one_tile(graph, precision_of(b), b.rows, given.cols);
        prefer_huge_pages(solution);
        status = solve_in_one_tile(graph, f, trans, accepts_huge,
                                   has_several_rows(given) || has_several_rows(transpose(given))
                                       ? in_one_tile(graph, joined(graph, given))
                                       : given,
                                   solution);
        if (!status)
            lacpy(graph, GENERAL, solution, joined(graph, cols_at(x, some)));
        scope_close(graph, scope);
    }
    return status;
}

int factors_trusted_pivots(struct graph *graph, struct factors *f, double distance,
                           struct block *details)
{
    int status = bring_within_reach(graph, f);
    *details = (struct block){0};
    if (f->matrix->rows == 0 || (status && status != TEGULA_NUMERICALLY_SINGULAR))
        return status;
    if (!status && f->fronts.arrangement.forest.kind != CHOLESKY_FACTORS) {
        const bool was_perturbed = f->sizes[IS_PERTURBED] == 1;
        status = make_sound(graph, f, distance);
        f->status = status = status || !was_perturbed ? status : check_condition(graph, f);
    }
    if (status && status != TEGULA_NUMERICALLY_SINGULAR)
        return status;
    *details = pivot_details(graph, &f->fronts);
    return details->data ? status : CALL_HAS_FAILED;
}

void factors_destroy(struct graph *graph, struct factors *f)
{
    fronts_destroy(graph, &f->fronts);
    analysis_destroy(&f->analysis);
    sparse_release_in(graph, f->matrix);
    *f = (struct factors){0};
}
