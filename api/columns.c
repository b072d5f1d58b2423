/* A matrix as its columns, its rows or its diagonal. */
#include "algorithms/vectors.h"
#include "api/operands.h"

int tegula_dot(tegula_sequence *seq, tegula_matrix *X, tegula_matrix *Y,
               tegula_complex_double *results)
{
    struct call call;
    call_open(&call, seq, "dot");
    const struct view x = call_matrix(&call, 2, "X", X, READ),
                      y = call_matrix(&call, 3, "Y", Y, READ);
    check_shape(&call, 3, "Y", y, x.rows, x.cols);
    check_array(&call, 4, "results", DOUBLE, results, 2, x.cols, 2);
    const struct view parts = call_wrap(
        &call, 4, (struct layout){DOUBLE, 2, x.cols, {2, call.tiling.nb, call.tiling.executor}},
        results, 2, WRITE);
    if (call_start(&call))
        dot_columns(&call.graph, x, y, parts);
    return call_close(&call);
}

int tegula_column_norms(tegula_sequence *seq, tegula_norm norm, tegula_matrix *A, double *results)
{
    struct call call;
    call_open(&call, seq, "column_norms");
    const enum norm which = check_norm(&call, 2, norm, false);
    const struct view a = call_matrix(&call, 3, "A", A, READ),
                      norms = call_reals(&call, 4, "results", results, a.cols, WRITE);
    if (call_start(&call))
        column_norms(&call.graph, which, a, norms);
    return call_close(&call);
}

int tegula_swap(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B)
{
    struct call call;
    call_open(&call, seq, "swap");
    const struct view a = call_matrix(&call, 2, "A", A, READ_WRITE),
                      b = call_matrix(&call, 3, "B", B, READ_WRITE);
    check_shape(&call, 3, "B", b, a.rows, a.cols);
    if (call_start(&call))
        swap(&call.graph, a, b);
    return call_close(&call);
}

int tegula_get_diagonal(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *D)
{
    struct call call;
    call_open(&call, seq, "get_diagonal");
    const struct view a = call_matrix(&call, 2, "A", A, READ),
                      d = call_matrix(&call, 3, "D", D, WRITE);
    check_shape(&call, 3, "D", d, min64(a.rows, a.cols), 1);
    if (call_start(&call))
        get_diagonal(&call.graph, a, d);
    return call_close(&call);
}

int tegula_set_diagonal(tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "set_diagonal");
    const struct view d = call_matrix(&call, 2, "D", D, READ),
                      a = call_matrix(&call, 3, "A", A, READ_WRITE);
    check_shape(&call, 2, "D", d, min64(a.rows, a.cols), 1);
    if (call_start(&call))
        set_diagonal(&call.graph, d, a);
    return call_close(&call);
}

static int scale_lines(bool columns, tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, columns ? "scale_columns" : "scale_rows");
    const struct view d = call_matrix(&call, 2, "D", D, READ),
                      a = call_matrix(&call, 3, "A", A, READ_WRITE);
    check_shape(&call, 2, "D", d, columns ? a.cols : a.rows, 1);
    if (call_start(&call))
        apply(&call.graph, ENTRY_MULTIPLY, d, columns ? transpose(a) : a);
    return call_close(&call);
}

int tegula_scale_rows(tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A)
{
    return scale_lines(false, seq, D, A);
}

int tegula_scale_columns(tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A)
{
    return scale_lines(true, seq, D, A);
}
