/* For a residual r, U^H r = U^H b - W^H x is about as long as r. The error is that over
 * sqrt(n) |D x|, where D has the lengths of A's columns: the backward error in the Frobenius norm,
 * had those been scaled alike. Four probes put it ten times too low once in ten thousand. */
#include "algorithms/checked/probes.h"

#include "algorithms/scalars.h"

enum { PROBES = 4 };

static void fill_at_random(struct graph *graph, uint64_t seed, struct view a)
{
    entrywise(graph, (struct entry_rule){ENTRY_RANDOM, {.uplo = GENERAL}, .seed = seed}, NO_INPUT,
              a);
}

/* Seeds that a caller's tegula_random is unlikely to have. */
static const uint64_t PROBE_SEED = 0x6A09E667F3BCC908U, EXTRA_SEED = 0xBB67AE8584CAA73BU;

static struct view columns_beside(struct graph *graph, struct view a, int64_t count, int64_t width)
{
    return workspace(graph, precision_of(a), a.rows, count, rows_of(a).grid[0].period, width);
}

static struct probes draw(struct graph *graph, struct view a)
{
    const struct probes p = {columns_beside(graph, a, PROBES, PROBES),
                             .w = columns_beside(graph, a, PROBES, PROBES)};
    fill_at_random(graph, PROBE_SEED, p.u);
    return p;
}

static struct probes with_lengths(struct graph *graph, struct probes p)
{
    p.lengths = transpose(column_sizes(graph, whole_matrix(transpose(p.w))).sum);
    return p;
}

struct probes probe_loaded(struct graph *graph, const struct factorization *f)
{
    const struct probes p = draw(graph, f->f);
    multiply_by_system(graph, f->system, true, 1, f->f, p.u, 0, p.w);
    rescale(graph, ENTRY_MULTIPLY, scaling_of(f, false), p.u);
    rescale(graph, ENTRY_DIVIDE, scaling_of(f, true), p.w);
    return with_lengths(graph, p);
}

struct probes probe_original(struct graph *graph, const struct square_system *s,
                             struct view weights)
{
    const struct probes p = draw(graph, s->a);
    apply(graph, ENTRY_MULTIPLY, weights, p.u);
    multiply_by_system(graph, s, true, 1, s->a, p.u, 0, p.w);
    return with_lengths(graph, p);
}

struct view room_for_sides(struct graph *graph, const struct square_system *s)
{
    return columns_beside(graph, s->a, s->b.cols + 1,
                          s->b.storage ? cols_of(s->b).grid[0].period : 1);
}

void load_sides(struct graph *graph, const struct factorization *f, struct view y)
{
    const struct view extra = cols_at(y, span(y.cols - 1, y.cols));
    if (y.cols > 1)
        lacpy(graph, GENERAL, f->system->b, cols_at(y, span(0, y.cols - 1)));
    fill_at_random(graph, EXTRA_SEED, extra);
    rescale(graph, ENTRY_DIVIDE, scaling_of(f, false), extra);
}

enum { RESIDUAL, WEIGHED_LARGEST, WEIGHED_SUM, X_LARGEST, X_SUM, B_LARGEST, B_SUM, FIGURES };

static bool is_finite_column(const double figure[], int largest, int64_t count)
{
    return figure[largest * count] < INFINITY && !isnan(figure[(largest + 1) * count]);
}

/* Where the measurement itself leaves the range, the other columns must vouch for the factors. */
static double error_of(const double figure[], int64_t count, double n, double least_normal)
{
    const double size = sqrt(n) * sqrt(figure[WEIGHED_LARGEST * count]) *
                        sqrt(figure[WEIGHED_SUM * count]),
                 error = figure[RESIDUAL * count] / (size + n * least_normal);
    return error < INFINITY ? error : 0;
}

struct measurement measure(struct graph *graph, const struct factorization *f,
                           const struct probes *probes, struct view x)
{
    const struct scope scope = scope_open(graph);
    const enum precision precision = precision_of(x);
    const double least_normal = least_safe(precision) * epsilon_of(precision);
    const struct view y = workspace_like(graph, x),
                      projected = workspace(graph, precision, PROBES, x.cols, PROBES,
                                            cols_of(x).grid[0].period);
    load_sides(graph, f, y);
    const struct column_sizes of_b = column_sizes(graph, whole_matrix(y)),
                              of_x = column_sizes(graph, whole_matrix(x));
    gemm(graph, 1, adjoint(probes->u), y, 0, projected);
    gemm(graph, -1, adjoint(probes->w), x, 1, projected);
    lacpy(graph, GENERAL, x, y);
    apply(graph, ENTRY_MULTIPLY, probes->lengths, y);
    const struct column_sizes weighed = column_sizes(graph, whole_matrix(y));
    const struct view rows[FIGURES] = {column_sizes(graph, whole_matrix(projected)).sum,
                                       weighed.largest,
                                       weighed.sum,
                                       of_x.largest,
                                       of_x.sum,
                                       of_b.largest,
                                       of_b.sum};
    const double *figures = fetch_rows(graph, rows, FIGURES);
    struct measurement m = {figures, 0, NAN};
    for (int64_t j = 0; j < x.cols && figures; j++) {
        const double *figure = figures + j;
        if (is_finite_column(figure, X_LARGEST, x.cols))
            m.error = fmax(m.error, error_of(figure, x.cols, (double)x.rows, least_normal));
        else if (is_finite_column(figure, B_LARGEST, x.cols) &&
                 (j < x.cols - 1 || !f->system->b.storage))
            m.error = INFINITY;
        m.extra_size = sqrt(2 * figure[X_LARGEST * x.cols]) * sqrt(figure[X_SUM * x.cols]);
    }
    scope_close(graph, scope);
    return m;
}
