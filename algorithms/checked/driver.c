/* Tries the matrix as it is, then equilibrated, and then by QR, until a solution has a backward
 * error of rounding size. The first try waits for nothing, so a matrix can be factored while it
 * still travels to the GPU. Where the plan expects a gain, a try in single precision comes before
 * them all, or for a symmetric matrix one by L D L^H. */
#include "algorithms/checked/driver.h"

#include "algorithms/checked/equilibrate.h"
#include "algorithms/checked/probes.h"
#include "algorithms/checked/refinement.h"
#include "algorithms/scalars.h"

enum stage { AS_GIVEN, EQUILIBRATED, ORTHOGONAL };

enum { MOST_REFINEMENTS = 5 };

/* In multiples of the error that sound factors give: what is accepted if it cannot be refined, and
 * what refinement is always tried on. */
static const double ACCEPTABLE = 32, REFINABLE = 1024;

/* The odds against a random vector's having so small a part along any one direction. */
static const double MARGIN = 1e5;

struct driver {
    struct graph *graph;
    const struct square_system *s;
    struct factorization f;
    struct view x;
    bool has_original;
    double epsilon, tolerance;

    /* Of the present try. */
    struct probes probes;
    struct survey survey;
    enum norm which; /* of F, that the survey has */
    double spread;
    struct measurement m;
    tegula_solve_report report;

    /* Of the tries that have failed. */
    int64_t zero_pivot;
    double growth;
};

static void solve_and_measure(struct driver *d, struct gate factored)
{
    load_sides(d->graph, &d->f, d->x);
    gate_branch(d->graph, &factored, IF_PASSED);
    solve_by_factors(d->graph, &d->f, d->x);
    d->m = measure(d->graph, &d->f, &d->probes, d->x);
    gate_close(d->graph, &factored);
}

/* Draws the probes for a matrix that is not scaled, and begins its survey. */
static struct column_sizes look_at(struct driver *d, struct view a)
{
    const struct factorization seen = {d->s, .f = a};
    const struct structured m = loaded_matrix(&seen);
    const struct column_sizes sizes =
        column_sizes(d->graph, d->s->adjoined ? m : transposed_matrix(m));
    d->which = d->s->adjoined ? ONE_NORM : INFINITY_NORM;
    d->probes = probe_loaded(d->graph, &seen);
    return sizes;
}

/* Pivoting may neglect the small equations, so if the survey shows any they get weights, and the
 * probes are drawn again. Returns those, or NO_INPUT. */
static struct view weigh_equations(struct driver *d, struct column_sizes sizes)
{
    if (!takes_lu(d->s) || !needs_scaling(d->survey, precision_of(d->x)))
        return NO_INPUT;
    to_balancing_factors(d->graph, precision_of(d->x), 1, sizes.largest);
    d->probes = probe_original(d->graph, d->s, transpose(sizes.largest));
    return transpose(sizes.largest);
}

/* If the original stays at hand, it is looked at while the last panels leave the GPU idle. */
static void try_as_given(struct driver *d)
{
    const bool looks_late = d->graph->plan->keeps_inputs;
    const struct gate early = looks_late ? factor_matrix(d->graph, &d->f) : NO_GATE;
    const struct column_sizes sizes = look_at(d, looks_late ? d->s->a : d->f.f);
    solve_and_measure(d, looks_late ? early : factor_matrix(d->graph, &d->f));
    d->survey = fetch_survey(d->graph, sizes);
    if (d->m.is_known && weigh_equations(d, sizes).storage)
        d->m = measure(d->graph, &d->f, &d->probes, d->x);
}

static void refine(struct driver *d)
{
    struct graph *graph = d->graph;
    for (double last = 2 * fmax(sqrt(d->epsilon), REFINABLE * d->tolerance);
         d->m.error > d->tolerance && 2 * d->m.error < last &&
         d->report.refinements < MOST_REFINEMENTS;
         d->report.refinements++) {
        const struct scope scope = scope_open(graph);
        const struct view r = workspace_like(graph, d->x);
        load_sides(graph, &d->f, r);
        multiply_by_system(graph, d->s, false, -1, d->s->a, d->x, 1, r);
        solve_by_factors(graph, &d->f, r);
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL), 1, r, 1, d->x);
        scope_close(graph, scope);
        last = d->m.error;
        d->m = measure(graph, &d->f, &d->probes, d->x);
    }
}

/* The length of the random column's solution up to which the matrix is clearly regular. */
static double harmless_size(const struct driver *d)
{
    if (is_scaled(&d->f) || d->s->options & TEGULA_ESTIMATE_RCOND)
        return 0;
    return 1 / (sqrt((double)d->x.rows) * d->survey.norm * MARGIN) / d->epsilon;
}

static double find_rcond(const struct driver *d)
{
    const double bound = harmless_size(d) / d->m.extra_size * d->epsilon;
    if (bound > d->epsilon && bound < INFINITY)
        return bound;
    const struct view estimate = scalar_workspace(d->graph, DOUBLE);
    double complex rcond = 0;
    estimate_rcond(d->graph, &d->f, d->which, d->survey.norm, estimate);
    return fetch(d->graph, estimate, &rcond) ? creal(rcond) : 0;
}

static double reported_rcond(const struct driver *d, double rcond)
{
    return d->s->options & TEGULA_EQUILIBRATE ? rcond : rcond / d->spread;
}

/* A solution that contradicts an earlier zero pivot must be a clear one. */
static bool is_accepted(struct driver *d)
{
    const struct square_system *s = d->s;
    if (!d->m.is_known)
        return false;
    if (d->has_original && s->b.storage)
        refine(d);
    if (d->m.error > ACCEPTABLE * d->tolerance)
        return false;
    const double rcond = find_rcond(d);
    d->report.rcond = reported_rcond(d, rcond);
    return !d->zero_pivot || rcond >= d->epsilon;
}

/* False if an inverse overflows. */
static bool deliver(struct driver *d)
{
    if (d->s->b.storage) {
        lacpy(d->graph, GENERAL, cols_at(d->x, span(0, d->s->b.cols)), d->s->b);
        return true;
    }
    invert_factors(d->graph, &d->f);
    if (!fetch_survey(d->graph, column_sizes(d->graph, whole_matrix(d->f.f))).is_finite)
        d->m.error = INFINITY;
    return d->m.error < INFINITY;
}

/* Finds out what has spoilt LU's factors. */
static void examine_factors(struct driver *d)
{
    const struct view f = d->f.f;
    const struct survey all = fetch_survey(d->graph, column_sizes(d->graph, whole_matrix(f)));
    const struct view pivots = column_sizes(d->graph, diagonal_matrix(f)).sum;
    const double *sizes = fetch_rows(d->graph, &pivots, 1);
    d->growth = all.is_finite ? all.most / d->survey.most : INFINITY;
    for (int64_t k = 0; k < f.rows && sizes && !d->zero_pivot; k++)
        d->zero_pivot = sizes[k] == 0 ? k + 1 : 0;
}

static bool has_grown(const struct driver *d)
{
    return d->growth * sqrt(d->epsilon) > 1;
}

/* Any earlier failure of the call outranks these. */
static void fail(const struct driver *d)
{
    const int n = (int)d->x.rows;
    const bool is_lost = has_grown(d) && !d->has_original;
    int status = 0;
    if (!d->survey.is_finite)
        status = set_error(n + 1, "the matrix is not finite: it holds NaN or Inf");
    else if (d->zero_pivot && !is_lost)
        status = set_error((int)d->zero_pivot, "the matrix is singular: pivot %d is exactly zero",
                           (int)d->zero_pivot);
    else if (d->m.error == INFINITY && !is_lost)
        status = set_error(n + 2,
                           "the %s overflows: the matrix is singular to working "
                           "precision, or badly scaled",
                           d->s->b.storage ? "solution" : "inverse");
    else
        status = set_error(
            n + 3, "the factors are spoilt, with a pivot growth of %.1e%s", d->growth,
            d->has_original ? "" : ": that can be mended only if the matrix is not overwritten");
    graph_abandon(d->graph, status);
}

static tegula_method method_for(const struct square_system *s, enum stage stage)
{
    if (!takes_lu(s))
        return s->structure == TEGULA_TRIANGULAR ? TEGULA_BY_SUBSTITUTION : TEGULA_BY_CHOLESKY;
    return stage == ORTHOGONAL                        ? TEGULA_BY_QR
           : s->options & TEGULA_INCREMENTAL_PIVOTING ? TEGULA_BY_LU_INCPIV
                                                      : TEGULA_BY_LU;
}

static void begin_try(struct driver *d, enum stage stage, struct view f)
{
    d->f = (struct factorization){d->s, f, .method = method_for(d->s, stage)};
    d->report = (tegula_solve_report){.method = d->f.method};
    d->which = ONE_NORM;
    d->spread = 1;
}

/* False if it would only repeat the last try, or there is nothing to try. */
static bool try_stage(struct driver *d, enum stage stage, bool is_first)
{
    begin_try(d, stage, d->f.f);
    load_matrix(d->graph, &d->f);
    if (stage == AS_GIVEN) {
        try_as_given(d);
        return d->survey.is_finite;
    }
    d->survey = equilibrate(d->graph, &d->f, &d->spread);
    const bool is_new = is_first || stage == ORTHOGONAL || is_scaled(&d->f);
    if (!is_new || !d->survey.is_finite)
        return false;
    d->probes = probe_loaded(d->graph, &d->f);
    solve_and_measure(d, factor_matrix(d->graph, &d->f));
    return true;
}

static bool try_in_turn(struct driver *d, enum stage first)
{
    const bool pivots = takes_lu(d->s);
    for (enum stage stage = first;; stage++) {
        if (try_stage(d, stage, stage == first)) {
            if (is_accepted(d))
                return deliver(d);
            if (pivots && stage != ORTHOGONAL)
                examine_factors(d);
        }
        const bool is_singular = d->zero_pivot && !has_grown(d);
        if (!d->has_original || !d->survey.is_finite || stage == ORTHOGONAL ||
            (stage == EQUILIBRATED && (!pivots || is_singular)))
            return false;
    }
}

static struct refinement refine_from_single(struct driver *d, enum stage stage)
{
    struct graph *graph = d->graph;
    struct refinement r = {0};
    if (stage == EQUILIBRATED) {
        load_matrix(graph, &d->f);
        d->survey = equilibrate(graph, &d->f, &d->spread);
        if (!d->survey.is_finite)
            return r;
        d->probes = probe_loaded(graph, &d->f);
    }
    struct gate factored = factor_in_single(graph, &d->f);
    struct view weights = scaling_of(&d->f, false);
    if (stage == AS_GIVEN) {
        const struct column_sizes sizes = look_at(d, d->s->a);
        d->survey = fetch_survey(graph, sizes);
        weights = weigh_equations(d, sizes);
    }
    load_sides(graph, &d->f, d->x);
    gate_branch(graph, &factored, IF_PASSED);
    if (d->survey.is_finite)
        r = solve_by_refinement(graph, &d->f, weights, takes_lu(d->s) ? harmless_size(d) : 0, d->x);
    if (r.has_converged)
        d->m = measure(graph, &d->f, &d->probes, d->x);
    gate_close(graph, &factored);
    return r;
}

/* Only factors in double precision can find a matrix singular, nearly so or not definite. So this
 * answers only for one that is clearly none of those. An estimate from the factors holds if
 * they are close enough to contract. It works on a copy of the driver, which a failure does not
 * outlast. */
static bool solve_from_single(struct driver d, enum stage stage, tegula_solve_report *report)
{
    enum { ESTIMATES_MARGIN = 16 };
    const struct scope scope = scope_open(d.graph);
    begin_try(&d, stage, stage == AS_GIVEN ? d.s->a : d.f.f);
    const struct refinement r = refine_from_single(&d, stage);
    const bool is_sound = r.has_converged && d.m.is_known && d.m.error <= d.tolerance,
               is_harmless = is_sound && d.m.extra_size < harmless_size(&d);
    const double rcond =
        is_harmless || (is_sound && r.contracts) ? reported_rcond(&d, find_rcond(&d)) : 0;
    const bool answers = is_harmless || rcond > ESTIMATES_MARGIN * d.epsilon;
    if (answers)
        deliver(&d);
    scope_close(d.graph, scope);
    *report = (tegula_solve_report){takes_lu(d.s) ? TEGULA_BY_SINGLE_LU : TEGULA_BY_SINGLE_CHOLESKY,
                                    r.steps, d.m.error, rcond};
    return answers;
}

/* It answers only for a matrix that needs no scaling, and is clearly regular. All else is left to
 * LU, so the statuses do not depend on this. It too works on a copy of the driver. */
static bool solve_from_ldl(struct driver d, tegula_solve_report *report)
{
    enum { ESTIMATES_MARGIN = 16 };
    const struct scope scope = scope_open(d.graph);
    begin_try(&d, AS_GIVEN, d.f.f);
    d.f.method = d.report.method = TEGULA_BY_LDL;
    load_matrix(d.graph, &d.f);
    d.survey = fetch_survey(d.graph, look_at(&d, d.f.f));
    bool answers = d.survey.is_finite && !needs_scaling(d.survey, precision_of(d.x)) &&
                   factor_ldl(d.graph, d.s->structure == TEGULA_HERMITIAN, d.f.f, &d.f.ldl) &&
                   !d.f.ldl.zero;
    if (answers)
        solve_and_measure(&d, NO_GATE);
    answers =
        answers && is_accepted(&d) && d.m.error <= d.tolerance &&
        (d.m.extra_size < harmless_size(&d) || d.report.rcond > ESTIMATES_MARGIN * d.epsilon) &&
        deliver(&d);
    scope_close(d.graph, scope);
    *report = d.report;
    report->backward_error = d.m.error;
    return answers;
}

tegula_solve_report solve_checked(struct graph *graph, const struct square_system *s)
{
    const double epsilon = epsilon_of(precision_of(s->a));
    if (s->a.rows == 0)
        return (tegula_solve_report){method_for(s, AS_GIVEN), .rcond = 1};
    const struct view f = s->f.storage ? s->f : workspace_like(graph, s->a);
    struct driver d = {graph,
                       s,
                       {.f = f},
                       room_for_sides(graph, s),
                       !views_overlap(s->a, f),
                       epsilon,
                       .tolerance = (2 + sqrt((double)s->a.rows)) * epsilon};
    const bool is_mirrored = takes_lu(s) && s->uplo != GENERAL;
    const bool scales = !d.has_original || is_mirrored || s->options & TEGULA_EQUILIBRATE;
    const enum stage first = scales ? EQUILIBRATED : AS_GIVEN;
    if (graph->plan->refines && solve_from_single(d, first, &d.report))
        return d.report;
    if (graph->plan->prefers_ldl && !has_several_rows(f) && !has_several_rows(transpose(f)) &&
        solve_from_ldl(d, &d.report))
        return d.report;
    if (!try_in_turn(&d, first))
        fail(&d);
    d.report.backward_error = d.m.error;
    return d.report;
}

FAMILY(checked_solve, "solve", TALL_LU, .flops = n * n * (2 * n / 3 + 2 * k), .steps = 8 * n,
       .workspace = n * (n + k));
FAMILY(checked_inverse, "invert", TALL_LU, .flops = 2 * n * n * n, .steps = 10 * n,
       .workspace = n * n, .results = n * n);
