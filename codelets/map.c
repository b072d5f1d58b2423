/* map: the caller's own function on a tile. */
#include "codelets/codelet.h"

#include <inttypes.h>

struct map {
    struct tile_functions f;
    int64_t row, col;
};

static void check_result(const struct device *dev, const struct map *x, int result)
{
    if (result)
        dev->worker->status =
            set_error(TEGULA_ERROR_CALLBACK,
                      "the tile function returned %d for the tile at (%" PRId64 ", %" PRId64 ")",
                      result, x->row, x->col);
}

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct map *x = args;
    check_result(dev, x, x->f.cpu(x->row, x->col, b->rows, b->cols, b->data, b->ld, x->f.user));
}

static void run_cuda(const struct device *dev, const void *args, const struct block b[])
{
    const struct map *x = args;
    check_result(dev, x,
                 x->f.cuda(x->row, x->col, b->rows, b->cols, b->data, b->ld, x->f.user,
                           dev->worker->stream));
}

void task_map(struct graph *graph, struct tile_functions functions, enum access access, int64_t row,
              int64_t col, struct view a)
{
    static struct kernel on_host = {{.name = "map", .class = HOST_ONLY}, .run = run};
    static struct kernel anywhere = {
        {.name = "map", .class = STREAM, .lane = URGENT}, .run = run, .run_cuda = run_cuda};
    submit_task(graph, &(struct task){.kernel = functions.cuda ? &anywhere : &on_host,
                                      ARGS(map, functions, row, col),
                                      OPERANDS({a, access})});
}
