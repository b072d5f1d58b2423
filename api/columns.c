/* A matrix as its columns, its rows or its diagonal. */
#include "algorithms/vectors.h"
#include "api/operands.h"

int tile_dot(struct call *call, tegula_matrix *X, tegula_matrix *Y, tegula_complex_double *results)
{
    const struct view x = call_matrix(call, 2, "X", X, READ),
                      y = call_matrix(call, 3, "Y", Y, READ);
    check_shape(call, 3, "Y", y, x.rows, x.cols);
    check_array(call, 4, "results", DOUBLE, results, 2, x.cols, 2);
    const struct view parts = call_wrap(
        call, 4, (struct layout){DOUBLE, 2, x.cols, {2, call->tiling.nb, call->tiling.executor}},
        results, 2, WRITE);
    return RUN(call, dot_columns, x, y, parts);
}

int tile_column_norms(struct call *call, tegula_norm norm, tegula_matrix *A, double *results)
{
    const enum norm which = check_norm(call, 2, norm, false);
    const struct view a = call_matrix(call, 3, "A", A, READ),
                      norms = call_reals(call, 4, "results", results, a.cols, WRITE);
    return RUN(call, column_norms, which, a, norms);
}

int tile_swap(struct call *call, tegula_matrix *A, tegula_matrix *B)
{
    const struct view a = call_matrix(call, 2, "A", A, READ_WRITE),
                      b = call_matrix(call, 3, "B", B, READ_WRITE);
    check_shape(call, 3, "B", b, a.rows, a.cols);
    return RUN(call, swap, a, b);
}

int tile_get_diagonal(struct call *call, tegula_matrix *A, tegula_matrix *D)
{
    const struct view a = call_matrix(call, 2, "A", A, READ),
                      d = call_matrix(call, 3, "D", D, WRITE);
    check_shape(call, 3, "D", d, min64(a.rows, a.cols), 1);
    return RUN(call, get_diagonal, a, d);
}

int tile_set_diagonal(struct call *call, tegula_matrix *D, tegula_matrix *A)
{
    const struct view d = call_matrix(call, 2, "D", D, READ),
                      a = call_matrix(call, 3, "A", A, READ_WRITE);
    check_shape(call, 2, "D", d, min64(a.rows, a.cols), 1);
    return RUN(call, set_diagonal, d, a);
}

int tile_scale_rows(struct call *call, tegula_matrix *D, tegula_matrix *A)
{
    const bool columns = is_named(call, "scale_columns");
    const struct view d = call_matrix(call, 2, "D", D, READ),
                      a = call_matrix(call, 3, "A", A, READ_WRITE);
    check_shape(call, 2, "D", d, columns ? a.cols : a.rows, 1);
    return RUN(call, apply, ENTRY_MULTIPLY, d, columns ? transpose(a) : a);
}
SAME_ENTRY(tile_scale_columns, tile_scale_rows)
