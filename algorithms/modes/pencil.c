#include "algorithms/modes/pencil.h"

#include "algorithms/spmv.h"

void scale_pair(struct matrix_pair *p)
{
    const double of_b = p->b ? unit_factor(p->b->largest) : 1;
    p->of_a = p->a ? unit_factor(p->a->largest) : 1;
    p->of_b = of_b > 0 ? ldexp(1, ilogb(of_b) / 2 * 2) : 0; /* so that its root is exact */
}

void multiply_by_a(struct graph *graph, const struct matrix_pair *p, struct view x, struct view y)
{
    if (!p->a) {
        for (int64_t j = 0; j < x.cols; j++)
            task_apply(graph, "operator", p->functions, cols_at(x, span(j, j + 1)),
                       cols_at(y, span(j, j + 1)));
        return;
    }
    const struct sparse_operand a = sparse_operand_in(graph, p->a);
    const bool is_wide = p->a->rows < p->a->cols;
    const struct scope scope = scope_open(graph);
    const struct view between =
        p->is_gram ? one_tile(graph, p->precision, max64(p->a->rows, p->a->cols), x.cols) : y;
    spmv(graph, is_wide ? 'C' : 'N', p->of_a, a, x, 0, between);
    if (p->is_gram)
        spmv(graph, is_wide ? 'N' : 'C', p->of_a, a, between, 0, y);
    scope_close(graph, scope);
}

struct view times_b(struct graph *graph, const struct matrix_pair *p, struct view x)
{
    if (!p->b)
        return x;
    const struct view y = one_tile(graph, p->precision, x.rows, x.cols);
    prefer_huge_pages(y);
    spmv(graph, 'N', p->of_b, sparse_operand_in(graph, p->b), x, 0, y);
    return y;
}

static void append_row(const struct whole_rows *from, int32_t i, double factor, int32_t cols[],
                       const struct block *values, int32_t *count)
{
    for (int32_t k = from->starts[i]; k < from->starts[i + 1]; k++) {
        cols[*count] = from->cols[k];
        entry_put(values, (*count)++, 0, real_times(factor, entry_get(&from->values, k, 0)));
    }
}

/* The rows are put side by side, since a sparse matrix sums its duplicates. */
struct sparse *shifted_matrix(struct graph *graph, const struct matrix_pair *p, double shift)
{
    const struct scope scope = scope_open(graph);
    const int64_t most = p->n + p->a->entries + (p->b ? p->b->entries : 0);
    struct whole_rows a, b;
    int32_t *starts = scope_list(graph, p->n), *cols = scope_list(graph, most), count = 0;
    const struct block values = {scope_memory(graph, most, (size_t)entry_size(p->precision)),
                                 .precision = p->precision};
    if (!starts || !cols || !values.data || !gather_rows(graph, p->a, &a) ||
        (p->b && !gather_rows(graph, p->b, &b)))
        return NULL;
    for (int32_t i = 0; i < p->n; starts[++i] = count) {
        append_row(&a, i, p->of_a, cols, &values, &count);
        if (p->b)
            append_row(&b, i, -shift * p->of_b, cols, &values, &count);
        cols[count] = i;
        entry_put(&values, count++, 0, number(p->b ? 0 : -shift, 0));
    }
    const struct csr rows = {p->precision, p->n, p->n, {starts, false}, {cols, false}, values.data};
    struct sparse *made = sparse_create_like(graph, p->a, &rows);
    scope_close(graph, scope);
    return made;
}

/* Returns the real part of the diagonal entry, and adds the others' sizes to the radius. */
static double look_at_row(const struct whole_rows *a, int32_t i, double *radius)
{
    double diagonal = 0;
    for (int32_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
        diagonal = a->cols[k] == i ? entry_get(&a->values, k, 0).re : diagonal;
        *radius += a->cols[k] == i ? 0 : size_at(a, k);
    }
    return diagonal;
}

struct bounds_of_lowest bound_lowest(struct graph *graph, const struct matrix_pair *p, double sign)
{
    const struct scope scope = scope_open(graph);
    struct bounds_of_lowest bounds = {INFINITY, p->b ? -INFINITY : INFINITY};
    struct whole_rows a, b;
    if (!gather_rows(graph, p->a, &a) || (p->b && !gather_rows(graph, p->b, &b)))
        return bounds;
    for (int32_t i = 0; i < p->n; i++) {
        double radius = 0;
        const double own = sign * p->of_a * look_at_row(&a, i, &radius),
                     mass = p->b ? p->of_b * look_at_row(&b, i, &(double){0}) : 1;
        bounds.above = mass > 0 ? fmin(bounds.above, own / mass) : bounds.above;
        bounds.below = fmin(bounds.below, own - p->of_a * radius);
    }
    scope_close(graph, scope);
    return bounds;
}
