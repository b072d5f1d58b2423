/* geadd on a batch of small matrices. Each is a column of one wrapped array. */
#include "algorithms/workspace.h"
#include "api/operands.h"
#include "scheduler/base/settings.h"

#include <inttypes.h>

struct matrices {
    const void *first;
    int64_t rows, cols, ld, stride;
};

/* The leading dimension and the stride are the next two arguments. Only a GPU that has the batch
 * gains by it, and there it is one tile. */
static struct view call_batch(struct call *call, int position, const char *name, struct matrices a,
                              int64_t count, enum access access)
{
    check_array(call, position, name, call->precision, a.first, a.rows, count ? a.cols : 0, a.ld);
    const int64_t extent =
        call->status || a.rows == 0 || a.cols == 0 ? 0 : (a.cols - 1) * a.ld + a.rows;
    call_require(
        call, count < 2 || (a.stride >= extent && (double)a.stride * (double)count < 0x1p58),
        position + 2, "stride_%s is %" PRId64 ", but each matrix spans %" PRId64 " entries", name,
        a.stride, extent);
    const struct tiling tiling = tiles_for_batch(current_settings(), extent, count);
    return call_wrap(call, position, (struct layout){call->precision, extent, count, tiling},
                     a.first, count < 2 ? max64(1, extent) : a.stride, access);
}

int array_geadd_batch(struct call *call, tegula_trans trans, int64_t m, int64_t n,
                      double complex alpha, const void *a, int64_t lda, int64_t stride_a,
                      double complex beta, void *b, int64_t ldb, int64_t stride_b, int64_t count)
{
    const int op = check_trans(call, 1, trans);
    check_sizes(call, 2, m, n);
    check_size(call, 12, "count", count);
    const struct matrices given = {a, op == 'N' ? m : n, op == 'N' ? n : m, lda, stride_a};
    const struct view from = call_batch(call, 5, "a", given, count, READ),
                      to = call_batch(call, 9, "b", (struct matrices){b, m, n, ldb, stride_b},
                                      count, READ_WRITE);
    if (call_start(call) && to.rows > 0) {
        const struct axis members = cols_of(to);
        FOR_SPANS(k, members)
            task_geadd_batch(
                &call->graph,
                (struct batched_sum){op, m, n, lda, ldb, number_of(alpha), number_of(beta)},
                cols_at(from, k), cols_at(to, k));
    }
    return call_close(call);
}
