#include "api/vectors.h"

#include "algorithms/workspace.h"

struct vector call_vector(struct call *call, int position, const char *name, const void *x,
                          int64_t length, int64_t increment, enum access access)
{
    call_require(call, x || length == 0, position, "%s is NULL", name);
    if (!call_require(call, increment != 0 && increment >= -INT32_MAX && increment <= INT32_MAX,
                      position + 1, "inc%s is 0 or out of range", name))
        return (struct vector){0};
    if (increment == 1)
        return (struct vector){
            call_array(call, position, name, x, length, 1, max64(1, length), access), 1};
    return (struct vector){transpose(call_array(call, position, name, x, 1, length,
                                                max64(increment, -increment), access)),
                           increment};
}

static void copy(struct graph *graph, int64_t increment, struct view from, struct view to)
{
    if (increment < 0)
        reverse(graph, from, to);
    else
        lacpy(graph, GENERAL, from, to);
}

struct view vector_open(struct graph *graph, struct vector x)
{
    if (x.increment == 1)
        return x.view;
    const struct view column = workspace_like(graph, x.view);
    copy(graph, x.increment, x.view, column);
    return column;
}

void vector_close(struct graph *graph, struct view opened, struct vector x)
{
    if (x.increment != 1)
        copy(graph, x.increment, opened, x.view);
}
