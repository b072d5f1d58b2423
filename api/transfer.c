/* Getting entries into and out of a matrix. */
#include "api/operands.h"

int tegula_fill(tegula_sequence *seq, tegula_matrix *A, tegula_tile_function *fill, void *user)
{
    struct call call;
    call_open(&call, seq, "fill");
    const struct view a = call_matrix(&call, 2, "A", A, WRITE);
    call_require(&call, fill, 3, "fill is NULL");
    call.request.needs_workers = true;
    if (call_start(&call))
        map(&call.graph, GENERAL, WRITE, a,
            (struct tile_functions){.cpu = fill, .user = user, .name = "fill"});
    return call_close(&call);
}

int tegula_copy_from_array(tegula_sequence *seq, const void *a, int64_t lda, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "copy_from_array");
    const struct view to = call_matrix(&call, 4, "A", A, WRITE);
    const struct view from = call_array(&call, 2, "a", a, to.rows, to.cols, lda, READ);
    if (call_start(&call))
        lacpy(&call.graph, GENERAL, from, to);
    return call_close(&call);
}

int tegula_copy_to_array(tegula_sequence *seq, tegula_matrix *A, void *a, int64_t lda)
{
    struct call call;
    call_open(&call, seq, "copy_to_array");
    const struct view from = call_matrix(&call, 2, "A", A, READ);
    const struct view to = call_array(&call, 3, "a", a, from.rows, from.cols, lda, WRITE);
    if (call_start(&call))
        lacpy(&call.graph, GENERAL, from, to);
    return call_close(&call);
}
