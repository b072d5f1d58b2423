/* A product is a task for each tile of C and each term of its sum. An emulated one has runs of
 * several terms instead, and a guard that sends it back to floating point. */
#include "algorithms/update.h"

#include "algorithms/algorithms.h"
#include "algorithms/emulation.h"
#include "tiles/share.h"

/* On a triangle, B is the mirror image of A's first rows, and a lower one may be cut short. */
struct product {
    enum uplo uplo;
    bool hermitian;
    double complex alpha, beta;
    struct view a, b, c;
    const struct own_tiles *own; /* if the views are a rank's parts of a triangle and its factors */
};

/* The rows of a column of C: on the diagonal, and off it. */
struct column {
    struct span diagonal, rest;
};

static struct column column_at(const struct product *p, struct span j)
{
    struct span diagonal = p->uplo == GENERAL ? span(0, 0) : j;
    if (p->own) {
        const struct span *col = p->own->cols.spans, *row = p->own->rows.spans,
                          *end = row + p->own->rows.count;
        for (int64_t before = 0; before < j.start; col++)
            before += length_of(*col);
        for (diagonal.start = 0; row < end && row->start < col->start; row++)
            diagonal.start += length_of(*row);
        diagonal.end = diagonal.start + (row < end && row->start == col->start ? length_of(j) : 0);
    }
    return (struct column){diagonal, p->uplo == UPPER ? span(0, diagonal.start)
                                                      : span(diagonal.end, p->c.rows)};
}

/* Whether A's planes serve for B. */
static bool is_mirrored(const struct product *p)
{
    return p->uplo != GENERAL && !p->own;
}

static struct axis columns_of(const struct product *p)
{
    const struct axis cols = merge(cols_of(p->b), cols_of(p->c));
    return is_mirrored(p) ? merge(cols, rows_of(p->c)) : cols;
}

static void multiply_natively(struct graph *graph, const struct product *p)
{
    const struct axis rows = merge(rows_of(p->a), rows_of(p->c)), cols = columns_of(p),
                      terms = merge(cols_of(p->a), rows_of(p->b));
    FOR_SPANS(k, terms) {
        const double complex keep = k.start == 0 ? p->beta : 1;
        FOR_SPANS(j, cols) {
            const struct column c = column_at(p, j);
            if (length_of(c.diagonal) > 0)
                task_rank_k(graph, p->hermitian, p->uplo, p->alpha, at(p->a, c.diagonal, k), keep,
                            at(p->c, c.diagonal, j));
            FOR_SPANS_IN(i, rows, c.rest.start, c.rest.end)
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
                          bool on_diagonal, struct span i, struct span j)
{
    const struct task_position position = serving(graph, p, at(p->c, i, j));
    HINT(graph, .position = &position);
    task_gemm_int8(graph,
                   (struct integer_product){a->basis, p->a.cols, p->alpha, p->beta,
                                            on_diagonal ? p->uplo : GENERAL,
                                            on_diagonal && p->hermitian},
                   residues_at(a, i, false), residues_at(b, j, p->hermitian && is_mirrored(p)),
                   at(p->c, i, j));
}

static void multiply_planes(struct graph *graph, const struct product *p,
                            const struct planes_of_factor *a, const struct planes_of_factor *b)
{
    const struct axis rows = merge(a->vectors, rows_of(p->c)),
                      cols = merge(b->vectors, columns_of(p));
    FOR_SPANS(j, cols) {
        const struct column c = column_at(p, j);
        if (length_of(c.diagonal) > 0)
            multiply_tile(graph, p, a, b, true, c.diagonal, j);
        FOR_SPANS_IN(i, rows, c.rest.start, c.rest.end)
            multiply_tile(graph, p, a, b, false, i, j);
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
    planes[1] = is_mirrored(p) ? planes[0] : convert_factor(graph, p->b, is_guarded);
    const struct gate guard = gate_open(graph, FORGIVING);
    task_check_units(graph, planes[0].units,
                     is_mirrored(p) ? rows_at(planes[1].units, span(0, 1)) : planes[1].units);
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

static void multiply_here(struct graph *graph, struct product p, bool is_guarded)
{
    if (choose_emulation(graph, is_guarded, p.a, p.b, p.uplo != GENERAL, p.c))
        emulate(graph, p, is_guarded, NULL);
    else
        multiply_natively(graph, &p);
}

/* A factor that is much larger than C stays where it is. One that serves a column at a time is left
 * to the routing, which sends it only once. */
static bool goes_by_shares(const struct graph *graph, const struct product *p)
{
    enum { MUCH = 3 };
    if (!is_on_grid(graph, p->c) || p->a.cols == 0)
        return false;
    const int64_t terms = min64(p->a.cols, cols_of(p->a).grid[0].period);
    return have_same_rows(p->a, p->c) && have_same_rows(transpose(p->b), transpose(p->c)) &&
           MUCH * min64(p->c.rows, p->c.cols) >= terms && has_several_rows(p->c) &&
           (p->uplo == GENERAL ? has_several_rows(transpose(p->c))
                               : rows_of(p->c).grid[0].period == cols_of(p->c).grid[0].period &&
                                     rows_of(p->c).grid[0].phase == cols_of(p->c).grid[0].phase);
}

/* A general product has a guard for each column, so that the first need not wait for all of B. */
static void multiply_share(struct graph *graph, struct product p, const struct own_tiles *own,
                           bool is_guarded)
{
    p.a = picked(graph, p.a, &own->rows, NULL);
    p.b = picked(graph, p.b, NULL, &own->cols);
    p.c = picked(graph, p.c, &own->rows, &own->cols);
    HINT(graph, .is_local = true);
    if (p.uplo != GENERAL) {
        p.own = own;
        multiply_here(graph, p, is_guarded);
        return;
    }
    const struct multiplier a = multiplier_for(graph, p.a, p.c);
    const struct axis cols = cols_of(p.c);
    FOR_SPANS(j, cols)
        update_by(graph, p.alpha, &a, cols_at(p.b, j), p.beta, cols_at(p.c, j));
}

static void multiply(struct graph *graph, struct product p, bool is_guarded)
{
    if (!goes_by_shares(graph, &p)) {
        multiply_here(graph, p, is_guarded);
        return;
    }
    const struct scope scope = scope_open(graph);
    const struct own_tiles own = own_tiles_of(graph, p.uplo, p.c);
    spread_factors(graph, p.uplo, p.a, p.b, p.c);
    if (own.cols.count > 0 && own.rows.count > 0)
        multiply_share(graph, p, &own, is_guarded);
    forget_copies(graph, p.c);
    scope_close(graph, scope);
}

void update(struct graph *graph, double complex alpha, struct view a, struct view b,
            double complex beta, struct view c)
{
    multiply(graph, (struct product){GENERAL, false, alpha, beta, a, b, c, NULL}, true);
}

void update_triangle(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                     struct view a, double complex beta, struct view c)
{
    multiply(graph,
             (struct product){uplo, hermitian, alpha, beta, a, mirrored(hermitian, a), c, NULL},
             true);
}

void update_by_cholesky(struct graph *graph, struct view l, struct view c)
{
    multiply(graph,
             (struct product){LOWER, true, -1, 1, l, adjoint(rows_at(l, span(0, c.cols))), c, NULL},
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
    const struct product p = {GENERAL, false, alpha, beta, a->a, b, c, NULL};
    if (a->planes)
        emulate(graph, p, true, a->planes);
    else if (graph->distributed)
        multiply(graph, p, true);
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
