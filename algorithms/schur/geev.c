/* A V = V W, from the Schur form of the balanced matrix. Scaling usually gains accuracy, but may
 * spoil it (Watkins, 2006). So after that the vectors are judged against A as it was given, even if
 * only the values are wanted, and if they fail all is done again without scaling. */
#include "algorithms/schur/balance.h"
#include "algorithms/schur/eigenvectors.h"
#include "algorithms/schur/routines.h"

struct eigenproblem {
    struct view a;
    struct eigenvalues values;
    const struct view *vectors;
};

/* Whether A V - V W is small, for some normalized vectors. */
static bool fit(struct graph *graph, struct view a, struct block diagonals, double factor,
                enum side side, struct span some, struct view v)
{
    const struct mirror w = mirror_of_zeros(graph, precision_of(a), v.cols, v.cols);
    const struct view residual = one_tile(graph, precision_of(a), v.rows, v.cols);
    for (int64_t k = 0; k < v.cols && w.block.data; k++) {
        const struct number z = real_times(1 / factor, eigenvalue_at(diagonals, some.start + k));
        entry_put(&w.block, k, k, z);
        if (z.im != 0 && !is_complex(precision_of(a)))
            entry_put(&w.block, k, z.im > 0 ? k + 1 : k - 1, number(z.im, 0));
    }
    gemm(graph, 1, side == RIGHT ? a : adjoint(a), v, 0, residual);
    gemm(graph, -1, v, side == RIGHT ? w.view : adjoint(w.view), 1, residual);
    return norm_now(graph, ONE_NORM, whole_matrix(residual)) <=
           fmax(10, sqrt((double)a.rows)) * epsilon_of(precision_of(a)) *
               norm_now(graph, ONE_NORM, whole_matrix(a)) *
               norm_now(graph, ONE_NORM, whole_matrix(v));
}

/* Returns false if the scaling has spoilt them. */
static bool find_vectors(struct graph *graph, const struct eigenproblem *p,
                         const struct eigenbasis *basis, const struct balance *b, double factor,
                         enum side side)
{
    const struct view to = p->vectors[side == RIGHT];
    const bool is_scaled = b->factors.storage;
    bool are_good = true;
    for (struct span rest = span(0, to.storage || is_scaled ? p->a.rows : 0);
         length_of(rest) > 0 && are_good;) {
        const struct scope scope = scope_open(graph);
        const struct span some = take_vectors(graph, basis, side, &rest);
        const struct view v = eigenvectors_at(graph, basis, side, some);
        if (is_scaled)
            normalize_vectors(graph, basis, true, some, v);
        unbalance(graph, b, side, v);
        normalize_vectors(graph, basis, false, some, v);
        are_good = !is_scaled || fit(graph, p->a, basis->diagonals, factor, side, some, v);
        if (to.storage)
            lacpy(graph, GENERAL, v, cols_at(to, some));
        scope_close(graph, scope);
        await_workspace(graph);
    }
    return are_good;
}

/* The right vectors lend Z their room, where that is scarce. */
static struct view room_for_z(struct graph *graph, const struct eigenproblem *p)
{
    const struct view right = p->vectors[1];
    return right.storage && right.storage->needs_its_gpu &&
                   right.storage->mt * right.storage->nt == 1
               ? right
               : one_tile(graph, precision_of(p->a), p->a.rows, p->a.rows);
}

/* Returns false if it is to be tried again without scaling. */
static bool try_with(struct graph *graph, const struct eigenproblem *p, char job)
{
    struct schur s = {in_one_tile(graph, p->a), NO_INPUT};
    struct balance b;
    struct eigenbasis basis;
    if (!fetch_largest(graph, s.t, 1, &(double){0}) || !balance_by(graph, job, s.t, NO_INPUT, &b))
        return true;
    const double factor = scale_into_range(graph, s.t, 1);
    if (p->vectors[0].storage || p->vectors[1].storage || b.factors.storage)
        s.z = room_for_z(graph, p);
    to_hessenberg(graph, b.range, s);
    if (factor == 0 || !iterate_to_schur(graph, false, s) || !make_eigenbasis(graph, s, &basis))
        return true;
    deliver_eigenvalues(graph, basis.diagonals, factor, p->values);
    return find_vectors(graph, p, &basis, &b, factor, LEFT) &&
           find_vectors(graph, p, &basis, &b, factor, RIGHT);
}

void geev(struct graph *graph, struct view a, struct eigenvalues values,
          const struct view vectors[2])
{
    const struct eigenproblem problem = {a, values, vectors};
    bool is_done = a.rows == 0;
    for (const char *job = "BP"; *job && !is_done; job++) {
        const struct scope scope = scope_open(graph);
        is_done = try_with(graph, &problem, *job);
        scope_close(graph, scope);
    }
}

/* k is n if there are vectors. */
FAMILY(
    schur,
    "geev gees gebal gebak gehrd orghr unghr hseqr trevc trsen trsyl sylvester lyapunov sqrtm logm",
    ITERATED, .flops = n * n * (10 * n + 15 * k), .steps = 600 * n,
    .workspace = (1 + (k > 0)) * n * n, .results = n * k, .lapack_passes = 400,
    .largest_member = SUBSTITUTION_ROWS);
