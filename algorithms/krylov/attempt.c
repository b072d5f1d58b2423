#include "algorithms/krylov/attempt.h"

#include "scheduler/base/process.h"

/* Iterations between two looks at the state, which leave the devices idle for a moment. */
enum { FIRST_LOOK = 6, LATEST_LOOK = 48 };

/* Cycles in a row that may end badly without halving the residual. */
enum { MOST_FAILURES = 3 };

struct run {
    struct krylov_problem *problem;
    struct attempt how;
    struct system system;
    int64_t limit;    /* on the problem's iterations */
    int64_t interval; /* between looks */
    double norm;      /* of the true residual R */
    double unit;      /* by which this cycle's R is multiplied */
    int shown;        /* the observer's column */
    double mark;      /* the residual when it last made progress, and that iteration */
    int64_t marked_at;
};

double find_residual(struct system *s, const struct krylov_problem *problem, bool reloads)
{
    struct passes *p = &s->passes;
    if (reloads)
        copy_in(p, problem->x, SOLUTION);
    if (!(fetch_norm(p, SOLUTION) < INFINITY)) /* which an empty column of A would hide */
        return NAN;
    copy_in(p, problem->b, R);
    multiply(s, -1, SOLUTION, E);
    ASSIGN(p, R, term(1, E), term(1, R));
    return fetch_norm(p, R);
}

/* On a grid, nothing need happen until the iterations have crossed it. CG's error falls even while
 * its residual does not, and what it has learnt is lost when it is left. */
static int64_t patience_of(const struct run *r)
{
    const int64_t n = r->problem->a->order, crossing = max64(1000, 4 * (int64_t)sqrt((double)n));
    const bool is_sure = is_for_hermitian(r->how.method) && r->problem->is_hermitian;
    if (!r->how.is_patient)
        return is_sure ? 4 * crossing : crossing;
    return r->problem->options->has_own_limit ? INT64_MAX : max64(8 * crossing, is_sure ? n : 0);
}

static bool is_progress(const struct run *r, double residual, double earlier)
{
    return residual < earlier * (r->how.is_patient ? 0.99 : 0.5);
}

static bool stagnates(struct run *r, double residual)
{
    if (is_progress(r, residual, r->mark)) {
        r->mark = residual;
        r->marked_at = r->problem->iterations;
    }
    return r->problem->iterations - r->marked_at > patience_of(r);
}

/* Whether CG has been cut short, and so its last iterate has the least error. */
static bool last_is_best(const struct run *r, enum verdict verdict)
{
    return r->how.method == CG && r->problem->is_hermitian &&
           (verdict == UNFINISHED || verdict == STOPPED ||
            (verdict == STAGNATION && !r->how.is_patient));
}

static bool caller_stops(const struct krylov_problem *problem, double residual)
{
    const struct krylov_options *o = problem->options;
    task_body_begin(false);
    const bool stops = o->progress && o->progress(problem->iterations, residual, o->progress_user);
    task_body_end(false);
    return stops;
}

/* Counts the iterations from `first` on that the last look has shown. */
static enum verdict follow(struct run *r, int64_t first)
{
    const struct krylov_state *seen = r->system.passes.seen;
    bool stopped = false, stagnant = false;
    for (int64_t k = first; k < seen->done; k++) {
        const double residual =
            seen->history[k % HISTORY] / seen->start * (r->norm / r->problem->b_norm);
        r->problem->iterations++;
        stopped = stopped || caller_stops(r->problem, residual);
        stagnant = stagnates(r, residual);
    }
    if (!holds_on_all_ranks(r->problem->graph, !stopped))
        return STOPPED;
    return seen->verdict == UNFINISHED && stagnant ? STAGNATION : (enum verdict)seen->verdict;
}

/* Sets a column to the solution with this cycle's correction e. */
static void correct(struct run *r, int column, int e)
{
    struct system *s = &r->system;
    const int correction = s->on_left || s->is_flexible ? e : precondition(s, e, Z);
    ASSIGN(&s->passes, column, term(1, SOLUTION), term(s->passes.a->factor / r->unit, correction));
}

static void show_solution(struct run *r)
{
    if (!r->system.observer)
        return;
    correct(r, r->shown, E);
    show(&r->system, r->shown);
}

/* Returns the column of the best correction, or NOWHERE if the call has failed. */
static int iterate(struct run *r, enum verdict *verdict)
{
    const struct method *method = &methods[r->how.method];
    struct passes *p = &r->system.passes;
    const bool looks_are_cheap = p->graph->plan->fetch_is_free || !p->a->sparse.matrix ||
                                 r->system.kind == CALLBACK_PRECONDITIONER || r->system.observer;
    double earlier = INFINITY, last = 0;
    *verdict = UNFINISHED;
    for (int64_t done = 0; done < p->step.limit && *verdict == UNFINISHED; done = p->seen->done) {
        const int64_t end = min64(done + (looks_are_cheap ? 1 : r->interval), p->step.limit);
        if (done > 0 && !method->is_monotone && 2 * last < fmin(earlier, p->seen->start)) {
            ASSIGN(p, EARLIER_E, term(1, E));
            earlier = last;
        }
        for (p->step.iteration = done; p->step.iteration < end; p->step.iteration++)
            method->iterate(&r->system, p->step.iteration);
        p->step.iteration = -1;
        if (!look(p))
            return NOWHERE;
        *verdict = follow(r, done);
        last = p->seen->history[(p->seen->done + HISTORY - 1) % HISTORY];
        r->interval = min64(2 * r->interval, LATEST_LOOK);
        if (!method->end && p->seen->done > done)
            show_solution(r);
    }
    if (method->end) {
        method->end(&r->system, p->seen->done);
        show_solution(r);
    }
    return earlier < INFINITY && !(last <= earlier) && !last_is_best(r, *verdict) ? EARLIER_E : E;
}

/* The method sees a residual of about unit norm. `margin` is for a recurrence that has been too
 * hopeful. */
static enum verdict run_cycle(struct run *r, int seed, double margin)
{
    const struct krylov_problem *problem = r->problem;
    struct system *s = &r->system;
    struct passes *p = &s->passes;
    const int64_t left = r->limit - problem->iterations;
    enum verdict verdict = UNFINISHED;
    r->unit = scale_for(p->a->precision, r->norm);
    p->step.reduction = margin * problem->options->tolerance * (problem->b_norm / r->norm);
    p->step.limit = r->how.method == GMRES ? min64(left, p->step.size) : left;
    ASSIGN(p, E, (struct term){0});
    ASSIGN(p, R, term(r->unit, R));
    if (s->on_left)
        ASSIGN(p, R, term(1, precondition(s, R, Z)));
    square(p);
    conclude(p, BEGIN, 0);
    methods[r->how.method].begin(s, seed);
    const int e = iterate(r, &verdict);
    if (e == NOWHERE) {
        r->norm = NAN;
        return STOPPED;
    }
    correct(r, SOLUTION, e);
    r->norm = find_residual(s, problem, false);
    return verdict;
}

/* Whether another cycle, from the true residual or with another shadow, may do better. */
static bool can_restart(enum method_kind method, enum verdict verdict)
{
    return verdict <= CONVERGED ||
           ((verdict == BREAKDOWN || verdict == DIVERGENCE) && method != CG);
}

/* In a cycle that began with the norm `start`, when the least residual was `best`. */
static bool has_advanced(struct run *r, enum verdict verdict, double start, double best)
{
    const double least_gain = r->how.is_patient && r->problem->options->has_own_limit ? 0 : 1e-6,
                 residual = r->norm / r->problem->b_norm;
    return verdict == UNFINISHED  ? r->system.on_left || r->norm < start * (1 - least_gain)
           : verdict == CONVERGED ? 2 * residual < best
                                  : is_progress(r, residual, best);
}

static enum verdict run_cycles(struct run *r)
{
    struct krylov_problem *problem = r->problem;
    enum verdict verdict = UNFINISHED;
    r->norm = find_residual(&r->system, problem, true);
    for (int seed = 0, failures = 0; failures < MOST_FAILURES;) {
        const double start = r->norm, best = problem->residual;
        verdict = run_cycle(r, seed, verdict == CONVERGED ? 0.5 : 1);
        const double residual = r->norm / problem->b_norm;
        if (residual < best || (residual < INFINITY && last_is_best(r, verdict))) {
            copy_out(&r->system.passes, SOLUTION, problem->x);
            problem->residual = residual;
        }
        if (problem->residual <= problem->options->tolerance)
            return CONVERGED;
        if (!can_restart(r->how.method, verdict))
            return verdict;
        if (problem->iterations >= r->limit)
            return UNFINISHED;
        failures = has_advanced(r, verdict, start, best) ? 0 : failures + 1;
        seed += verdict > CONVERGED;
        if (!(residual < INFINITY))
            return NOT_A_NUMBER;
        if (verdict > CONVERGED && residual > problem->residual)
            r->norm = find_residual(&r->system, problem, true);
    }
    return verdict <= CONVERGED ? STAGNATION : verdict;
}

enum verdict attempt(struct krylov_problem *problem, struct attempt how,
                     const struct preconditioner *m)
{
    const struct krylov_options *o = problem->options;
    const struct method *method = &methods[how.method];
    const int size = (int)min64(how.method == IDR     ? o->s
                                : how.method == GMRES ? min64(o->restart, o->max_iterations)
                                                      : 1,
                                problem->a->order);
    const int vectors = OWN + method->vectors + method->vectors_per_size * size;
    const bool on_left =
        o->on_left && !is_for_hermitian(how.method) && how.preconditioner != UNPRECONDITIONED;
    const struct scope scope = scope_open(problem->graph);
    struct run r = {problem,
                    how,
                    {.kind = how.preconditioner,
                     .m = m,
                     .solve = o->solve,
                     .observer = o->observer.see ? &o->observer : NULL,
                     .on_left = on_left,
                     .is_flexible = is_for_hermitian(how.method) ||
                                    (how.method == BICGSTAB && !on_left &&
                                     how.preconditioner == CALLBACK_PRECONDITIONER)},
                    o->max_iterations + (o->has_own_limit ? 0 : problem->iterations),
                    FIRST_LOOK,
                    .shown = vectors,
                    .mark = problem->residual,
                    .marked_at = problem->iterations};
    enum verdict verdict = STOPPED;
    if (passes_open(&r.system.passes, problem->graph, problem->a,
                    vectors + (o->observer.see != NULL), size)) {
        system_prepare(&r.system);
        verdict = run_cycles(&r);
    }
    scope_close(problem->graph, scope);
    return verdict;
}
