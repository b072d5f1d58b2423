#include "api/factors.h"

#include "algorithms/direct/invariants.h"
#include "api/sparse.h"
#include "scheduler/machine/host.h"
#include "scheduler/runtime/runtime.h"

#include <inttypes.h>
#include <stdlib.h>

void check_factorable(struct call *call, int position, const char *name, const struct sparse *a)
{
    if (!call_require(call, a, position, "%s is NULL", name) || !a)
        return;
    call_require(call, a->rows == a->cols, position,
                 "%s is %" PRId64 " x %" PRId64 ", but must be square", name, a->rows, a->cols);
    call_require(call, !a->epoch, position,
                 "%s is distributed, but factors and modes are for one rank", name);
    call_require(call, max64(a->entries, a->rows) < MOST_FACTORED_ENTRIES, position,
                 "%s has %" PRId64 " rows and %" PRId64
                 " entries, but factors take fewer than 2^30",
                 name, a->rows, a->entries);
}

/* Little work does not start the runtime. */
static void survey(struct call *call, int64_t rows, int64_t entries, double flops)
{
    const double LITTLE = 2e9;
    const struct settings settings = current_settings();
    const struct request r = {
        .m = rows, .n = rows, .k = entries, .is_confined = call->request.is_confined};
    if (!r.is_confined && (!is_small_sparse(settings, &r) || flops > LITTLE))
        call_enter(call);
    if (call->entered)
        runtime_survey(&call->machine, INT64_MAX);
    else
        survey_cores(&call->machine, &r);
}

int survey_for_sparse(const char *name, const struct sparse *a, struct machine *machine)
{
    struct call call;
    call_open(&call, NULL, name);
    survey(&call, a->rows, a->entries, 0);
    *machine = call.machine;
    return call_close(&call);
}

static void make_plan(struct call *call, tegula_factors *F)
{
    const double SMALL = 0x1p20; /* entries, for which the memory is not worth a look */
    const struct analysis *x = &F->own.analysis;
    survey(call, x->pattern.n, x->pattern.starts[x->pattern.n], x->figures.flops);
    F->plan =
        front_plan_for(&call->machine, current_settings(), &x->figures,
                       x->figures.panel_entries < SMALL ? INFINITY : (double)host_memory_left());
}

int create_factors(const char *name, tegula_factors **F, struct sparse *a)
{
    struct call call;
    struct whole_rows rows;
    call_open(&call, NULL, name);
    if (F)
        *F = NULL;
    call_require(&call, F, 1, "F is NULL");
    check_factorable(&call, 2, "A", a);
    tegula_factors *made = call.status ? NULL : call_allocate(&call, sizeof *made);
    if (!made || !F || !a)
        return free(made), call_close(&call);
    *made = (tegula_factors){0};
    survey(&call, a->rows, a->entries, 0);
    if (!call.status && gather_rows(&call.graph, a, &rows) &&
        analyse(&call.graph, &call.machine, &rows, &made->own.analysis))
        make_plan(&call, made);
    const int status = call_close(&call);
    if (status)
        tegula_factors_destroy(made);
    else
        *F = made;
    return status;
}

int tegula_factors_create(tegula_factors **F, tegula_sparse *A)
{
    return create_factors("factors_create", F, A ? A->matrix : NULL);
}

bool start_on_factors(struct call *call, tegula_factors *F)
{
    const struct kept *kept = &F->own.fronts.kept;
    if (call->status)
        return false;
    if (kept->gpu_memory && !call->request.is_confined)
        call_enter(call);
    if ((call->entered || !kept->gpu_memory) && kept_are_there(kept))
        F->plan.executor = kept->executor, F->plan.ordinal = kept->ordinal;
    else if (F->own.analysis.pattern.starts)
        make_plan(call, F);
    call->request.m = call->request.n = max64(1, F->own.analysis.pattern.n);
    call->request.tiles.executor = F->plan.executor;
    call->kept_on = F->plan.ordinal < 0 ? 0 : 1U << F->plan.ordinal;
    call->iterates = true;
    return call_start(call);
}

int close_with_outcome(struct call *call, int outcome, const char *cause)
{
    const int status = call_close(call);
    return status || outcome <= 0 ? status : set_error(outcome, "tegula_%s: %s", call->name, cause);
}

/* False if F is NULL, or if it `needs` factors and has none. */
static bool open_on_factors(struct call *call, const char *name, const tegula_factors *F,
                            bool needs)
{
    call_open(call, NULL, name);
    if (!call_require(call, F, 1, "F is NULL") || !F)
        return false;
    call->precision = F->own.analysis.figures.precision;
    call->has_precision = true;
    return call_require(call, !needs || (F->own.matrix && F->own.status >= 0), 1,
                        "F's factors have not been computed");
}

int compute_factors(const char *name, tegula_factors *F, struct sparse *a)
{
    struct call call;
    int outcome = 0;
    if (!open_on_factors(&call, name, F, false))
        return call_close(&call);
    check_factorable(&call, 2, "A", a);
    call_require(&call, !a || a->precision == call.precision || !F->own.analysis.pattern.starts, 2,
                 "A has another precision than F was created for");
    if (a && start_on_factors(&call, F))
        outcome = factors_compute(&call.graph, &F->own, a, ANY_DEFINITENESS);
    call_require(&call, outcome != OTHER_PATTERN, 2,
                 "A has another pattern than F was created for");
    return close_with_outcome(&call, outcome, F->own.cause);
}

int tegula_factors_compute(tegula_factors *F, tegula_sparse *A)
{
    return compute_factors("factors_compute", F, A ? A->matrix : NULL);
}

int solve_with_factors(const char *name, tegula_factors *F, tegula_trans trans, tegula_matrix *B,
                       tegula_matrix *X)
{
    struct call call;
    if (!open_on_factors(&call, name, F, true))
        return call_close(&call);
    const int op = check_trans(&call, 2, trans);
    const struct view b = call_matrix(&call, 3, "B", B, READ);
    check_shape(&call, 3, "B", b, F->own.matrix->rows, b.cols);
    const struct view x = call_matrix(&call, 4, "X", X, READ_WRITE);
    check_shape(&call, 4, "X", x, b.rows, b.cols);
    call_require(&call, !call.collective, 3, "B or X is distributed, but factors are for one rank");
    const int outcome =
        start_on_factors(&call, F) ? factors_solve(&call.graph, &F->own, op, false, b, x) : 0;
    return close_with_outcome(&call, outcome, F->own.cause);
}

int tegula_factors_solve(tegula_factors *F, tegula_trans trans, tegula_matrix *B, tegula_matrix *X)
{
    return solve_with_factors("factors_solve", F, trans, B, X);
}

int tegula_factors_inertia(tegula_factors *F, int64_t *positive, int64_t *negative, int64_t *zero)
{
    struct call call;
    int64_t counts[3] = {0};
    if (!open_on_factors(&call, "factors_inertia", F, true))
        return call_close(&call);
    call_require(&call, F->own.analysis.traits.is_hermitian && !F->own.analysis.is_lu, 1,
                 "F is not of a Hermitian matrix");
    call_require(&call, positive, 2, "positive is NULL");
    call_require(&call, negative, 3, "negative is NULL");
    call_require(&call, zero, 4, "zero is NULL");
    const int outcome = start_on_factors(&call, F)
                            ? factors_inertia(&call.graph, &F->own,
                                              is_single(call.precision) ? 1e-5 : 1e-12, counts)
                            : 0,
              status = close_with_outcome(&call, outcome, F->own.cause);
    if (!status && positive && negative && zero)
        *positive = counts[POSITIVE_COUNT], *negative = counts[NEGATIVE_COUNT],
        *zero = counts[ZERO_COUNT];
    return status;
}

int tegula_factors_logdet(tegula_factors *F, double *logdet, tegula_complex_double *sign)
{
    struct call call;
    if (!open_on_factors(&call, "factors_logdet", F, true))
        return call_close(&call);
    call_require(&call, logdet, 2, "logdet is NULL");
    call_require(&call, sign, 3, "sign is NULL");
    const int outcome =
        start_on_factors(&call, F) ? factors_logdet(&call.graph, &F->own, logdet, sign) : 0;
    return close_with_outcome(&call, outcome, F->own.cause);
}

int tegula_factors_describe(const tegula_factors *F, tegula_factors_report *report)
{
    struct call call;
    if (!open_on_factors(&call, "factors_describe", F, false) ||
        !call_require(&call, report, 2, "report is NULL") || !report)
        return call_close(&call);
    const struct analysis *x = &F->own.analysis;
    const bool is_definite = F->own.is_factored && x->tree.n > 0
                                 ? F->own.fronts.arrangement.forest.kind == CHOLESKY_FACTORS
                                 : x->traits.is_hermitian && x->traits.sign;
    *report = (tegula_factors_report){x->is_lu      ? TEGULA_BY_LU
                                      : is_definite ? TEGULA_BY_CHOLESKY
                                                    : TEGULA_BY_LDL,
                                      F->own.fronts.kept.gpu_memory ? 1 : F->plan.gpus,
                                      (int64_t)x->figures.entries,
                                      (int64_t)F->plan.bytes,
                                      x->tree.count,
                                      x->delayed,
                                      x->figures.flops * (is_complex(call.precision) ? 4 : 1),
                                      F->plan.seconds,
                                      F->own.error};
    return call_close(&call);
}

int tegula_factors_destroy(tegula_factors *F)
{
    if (F)
        factors_destroy(NULL, &F->own);
    free(F);
    return 0;
}
