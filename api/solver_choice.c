/* Solves by iterating or by factoring. The cost of factors is known only after the analysis, which
 * is itself costly. So a large system is first iterated on, for as long as that promises to end
 * sooner. */
#include "api/solver_run.h"

#include <inttypes.h>
#include <stdio.h>

/* Seconds that are too few to be worth the risk of an iteration. */
static const double QUICK = 0.5;

/* Iterations: before their rate is judged; and that a solve typically takes. */
enum { FEWEST_ITERATIONS = 200, USUAL_ITERATIONS = 300 };

struct choice {
    tegula_solver *solver;
    tegula_matrix *B, *X;
    struct krylov_options callers;
    int64_t failed;
    double step;            /* seconds for an iteration on all columns */
    double allowed, needed; /* for the iterations, and what the rest of them would take */
    double best;            /* residual */
    bool is_too_slow;
};

static int hear(int64_t iteration, double residual, void *user)
{
    struct choice *c = user;
    const double spent = c->step * (double)iteration;
    if (c->callers.progress && c->callers.progress(iteration, residual, c->callers.progress_user))
        return 1;
    c->best = iteration == 1 ? 1 : fmin(c->best, residual);
    c->needed =
        c->best < 1 ? spent * log(c->best / c->callers.tolerance) / -log(c->best) : INFINITY;
    c->is_too_slow = iteration >= FEWEST_ITERATIONS && spent > c->allowed / 2 &&
                     (c->needed > c->allowed || spent > 3 * c->allowed);
    return c->is_too_slow;
}

static int iterate(struct choice *c, struct krylov_options options)
{
    c->solver->solver.options = options;
    const int status = run_solver(c->solver, c->B, c->X, &c->failed);
    c->solver->solver.options = c->callers;
    return status;
}

static int iterate_briefly(struct choice *c, double seconds)
{
    struct krylov_options options = c->callers;
    options.is_brief = true, options.progress = hear, options.progress_user = c;
    c->allowed = seconds, c->is_too_slow = false;
    return iterate(c, options);
}

static bool has_ended(const struct choice *c)
{
    return !c->failed || (c->solver->report.verdict == STOPPED && !c->is_too_slow);
}

static int analyse_once(tegula_solver *solver)
{
    return solver->factors ? 0 : create_factors("solver_solve", &solver->factors, solver->sparse);
}

/* A positive status leaves the cause, and X as it was. The residual is measured in either case. */
static int solve_by_factors(struct choice *c)
{
    tegula_solver *solver = c->solver;
    const struct factors *own = &solver->factors->own;
    struct krylov_options measuring = c->callers;
    int status = own->matrix && own->status >= 0
                     ? own->status
                     : compute_factors("solver_solve", solver->factors, solver->sparse);
    status = status
                 ? status
                 : solve_with_factors("solver_solve", solver->factors, TEGULA_NO_TRANS, c->B, c->X);
    if (status > 0)
        snprintf(solver->no_factors, sizeof solver->no_factors, "%s", own->cause);
    measuring.max_iterations = 0;
    const int measured = status < 0 ? status : iterate(c, measuring);
    solver->report.how = (struct attempt){DIRECT, .preconditioner = UNPRECONDITIONED};
    solver->report.verdict = status == TEGULA_NOT_FINITE ? NOT_A_NUMBER
                             : status                    ? BREAKDOWN
                                                         : CONVERGED;
    c->failed = status > 0;
    return measured;
}

/* A singular system may still have solutions, which an iteration can find. */
static int factor_or_iterate(struct choice *c)
{
    const int status = solve_by_factors(c);
    if (status == TEGULA_ERROR_MEMORY)
        return iterate(c, c->callers);
    return status || !c->failed ? status : iterate_briefly(c, INFINITY);
}

static int choose(struct choice *c)
{
    enum { PASSES = 15 };
    tegula_solver *solver = c->solver;
    const struct sparse *a = solver->sparse;
    struct machine machine;
    int status = survey_for_sparse("solver_solve", a, &machine);
    if (status)
        return status;
    const double analysis =
                     solver->factors ? 0 : ordering_seconds(&machine, (double)a->entries, false),
                 cols = (double)tegula_matrix_cols(c->B);
    const bool iterates_first = analysis > QUICK || solver->has_own_tolerance;
    c->step = cols * iteration_seconds(&machine, a->precision, (double)a->rows, (double)a->entries,
                                       PASSES);
    if (solver->factors && solver->factors->own.matrix && solver->factors->own.status >= 0)
        return factor_or_iterate(c);
    if (iterates_first && ((status = iterate_briefly(c, analysis)) || has_ended(c)))
        return status;
    if ((status = analyse_once(solver)) == TEGULA_ERROR_MEMORY ||
        (!status && !solver->factors->plan.fits))
        return iterate(c, c->callers);
    if (status)
        return status;
    const double factoring =
        solver->factors->plan.seconds + cols * solver->factors->plan.solve_seconds;
    const bool iterates_next = iterates_first ? c->is_too_slow && c->needed < factoring
                                              : factoring > fmax(QUICK, USUAL_ITERATIONS * c->step);
    if (iterates_next && ((status = iterate_briefly(c, factoring)) || has_ended(c)))
        return status;
    return factor_or_iterate(c);
}

static bool may_factor(const tegula_solver *solver)
{
    const struct krylov_options *o = &solver->solver.options;
    return solver->sparse && !solver->sparse->epoch &&
           solver->sparse->entries < MOST_FACTORED_ENTRIES && o->method == AUTO_METHOD &&
           o->preconditioner == AUTO_PRECONDITIONER && !o->has_own_limit && !o->observer.see;
}

int tegula_solver_solve(tegula_solver *solver, tegula_matrix *B, tegula_matrix *X)
{
    struct choice c = {solver, B, .X = X};
    if (!solver)
        return run_solver(solver, B, X, NULL);
    c.callers = solver->solver.options;
    *solver->no_factors = '\0';
    const bool is_direct = c.callers.method == DIRECT, chooses = may_factor(solver) && B && X &&
                                                                 !B->view.storage->epoch &&
                                                                 !X->view.storage->epoch;
    int status = is_direct || chooses ? run_solver(solver, B, X, NULL) : 0;
    if (is_direct && !status)
        status = analyse_once(solver);
    if (!status)
        status = is_direct ? solve_by_factors(&c) : chooses ? choose(&c) : iterate(&c, c.callers);
    if (!(solver->has_solved = status == 0) || !c.failed)
        return status;
    char reason[MESSAGE_SIZE];
    describe_reason(solver, reason, sizeof reason);
    return set_error((int)min64(c.failed, INT32_MAX),
                     "right-hand side %" PRId64
                     " is not solved, with a residual of %.2g after %" PRId64 " iterations: %s",
                     c.failed, solver->report.residual, solver->report.iterations, reason);
}
