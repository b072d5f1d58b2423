#include "api/solver_run.h"

#include "api/sparse.h"
#include "scheduler/base/settings.h"

static void call_operator(struct call *call, tegula_solver *solver)
{
    struct linear_operator *a = &solver->solver.a;
    const struct krylov_options *o = &solver->solver.options;
    const double facts[] = {o->method,
                            o->preconditioner,
                            o->on_left,
                            o->tolerance,
                            (double)o->max_iterations,
                            o->has_own_limit,
                            o->s,
                            o->restart,
                            o->jacobi_block,
                            solver->solver.is_examined,
                            o->observer.see != NULL};
    call_sign(call, facts, sizeof facts);
    call->request.needs_workers =
        a->functions.cpu || o->preconditioner == CALLBACK_PRECONDITIONER || o->observer.see;
    call->precision = a->precision;
    call->has_precision = true;
    if (solver->sparse)
        call_sparse(call, solver->sparse);
    else if (solver->dense)
        a->dense = call_matrix(call, 1, "A", solver->dense, READ);
    else if (a->functions.cuda || setting(SETTING_TILE) != AUTOMATIC)
        call->request.tiles.executor = STARPU;
    call->iterates = !solver->dense;
}

/* Returns the first column that failed, counted from 1; or 0. */
static int64_t solve_columns(struct graph *graph, tegula_solver *solver, struct view b,
                             struct view x)
{
    struct krylov_report *all = &solver->report;
    int64_t failed = 0;
    *all = (struct krylov_report){.verdict = CONVERGED};
    for (int64_t j = 0; j < b.cols && !is_abandoned(graph); j++) {
        struct krylov_report r = krylov_solve(graph, &solver->solver, cols_at(b, span(j, j + 1)),
                                              cols_at(x, span(j, j + 1)));
        const bool stopped = r.verdict == STOPPED,
                   speaks = !failed && (r.verdict != CONVERGED || r.iterations >= all->iterations);
        failed = failed || r.verdict == CONVERGED ? failed : j + 1;
        all->iterations = r.iterations = max64(r.iterations, all->iterations);
        all->residual = r.residual =
            r.residual < all->residual || isnan(all->residual) ? all->residual : r.residual;
        *all = speaks ? r : *all;
        if (stopped)
            break;
    }
    return failed;
}

int run_solver(tegula_solver *solver, tegula_matrix *B, tegula_matrix *X, int64_t *failed)
{
    struct call call;
    call_open(&call, NULL, "solver_solve");
    call_require(&call, solver, 1, "solver is NULL");
    if (solver)
        call_operator(&call, solver);
    const struct view b = call_matrix(&call, 2, "B", B, READ);
    check_shape(&call, 2, "B", b, solver ? solver->solver.a.order : 0, b.cols);
    const struct view x = call_matrix(&call, 3, "X", X, READ_WRITE);
    check_shape(&call, 3, "X", x, b.rows, b.cols);
    if (!failed) {
        call_check_overlap(&call);
    } else if (call_start(&call) && solver) {
        if (solver->sparse)
            solver->solver.a.sparse = sparse_operand_for(&call, solver->sparse);
        *failed = solve_columns(&call.graph, solver, b, x);
    }
    return call_close(&call);
}
