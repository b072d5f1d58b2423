/* map: the caller's own function on a tile. */
#include "codelets/codelet.h"

#include <inttypes.h>

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    const struct tile_functions *f = x->functions;
    const int result = dev->worker->ordinal < 0
                           ? f->cpu(x->row, x->col, b->rows, b->cols, b->data, b->ld, f->user)
                           : f->cuda(x->row, x->col, b->rows, b->cols, b->data, b->ld, f->user,
                                     dev->worker->stream);
    if (result)
        dev->worker->status =
            set_error(TEGULA_ERROR_CALLBACK,
                      "the tile function returned %d for the tile at (%" PRId64 ", %" PRId64 ")",
                      result, x->row, x->col);
}

void task_map(tegula_sequence *seq, const struct tile_functions *functions, enum access access,
              int64_t row, int64_t col, struct view a)
{
    static const struct kernel on_host = {{.name = "map", .class = HOST_ONLY}, run};
    static const struct kernel anywhere = {{.name = "map", .class = STREAM}, run};
    submit_task(seq, &(struct task){.kernel = functions->cuda ? &anywhere : &on_host,
                                    .args = {.row = row, .col = col, .functions = functions},
                                    .operands = {{a, access}}});
}
