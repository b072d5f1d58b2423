/* Making solvers. */
#include "api/solver_settings.h"
#include "api/sparse.h"
#include "scheduler/base/settings.h"

#include <inttypes.h>
#include <stdlib.h>

static void open_solver(struct call *call, const char *name, tegula_solver **solver)
{
    call_open(call, NULL, name);
    if (solver)
        *solver = NULL;
    call_require(call, solver, 1, "solver is NULL");
}

static int close_solver(struct call *call, tegula_solver **solver, tegula_solver made, int position,
                        const char *method)
{
    solver_set_defaults(&made);
    solver_set(call, position - 1, &made, "method", method);
    if (!call->status && (*solver = call_allocate(call, sizeof made))) {
        **solver = made;
        if (made.sparse)
            made.sparse->references++;
    }
    return call_close(call);
}

static void require_square(struct call *call, const void *A, int64_t rows, int64_t cols)
{
    call_require(call, A, 2, "A is NULL");
    call_require(call, rows == cols, 2, "A is %" PRId64 " x %" PRId64 ", but must be square", rows,
                 cols);
}

int tegula_solver_create(tegula_solver **solver, tegula_sparse *A, const char *method)
{
    struct call call;
    tegula_solver made = {.sparse = A ? A->matrix : NULL};
    open_solver(&call, "solver_create", solver);
    require_square(&call, A, tegula_sparse_rows(A), tegula_sparse_cols(A));
    if (A)
        made.solver.a =
            (struct linear_operator){A->matrix->precision, A->matrix->rows,
                                     .factor = scale_for(A->matrix->precision, A->matrix->largest)};
    return close_solver(&call, solver, made, 3, method);
}

int tegula_solver_create_dense(tegula_solver **solver, tegula_matrix *A, const char *method)
{
    struct call call;
    tegula_solver made = {.dense = A};
    open_solver(&call, "solver_create_dense", solver);
    require_square(&call, A, tegula_matrix_rows(A), tegula_matrix_cols(A));
    if (A)
        made.solver.a = (struct linear_operator){precision_of(A->view), .order = A->view.rows};
    return close_solver(&call, solver, made, 3, method);
}

int tegula_solver_create_operator(tegula_solver **solver, tegula_precision precision, int64_t n,
                                  tegula_operator_function *cpu,
                                  tegula_cuda_operator_function *cuda, void *user,
                                  const char *method)
{
    struct call call;
    open_solver(&call, "solver_create_operator", solver);
    const tegula_solver made = {
        .solver.a = {check_precision(&call, 2, precision), n, .functions = {cpu, cuda, user}}};
    check_size(&call, 3, "n", n);
    call_require(&call, cpu, 4, "cpu is NULL");
    return close_solver(&call, solver, call.status ? (tegula_solver){0} : made, 7, method);
}

int tegula_solver_destroy(tegula_solver *solver)
{
    for (int kind = 0; solver && kind < PRECONDITIONER_KINDS; kind++)
        preconditioner_destroy(&solver->solver.preconditioners[kind]);
    if (solver) {
        tegula_factors_destroy(solver->factors);
        sparse_release(solver->sparse);
    }
    free(solver);
    return 0;
}

int tegula_solver_set_preconditioner(tegula_solver *solver, tegula_operator_function *cpu,
                                     tegula_cuda_operator_function *cuda, void *user)
{
    struct call call;
    call_open(&call, NULL, "solver_set_preconditioner");
    call_require(&call, solver, 1, "solver is NULL");
    if (call_require(&call, cpu, 2, "cpu is NULL") && solver) {
        solver->solver.options.solve = (struct operator_functions){cpu, cuda, user};
        solver->solver.options.preconditioner = CALLBACK_PRECONDITIONER;
    }
    return call_close(&call);
}

int tegula_solver_set_progress(tegula_solver *solver, tegula_progress_function *progress,
                               void *user)
{
    struct call call;
    call_open(&call, NULL, "solver_set_progress");
    if (call_require(&call, solver, 1, "solver is NULL") && solver) {
        solver->solver.options.progress = progress;
        solver->solver.options.progress_user = user;
    }
    return call_close(&call);
}

int tegula_solver_set_observer(tegula_solver *solver, tegula_observer_function *observer,
                               void *user)
{
    struct call call;
    call_open(&call, NULL, "solver_set_observer");
    if (call_require(&call, solver, 1, "solver is NULL") && solver)
        solver->solver.options.observer = (struct observer){observer, user};
    return call_close(&call);
}
