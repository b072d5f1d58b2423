#include "api/vectors.h"

#include "algorithms/workspace.h"

void call_tiles_for_vectors(struct call *call, const void *a, int64_t m, int64_t n)
{
    call_tiles(call, memory_of(a).kind == GPU_MEMORY ? UNCUT : LARGE, m, n);
}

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

static void copy(tegula_sequence *seq, int64_t increment, struct view from, struct view to)
{
    if (increment < 0)
        reverse(seq, from, to);
    else
        lacpy(seq, GENERAL, from, to);
}

struct view vector_open(tegula_sequence *seq, struct vector x)
{
    if (x.increment == 1)
        return x.view;
    const struct view column = workspace_like(seq, x.view);
    copy(seq, x.increment, x.view, column);
    return column;
}

void vector_close(tegula_sequence *seq, struct view opened, struct vector x)
{
    if (x.increment != 1)
        copy(seq, x.increment, opened, x.view);
}
