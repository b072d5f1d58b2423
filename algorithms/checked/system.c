#include "algorithms/checked/system.h"

#include "algorithms/workspace.h"

void load_matrix(struct graph *graph, const struct factorization *f)
{
    const struct square_system *s = f->system;
    if (!views_overlap(s->a, f->f))
        lacpy(graph, s->uplo, joined(graph, s->a), joined(graph, f->f));
    if (takes_lu(s) && s->uplo != GENERAL)
        symmetrize(graph, s->structure == TEGULA_HERMITIAN, s->uplo, f->f);
}

struct structured loaded_matrix(const struct factorization *f)
{
    const struct square_system *s = f->system;
    if (s->structure == TEGULA_TRIANGULAR)
        return (struct structured){f->f, region_of(s->uplo, WITH_DIAGONAL), false};
    return takes_lu(s) ? whole_matrix(f->f) : hermitian_matrix(f->f);
}

void multiply_by_system(struct graph *graph, const struct square_system *s, bool adjoint_op,
                        double alpha, struct view m, struct view x, double beta, struct view y)
{
    const bool adjoined = adjoint_op != s->adjoined;
    const struct view op = adjoined ? adjoint(m) : m;
    if (s->uplo == GENERAL || (takes_lu(s) && adjoint_op)) {
        gemm(graph, alpha, joined(graph, op), x, beta, y);
    } else if (s->structure != TEGULA_TRIANGULAR) {
        symm(graph, s->structure != TEGULA_SYMMETRIC, LEFT, s->uplo, alpha, m, x, beta, y);
    } else {
        const struct view product = workspace_copy(graph, x);
        trmm(graph, LEFT, adjoined ? flip(s->uplo) : s->uplo, NON_UNIT, alpha, op, product);
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL), 1, product, beta, y);
    }
}

static struct gate factor(struct graph *graph, enum gate_kind kind, struct factorization *f)
{
    const struct gate gate = gate_open(graph, kind);
    if (f->method == TEGULA_BY_CHOLESKY)
        potrf(graph, f->f);
    else if (f->method == TEGULA_BY_LU || f->method == TEGULA_BY_LU_INCPIV)
        f->lu = getrf(graph, f->method == TEGULA_BY_LU ? PARTIAL : INCREMENTAL, f->f, f->lu.pivots);
    else if (f->method == TEGULA_BY_QR)
        f->qr = geqrf(graph, f->f, choose_tree(graph, f->f));
    if (f->method == TEGULA_BY_QR || f->method == TEGULA_BY_SUBSTITUTION)
        check_diagonal(graph, ZERO_DIAGONAL, f->f);
    return gate;
}

struct gate factor_matrix(struct graph *graph, struct factorization *f)
{
    return factor(graph, takes_lu(f->system) ? FORGIVING : STRICT, f);
}

struct gate factor_in_single(struct graph *graph, struct factorization *f)
{
    const struct view copy =
        joinable_workspace(graph, is_complex(precision_of(f->f)) ? COMPLEX_FLOAT : FLOAT, f->f);
    lacpy(graph, loaded_matrix(f).region.uplo, f->f, copy);
    f->f = copy;
    return factor(graph, FORGIVING, f);
}

void rescale(struct graph *graph, enum entry_operation operation, struct view factors,
             struct view x)
{
    if (factors.storage)
        apply(graph, operation, factors, x);
}

static void substitute(struct graph *graph, const struct factorization *f, struct view x)
{
    const struct square_system *s = f->system;
    const int trans = s->adjoined ? 'C' : 'N';
    if (f->method == TEGULA_BY_CHOLESKY)
        potrs(graph, f->f, x);
    else if (f->method == TEGULA_BY_LDL)
        solve_by_ldl(graph, &f->ldl, false, x);
    else if (f->method == TEGULA_BY_QR)
        geqrs(graph, s->adjoined, f->f, &f->qr, x);
    else if (f->method == TEGULA_BY_SUBSTITUTION)
        trsm(graph, LEFT, s->adjoined ? flip(s->uplo) : s->uplo, NON_UNIT, 1, through(trans, f->f),
             x);
    else
        getrs(graph, trans, f->f, &f->lu, x);
}

void solve_by_factors(struct graph *graph, const struct factorization *f, struct view x)
{
    rescale(graph, ENTRY_MULTIPLY, scaling_of(f, false), x);
    if (precision_of(x) == precision_of(f->f)) {
        substitute(graph, f, x);
    } else {
        const struct view rounded = workspace_on(graph, precision_of(f->f), rows_of(x), cols_of(x));
        lacpy(graph, GENERAL, x, rounded);
        substitute(graph, f, rounded);
        lacpy(graph, GENERAL, rounded, x);
    }
    rescale(graph, ENTRY_MULTIPLY, scaling_of(f, true), x);
}

void invert_factors(struct graph *graph, const struct factorization *f)
{
    const enum uplo uplo = f->system->uplo;
    if (f->method == TEGULA_BY_CHOLESKY) {
        potri(graph, UNDEFINED, f->f);
        symmetrize(graph, true, LOWER, f->f);
    } else if (f->method == TEGULA_BY_SUBSTITUTION) {
        trtri(graph, UNDEFINED, NON_UNIT, uplo == LOWER ? f->f : adjoint(f->f));
        scale(graph, region_of(flip(uplo), WITHOUT_DIAGONAL), 0, f->f);
    } else if (f->method == TEGULA_BY_QR ||
               (f->method == TEGULA_BY_LU && f->f.rows <= graph->plan->inverse_by_solving)) {
        const struct view inverse = workspace_like(graph, joined(graph, f->f));
        if (f->method == TEGULA_BY_QR) {
            laset(graph, GENERAL, 0, 1, inverse);
            geqrs(graph, false, f->f, &f->qr, inverse);
        } else {
            solve_for_inverse(graph, joined(graph, f->f), &f->lu, inverse);
        }
        lacpy(graph, GENERAL, inverse, joined(graph, f->f));
    } else {
        getri(graph, UNDEFINED, f->f, &f->lu);
    }
    rescale(graph, ENTRY_MULTIPLY, f->cols, f->f);
    rescale(graph, ENTRY_MULTIPLY, transpose(f->rows), f->f);
}

void estimate_rcond(struct graph *graph, const struct factorization *f, enum norm which,
                    double norm, struct view rcond)
{
    if (f->method == TEGULA_BY_CHOLESKY)
        pocon(graph, f->f, norm, rcond);
    else if (f->method == TEGULA_BY_LDL)
        ldl_rcond(graph, &f->ldl, norm, rcond);
    else if (f->method == TEGULA_BY_QR || f->method == TEGULA_BY_SUBSTITUTION)
        trcon(graph, which, f->method == TEGULA_BY_QR ? UPPER : f->system->uplo, NON_UNIT, f->f,
              rcond);
    else
        gecon(graph, which, f->f, &f->lu, norm, rcond);
}
