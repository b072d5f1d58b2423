/* With B = L L^H, a generalized problem is a standard one for L^-1 A L^-H or L^H A L. Both are
 * formed a block at a time. The half of a product that is added before the rank-2k update, and
 * again after it, makes that update symmetric, and so halves the work. */
#include "algorithms/spectral/eigen.h"

#include "algorithms/family.h"
#include "algorithms/norms.h"
#include "algorithms/update.h"
#include "algorithms/workspace.h"

typedef void triangle_operation(struct graph *, enum side, enum uplo, enum diag, double complex,
                                struct view, struct view);

/* A = op(T) A op(T)^H for a diagonal block, where `uplo` is T's triangle. */
static void transform_block(struct graph *graph, triangle_operation *operate, enum uplo uplo,
                            struct view t, struct view a)
{
    const struct scope scope = scope_open(graph);
    const struct view full = workspace_like(graph, a);
    lacpy(graph, LOWER, a, full);
    symmetrize(graph, true, LOWER, full);
    operate(graph, LEFT, uplo, NON_UNIT, 1, t, full);
    operate(graph, RIGHT, flip(uplo), NON_UNIT, 1, adjoint(t), full);
    entrywise(graph, (struct entry_rule){ENTRY_COPY, .region = region_of(LOWER, REAL_DIAGONAL)},
              full, a);
    scope_close(graph, scope);
}

/* Only the columns' solves with the rest of L, which nothing else needs, are left for later. */
static void divide_step(struct graph *graph, struct view a, struct view l, struct span k)
{
    const struct span rest = span(k.end, a.rows);
    const struct view column = at(a, rest, k), factor = at(l, rest, k);
    transform_block(graph, trsm, LOWER, at(l, k, k), at(a, k, k));
    trsm(graph, RIGHT, UPPER, NON_UNIT, 1, adjoint(at(l, k, k)), column);
    symm(graph, true, RIGHT, LOWER, -0.5, at(a, k, k), factor, 1, column);
    rank_2k(graph, true, LOWER, -1, column, factor, 1, at(a, rest, rest));
    symm(graph, true, RIGHT, LOWER, -0.5, at(a, k, k), factor, 1, column);
}

static void finish_dividing(struct graph *graph, struct view a, struct view l, struct span k)
{
    const struct span before = span(0, k.start), rest = span(k.end, a.rows);
    trsm(graph, LEFT, LOWER, NON_UNIT, 1, at(l, k, k), at(a, k, before));
    update(graph, -1, at(l, rest, k), at(a, k, before), 1, at(a, rest, before));
    end_step(graph);
}

static void multiply_step(struct graph *graph, struct view a, struct view l, struct span k)
{
    const struct span before = span(0, k.start);
    const struct view row = at(a, k, before), factor = at(l, k, before);
    trmm(graph, RIGHT, LOWER, NON_UNIT, 1, at(l, before, before), row);
    symm(graph, true, LEFT, LOWER, 0.5, at(a, k, k), factor, 1, row);
    rank_2k(graph, true, LOWER, 1, adjoint(row), adjoint(factor), 1, at(a, before, before));
    symm(graph, true, LEFT, LOWER, 0.5, at(a, k, k), factor, 1, row);
    trmm(graph, LEFT, UPPER, NON_UNIT, 1, adjoint(at(l, k, k)), row);
    transform_block(graph, trmm, UPPER, adjoint(at(l, k, k)), at(a, k, k));
}

void hegst(struct graph *graph, enum pencil type, struct view a, struct view l)
{
    const struct axis d = merge(diagonal_of(a), diagonal_of(l));
    FOR_SPANS(k, d)
        (type == A_X_IS_W_B_X ? divide_step : multiply_step)(graph, a, l, k);
    FOR_SPANS_IN(k, d, 0, type == A_X_IS_W_B_X ? a.rows : 0)
        finish_dividing(graph, a, l, k);
}

static void factor_b(struct graph *graph, struct view b)
{
    HINT(graph,
         .blame = {"B is not positive definite (info %lld: n plus the order of the leading minor)",
                   b.rows});
    potrf(graph, b);
}

void hegvx(struct graph *graph, enum pencil type, struct view a, struct view b,
           struct selection selection, struct eigenpairs *pairs)
{
    report_found(graph, pairs, 0);
    struct gate solved = gate_open(graph, STRICT), factored = gate_open(graph, STRICT),
                finite = gate_open(graph, STRICT);
    check_diagonal(graph, NOT_FINITE, unit_factor_of(graph, hermitian_matrix(a)));
    check_diagonal(graph, NOT_FINITE, unit_factor_of(graph, hermitian_matrix(b)));
    gate_branch(graph, &finite, IF_PASSED);
    factor_b(graph, b);
    gate_close(graph, &finite);
    gate_branch(graph, &factored, IF_PASSED);
    hegst(graph, type, a, b);
    heevx(graph, a, selection, pairs);
    gate_close(graph, &factored);
    gate_branch(graph, &solved, IF_PASSED);
    if (pairs->vectors.storage && type == B_A_X_IS_W_X)
        trmm(graph, LEFT, LOWER, NON_UNIT, 1, b, pairs->vectors);
    else if (pairs->vectors.storage)
        trsm(graph, LEFT, UPPER, NON_UNIT, 1, adjoint(b), pairs->vectors);
    gate_close(graph, &solved);
}

FAMILY(pencil, "sygst hegst", SPECTRAL, .flops = n * n * n, .steps = 2 * n, .results = n * n);
