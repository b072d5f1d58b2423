#include "algorithms/modes/modes.h"

#include "algorithms/mirror.h"
#include "algorithms/spectral/eigen.h"
#include "algorithms/spectral/svd.h"
#include "algorithms/spmv.h"
#include "algorithms/vectors.h"

/* Whether a value before the last one has come as often as a block can show it. */
static bool may_have_missed(const struct lanczos *l, int64_t count)
{
    const double tie = lanczos_tie(l, count);
    for (int64_t k = l->block - 1; k < count; k++)
        if (l->ritz[k].rank - l->ritz[k - l->block + 1].rank <= tie &&
            l->ritz[k].rank < l->ritz[count - 1].rank - tie)
            return l->size < l->pair->n;
    return false;
}

static int vectors_by_products(struct lanczos *l, int64_t most_steps, struct view x)
{
    const struct scope scope = scope_open(l->graph);
    int status = lanczos_open(l, x.cols) ? lanczos_renew(l, 0) : CALL_HAS_FAILED;
    status = status ? status : lanczos_run(l, x.cols, most_steps);
    if (!status && l->size < x.cols)
        status = TEGULA_NOT_CONVERGED;
    if (!status && may_have_missed(l, x.cols))
        status = lanczos_search_further(l, x.cols, l->steps + 2 * most_steps);
    status = status ? status : lanczos_vectors(l, x);
    scope_close(l->graph, scope);
    return status;
}

static int find_basis(struct lanczos *l, int64_t most_steps, struct view x)
{
    l->tolerance = fmax(l->tolerance / 2, 4 * epsilon_of(precision_of(x)));
    l->target *= l->pair->of_a / l->pair->of_b;
    prefer_huge_pages(x);
    return l->factors ? vectors_by_shifts(*l, x) : vectors_by_products(l, most_steps, x);
}

static struct view product(struct graph *graph, struct view a, struct view b)
{
    const struct view c = one_tile(graph, precision_of(a), a.rows, b.cols);
    prefer_huge_pages(c);
    task_gemm(graph, 1, a, b, 0, c);
    return c;
}

static struct block lengths_of(struct graph *graph, struct view a)
{
    const struct view lengths = one_tile(graph, DOUBLE, a.cols, 1);
    column_norms(graph, FROBENIUS_NORM, a, lengths);
    return mirror_of(graph, lengths).block;
}

/* Rounding leaves more than eps: in the products, and in the long sums of a basis. */
static int check_residuals(const struct lanczos *l, struct block values, struct view residuals,
                           struct view v)
{
    const double eps = epsilon_of(precision_of(v)), allowed = fmax(2 * l->tolerance, pow(eps, 0.6));
    const struct block of_residuals = lengths_of(l->graph, residuals),
                       of_vectors = lengths_of(l->graph, v);
    if (!of_residuals.data || !of_vectors.data)
        return CALL_HAS_FAILED;
    for (int64_t j = 0; j < v.cols; j++) {
        const double norm = l->factors ? 2 * (double)l->factors->norms[0].longest *
                                             (1 + fabs(entry_get(&values, j, 0).re))
                                       : l->largest;
        if (!(entry_get(&of_residuals, j, 0).re <=
              allowed * norm * entry_get(&of_vectors, j, 0).re))
            return TEGULA_NOT_CONVERGED;
    }
    return 0;
}

/* The pencil itself, on the basis, gives the values their last digits and their order. */
int find_modes(struct lanczos wanted, int64_t most_steps, double w[], struct view v)
{
    struct graph *graph = wanted.graph;
    const struct matrix_pair *pair = wanted.pair;
    const struct view x = one_tile(graph, pair->precision, v.rows, v.cols),
                      ax = workspace_like(graph, x);
    int status = find_basis(&wanted, most_steps, x);
    if (status)
        return status;
    multiply_by_a(graph, pair, x, ax);
    const struct view bx = times_b(graph, pair, x);
    struct eigenpairs pairs = {true, .values = one_tile(graph, DOUBLE, v.cols, 1),
                               .vectors = one_tile(graph, pair->precision, v.cols, v.cols)};
    hegvx(graph, A_X_IS_W_B_X, product(graph, adjoint(x), ax), product(graph, adjoint(x), bx),
          (struct selection){.indices = span(0, v.cols)}, &pairs);
    const struct block values = mirror_of(graph, pairs.values).block;
    const struct mirror diagonal = mirror_of_zeros(graph, pair->precision, v.cols, v.cols);
    if (!values.data || !diagonal.block.data)
        return CALL_HAS_FAILED;
    for (int64_t j = 0; j < v.cols; j++)
        entry_put(&diagonal.block, j, j, entry_get(&values, j, 0));
    const struct view vectors = product(graph, x, pairs.vectors),
                      residuals = product(graph, ax, pairs.vectors);
    task_gemm(graph, -1, bx, product(graph, pairs.vectors, diagonal.view), 1, residuals);
    if ((status = check_residuals(&wanted, values, residuals, vectors)))
        return status;
    scale(graph, region_of(GENERAL, WITH_DIAGONAL), sqrt(pair->of_b), vectors);
    lacpy(graph, GENERAL, vectors, v);
    for (int64_t j = 0; j < v.cols; j++)
        w[j] = entry_get(&values, j, 0).re * (pair->of_b / pair->of_a);
    return 0;
}

/* The SVD of A times the basis gives the other side. */
int find_triplets(struct lanczos wanted, int64_t most_steps, double s[], struct view u,
                  struct view v)
{
    struct graph *graph = wanted.graph;
    const struct matrix_pair *pair = wanted.pair;
    const bool is_wide = u.rows < v.rows;
    const struct view x = one_tile(graph, pair->precision, pair->n, v.cols),
                      image = one_tile(graph, pair->precision, max64(u.rows, v.rows), v.cols),
                      left = workspace_like(graph, image),
                      right = one_tile(graph, pair->precision, v.cols, v.cols),
                      found = one_tile(graph, DOUBLE, v.cols, 1);
    graph_agree(graph, sparse_transpose(pair->a));
    const int status = is_abandoned(graph) ? CALL_HAS_FAILED : find_basis(&wanted, most_steps, x);
    if (status)
        return status;
    spmv(graph, is_wide ? 'C' : 'N', pair->of_a, sparse_operand_in(graph, pair->a), x, 0, image);
    gesvd(graph, image, found, left, right);
    const struct block values = mirror_of(graph, found).block;
    if (!values.data)
        return CALL_HAS_FAILED;
    lacpy(graph, GENERAL, left, is_wide ? v : u);
    lacpy(graph, GENERAL, product(graph, x, right), is_wide ? u : v);
    for (int64_t j = 0; j < v.cols; j++)
        s[j] = entry_get(&values, j, 0).re / pair->of_a;
    return 0;
}
