#include "algorithms/direct/scaling.h"

#include "scheduler/graph/helpers.h"

struct by_diagonal {
    const struct whole_rows *a;
    const int32_t *diagonals;
    double *scales;
};

static void scale_rows_by_diagonal(void *state, int part, int64_t start, int64_t end)
{
    (void)part;
    const struct by_diagonal *x = state;
    for (int64_t i = start; i < end; i++)
        x->scales[i] = ldexp(1, -ilogb(size_at(x->a, x->diagonals[i])) / 2);
}

void scale_by_diagonal(int threads, const struct whole_rows *a, const struct pattern *pattern,
                       double scales[])
{
    struct by_diagonal x = {a, pattern->diagonals, NULL};
    x.scales = scales;
    share_rows(threads, a->n, scale_rows_by_diagonal, &x);
}

/* Returns whether it has changed any. */
static bool divide_by_roots(int32_t n, double largest[], double scales[])
{
    bool has_changed = false;
    for (int32_t i = 0; i < n; i++) {
        const double old = scales[i];
        if (largest[i] < 0.5 || largest[i] >= 4)
            scales[i] = fmin(ldexp(old, -ilogb(fmin(largest[i], DBL_MAX)) / 2), 0x1p1000);
        has_changed = has_changed || scales[i] != old;
        largest[i] = 0;
    }
    return has_changed;
}

static void find_largest(const struct whole_rows *a, const double of_rows[], const double of_cols[],
                         double in_rows[], double in_cols[])
{
    for (int32_t i = 0; i < a->n; i++) {
        for (int32_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            const int32_t j = a->cols[k];
            const double given = size_at(a, k), scaled = of_rows[i] * given * of_cols[j],
                         size = given > 0 && scaled < DBL_MIN ? DBL_MIN : scaled;
            in_rows[i] = size > in_rows[i] ? size : in_rows[i];
            in_cols[j] = size > in_cols[j] ? size : in_cols[j];
        }
    }
}

int32_t equilibrate_rows(struct graph *graph, const struct whole_rows *a, double of_rows[],
                         double of_cols[])
{
    enum { MOST_SWEEPS = 24 };
    const bool is_symmetric = of_rows == of_cols;
    double *in_rows = scope_memory(graph, 2 * (int64_t)a->n, sizeof(double));
    bool goes_on = in_rows;
    for (int sweep = 0; sweep < MOST_SWEEPS && goes_on; sweep++) {
        double *in_cols = in_rows + (is_symmetric ? 0 : a->n);
        find_largest(a, of_rows, of_cols, in_rows, in_cols);
        for (int32_t i = 0; i < a->n; i++)
            if (in_rows[i] == 0 || in_cols[i] == 0)
                return in_rows[i] == 0 ? i + 1 : -(i + 1);
        goes_on = divide_by_roots(a->n, in_rows, of_rows);
        goes_on = (!is_symmetric && divide_by_roots(a->n, in_cols, of_cols)) || goes_on;
    }
    return 0;
}
