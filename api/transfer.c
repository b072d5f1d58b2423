/* Getting entries into and out of a matrix. */
#include "api/operands.h"

int tile_fill(struct call *call, tegula_matrix *A, tegula_tile_function *fill, void *user)
{
    const struct view a = call_matrix(call, 2, "A", A, WRITE);
    call_require(call, fill, 3, "fill is NULL");
    call->request.needs_workers = call->works_on_blocks = true;
    return RUN(call, map, GENERAL, WRITE, a,
               (struct tile_functions){.cpu = fill, .user = user, .name = "fill"});
}

int tile_copy_from_array(struct call *call, const void *a, int64_t lda, tegula_matrix *A)
{
    const struct view to = call_matrix(call, 4, "A", A, WRITE);
    const struct view from = call_array(call, 2, "a", a, to.rows, to.cols, lda, READ);
    return RUN(call, lacpy, GENERAL, from, to);
}

int tile_copy_to_array(struct call *call, tegula_matrix *A, void *a, int64_t lda)
{
    const struct view from = call_matrix(call, 2, "A", A, READ);
    const struct view to = call_array(call, 3, "a", a, from.rows, from.cols, lda, WRITE);
    return RUN(call, lacpy, GENERAL, from, to);
}
