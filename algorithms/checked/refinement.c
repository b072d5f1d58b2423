/* Flexible GMRES for each column, in the form that keeps the directions Z beside their orthonormal
 * images Q = A Z. A step costs what one of plain refinement does: a solve and a product. The first
 * residual shows what rounding in single precision does to this system, and so what rounding in
 * double would. */
#include "algorithms/checked/refinement.h"

#include "algorithms/scalars.h"
#include "algorithms/vectors.h"
#include "scheduler/model/refinement.h"

enum { MOST_STEPS = 24, STEPS_ON_TRUST = 4 };

/* An eighth of the ratio of the two precisions. */
static const double REDUCTION = 0x1p-32;

struct refiner {
    struct graph *graph;
    const struct factorization *f;
    struct view weights;
    double *targets;     /* for the residuals' lengths, as shares of the solutions' */
    const double *sizes; /* those lengths, as the present cycle began */
    double patience;
    struct refinement result;
};

/* As a row. */
static struct view lengths_of(struct graph *graph, struct view a)
{
    const struct view lengths = workspace_along(graph, DOUBLE, cols_of(a));
    column_norms(graph, FROBENIUS_NORM, a, lengths);
    return transpose(lengths);
}

/* A column of zeros stays so. */
static void divide(struct graph *graph, struct view lengths, struct view a)
{
    const struct view divisors = workspace_like(graph, lengths);
    laset(graph, GENERAL, DBL_MIN, DBL_MIN, divisors);
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), 1, lengths, 1, divisors);
    apply(graph, ENTRY_DIVIDE, divisors, a);
}

struct pair {
    struct view z, q;
};

/* Takes the part along p.q out of to.q, and the same multiple of p.z out of to.z. Real multiples
 * serve complex vectors nearly as well. */
static void project(struct graph *graph, struct pair p, struct pair to)
{
    const struct scope scope = scope_open(graph);
    const struct view products =
        workspace(graph, DOUBLE, 2, p.q.cols, 2, cols_of(p.q).grid[0].period);
    dot_columns(graph, p.q, to.q, products);
    for (int k = 0; k < 2; k++) {
        const struct view multiple = workspace_copy(graph, k ? p.z : p.q);
        apply(graph, ENTRY_MULTIPLY, rows_at(products, span(0, 1)), multiple);
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL), -1, multiple, 1, k ? to.z : to.q);
    }
    scope_close(graph, scope);
}

static void subtract_region(struct graph *graph, struct region region, struct view a, struct view x,
                            struct view y)
{
    a = joined(graph, a);
    const struct axis rows = merge(rows_of(a), rows_of(y)), terms = merge(cols_of(a), rows_of(x)),
                      cols = cols_of(y);
    FOR_SPANS(j, cols)
        FOR_SPANS(k, terms)
            FOR_SPANS(i, rows)
                if (reaches(region, i, k))
                    task_residual(graph,
                                  (struct region){region.uplo, region.diagonal, i.start, k.start},
                                  at(a, i, k), at(x, k, j), at(y, i, j));
    end_step(graph);
}

/* Y -= op(A) X. Its rounding errors are those that the solution will have. */
static void subtract_product(struct graph *graph, const struct square_system *s, struct view x,
                             struct view y)
{
    const bool hermitian = s->structure != TEGULA_SYMMETRIC;
    if (x.cols > MOST_REFINED_COLUMNS) {
        multiply_by_system(graph, s, false, -1, s->a, x, 1, y);
    } else if (s->uplo == GENERAL) {
        subtract_region(graph, region_of(GENERAL, WITH_DIAGONAL),
                        s->adjoined ? adjoint(s->a) : s->a, x, y);
    } else {
        subtract_region(graph, region_of(s->uplo, hermitian ? REAL_DIAGONAL : WITH_DIAGONAL), s->a,
                        x, y);
        subtract_region(graph, region_of(flip(s->uplo), WITHOUT_DIAGONAL),
                        mirrored(hermitian, s->a), x, y);
    }
}

/* Sets the new pair from a direction. Returns the lengths by which its image misses that. */
static struct view extend(const struct refiner *r, struct view direction, const struct pair basis[],
                          int count)
{
    struct graph *graph = r->graph;
    const struct pair p = basis[count];
    const struct view unit = workspace_copy(graph, direction);
    divide(graph, lengths_of(graph, unit), unit);
    lacpy(graph, GENERAL, unit, p.z);
    rescale(graph, ENTRY_DIVIDE, r->weights, p.z);
    solve_by_factors(graph, r->f, p.z);
    multiply_by_system(graph, r->f->system, false, 1, r->f->system->a, p.z, 0, p.q);
    rescale(graph, ENTRY_MULTIPLY, r->weights, p.q);
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), -1, p.q, 1, unit);
    for (int k = 0; k < count; k++)
        project(graph, basis[k], p);
    const struct view lengths = lengths_of(graph, p.q);
    divide(graph, lengths, p.q);
    divide(graph, lengths, p.z);
    return lengths_of(graph, unit);
}

/* The bits that the worst residual has yet to lose; or NaN. */
static double bits_left(const struct refiner *r, const double residuals[], int64_t count)
{
    double most = 0;
    for (int64_t j = 0; j < count; j++) {
        if (!(residuals[j] < INFINITY && r->sizes[j] < INFINITY))
            return NAN;
        if (residuals[j] > 0)
            most = fmax(most, log2(residuals[j] / (r->targets[j] * r->sizes[j])));
    }
    return most;
}

/* Moves the residual in `error.q` into the solution's error in `error.z`. */
static bool minimize(struct refiner *r, struct pair error, const double residuals[])
{
    struct graph *graph = r->graph;
    const int64_t count = error.q.cols;
    struct pair basis[MOST_STEPS];
    double left[MOST_STEPS + 1] = {bits_left(r, residuals, count)};
    for (int k = 0; left[k] != 0; k++) {
        const int spare = MOST_STEPS - r->result.steps;
        if (!(left[k] < INFINITY) || spare == 0 ||
            (k >= STEPS_ON_TRUST && 2 * left[k] > (left[k - 2] - left[k]) * spare) ||
            (!r->result.contracts && r->sizes[count - 1] > r->patience))
            return false;
        basis[k] = (struct pair){workspace_like(graph, error.z), workspace_like(graph, error.q)};
        const struct scope scope = scope_open(graph);
        const struct view misses = extend(r, error.q, basis, k);
        project(graph, basis[k], error);
        const double *figures =
            fetch_rows(graph, (struct view[]){lengths_of(graph, error.q), misses}, 2);
        left[k + 1] = figures ? bits_left(r, figures, count) : NAN;
        for (int64_t j = 0; j < count && figures; j++)
            r->result.contracts = r->result.contracts && figures[count + j] <= 0.5;
        scope_close(graph, scope);
        r->result.steps++;
    }
    return r->result.contracts || r->sizes[count - 1] <= r->patience;
}

/* From the true residual. A large correction, or one that was hard to find, brings rounding errors
 * of its own, and so needs another cycle. Returns whether one is to follow. */
static bool run_cycle(struct refiner *r, bool is_first, struct view b, struct view x)
{
    struct graph *graph = r->graph;
    const struct pair error = {workspace_like(graph, x), workspace_copy(graph, b)};
    subtract_product(graph, r->f->system, x, error.q);
    rescale(graph, ENTRY_MULTIPLY, r->weights, error.q);
    const double *lengths =
        fetch_rows(graph, (struct view[]){lengths_of(graph, error.q), lengths_of(graph, x)}, 2);
    if (!lengths)
        return false;
    r->result.has_factors = true;
    r->sizes = lengths + x.cols;
    for (int64_t j = 0; j < x.cols && is_first; j++)
        r->targets[j] = lengths[j] > 0 ? REDUCTION * lengths[j] / r->sizes[j] : 0;
    if (!minimize(r, error, lengths))
        return false;
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), -1, error.z, 1, x);
    const double *changes = fetch_rows(graph, (struct view[]){lengths_of(graph, error.z)}, 1);
    bool is_settled = changes && (r->result.contracts || !is_first);
    for (int64_t j = 0; j < x.cols && is_settled; j++)
        is_settled = 8 * changes[j] <= r->sizes[j];
    r->result.has_converged = is_settled;
    return changes && !is_settled;
}

/* The columns are scaled to about 1, which keeps their residuals in range. */
struct refinement solve_by_refinement(struct graph *graph, const struct factorization *f,
                                      struct view weights, double patience, struct view x)
{
    const struct scope scope = scope_open(graph);
    struct refiner r = {graph,
                        f,
                        weights,
                        scope_memory(graph, x.cols, sizeof(double)),
                        .patience = patience,
                        .result.contracts = true};
    const struct view b = workspace_copy(graph, x);
    rescale(graph, ENTRY_MULTIPLY, weights, x);
    const struct view factors = column_sizes(graph, whole_matrix(x)).largest;
    to_balancing_factors(graph, DOUBLE, 1, factors);
    apply(graph, ENTRY_MULTIPLY, factors, b);
    lacpy(graph, GENERAL, b, x);
    solve_by_factors(graph, f, x);
    for (bool goes_on = r.targets, is_first = true; goes_on; is_first = false) {
        const struct scope cycle = scope_open(graph);
        goes_on = run_cycle(&r, is_first, b, x);
        scope_close(graph, cycle);
    }
    apply(graph, ENTRY_DIVIDE, factors, x);
    scope_close(graph, scope);
    return r.result;
}
