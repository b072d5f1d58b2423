/* exp(A) = exp(A / 2^s)^(2^s), with the polynomial and the s of codelets/schur/taylor.h. It needs
 * only products, where a Pade approximant would need a solve. */
#include "algorithms/schur/routines.h"
#include "codelets/schur/taylor.h"

static const struct region ALL = {.uplo = GENERAL};

/* After the powers' norms, the largest entries below A's diagonal and above it. */
enum { OF_LOWER = TAYLOR_POWERS, OF_UPPER, FETCHED };

/* From the first. Returns whether they are finite. */
static bool take_powers(struct graph *graph, struct view a, const struct view powers[],
                        double norms[FETCHED])
{
    const struct scope scope = scope_open(graph);
    const struct view all = one_tile(graph, DOUBLE, FETCHED, 1);
    for (int k = 0; k < TAYLOR_POWERS; k++) {
        if (k > 0)
            gemm(graph, 1, powers[k - 1], powers[k == 3 ? 2 : 0], 0, powers[k]);
        norm(graph, ONE_NORM, whole_matrix(powers[k]), rows_at(all, span(k, k + 1)));
    }
    for (int k = OF_LOWER; k < FETCHED; k++)
        norm(graph, MAX_NORM,
             (struct structured){a, region_of(k == OF_LOWER ? LOWER : UPPER, WITHOUT_DIAGONAL),
                                 false},
             rows_at(all, span(k, k + 1)));
    const struct block found = mirror_of(graph, all).block;
    bool are_finite = found.data;
    for (int k = 0; k < FETCHED && are_finite; k++)
        are_finite = isfinite(norms[k] = entry_get(&found, k, 0).re);
    scope_close(graph, scope);
    return are_finite;
}

static void add_to_diagonal(struct graph *graph, double value, struct view a)
{
    entrywise(graph,
              (struct entry_rule){ENTRY_AFFINE, region_of(GENERAL, ONLY_DIAGONAL), number(1, 0),
                                  number(value, 0), 0},
              NO_INPUT, a);
}

/* It overwrites the first power, and spoils the others. */
static void take_polynomial(struct graph *graph, int halvings, const struct view powers[])
{
    const struct scope scope = scope_open(graph);
    const struct view b[] = {powers[0], powers[1], powers[2], powers[3],
                             workspace_like(graph, *powers)},
                      ninth = b[3];
    const struct axis rows = rows_of(*b), cols = cols_of(*b);
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows)
            task_taylor_sums(graph, halvings,
                             (struct view[]){at(b[0], i, j), at(b[1], i, j), at(b[2], i, j),
                                             at(b[3], i, j), at(b[4], i, j)});
    }
    gemm(graph, 1, b[1], b[2], 1, ninth);
    geadd(graph, ALL, 1, ninth, 1, b[4]);
    add_to_diagonal(graph, TAYLOR_SHIFT, b[4]);
    gemm(graph, 1, b[4], ninth, 1, *b);
    add_to_diagonal(graph, 1, *b);
    scope_close(graph, scope);
}

/* Squaring would multiply its errors, so a triangle's diagonal is computed directly. */
static void restore_diagonal(struct graph *graph, struct block diagonal, int halvings,
                             struct view x)
{
    const struct mirror d = mirror_of_zeros(graph, precision_of(x), x.rows, 1);
    for (int64_t k = 0; k < x.rows && d.block.data; k++)
        entry_put(&d.block, k, 0,
                  exponential_of(real_times(ldexp(1, -halvings), entry_get(&diagonal, k, 0))));
    copy_diagonal(graph, true, x, d.view);
}

void expm(struct graph *graph, struct view a)
{
    const bool single = is_single(precision_of(a));
    const struct view powers[] = {workspace_copy(graph, a), workspace_like(graph, a),
                                  workspace_like(graph, a), workspace_like(graph, a)};
    double norms[FETCHED], largest = 0;
    int first = 0;
    if (a.rows == 0)
        return;
    while (!take_powers(graph, a, powers, norms)) {
        if (first > 0 || !fetch_largest(graph, a, 1, &largest))
            return;
        first = safe_halvings(largest, a.rows, single) + 1;
        scale(graph, ALL, ldexp(1, -first), *powers);
    }
    const int halvings = taylor_halvings(norms, single);
    take_polynomial(graph, halvings, powers);
    const struct block diagonal =
        first + halvings > 0 && fmin(norms[OF_LOWER], norms[OF_UPPER]) == 0
            ? mirror_of_diagonal(graph, a).block
            : (struct block){0};
    for (int left = first + halvings, at = 0;; left--, at = !at) {
        if (diagonal.data)
            restore_diagonal(graph, diagonal, left, powers[at]);
        if (left > 0) {
            gemm(graph, 1, powers[at], powers[at], 0, powers[!at]);
            continue;
        }
        lacpy(graph, GENERAL, powers[at], a);
        if (norms[0] > 1 || first > 0)
            check_range(graph, a, a.rows + 3);
        return;
    }
}

FAMILY(exponential, "expm", DEEP, .flops = 18 * n * n * n, .steps = 1000, .workspace = 5 * n * n,
       .lapack_passes = 20, .largest_member = 96);
