#include "tests/support/tasks.h"

static struct call call;

struct graph *begin_tasks(void)
{
    call_open(&call, NULL, "test");
    /* An operand that is not small sends the call through the runtime. */
    if (current_placement() != ON_THIS_THREAD)
        call_matrix(&call, 1, "A", wrap(identity('D', 1), 1, 1), READ);
    assert_true(call_start(&call));
    return &call.graph;
}

int finish_tasks(void)
{
    const int status = call_close(&call);
    unwrap();
    return status;
}

struct view tile(char trans, struct array a)
{
    const struct view whole = wrap(a, a.rows, a.cols)->view;
    return trans == 'N' ? whole : trans == 'T' ? transpose(whole) : adjoint(whole);
}

struct array stored_as(char trans, struct array a)
{
    return converted(a.precision, op(trans, a));
}
