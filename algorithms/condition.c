/* Condition numbers by Hager's and Higham's estimate of the one norm of A^-1: solve, take the
 * signs, solve with the adjoint, and go on from the unit vector at the largest entry. Once that
 * entry repeats, so does all else: a call that may block stops there, and any other takes all five
 * rounds. */
#include "algorithms/norms.h"
#include "algorithms/scalars.h"

enum { ROUNDS = 5 };

/* A as a product of triangles, or as incremental pivoting's factors. */
struct factors {
    int count;
    struct {
        struct view view;
        enum uplo uplo;
        enum diag diag;
    } triangles[2];
    const struct lu *incremental;
    bool adjoined; /* the infinity norm is the adjoint's one norm */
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

static void solve(struct graph *graph, const struct factors *f, bool with_adjoint,
                  struct view a_norm, struct view x)
{
    with_adjoint = with_adjoint != f->adjoined;
    apply_norm(graph, ENTRY_FIT_TO_NORM, precision_of(x), a_norm, x);
    if (f->incremental) {
        getrs(graph, with_adjoint ? 'C' : 'N', f->triangles[0].view, f->incremental, x);
        return;
    }
    for (int step = 0; step < f->count; step++) {
        const int k = with_adjoint ? f->count - 1 - step : step;
        const enum uplo uplo = f->triangles[k].uplo;
        trsm(graph, LEFT, with_adjoint ? flip(uplo) : uplo, f->triangles[k].diag, 1,
             through(with_adjoint ? 'C' : 'N', f->triangles[k].view), x);
    }
}

/* Moves x on to the next unit vector. Returns whether that may be a new one. */
static bool advance(struct graph *graph, const struct factors *f, struct view a_norm, struct view x,
                    double complex *row)
{
    const struct scope scope = scope_open(graph);
    const struct view peak = accumulators(graph, 1, 1);
    const double complex last_row = *row;
    apply(graph, ENTRY_SIGN, NO_INPUT, x);
    solve(graph, f, true, a_norm, x);
    reduce(graph, LARGEST, LARGEST, whole_matrix(x), peak);
    apply(graph, ENTRY_UNIT_VECTOR, peak, x);
    const bool is_new =
        !graph->may_block || (fetch(graph, word_of(peak, 1), row) && *row != last_row);
    scope_close(graph, scope);
    return is_new;
}

static void estimate(struct graph *graph, const struct factors *f, struct view a_norm,
                     struct view rcond)
{
    const struct view a = f->triangles[0].view,
                      x = workspace_along(graph, precision_of(a), cols_of(a));
    const struct view largest = accumulators(graph, 1, 1);
    const double n = (double)a.rows;
    if (a.rows == 0) {
        laset(graph, GENERAL, 1, 1, rcond);
        return;
    }
    laset(graph, GENERAL, 1 / n, 1 / n, x);
    double complex row = -1;
    for (int round = 1;; round++) {
        solve(graph, f, false, a_norm, x);
        reduce(graph, SUM, LARGEST, whole_matrix(x), largest);
        if (round == ROUNDS || !advance(graph, f, a_norm, x, &row))
            break;
    }
    /* A last vector of norm one that catches the matrices which fool the iteration. */
    const struct number first = number(2 / (3 * n), 0),
                        growth = number(n > 1 ? first.re / (n - 1) : 0, 0);
    entrywise(graph, (struct entry_rule){ENTRY_ALTERNATING, {.uplo = GENERAL}, first, growth, 0},
              NO_INPUT, x);
    solve(graph, f, false, a_norm, x);
    reduce(graph, SUM, LARGEST, whole_matrix(x), largest);
    apply_norm(graph, ENTRY_RCOND, precision_of(x), a_norm, word_of(largest, 0));
    lacpy(graph, GENERAL, word_of(largest, 0), rcond);
}

void pocon(struct graph *graph, struct view l, double a_norm, struct view rcond)
{
    estimate(
        graph,
        &(struct factors){2, {{l, LOWER, NON_UNIT}, {adjoint(l), UPPER, NON_UNIT}}, NULL, false},
        constant(graph, DOUBLE, a_norm), rcond);
}

/* Partial pivoting only permutes the columns of A^-1, which leaves both norms as they are. */
void gecon(struct graph *graph, enum norm which, struct view a, const struct lu *lu, double a_norm,
           struct view rcond)
{
    const struct factors f = {2,
                              {{a, LOWER, UNIT}, {a, UPPER, NON_UNIT}},
                              lu && lu->nb ? lu : NULL,
                              which == INFINITY_NORM};
    estimate(graph, &f, constant(graph, DOUBLE, a_norm), rcond);
}

void trcon(struct graph *graph, enum norm which, enum uplo uplo, enum diag diag, struct view a,
           struct view rcond)
{
    const struct factors f = {1, {{a, uplo, diag}, {a, uplo, diag}}, NULL, which == INFINITY_NORM};
    const struct view a_norm = scalar_workspace(graph, DOUBLE);
    norm(graph, which,
         (struct structured){a, region_of(uplo, diag == UNIT ? UNIT_DIAGONAL : WITH_DIAGONAL),
                             false},
         a_norm);
    estimate(graph, &f, a_norm, rcond);
}
