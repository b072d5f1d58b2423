/* Condition numbers by Hager's and Higham's estimate of the one norm of A^-1: solve, take the
 * signs, solve with the adjoint, and go on from the unit vector at the largest entry. Once that
 * entry repeats, so does all else: a call that may block stops there, and any other takes all five
 * rounds. If a solve overflows, all is done again with latrs. */
#include "algorithms/family.h"
#include "algorithms/latrs.h"
#include "algorithms/norms.h"
#include "algorithms/scalars.h"

enum { ROUNDS = 5 };

/* A as a product of triangles, as incremental pivoting's factors, or as a solver. */
struct factors {
    int count;
    struct {
        struct view view;
        enum uplo uplo;
        enum diag diag;
    } triangles[2];
    const struct lu *incremental;
    bool adjoined; /* the infinity norm is the adjoint's one norm */
    solver *solve;
    const void *state;
};

/* A tiny or huge A, however well conditioned, would take a solution for x of size 1 out of range.
 */
static void apply_norm(struct graph *graph, enum entry_operation operation,
                       enum precision precision, struct view a_norm, struct view x)
{
    entrywise(graph,
              (struct entry_rule){operation, {.uplo = GENERAL}, .alpha.re = least_safe(precision)},
              a_norm, x);
}

struct estimator {
    struct graph *graph;
    const struct factors *factors;
    struct view a_norm, x;
    struct view scale; /* of the last solution; NO_INPUT unless the solves are guarded */
    struct view worst,
        extent; /* accumulators: the measure of the best bound, and the largest number met */
};

/* Guarded solves measure this over rcond, which is in range whenever rcond is. */
static const double MEASURE = 0x1p-100;

static void solve_triangle(const struct estimator *e, enum uplo uplo, enum diag diag, struct view t)
{
    if (!e->scale.storage) {
        trsm(e->graph, LEFT, uplo, diag, 1, t, e->x);
        return;
    }
    const struct view scale = scalar_workspace(e->graph, DOUBLE);
    latrs(e->graph, uplo, diag, t, 0, e->x, scale);
    apply(e->graph, ENTRY_MULTIPLY, scale, e->scale);
}

static void solve(const struct estimator *e, bool with_adjoint)
{
    const struct factors *f = e->factors;
    const int trans = with_adjoint != f->adjoined ? 'C' : 'N';
    apply_norm(e->graph, ENTRY_FIT_TO_NORM, precision_of(e->x), e->a_norm, e->x);
    if (e->scale.storage)
        laset(e->graph, GENERAL, 1, 1, e->scale);
    if (f->solve)
        f->solve(e->graph, f->state, trans == 'C', e->x);
    for (int step = 0; step < f->count; step++) {
        const int k = trans == 'C' ? f->count - 1 - step : step;
        const enum uplo uplo = f->triangles[k].uplo;
        if (f->incremental && k == 0)
            eliminate_by_lu(e->graph, trans, f->triangles[k].view, f->incremental, e->x);
        else
            solve_triangle(e, trans == 'C' ? flip(uplo) : uplo, f->triangles[k].diag,
                           through(trans, f->triangles[k].view));
    }
}

/* Solves for an x of norm one, which bounds the norm of A^-1. */
static void try_vector(const struct estimator *e)
{
    struct graph *graph = e->graph;
    solve(e, false);
    if (!e->scale.storage) {
        reduce(graph, SUM, LARGEST, whole_matrix(e->x), e->worst);
        return;
    }
    const struct view sum = accumulators(graph, 1, 1), rcond = word_of(sum, 0),
                      measure = constant(graph, DOUBLE, MEASURE);
    reduce(graph, SUM, SUM, whole_matrix(e->x), sum);
    apply_norm(graph, ENTRY_RCOND, precision_of(e->x), e->a_norm, rcond);
    apply(graph, ENTRY_MULTIPLY, e->scale, rcond);
    apply(graph, ENTRY_DIVIDE, rcond, measure);
    reduce(graph, LARGEST, LARGEST, whole_matrix(measure), e->worst);
}

/* Moves x on to the next unit vector. Returns whether that may be a new one. */
static bool advance(const struct estimator *e, double complex *row)
{
    struct graph *graph = e->graph;
    const struct scope scope = scope_open(graph);
    const struct view peak = accumulators(graph, 1, 1);
    const double complex last_row = *row;
    apply(graph, ENTRY_SIGN, NO_INPUT, e->x);
    solve(e, true);
    reduce(graph, LARGEST, LARGEST, whole_matrix(e->x), peak);
    task_merge(graph, LARGEST, peak, e->extent);
    apply(graph, ENTRY_UNIT_VECTOR, peak, e->x);
    const bool is_new =
        !graph->plan->may_block || (fetch(graph, word_of(peak, 1), row) && *row != last_row);
    scope_close(graph, scope);
    return is_new;
}

static void iterate(struct estimator *e)
{
    const double n = (double)e->x.rows;
    e->worst = accumulators(e->graph, 1, 1);
    e->extent = accumulators(e->graph, 1, 1);
    laset(e->graph, GENERAL, 1 / n, 1 / n, e->x);
    double complex row = -1;
    for (int round = 1;; round++) {
        try_vector(e);
        if (round == ROUNDS || !advance(e, &row))
            break;
    }
    /* A last vector of norm one that catches the matrices which fool the iteration. */
    const struct number first = number(2 / (3 * n), 0),
                        growth = number(n > 1 ? first.re / (n - 1) : 0, 0);
    entrywise(e->graph, (struct entry_rule){ENTRY_ALTERNATING, {.uplo = GENERAL}, first, growth, 0},
              NO_INPUT, e->x);
    try_vector(e);
}

static void estimate_guarded(struct estimator *e, struct view rcond)
{
    const struct view result = constant(e->graph, DOUBLE, MEASURE);
    e->scale = scalar_workspace(e->graph, DOUBLE);
    iterate(e);
    apply(e->graph, ENTRY_DIVIDE, word_of(e->worst, 0), result);
    lacpy(e->graph, GENERAL, result, rcond);
}

static void estimate(struct graph *graph, const struct factors *f, struct view a_norm,
                     struct view rcond)
{
    const struct view a = f->triangles[0].view;
    struct estimator e = {graph, f, a_norm,
                          .x = workspace_along(graph, precision_of(a), cols_of(joined(graph, a)))};
    if (a.rows == 0) {
        laset(graph, GENERAL, 1, 1, rcond);
        return;
    }
    iterate(&e);
    task_merge(graph, LARGEST, e.worst, e.extent);
    apply_norm(graph, ENTRY_RCOND, precision_of(a), a_norm, word_of(e.worst, 0));
    lacpy(graph, GENERAL, word_of(e.worst, 0), rcond);

    const struct view is_finite = word_of(e.extent, 0);
    apply(graph, ENTRY_UNIT_FACTOR, NO_INPUT, is_finite);
    double complex known = 0;
    if (graph->plan->may_block && (!fetch(graph, is_finite, &known) || known != 0))
        return;
    struct gate overflowed = gate_on_zero(graph, is_finite);
    gate_branch(graph, &overflowed, IF_FAILED);
    if (f->solve) /* which has no guarded form */
        laset(graph, GENERAL, 0, 0, rcond);
    else
        estimate_guarded(&e, rcond);
    gate_close(graph, &overflowed);
}

void pocon(struct graph *graph, struct view l, double a_norm, struct view rcond)
{
    estimate(graph,
             &(struct factors){
                 2, {{l, LOWER, NON_UNIT}, {adjoint(l), UPPER, NON_UNIT}}, .adjoined = false},
             constant(graph, DOUBLE, a_norm), rcond);
}

/* Partial pivoting only permutes the columns of A^-1, which leaves both norms as they are. */
void gecon(struct graph *graph, enum norm which, struct view a, const struct lu *lu, double a_norm,
           struct view rcond)
{
    const struct factors f = {2,
                              {{a, LOWER, UNIT}, {a, UPPER, NON_UNIT}},
                              lu && lu->nb ? lu : NULL,
                              .adjoined = which == INFINITY_NORM};
    estimate(graph, &f, constant(graph, DOUBLE, a_norm), rcond);
}

void trcon(struct graph *graph, enum norm which, enum uplo uplo, enum diag diag, struct view a,
           struct view rcond)
{
    const struct factors f = {
        1, {{a, uplo, diag}, {a, uplo, diag}}, .adjoined = which == INFINITY_NORM};
    const struct view a_norm = scalar_workspace(graph, DOUBLE);
    norm(graph, which,
         (struct structured){a, region_of(uplo, diag == UNIT ? UNIT_DIAGONAL : WITH_DIAGONAL),
                             false},
         a_norm);
    estimate(graph, &f, a_norm, rcond);
}

void rcond_by_solves(struct graph *graph, struct view factors, solver *solve_by, const void *state,
                     double a_norm, struct view rcond)
{
    const struct factors f = {
        0, {{factors, LOWER, UNIT}, {factors, LOWER, UNIT}}, .solve = solve_by, state};
    estimate(graph, &f, constant(graph, DOUBLE, a_norm), rcond);
}

FAMILY(condition, "gecon pocon trcon", SQUARE, .flops = 22 * n * n, .steps = 11 * n,
       .lapack_passes = 10);
