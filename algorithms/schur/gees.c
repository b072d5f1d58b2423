/* The Schur form of any matrix: isolate, reduce, iterate, and perhaps reorder. */
#include "algorithms/schur/balance.h"
#include "algorithms/schur/routines.h"

/* Leaves T multiplied by the factor that it returns, which is 0 on failure. */
static double scaled_schur_form(struct graph *graph, struct view a, bool wants_z, struct schur *s)
{
    struct balance b;
    *s = (struct schur){in_one_tile(graph, a),
                        wants_z ? one_tile(graph, precision_of(a), a.rows, a.rows) : NO_INPUT};
    const double factor = scale_into_range(graph, s->t, 1);
    if (factor == 0 || !balance_by(graph, 'P', s->t, NO_INPUT, &b))
        return 0;
    to_hessenberg(graph, b.range, *s);
    if (wants_z)
        unbalance(graph, &b, RIGHT, s->z);
    return iterate_to_schur(graph, true, *s) ? factor : 0;
}

bool schur_form(struct graph *graph, struct view a, bool wants_z, struct schur *s)
{
    const double factor = scaled_schur_form(graph, a, wants_z, s);
    if (factor > 0)
        unscale(graph, factor, s->t);
    return factor > 0;
}

/* Of the eigenvalues as the caller will get them. NULL on failure. */
static bool *ask(struct graph *graph, struct selector selector, struct view t, double factor,
                 int64_t *count)
{
    const struct block diagonals = fetch_diagonals(graph, t).block;
    int *select = diagonals.data ? scope_memory(graph, t.rows + 1, sizeof *select) : NULL;
    for (int64_t k = 0; k < t.rows && select; k++)
        select[k] =
            selector.selects(selector.state, real_times(1 / factor, eigenvalue_at(diagonals, k)));
    return select ? selection_with_pairs(graph, diagonals, select, count) : NULL;
}

/* Returns LAPACK's info, or -1 on failure. */
static int64_t sort(struct graph *graph, struct selector selector, struct schur s, double factor,
                    int64_t *count)
{
    const int64_t n = s.t.rows;
    bool *selected = ask(graph, selector, s.t, factor, count), is_complete = false;
    if (!selected || !reorder(graph, s, selected, &is_complete) ||
        !(selected = ask(graph, selector, s.t, factor, count)))
        return -1;
    for (int64_t k = 0; k < *count && is_complete; k++)
        if (!selected[k])
            return n + 2;
    return is_complete ? 0 : n + 1;
}

void gees(struct graph *graph, struct selector selector, struct view a, int64_t *count,
          struct eigenvalues values, struct view z)
{
    struct schur s = {0};
    *count = 0;
    const double factor = a.rows > 0 ? scaled_schur_form(graph, a, z.storage, &s) : 0;
    const int64_t info = factor == 0        ? -1
                         : selector.selects ? sort(graph, selector, s, factor, count)
                                            : 0;
    if (info < 0)
        return;
    deliver_eigenvalues(graph, fetch_diagonals(graph, s.t).block, factor, values);
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), 1 / factor, s.t, 0, a);
    if (z.storage)
        lacpy(graph, GENERAL, s.z, z);
    if (info > 0)
        fail_with(graph, UNORDERED, info);
}
