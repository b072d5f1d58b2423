#include "algorithms/modes/shifts.h"

#include "algorithms/direct/invariants.h"
#include "algorithms/scalars.h"

/* Steps: before a shift is judged too far, and before the search is given up. */
enum { STEPS_AT_A_SHIFT = 40, MOST_STEPS = 4000 };

/* `side` is 1 for the lowest, where the shift lies below them all, -1 for the highest, and
 * otherwise 0. */
struct search {
    struct lanczos l;
    int side;
    int64_t count;
};

static int factor_at(const struct search *s, double shift, enum definiteness wanted)
{
    struct sparse *shifted = shifted_matrix(s->l.graph, s->l.pair, shift);
    if (!shifted)
        return CALL_HAS_FAILED;
    const int status = factors_compute(s->l.graph, s->l.factors, shifted, wanted);
    sparse_release_in(s->l.graph, shifted);
    return status;
}

static bool is_bad_shift(int status)
{
    return status == NOT_AS_DEFINITE || status == TEGULA_STRUCTURALLY_SINGULAR ||
           status == TEGULA_NUMERICALLY_SINGULAR;
}

static int shift_to(struct search *s, double shift)
{
    const int status = factor_at(s, shift,
                                 s->side > 0   ? ONLY_POSITIVE
                                 : s->side < 0 ? ONLY_NEGATIVE
                                               : ANY_DEFINITENESS);
    s->l.shift = status ? s->l.shift : shift;
    s->l.target = s->side ? s->l.shift : s->l.target;
    return status;
}

/* It keeps a shift off an eigenvalue that is exactly there, such as a free body's 0. */
static double margin_at(const struct matrix_pair *pair, double shift)
{
    return (is_single(pair->precision) ? 0x1.9p-16 : 0x1.9p-30) * (1 + fabs(shift));
}

/* A positive diagonal suggests a definite matrix. */
double first_shift(struct graph *graph, const struct matrix_pair *pair, tegula_which which,
                   double target)
{
    if (which == TEGULA_NEAREST)
        return target;
    const double side = which == TEGULA_LOWEST ? 1 : -1;
    const struct bounds_of_lowest bounds = bound_lowest(graph, pair, side);
    const double guess = bounds.above > 0 ? fmax(0, bounds.below)
                         : pair->b        ? 2 * bounds.above
                                          : bounds.below;
    return side * (guess - margin_at(pair, guess));
}

/* Moves away until A - shift B can be factored. */
static int find_a_shift(struct search *s, tegula_which which)
{
    enum { MOST_TRIES = 12 };
    const struct matrix_pair *pair = s->l.pair;
    const double first = first_shift(s->l.graph, pair, which, s->l.target);
    int status = shift_to(s, first);
    for (int k = 0; k < MOST_TRIES && is_bad_shift(status); k++)
        status = shift_to(s, s->side ? first - s->side * ldexp(1 + fabs(first), 3 * k - 3)
                                     : first + ldexp(margin_at(pair, first), k));
    return s->side && is_bad_shift(status) ? NO_DEFINITE_SHIFT : status;
}

/* From the Ritz values so far. A shift that all but meets one drowns the others in rounding, and
 * one far from an end makes them converge slowly. */
static double better_shift(const struct search *s, bool has_converged)
{
    const struct lanczos *l = &s->l;
    double nearest = l->ritz[0].value, reach = 0;
    for (int64_t k = 0; k < s->count; k++) {
        nearest = fabs(l->ritz[k].value - l->shift) < fabs(nearest - l->shift) ? l->ritz[k].value
                                                                               : nearest;
        reach = fmax(reach, fabs(l->ritz[k].value - l->shift));
    }
    const double distance = fabs(nearest - l->shift),
                 spread = fabs(l->ritz[min64(s->count, l->size - 1)].value - nearest);
    if (distance < reach * fmin(1e-3, pow(epsilon_of(l->pair->precision), 0.25)))
        return nearest + (s->side ? -s->side : copysign(1, l->shift - nearest)) * reach / 97;
    return s->side && !has_converged && spread < distance / 4
               ? nearest - s->side * fmax(spread, distance / 32)
               : l->shift;
}

/* A Ritz value may lie well within the spectrum, so a shift that is too bold goes half the way
 * back. */
static int move_shift(struct search *s, double shift)
{
    enum { MOST_TRIES = 3 };
    int status = NOT_AS_DEFINITE;
    for (int k = 0; k <= MOST_TRIES && is_bad_shift(status); k++, shift = (shift + s->l.shift) / 2)
        status = shift_to(s, k < MOST_TRIES ? shift : s->l.shift);
    return status ? status : lanczos_renew(&s->l, 0);
}

static int converge(struct search *s)
{
    enum { MOST_MOVES = 8 };
    struct lanczos *l = &s->l;
    int status = lanczos_renew(l, 0);
    for (int moves = 0; !status; moves++) {
        status = lanczos_run(
            l, s->count, moves < MOST_MOVES ? l->steps + STEPS_AT_A_SHIFT : l->steps + MOST_STEPS);
        if ((status && status != TEGULA_NOT_CONVERGED) || l->size == 0 || moves == MOST_MOVES)
            break;
        const double shift = l->size < s->count ? l->shift : better_shift(s, !status);
        if (shift == l->shift && !status)
            break;
        status = shift == l->shift ? 0 : move_shift(s, shift);
    }
    return status ? status : l->size < s->count ? LACKS_RANK : 0;
}

/* Of the eigenvalues, by Sylvester's law. One that lies on the bound may count or not. */
static int count_below_bound(const struct search *s, double bound, double slack, int64_t *count)
{
    int64_t counts[3] = {0};
    int status = factor_at(s, bound, LIKELY_INDEFINITE);
    if (status == TEGULA_STRUCTURALLY_SINGULAR || status == TEGULA_NUMERICALLY_SINGULAR)
        status = factor_at(s, bound + slack / 3, LIKELY_INDEFINITE);
    if (!status || status == TEGULA_NUMERICALLY_SINGULAR)
        status =
            factors_inertia(s->l.graph, s->l.factors, fabs(slack) / (1 + fabs(bound)) / 8, counts);
    *count = counts[NEGATIVE_COUNT];
    return status;
}

/* Compares the eigenvalues that are clearly better than the last Ritz value with those that were
 * found. */
static int count_missed(const struct search *s, int64_t *missed)
{
    const struct lanczos *l = &s->l;
    const double tie = lanczos_tie(l, s->count);
    double radius = l->ritz[s->count - 1].rank - tie;
    int64_t found = s->count - 1, low = 0, high = l->pair->n;
    for (; found > 0 && l->ritz[found - 1].rank > radius - tie; found--)
        radius = l->ritz[found - 1].rank - tie;
    *missed = 0;
    if (radius <= 0)
        return 0;
    int status = s->side > 0 ? 0 : count_below_bound(s, l->target - radius, tie, &low);
    if (!status && s->side >= 0)
        status = count_below_bound(s, l->target + radius, -tie, &high);
    *missed = high - low - found;
    return status;
}

/* Sets the values too. */
static int search_one_place(struct lanczos wanted, struct view x, double values[])
{
    enum { MOST_SEARCHES = 4 };
    const struct scope scope = scope_open(wanted.graph);
    struct search s = {
        wanted, wanted.which == TEGULA_LOWEST ? 1 : -(wanted.which == TEGULA_HIGHEST), x.cols};
    s.l.which = TEGULA_NEAREST;
    int status = lanczos_open(&s.l, s.count) ? find_a_shift(&s, wanted.which) : CALL_HAS_FAILED;
    status = status ? status : converge(&s);
    for (int64_t searches = 0, missed = 1; !status && missed > 0; searches++) {
        if ((status = lanczos_vectors(&s.l, x)) || (status = count_missed(&s, &missed)) ||
            missed <= 0)
            break;
        status = searches == MOST_SEARCHES ? TEGULA_NOT_CONVERGED : shift_to(&s, s.l.shift);
        status = status ? status : lanczos_search_further(&s.l, s.count, s.l.steps + MOST_STEPS);
    }
    for (int64_t k = 0; k < s.count && !status; k++)
        values[k] = s.l.ritz[k].value;
    scope_close(wanted.graph, scope);
    return status;
}

/* The highest, unless the inertia shows that some of the lowest are larger. */
static int search_both_ends(struct lanczos wanted, struct view x, double highest[])
{
    const int64_t count = x.cols;
    double *lowest = highest + count;
    int64_t beyond = 0, kept = count;
    wanted.which = TEGULA_HIGHEST;
    int status = search_one_place(wanted, x, highest);
    const double least = highest[count - 1],
                 slack = sqrt(epsilon_of(wanted.pair->precision)) * (1 + fabs(least));
    if (status ||
        (status =
             count_below_bound(&(struct search){.l = wanted}, slack - least, slack, &beyond)) ||
        beyond == 0)
        return status;
    const struct view others =
        one_tile(wanted.graph, precision_of(x), x.rows, min64(beyond, count));
    wanted.which = TEGULA_LOWEST;
    if ((status = search_one_place(wanted, others, lowest)))
        return status;
    while (count - kept < others.cols &&
           -lowest[count - kept] > highest[kept - 1] + 64 * epsilon_of(precision_of(x)))
        kept--;
    lacpy(wanted.graph, GENERAL, cols_at(others, span(0, count - kept)),
          cols_at(x, span(kept, count)));
    return 0;
}

int vectors_by_shifts(struct lanczos wanted, struct view x)
{
    double *values = scope_memory(wanted.graph, 2 * x.cols, sizeof *values);
    if (!values)
        return CALL_HAS_FAILED;
    return wanted.which == TEGULA_LARGEST ? search_both_ends(wanted, x, values)
                                          : search_one_place(wanted, x, values);
}
