#include "algorithms/krylov/solver.h"

#include "algorithms/scalars.h"
#include "algorithms/vectors.h"

/* Attempts of one kind, in the order of their promise. */
struct agenda {
    int count;
    struct attempt attempts[6];
};

/* Scales A, and compares y^H A x with (A y)^H x for two random vectors. That serves every kind of
 * operator, on any number of ranks. */
static void examine(struct krylov_solver *solver, struct system *s)
{
    enum { X = SOLUTION, Y = R, PRODUCT = E };
    struct passes *p = &s->passes;
    struct linear_operator *a = &solver->a;
    const double root = sqrt((double)a->order);
    assign_random(p, X, 1);
    assign_random(p, Y, 2);
    if (!a->sparse.matrix) {
        multiply(s, 1, X, PRODUCT);
        a->factor = scale_for(a->precision, fetch_norm(p, PRODUCT) / root);
    }
    multiply(s, a->factor, X, PRODUCT);
    square(p);
    dot(p, Y, 1);
    multiply(s, a->factor, Y, PRODUCT);
    dot(p, X, 1);
    const struct number *sums = fetch_sums(p);
    solver->is_examined = sums && a->sparse.matrix;
    solver->is_hermitian = sums && hypot(sums[1].re - sums[2].re, sums[1].im + sums[2].im) <=
                                       sqrt(p->step.epsilon * sums[0].re) / 4;
}

/* Finds the norms, and returns whether there is anything to iterate for. */
static bool survey(struct krylov_solver *solver, struct krylov_problem *problem)
{
    const struct scope scope = scope_open(problem->graph);
    struct system s = {.kind = UNPRECONDITIONED};
    if (passes_open(&s.passes, problem->graph, &solver->a, E + 1, 1)) {
        system_prepare(&s);
        copy_in(&s.passes, problem->b, R);
        problem->b_norm = fetch_norm(&s.passes, R);
    }
    if (problem->b_norm == 0) {
        laset(problem->graph, GENERAL, 0, 0, problem->x);
        problem->residual = 0;
    } else if (problem->b_norm < INFINITY) {
        problem->residual = find_residual(&s, problem, true) / problem->b_norm;
    }
    const bool iterates = problem->residual > solver->options.tolerance &&
                          problem->residual < INFINITY && solver->options.max_iterations > 0;
    if (iterates && !solver->is_examined)
        examine(solver, &s);
    scope_close(problem->graph, scope);
    return iterates;
}

/* The first zero on a dense matrix's diagonal, counted from 1; or 0. */
static int64_t zero_on_diagonal(struct graph *graph, struct view a)
{
    const struct scope scope = scope_open(graph);
    const struct view d = workspace_along(graph, precision_of(a), rows_of(a)),
                      row = scalar_workspace(graph, INTEGER64);
    double complex place = 0, inverse = 0;
    get_diagonal(graph, a, d);
    apply(graph, ENTRY_RECIPROCAL, NO_INPUT, d);
    argmax(graph, d, row, scalar_workspace(graph, INTEGER64));
    const int64_t i = fetch(graph, row, &place) ? (int64_t)creal(place) : 0;
    fetch(graph, rows_at(d, span(i, i + 1)), &inverse);
    scope_close(graph, scope);
    return cabs(inverse) < INFINITY ? 0 : i + 1;
}

/* NULL if the call has failed. Where there is nothing to make, only its bad row counts. */
static const struct preconditioner *
preconditioner_for(struct graph *graph, struct krylov_solver *solver, enum preconditioner_kind kind)
{
    struct preconditioner *m = &solver->preconditioners[kind];
    const struct linear_operator *a = &solver->a;
    if (kind == JACOBI && a->dense.storage)
        m->bad_row = zero_on_diagonal(graph, a->dense);
    else if (kind != UNPRECONDITIONED && kind != CALLBACK_PRECONDITIONER && !m->blocks)
        graph_agree(graph, preconditioner_create(m, kind, a->sparse.matrix, a->factor,
                                                 solver->options.jacobi_block, &graph->context));
    return is_abandoned(graph) ? NULL : m;
}

static void add(struct agenda *agenda, enum method_kind method, enum preconditioner_kind kind)
{
    agenda->attempts[agenda->count++] = (struct attempt){method, kind, false};
}

static void make_brief_agendas(const struct krylov_solver *solver, enum preconditioner_kind cheap,
                               enum preconditioner_kind last, struct agenda agendas[2])
{
    const bool is_auto = solver->options.method == AUTO_METHOD;
    add(&agendas[0], !is_auto ? MINRES : solver->is_hermitian ? CG : BICGSTAB, cheap);
    if (!is_auto && cheap != last)
        add(&agendas[1], MINRES, last);
}

/* Jacobi costs next to nothing, and so wins on time unless it stalls. Then come the incomplete
 * factorizations, which may well be worse than none. The first agenda is CG's. */
static void make_agendas(const struct krylov_solver *solver, enum preconditioner_kind cheap,
                         struct agenda agendas[2])
{
    const struct krylov_options *o = &solver->options;
    const bool is_auto = o->method == AUTO_METHOD,
               chooses = o->preconditioner == AUTO_PRECONDITIONER,
               factors = chooses && solver->a.sparse.matrix;
    const enum preconditioner_kind last = chooses ? UNPRECONDITIONED : cheap;
    const enum method_kind method = is_auto ? IDR : o->method;
    if (o->method == MINRES || o->is_brief) {
        make_brief_agendas(solver, cheap, last, agendas);
        return;
    }
    if (o->method == CG || (is_auto && solver->is_hermitian)) {
        add(&agendas[0], CG, cheap);
        if (factors)
            add(&agendas[0], CG, IC0);
        if (o->method == CG)
            return;
        add(&agendas[1], MINRES, last);
    }
    if (is_auto || cheap != last || factors)
        add(&agendas[1], is_auto ? BICGSTAB : method, cheap);
    if (factors)
        add(&agendas[1], method, ILU0);
    if (is_auto || cheap != last || !factors)
        add(&agendas[1], method, last);
    if (is_auto && factors)
        add(&agendas[1], GMRES, ILU0);
    if (is_auto)
        add(&agendas[1], GMRES, cheap);
}

/* A method that the caller names is tried on any matrix. If it fails, the matrix is to blame. */
static struct krylov_report try_one(struct krylov_solver *solver, struct krylov_problem *problem,
                                    struct attempt how)
{
    const struct preconditioner *m = preconditioner_for(problem->graph, solver, how.preconditioner);
    struct krylov_report report = {!m           ? STOPPED
                                   : m->bad_row ? NO_PRECONDITIONER
                                                : attempt(problem, how, m),
                                   how, .bad_row = m ? m->bad_row : 0, .shift = m ? m->shift : 0};
    if (report.verdict == INDEFINITE_PRECONDITIONER && how.method == CG &&
        how.preconditioner != ILU0 && how.preconditioner != CALLBACK_PRECONDITIONER)
        report.verdict = INDEFINITE; /* or those would be definite */
    if ((is_for_hermitian(how.method) || how.preconditioner == IC0) && !solver->is_hermitian &&
        report.verdict > CONVERGED && report.verdict < STOPPED)
        report.verdict = NOT_HERMITIAN;
    return report;
}

static enum preconditioner_kind cheap_preconditioner(struct graph *graph,
                                                     struct krylov_solver *solver)
{
    if (solver->options.preconditioner != AUTO_PRECONDITIONER)
        return solver->options.preconditioner;
    const struct preconditioner *m =
        solver->a.functions.cpu ? NULL : preconditioner_for(graph, solver, JACOBI);
    return m && !m->bad_row && !m->is_scalar ? JACOBI : UNPRECONDITIONED;
}

/* Each attempt is first left as soon as it stalls. If none converges, those come again, with
 * patience. After several failures, the reason is that of the attempt that got furthest. Returns
 * whether the solve has ended. */
static bool follow_agenda(struct krylov_solver *solver, struct krylov_problem *problem,
                          struct agenda agenda, struct krylov_report *report)
{
    for (int round = 0; round < 2; round++) {
        const struct agenda now = agenda;
        agenda.count = 0;
        for (int k = 0; k < now.count; k++) {
            struct attempt how = now.attempts[k];
            const double before = problem->residual;
            how.is_patient = round > 0 || now.count == 1;
            const struct krylov_report next = try_one(solver, problem, how);
            const bool ends = next.verdict == CONVERGED || next.verdict == STOPPED ||
                              (next.verdict == UNFINISHED && solver->options.has_own_limit);
            if (report->how.method == AUTO_METHOD || ends || 2 * problem->residual < before)
                *report = next;
            if (ends || next.verdict == INDEFINITE)
                return ends;
            if (!how.is_patient && (next.verdict == STAGNATION || next.verdict == NOT_HERMITIAN))
                add(&agenda, how.method, how.preconditioner);
        }
    }
    return false;
}

static struct krylov_report try_in_turn(struct krylov_solver *solver,
                                        struct krylov_problem *problem)
{
    struct agenda agendas[2] = {0};
    struct krylov_report report = {0};
    make_agendas(solver, cheap_preconditioner(problem->graph, solver), agendas);
    problem->is_hermitian = solver->is_hermitian;
    if (!follow_agenda(solver, problem, agendas[0], &report))
        follow_agenda(solver, problem, agendas[1], &report);
    return report;
}

struct krylov_report krylov_solve(struct graph *graph, struct krylov_solver *solver, struct view b,
                                  struct view x)
{
    struct krylov_problem problem = {graph, &solver->a, &solver->options, b,
                                     x,     NAN,        .residual = NAN};
    if (b.rows == 0)
        return (struct krylov_report){.verdict = CONVERGED};
    struct krylov_report report = {0};
    if (survey(solver, &problem))
        report = try_in_turn(solver, &problem);
    else
        report.verdict = problem.residual <= solver->options.tolerance ? CONVERGED
                         : problem.residual < INFINITY                 ? UNFINISHED
                                                                       : NOT_A_NUMBER;
    report.iterations = problem.iterations;
    report.residual = problem.residual;
    return report;
}
