/* Modes. Products alone find the highest and the largest well as a rule, and are tried first for as
 * long as an analysis would take. All else is found from factors, unless those would cost too much.
 */
#include "algorithms/modes/modes.h"

#include "api/factors.h"
#include "api/sparse.h"

#include <inttypes.h>

/* Of Lanczos's method without factors: its passes over vectors, and the steps that hard problems
 * take. */
enum { PASSES_IN_STEP = 200, STEPS_IF_HARD = 5000 };

struct modes {
    const char *name;
    int first; /* the position of `which` */
    struct matrix_pair pair;
    tegula_which which;
    double shift, tolerance, *values;
    tegula_matrix *U, *V;
    struct view u, v;
};

static void open_modes(struct call *call, struct modes *m)
{
    const struct sparse *a = m->pair.a;
    const int last = m->first + 4;
    call_open(call, NULL, m->name);
    call->precision = a ? a->precision : call->precision;
    call->has_precision = a;
    m->which = (tegula_which)check_flag(call, m->first, "which", m->which,
                                        m->pair.is_gram ? "LH" : "LHMN");
    call_require(call, m->which != TEGULA_NEAREST || isfinite(m->shift), m->first + 1,
                 "shift is %g", m->shift);
    call_require(call, m->tolerance >= 0 && m->tolerance < 1, last - 2 - m->pair.is_gram,
                 "tolerance is %g, but must be from 0 and below 1", m->tolerance);
    m->v = call_matrix(call, last, "V", m->V, READ_WRITE);
    m->pair.precision = call->precision;
    m->pair.n = a ? min64(a->rows, a->cols) : m->v.rows;
    check_shape(call, last, "V", m->v, a ? a->cols : m->v.rows, m->v.cols);
    call_require(call, m->v.cols <= m->pair.n, last,
                 "V has %" PRId64 " columns, but there are only %" PRId64 " values", m->v.cols,
                 m->pair.n);
    check_host_pointer(call, last - 1 - m->pair.is_gram, m->pair.is_gram ? "s" : "w", m->values,
                       m->v.cols);
    if (m->pair.is_gram && a) {
        m->u = call_matrix(call, last - 1, "U", m->U, READ_WRITE);
        check_shape(call, last - 1, "U", m->u, a->rows, m->v.cols);
    }
    call_require(call, !call->collective && !(a && a->epoch), 1,
                 "an argument is distributed, but modes are for one rank");
    call->iterates = true;
    scale_pair(&m->pair);
}

static int close_modes(struct call *call, int outcome)
{
    call_require(call, outcome != LACKS_RANK, 2,
                 "B has a lower rank than the count of modes, or is not semidefinite");
    call_require(call, outcome != NO_DEFINITE_SHIFT, 2,
                 "no shift makes A - shift B definite: B is not definite, or not semidefinite");
    return close_with_outcome(call, outcome,
                              outcome == TEGULA_NOT_FINITE
                                  ? "A or B holds NaN or Inf, or a product overflows"
                              : outcome == TEGULA_NOT_CONVERGED
                                  ? "the modes have not converged"
                                  : "A - shift B is singular for every shift that was tried");
}

static struct lanczos process_for(struct call *call, const struct modes *m, struct factors *factors)
{
    return (struct lanczos){
        &call->graph, &m->pair, factors, 0, m->which, m->shift, .tolerance = m->tolerance};
}

/* A matrix in several blocks is for StarPU, which has no use for a basis in one tile. */
static int by_products(struct modes *m, int64_t most_steps)
{
    struct call call;
    const struct sparse *a = m->pair.a;
    int outcome = 0;
    open_modes(&call, m);
    if (a && (a->executor != STARPU || current_settings().tile != AUTOMATIC))
        call_sparse(&call, a);
    call.request.needs_workers = !a;
    if (m->pair.functions.cuda)
        call.request.tiles.executor = STARPU;
    if (call_start(&call) && m->v.cols > 0)
        outcome =
            m->pair.is_gram
                ? find_triplets(process_for(&call, m, NULL), most_steps, m->values, m->u, m->v)
                : find_modes(process_for(&call, m, NULL), most_steps, m->values, m->v);
    return close_modes(&call, outcome);
}

static int64_t steps_in_all(const struct modes *m)
{
    return 10 * (m->pair.a ? m->pair.a->rows : tegula_matrix_rows(m->V)) + 10000;
}

static int check_hermitian(struct call *call, int position, const char *name,
                           const struct sparse *a)
{
    struct whole_rows rows;
    struct pattern pattern = {0};
    struct traits traits = {true, .is_hermitian = true};
    if (a && !call->status && gather_rows(&call->graph, a, &rows) &&
        pattern_create(&call->graph, &rows, &pattern))
        traits = traits_of(1, &rows, &pattern);
    pattern_destroy(&pattern);
    call_require(call, traits.is_hermitian || !traits.is_finite, position,
                 "%s is not symmetric or Hermitian", name);
    return traits.is_finite ? 0 : TEGULA_NOT_FINITE;
}

static int check_pair(struct modes *m)
{
    struct call call;
    const struct sparse *a = m->pair.a, *b = m->pair.b;
    call_open(&call, NULL, m->name);
    check_factorable(&call, 1, "A", a);
    if (b && a) {
        check_factorable(&call, 2, "B", b);
        call_require(&call, b->rows == a->rows && b->precision == a->precision, 2,
                     "B differs from A in its order or its precision");
    }
    if (call.status)
        return call_close(&call);
    call_close(&call);
    open_modes(&call, m);
    const int outcome = check_hermitian(&call, 1, "A", a);
    return close_modes(&call, outcome ? outcome : check_hermitian(&call, 2, "B", b));
}

static int analyse_shifted(struct modes *m, tegula_factors **F)
{
    struct call call;
    struct sparse *shifted = NULL;
    open_modes(&call, m);
    if (call_start(&call))
        shifted = shifted_matrix(
            &call.graph, &m->pair,
            first_shift(&call.graph, &m->pair, m->which, m->shift * m->pair.of_a / m->pair.of_b));
    int status = call_close(&call);
    status = status ? status : create_factors(m->name, F, shifted);
    sparse_release(shifted);
    return status;
}

static int by_factors(struct modes *m, tegula_factors *F)
{
    struct call call;
    open_modes(&call, m);
    return close_modes(&call, start_on_factors(&call, F)
                                  ? find_modes(process_for(&call, m, &F->own), 0, m->values, m->v)
                                  : 0);
}

int tegula_sparse_modes(tegula_sparse *A, tegula_sparse *B, tegula_which which, double shift,
                        double tolerance, double *w, tegula_matrix *V)
{
    const double QUICK = 0.05, FACTORIZATIONS = 3; /* seconds; that a search takes */
    struct modes m = {"sparse_modes", 3,     {.a = A ? A->matrix : NULL, .b = B ? B->matrix : NULL},
                      which,          shift, tolerance,
                      NULL,           .V = V};
    struct machine machine;
    tegula_factors *F = NULL;
    m.values = w;
    int status = check_pair(&m);
    if (status || !A || m.v.cols == 0 || (status = survey_for_sparse(m.name, m.pair.a, &machine)))
        return status;
    const double entries = (double)m.pair.a->entries,
                 analysis = ordering_seconds(&machine, entries, false),
                 step = iteration_seconds(&machine, m.pair.precision, (double)m.pair.n, entries,
                                          PASSES_IN_STEP);
    if (!B && analysis > QUICK && (m.which == TEGULA_HIGHEST || m.which == TEGULA_LARGEST) &&
        (status = by_products(&m, (int64_t)(analysis / step))) != TEGULA_NOT_CONVERGED)
        return status;
    if (!(status = analyse_shifted(&m, &F)))
        status = B || m.which == TEGULA_NEAREST ||
                         (F->plan.fits &&
                          FACTORIZATIONS * F->plan.seconds < fmax(1, STEPS_IF_HARD * step))
                     ? by_factors(&m, F)
                     : by_products(&m, steps_in_all(&m));
    tegula_factors_destroy(F);
    return status;
}

/* Refuses a NULL first argument. */
static int require_first(const char *name, bool is_there, const char *argument)
{
    struct call call;
    call_open(&call, NULL, name);
    call_require(&call, is_there, 1, "%s is NULL", argument);
    return call_close(&call);
}

int tegula_sparse_triplets(tegula_sparse *A, tegula_which which, double tolerance, double *s,
                           tegula_matrix *U, tegula_matrix *V)
{
    struct modes m = {"sparse_triplets",
                      2,
                      {.a = A ? A->matrix : NULL, .is_gram = true},
                      which,
                      0,
                      tolerance,
                      NULL,
                      U,
                      .V = V};
    const int status = require_first(m.name, A, "A");
    m.values = s;
    return status ? status : by_products(&m, steps_in_all(&m));
}

int tegula_operator_modes(tegula_operator_function *cpu, tegula_cuda_operator_function *cuda,
                          void *user, tegula_which which, double shift, double tolerance, double *w,
                          tegula_matrix *V)
{
    struct modes m = {"operator_modes",
                      4,
                      {.functions = {cpu, cuda, user}},
                      which,
                      shift,
                      tolerance,
                      NULL,
                      .V = V};
    const int status = require_first(m.name, cpu, "cpu");
    m.values = w;
    return status ? status : by_products(&m, steps_in_all(&m));
}
