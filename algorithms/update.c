/* A product is a task for each tile of C and each term of its sum. An emulated one has runs of
 * several terms instead, and a guard that sends it back to floating point. */
#include "algorithms/update.h"

#include "algorithms/algorithms.h"
#include "algorithms/emulation.h"

/* On a triangle, B is the mirror image of A's first rows, and a lower one may be cut short. */
struct product {
    enum uplo uplo;
    bool hermitian;
    double complex alpha, beta;
    struct view a, b, c;
};

/* The rows of column j that lie off the diagonal. */
static struct span beside_diagonal(const struct product *p, struct span j)
{
    return span(p->uplo == LOWER ? j.end : 0, p->uplo == UPPER ? j.start : p->c.rows);
}

static struct axis columns_of(const struct product *p)
{
    const struct axis cols = merge(cols_of(p->b), cols_of(p->c));
    return p->uplo == GENERAL ? cols : merge(cols, rows_of(p->c));
}

static void multiply_natively(struct graph *graph, const struct product *p)
{
    const struct axis rows = merge(rows_of(p->a), rows_of(p->c)), cols = columns_of(p),
                      terms = merge(cols_of(p->a), rows_of(p->b));
    FOR_SPANS(k, terms) {
        const double complex keep = k.start == 0 ? p->beta : 1;
        FOR_SPANS(j, cols) {
            const struct span rest = beside_diagonal(p, j);
            if (p->uplo != GENERAL)
                task_rank_k(graph, p->hermitian, p->uplo, p->alpha, at(p->a, j, k), keep,
                            at(p->c, j, j));
            FOR_SPANS_IN(i, rows, rest.start, rest.end)
                task_gemm(graph, p->alpha, at(p->a, i, k), at(p->b, k, j), keep, at(p->c, i, j));
        }
    }
}

/* The tasks' own operands say nothing of how urgent they are. That is the place of the columns of
 * C that they serve; all of the next deep panel is on the critical path. */
static struct task_position serving(const struct graph *graph, const struct product *p,
                                    struct view c)
{
    struct task_position position = position_of(graph, p->a.col + 2 * p->a.cols, c);
    position.step -= position.tile_cols + 1;
    return position;
}

static void multiply_tile(struct graph *graph, const struct product *p,
                          const struct planes_of_factor *a, const struct planes_of_factor *b,
                          struct span i, struct span j)
{
    const bool on_diagonal = p->uplo != GENERAL && i.start == j.start;
    const struct task_position position = serving(graph, p, at(p->c, i, j));
    HINT(graph, .position = &position);
    task_gemm_int8(graph,
                   (struct integer_product){a->basis, p->a.cols, p->alpha, p->beta,
                                            on_diagonal ? p->uplo : GENERAL,
                                            on_diagonal && p->hermitian},
                   residues_at(a, i, false), residues_at(b, j, p->hermitian), at(p->c, i, j));
}

static void multiply_planes(struct graph *graph, const struct product *p,
                            const struct planes_of_factor *a, const struct planes_of_factor *b)
{
    const struct axis rows = merge(a->vectors, rows_of(p->c)),
                      cols = merge(b->vectors, columns_of(p));
    FOR_SPANS(j, cols) {
        const struct span rest = beside_diagonal(p, j);
        if (p->uplo != GENERAL)
            multiply_tile(graph, p, a, b, j, j);
        FOR_SPANS_IN(i, rows, rest.start, rest.end)
            multiply_tile(graph, p, a, b, i, j);
    }
}

/* Sets the planes of A, unless they are given, and of B. Opens a gate that fails if they will not
 * do. */
static struct gate convert_factors(struct graph *graph, const struct product *p, bool is_guarded,
                                   const struct planes_of_factor *given,
                                   struct planes_of_factor planes[2])
{
    const struct task_position position = serving(graph, p, p->c);
    HINT(graph, .position = &position);
    planes[0] = given ? *given : convert_factor(graph, transpose(p->a), is_guarded);
    planes[1] = p->uplo == GENERAL ? convert_factor(graph, p->b, is_guarded) : planes[0];
    const struct gate guard = gate_open(graph, FORGIVING);
    task_check_units(graph, planes[0].units,
                     p->uplo == GENERAL ? planes[1].units : rows_at(planes[1].units, span(0, 1)));
    return guard;
}

/* One run of terms. */
static void emulate_run(struct graph *graph, const struct product *p, bool is_guarded,
                        const struct planes_of_factor *given)
{
    const struct scope scope = scope_open(graph);
    struct planes_of_factor planes[2];
    struct gate guard = convert_factors(graph, p, is_guarded, given, planes);
    gate_branch(graph, &guard, IF_PASSED);
    if (!is_abandoned(graph) && !is_skipping(graph))
        multiply_planes(graph, p, &planes[0], &planes[1]);
    gate_branch(graph, &guard, IF_FAILED);
    if (!is_skipping(graph))
        multiply_natively(graph, p);
    gate_close(graph, &guard);
    scope_close(graph, scope);
}

static void emulate(struct graph *graph, struct product p, bool is_guarded,
                    const struct planes_of_factor *given)
{
    const struct view a = p.a, b = p.b;
    const struct axis runs = runs_of(graph, cols_of(a));
    FOR_SPANS(k, runs) {
        p.a = cols_at(a, k);
        p.b = rows_at(b, k);
        emulate_run(graph, &p, is_guarded, given ? given++ : NULL);
        p.beta = 1;
    }
}

static void multiply(struct graph *graph, struct product p, bool is_guarded)
{
    if (choose_emulation(graph, is_guarded, p.a, p.b, p.uplo != GENERAL, p.c))
        emulate(graph, p, is_guarded, NULL);
    else
        multiply_natively(graph, &p);
}

void update(struct graph *graph, double complex alpha, struct view a, struct view b,
            double complex beta, struct view c)
{
    multiply(graph, (struct product){GENERAL, false, alpha, beta, a, b, c}, true);
}

void update_triangle(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                     struct view a, double complex beta, struct view c)
{
    multiply(graph, (struct product){uplo, hermitian, alpha, beta, a, mirrored(hermitian, a), c},
             true);
}

void update_by_cholesky(struct graph *graph, struct view l, struct view c)
{
    multiply(graph,
             (struct product){LOWER, true, -1, 1, l, adjoint(rows_at(l, span(0, c.cols))), c},
             false);
}

struct multiplier multiplier_for(struct graph *graph, struct view a, struct view c)
{
    const struct product p = {.a = a, .c = rows_at(c, span(0, a.rows))};
    const struct axis runs = runs_of(graph, cols_of(a));
    if (!choose_emulation(graph, true, a, c, true, p.c))
        return (struct multiplier){a, NULL};
    struct planes_of_factor *planes = scope_memory(graph, count_spans(&runs), sizeof *planes),
                            *next = planes;
    const struct task_position position = serving(graph, &p, c);
    HINT(graph, .position = &position);
    FOR_SPANS_IN(k, runs, 0, planes ? a.cols : 0)
        *next++ = convert_factor(graph, transpose(cols_at(a, k)), true);
    return (struct multiplier){a, planes};
}

void update_by(struct graph *graph, double complex alpha, const struct multiplier *a, struct view b,
               double complex beta, struct view c)
{
    const struct product p = {GENERAL, false, alpha, beta, a->a, b, c};
    if (a->planes)
        emulate(graph, p, true, a->planes);
    else
        multiply_natively(graph, &p);
}

int64_t apart_columns(const struct graph *graph, int64_t width, struct view c)
{
    const struct axis cols = cols_of(c);
    return max64(c.rows, c.cols) <= graph->plan->joined_update[is_single(precision_of(c))] &&
                   joined(graph, c).is_joined
               ? span_after(&cols, max64(0, min64(width, c.cols) - 1), c.cols).end
               : c.cols;
}
