#include "algorithms/checked/equilibrate.h"

#include "algorithms/scalars.h"

/* Sizes within this ratio are left alone. */
static const double HARMLESS_SPREAD = 8;

struct survey fetch_survey(struct graph *graph, struct column_sizes sizes)
{
    const int64_t n = sizes.sum.cols;
    const double *largest = fetch_rows(graph, (struct view[]){sizes.largest, sizes.sum}, 2);
    struct survey s = {largest, largest ? INFINITY : 0, 0, 0};
    for (int64_t j = 0; j < n && largest; j++) {
        s.is_finite = s.is_finite && largest[j] < INFINITY && !isnan(largest[n + j]);
        s.least = largest[j] > 0 && largest[j] < s.least ? largest[j] : s.least;
        s.most = largest[j] > s.most ? largest[j] : s.most;
        s.norm = largest[n + j] > s.norm ? largest[n + j] : s.norm;
    }
    return s;
}

bool needs_scaling(struct survey s, enum precision precision)
{
    return s.is_finite && (s.most > HARMLESS_SPREAD * s.least || s.least < least_safe(precision) ||
                           s.most > largest_number(precision) / HEADROOM);
}

/* The factors for the columns of M, as a column; or NO_INPUT. */
static struct view balance(struct graph *graph, struct structured m, int root, struct survey *s)
{
    const struct column_sizes sizes = column_sizes(graph, m);
    *s = fetch_survey(graph, sizes);
    if (!needs_scaling(*s, precision_of(m.view)))
        return NO_INPUT;
    to_balancing_factors(graph, precision_of(m.view), root, sizes.largest);
    return transpose(sizes.largest);
}

static void scale_region(struct graph *graph, struct view factors, const struct factorization *f)
{
    if (factors.storage)
        entrywise(graph,
                  (struct entry_rule){ENTRY_MULTIPLY, .region.uplo = loaded_matrix(f).region.uplo},
                  factors, f->f);
}

/* As LAPACK does: a definite matrix by its diagonal, and any other by its rows and then its
 * columns.
 */
struct survey equilibrate(struct graph *graph, struct factorization *f, double *spread)
{
    const struct structured m = loaded_matrix(f);
    struct survey of_rows, of_cols;
    if (m.mirrored) {
        f->rows = f->cols = balance(graph, diagonal_matrix(f->f), 2, &of_rows);
        *spread = f->rows.storage ? sqrt(of_rows.most / of_rows.least) : 1;
        scale_region(graph, f->rows, f);
    } else {
        f->rows = balance(graph, transposed_matrix(m), 1, &of_rows);
        scale_region(graph, f->rows, f);
        f->cols = balance(graph, m, 1, &of_cols);
        const struct survey of_unknowns = f->system->adjoined ? of_rows : of_cols;
        *spread = scaling_of(f, true).storage ? of_unknowns.most / of_unknowns.least : 1;
        if (!f->cols.storage)
            return of_cols;
    }
    scale_region(graph, transpose(f->cols), f);
    return fetch_survey(graph, column_sizes(graph, m));
}
