/* Condition numbers by Hager's and Higham's estimate of the one norm of A^-1: solve, take the
 * signs, solve with the adjoint, and go on from the unit vector at the largest entry. LAPACK stops
 * when that stalls; a graph that is submitted ahead of its results always takes all five rounds. */
#include "algorithms/norms.h"
#include "algorithms/workspace.h"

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

static void solve(tegula_sequence *seq, const struct factors *f, bool with_adjoint,
                  struct view a_norm, struct view x)
{
    with_adjoint = with_adjoint != f->adjoined;
    apply(seq, ENTRY_SHRINK, a_norm,
          x); /* or a tiny A, however well conditioned, would overflow it */
    if (f->incremental) {
        getrs(seq, with_adjoint ? 'C' : 'N', f->triangles[0].view, f->incremental, x);
        return;
    }
    for (int step = 0; step < f->count; step++) {
        const int k = with_adjoint ? f->count - 1 - step : step;
        const enum uplo uplo = f->triangles[k].uplo;
        trsm(seq, LEFT, with_adjoint ? flip(uplo) : uplo, f->triangles[k].diag, 1,
             through(with_adjoint ? 'C' : 'N', f->triangles[k].view), x);
    }
}

static void estimate(tegula_sequence *seq, const struct factors *f, struct view a_norm,
                     struct view rcond)
{
    const struct view a = f->triangles[0].view,
                      x = workspace_along(seq, precision_of(a), cols_of(a));
    const struct view largest = accumulators(seq, 1, 1);
    const double n = (double)a.rows;
    if (a.rows == 0) {
        laset(seq, GENERAL, 1, 1, rcond);
        return;
    }
    laset(seq, GENERAL, 1 / n, 1 / n, x);
    for (int round = 1; round <= ROUNDS; round++) {
        solve(seq, f, false, a_norm, x);
        reduce(seq, SUM, LARGEST, whole_matrix(x), largest);
        if (round < ROUNDS) {
            const struct view peak = accumulators(seq, 1, 1);
            apply(seq, ENTRY_SIGN, NO_INPUT, x);
            solve(seq, f, true, a_norm, x);
            reduce(seq, LARGEST, LARGEST, whole_matrix(x), peak);
            apply(seq, ENTRY_UNIT_VECTOR, peak, x);
        }
    }
    /* A last vector of norm one that catches the matrices which fool the iteration. */
    const struct number first = number(2 / (3 * n), 0),
                        growth = number(n > 1 ? first.re / (n - 1) : 0, 0);
    entrywise(seq, (struct entry_rule){ENTRY_ALTERNATING, {.uplo = GENERAL}, first, growth, 0},
              NO_INPUT, x);
    solve(seq, f, false, a_norm, x);
    reduce(seq, SUM, LARGEST, whole_matrix(x), largest);
    apply(seq, ENTRY_RCOND, a_norm, word_of(largest, 0));
    lacpy(seq, GENERAL, word_of(largest, 0), rcond);
}

static struct view constant(tegula_sequence *seq, double value)
{
    const struct view scalar = scalar_workspace(seq);
    laset(seq, GENERAL, value, value, scalar);
    return scalar;
}

void pocon(tegula_sequence *seq, struct view l, double a_norm, struct view rcond)
{
    estimate(
        seq,
        &(struct factors){2, {{l, LOWER, NON_UNIT}, {adjoint(l), UPPER, NON_UNIT}}, NULL, false},
        constant(seq, a_norm), rcond);
}

/* Partial pivoting only permutes the columns of A^-1, which leaves both norms as they are. */
void gecon(tegula_sequence *seq, enum norm which, struct view a, const struct lu *lu, double a_norm,
           struct view rcond)
{
    const struct factors f = {2,
                              {{a, LOWER, UNIT}, {a, UPPER, NON_UNIT}},
                              lu && lu->nb ? lu : NULL,
                              which == INFINITY_NORM};
    estimate(seq, &f, constant(seq, a_norm), rcond);
}

void trcon(tegula_sequence *seq, enum norm which, enum uplo uplo, enum diag diag, struct view a,
           struct view rcond)
{
    const struct factors f = {1, {{a, uplo, diag}, {a, uplo, diag}}, NULL, which == INFINITY_NORM};
    const struct view a_norm = scalar_workspace(seq);
    norm(seq, which,
         (struct structured){a, region_of(uplo, diag == UNIT ? UNIT_DIAGONAL : WITH_DIAGONAL),
                             false},
         a_norm);
    estimate(seq, &f, a_norm, rcond);
}
