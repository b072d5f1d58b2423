#include "api/batch.h"

#include "algorithms/workspace.h"
#include "scheduler/machine/gpu.h"
#include "scheduler/model/members.h"
#include "scheduler/runtime/callers_stream.h"
#include "scheduler/runtime/runtime.h"

#include <inttypes.h>

static const char *const routines[] = {
    [BY_CHOLESKY] = "potrf", [BY_LU] = "getrf",       [BY_SUBSTITUTION] = "trsm",
    [BY_QR] = "geqrf",       [EIGENPAIRS] = "heevd",  [SINGULAR_TRIPLETS] = "gesdd",
    [SCHUR_FORMS] = "geev",  [EXPONENTIALS] = "expm", [PRODUCTS] = "gemm"};

void call_batch_tiles(struct call *call, const char *routine, tegula_members a, int64_t k,
                      int64_t count)
{
    call->request.family = family_of(routine);
    call->request.count = max64(1, count);
    call_tiles(call, a.rows, a.cols, k, gpus_of(a.data));
}

struct view call_members(struct call *call, struct batch_operand operand, enum precision precision,
                         int64_t extent, int64_t count, enum access access)
{
    const int64_t stride = operand.members.next;
    const bool is_shared = stride == 0 && access == READ;
    check_array(call, operand.position, operand.name, precision, operand.members.data, extent,
                count > 0, max64(1, extent));
    call_require(call,
                 count < 2 || is_shared ||
                     (stride >= extent && (double)stride * (double)count < 0x1p58),
                 operand.position_of_stride,
                 "stride_%s is %" PRId64 ", but each member spans %" PRId64 " entries",
                 operand.name, stride, extent);
    const struct tiling tiling = {max64(1, extent), call->tiling.nb, call->tiling.executor};
    return call_wrap(
        call, operand.position,
        (struct layout){precision, extent, is_shared ? min64(1, count) : count, tiling},
        operand.members.data, count < 2 || is_shared ? max64(1, extent) : stride, access);
}

/* An output that is not written in full must travel to the GPU too. */
static enum access access_to(const struct batch_call *b, enum role role)
{
    const tegula_members a = b->operand[role].members;
    if (role <= SIDES || (role == LIST && b->options & IS_FACTORED))
        return READ;
    const bool is_triangle =
        role == FACTORS && b->method == BY_CHOLESKY && !(b->options & (CLEARS_REST | COPIES_REST));
    return is_triangle || a.rows * a.cols < extent_of(a) || (role == RESULT && b->beta != 0)
               ? READ_WRITE
               : WRITE;
}

/* The other role whose array this one has, or itself. A member is loaded before it is stored. */
static enum role twin_of(const struct batch_call *b, enum role role)
{
    const tegula_members a = b->operand[role].members;
    for (enum role other = GIVEN;
         other <= RESULT && role <= RESULT && b->method != PRODUCTS && b->method != SCHUR_FORMS;
         other++) {
        const tegula_members x = b->operand[other].members;
        if ((role <= SIDES) != (other <= SIDES) && x.data == a.data && x.next == a.next &&
            extent_of(x) > 0)
            return other;
    }
    return role;
}

static void wrap_operands(struct call *call, const struct batch_call *b, struct view views[],
                          enum access accesses[])
{
    for (enum role role = GIVEN; role < ROLES; role++) {
        const enum role twin = twin_of(b, twin_of(b, role)) == role ? twin_of(b, role) : role;
        const int64_t extent = extent_of(b->operand[role].members);
        accesses[role] = twin == role ? access_to(b, role) : READ_WRITE;
        views[role] = extent == 0 ? NO_INPUT
                      : twin < role
                          ? views[twin]
                          : call_members(call, b->operand[role],
                                         precision_in(b->method, call->precision, role),
                                         max64(extent, extent_of(b->operand[twin].members)),
                                         b->count, accesses[role]);
    }
}

static bool is_plain(tegula_members a, enum precision precision)
{
    return a.data && (uintptr_t)a.data % (uintptr_t)entry_size(precision) == 0 && !a.conjugated &&
           (a.down == 1 ? a.across == a.rows : a.across == 1 && a.down == a.cols);
}

/* Whether it is one product, or one Cholesky factor in an array of its own, that the kernels for
 * one matrix can make. They report only the call's status, and may use NVIDIA's libraries. */
static bool can_go_alone(const struct call *call, const struct batch_call *b)
{
    const struct batch_operand *o = b->operand;
    const enum precision p = call->precision;
    if (b->count != 1 || o[STATUSES].members.data || call->request.enqueues)
        return false;
    if (b->method == PRODUCTS)
        return b->alpha == 1 && b->beta == 0 && is_plain(o[GIVEN].members, p) &&
               is_plain(o[SIDES].members, p) && is_plain(o[RESULT].members, p);
    return b->method == BY_CHOLESKY && !(b->options & IS_FACTORED) && !o[RESULT].members.data &&
           b->options & (b->options & COPIES_REST ? LOOKS_AT_ALL : CLEARS_REST) &&
           twin_of(b, FACTORS) == FACTORS && is_plain(o[FACTORS].members, p);
}

static void submit_runs(struct graph *graph, const struct batch_call *b, const struct view views[],
                        const enum access accesses[], enum precision precision)
{
    struct batch_run run = {b->method, precision,           b->options,
                            0,         number_of(b->alpha), .beta = number_of(b->beta)};
    run.options |= (graph->plan->in_blocks ? IN_BLOCKS : 0) | (graph->plan->goes_alone ? ALONE : 0);
    const struct axis members = regular(b->count, graph->plan->tiles.nb);
    for (int role = 0; role < ROLES; role++) {
        const tegula_members a = b->operand[role].members;
        run.operand[role] =
            (struct members){NULL, a.down, a.across, 0, (int)a.rows, (int)a.cols, a.conjugated};
    }
    HINT(graph, .stays_on_gpu = true);
    FOR_SPANS(k, members) {
        struct view some[ROLES];
        for (int role = 0; role < ROLES; role++)
            some[role] = views[role].cols > 1 ? cols_at(views[role], k) : views[role];
        run.count = length_of(k);
        task_batch(graph, &run,
                   graph->plan->flops / (is_complex(precision) ? 4 : 1) * (double)run.count /
                       (double)b->count,
                   some, accesses);
    }
}

/* Without them a member has nothing to do. */
static bool has_outputs(const struct batch_call *b)
{
    const bool has_result = extent_of(b->operand[RESULT].members) > 0;
    if ((b->method > BY_QR && b->method < PRODUCTS) || b->options & IS_CHECKED)
        return b->options & IS_CHECKED ? has_result : extent_of(b->operand[GIVEN].members) > 0;
    return has_result || (b->method != BY_SUBSTITUTION && b->method != PRODUCTS &&
                          extent_of(b->operand[FACTORS].members) > 0);
}

static int submit_and_close(struct call *call, const struct batch_call *b)
{
    enum { DECLINED = 2, LONGEST_SIDE = 1 << 24 };
    struct view views[ROLES];
    enum access accesses[ROLES];
    for (const struct batch_operand *o = b->operand; o < b->operand + ROLES; o++)
        call_require(call, o->members.rows <= LONGEST_SIDE && o->members.cols <= LONGEST_SIDE,
                     o->position, "a member of %s has more than 2^24 rows or columns", o->name);
    if (call->status)
        return call_close(call);
    call->request.can_go_alone = can_go_alone(call, b);
    call_batch_tiles(call, routines[b->method], b->operand[GIVEN].members,
                     b->operand[RESULT].members.cols, b->count);
    if (b->options & TEGULA_BATCH_IF_FASTER && !call->status &&
        !suits_batch_kernels(&call->machine, current_settings(), &call->request, call->tiling))
        return call_close(call) ? call->status : DECLINED;
    const struct batch_operand *a = &b->operand[GIVEN];
    call_require(call, b->method != SCHUR_FORMS || a->members.rows <= SUBSTITUTION_ROWS,
                 a->position,
                 "the members have the order %" PRId64
                 ", but geev's batches take up to %d: call geev for each",
                 a->members.rows, SUBSTITUTION_ROWS);
    wrap_operands(call, b, views, accesses);
    if (!call_start(call) || b->count == 0)
        return call_close(call);
    if (has_outputs(b))
        submit_runs(&call->graph, b, views, accesses, call->precision);
    else if (views[STATUSES].storage)
        laset(&call->graph, GENERAL, 0, 0, views[STATUSES]);
    return (int)min64(call_close(call), 1);
}

/* The ordinal of the GPU on whose stream the call is only to launch its work, or -1. */
static int gpu_to_enqueue_on(const struct batch_call *b)
{
    int ordinal = -1;
    if (!callers_stream() || !runtime_is_reachable() || b->options & TEGULA_BATCH_WAITS ||
        !(b->operand[STATUSES].members.data || b->method == PRODUCTS))
        return -1;
    for (const struct batch_operand *a = b->operand; a < b->operand + ROLES; a++) {
        if (extent_of(a->members) == 0)
            continue;
        const struct memory memory = memory_of(a->members.data);
        if (memory.kind != GPU_MEMORY || (ordinal >= 0 && memory.ordinal != ordinal))
            return -1;
        ordinal = memory.ordinal;
    }
    return ordinal;
}

/* The runtime's threads would spoil a capture by starting. */
int run_batch(struct call *call, const struct batch_call *b)
{
    const int ordinal = call->status ? -1 : gpu_to_enqueue_on(b);
    if (ordinal < 0)
        return submit_and_close(call, b);
    if (!runtime_is_running() && callers_stream_is_captured(ordinal))
        call_adopt(call, set_error(TEGULA_ERROR_STATE,
                                   "Tegula cannot start during a capture: call tegula_init first"));
    call->request.enqueues = true;
    call->awaited_gpus = 1U << min64(ordinal, MAX_GPUS);
    const int mode = gpu_ignore_captures(), status = submit_and_close(call, b);
    gpu_heed_captures(mode);
    return status;
}

static bool is_shaped(tegula_members a, int64_t rows, int64_t cols)
{
    return a.rows == rows && a.cols == cols;
}

static bool is_absent_or(tegula_members a, int64_t rows, int64_t cols)
{
    return is_shaped(a, 0, 0) || is_shaped(a, rows, cols);
}

static bool qr_shapes_agree(int options, const tegula_members o[])
{
    const int64_t m = o[GIVEN].rows, n = o[GIVEN].cols, k = min64(m, n);
    const tegula_members b = o[SIDES], f = o[FACTORS], x = o[RESULT];
    if (options & IS_FACTORED &&
        (!is_shaped(b, 0, 0) || !is_shaped(f, 0, 0) || !is_shaped(o[LIST], k, 1)))
        return false;
    return f.rows <= m && f.cols <= n &&
           (is_shaped(b, 0, 0)
                ? is_shaped(x, 0, 0) || (x.rows == m && x.cols >= k && x.cols <= m)
                : m >= n && is_shaped(b, options & OF_TRANSPOSE ? n : m, x.cols) && x.rows <= m);
}

static bool shapes_agree(enum batch_method method, int options, const tegula_members o[])
{
    const int64_t m = o[GIVEN].rows, n = o[GIVEN].cols, k = min64(m, n);
    const tegula_members b = o[SIDES], x = o[RESULT], vt = o[ADJOINT_VECTORS];
    const bool has_x = !is_shaped(x, 0, 0);
    if (method == PRODUCTS)
        return b.rows == n && is_shaped(x, m, b.cols);
    if (method == EXPONENTIALS)
        return m == n && is_shaped(x, n, n);
    if (!is_absent_or(o[LIST], k, 1) || (method > BY_QR && !is_shaped(o[LIST], k, 1)))
        return false;
    if (method == BY_QR)
        return qr_shapes_agree(options, o);
    if (method == SINGULAR_TRIPLETS)
        return has_x ? x.rows == m && (x.cols == k || x.cols == m) && vt.cols == n &&
                           (vt.rows == k || vt.rows == n)
                     : is_shaped(vt, 0, 0);
    if (method == SCHUR_FORMS)
        return m == n && is_absent_or(x, n, n) && is_absent_or(vt, n, n) &&
               (is_shaped(o[FACTORS], 0, 0) ? is_shaped(vt, 0, 0)
                                            : is_shaped(o[FACTORS], n, n) && !has_x);
    if (method == EIGENPAIRS)
        return m == n && is_absent_or(x, n, n);
    return (m == n || (method == BY_LU && !has_x && !(options & IS_FACTORED))) &&
           is_absent_or(o[FACTORS], m, n) &&
           (is_shaped(b, 0, 0) ? is_absent_or(x, n, n) : b.rows == n && is_shaped(x, n, b.cols)) &&
           (method != BY_LU || !(options & IS_FACTORED) || is_shaped(o[LIST], n, 1));
}

int tegula_batch(const char *routine, int options, tegula_precision precision, int64_t count,
                 const tegula_members *operands, int *info)
{
    static const char *const names[] = {"a", "b", "f", "x", "vt", "list"};
    struct batch_call b = {
        0, options, count,
        1, 0,       {[STATUSES] = {{info, info != NULL, 1, 1, 1, 1, 0}, "info", 6, 6}}};
    struct call call;
    call_open(&call, NULL, "batch");
    while (routine && b.method <= PRODUCTS && strcmp(routine, routines[b.method]) != 0)
        b.method++;
    call_require(&call, routine && b.method <= PRODUCTS, 1, "there is no batched \"%.64s\"",
                 routine ? routine : "");
    call_require(&call,
                 options >= 0 && options < 2 * TEGULA_BATCH_WAITS &&
                     (b.method == BY_LU || !(options & IS_CHECKED)) &&
                     (b.method <= BY_QR || !(options & IS_FACTORED)),
                 2, "options is %d, which this routine does not take", options);
    call.precision = check_precision(&call, 3, precision);
    check_size(&call, 4, "count", count);
    call_require(&call, operands, 5, "operands is NULL");
    for (int role = 0; role < STATUSES && operands; role++) {
        const tegula_members a = operands[role];
        b.operand[role] = (struct batch_operand){a, names[role], 5, 5};
        call_require(&call,
                     (a.rows | a.cols | a.down | a.across | a.next) >= 0 &&
                         (double)a.rows * (double)a.down + (double)a.cols * (double)a.across <
                             0x1p58,
                     5, "%s has a size or a step that is negative or too large", names[role]);
    }
    call_require(&call, call.status || !operands || shapes_agree(b.method, options, operands), 5,
                 "the operands' shapes do not agree");
    return run_batch(&call, &b);
}
