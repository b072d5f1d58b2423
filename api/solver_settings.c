#include "api/solver_settings.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond these, the small matrices of IDR and GMRES would be too large. */
enum { LARGEST_S = 4096, LARGEST_RESTART = 32768 };

/* No solve gets so far, so a higher limit counts as this. */
static const double MOST_ITERATIONS = 0x1p53;

enum key {
    METHOD,
    PRECONDITIONER,
    SIDE,
    TOLERANCE,
    MAX_ITERATIONS,
    S,
    RESTART,
    BLOCK_SIZE,
    SOLVER_SETTINGS,
    ITERATIONS = SOLVER_SETTINGS,
    RESIDUAL,
    REASON,
    USED_METHOD,
    USED_PRECONDITIONER,
    USED_FACTORS,
    FACTOR_ENTRIES,
    KEYS
};

static const char *const keys[] = {"method",
                                   "preconditioner",
                                   "side",
                                   "tolerance",
                                   "max_iterations",
                                   "s",
                                   "restart",
                                   "block_size",
                                   "iterations",
                                   "residual",
                                   "reason",
                                   "used_method",
                                   "used_preconditioner",
                                   "used_factors",
                                   "factor_entries"};
static const char *const method_names[] = {"auto", "cg",    "minres", "bicgstab",
                                           "idr",  "gmres", "direct"};
static const char *const preconditioner_names[] = {"auto", "none", "jacobi",  "block-jacobi",
                                                   "ilu0", "ic0",  "callback"};
static const char *const sides[] = {"right", "left"};

/* Returns -1 after failing the call. NULL is the first. */
static int choose(struct call *call, int position, const char *what, const char *text,
                  const char *const names[], int count)
{
    char list[256] = "";
    for (int k = 0; k < count; k++) {
        if (!text || strcasecmp(text, names[k]) == 0)
            return k;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", k ? ", " : "", names[k]);
    }
    call_require(call, false, position, "%s is \"%.40s\", but must be one of: %s", what, text,
                 list);
    return -1;
}

static bool read_count(struct call *call, int position, const char *key, const char *text,
                       int64_t least, int64_t most, int64_t *count)
{
    char *end = NULL;
    double value = text ? strtod(text, &end) : (double)*count;
    value = value > MOST_ITERATIONS ? MOST_ITERATIONS : value;
    const bool fits = (!text || (end > text && !*end)) && value >= (double)least &&
                      value <= (double)most && value == floor(value);
    *count = fits ? (int64_t)value : 0;
    return call_require(call, fits, position,
                        "%s is \"%.40s\", but must be a whole number from %" PRId64 " to %" PRId64,
                        key, text ? text : "", least, most);
}

static void set_method(struct call *call, int position, tegula_solver *solver, const char *text)
{
    const int kind = choose(call, position, "method", text, method_names, METHOD_KINDS);
    if (call_require(call, kind != DIRECT || (solver->sparse && !solver->sparse->epoch), position,
                     "the method direct needs a sparse matrix that is not distributed"))
        solver->solver.options.method = (enum method_kind)kind;
}

static void set_tolerance(struct call *call, int position, tegula_solver *solver, const char *text)
{
    struct krylov_solver *s = &solver->solver;
    char *end = NULL;
    const double value = text ? strtod(text, &end) : is_single(s->a.precision) ? 1e-5 : 1e-8;
    if (!call_require(call, !text || (end > text && !*end && value >= 0 && value < INFINITY),
                      position, "tolerance is \"%.40s\", but must be a number from 0",
                      text ? text : ""))
        return;
    s->options.tolerance = value;
    solver->has_own_tolerance = text;
}

static void set_limit(struct call *call, int position, struct krylov_solver *s, const char *text)
{
    int64_t count = max64(10000, 10 * s->a.order);
    if (!read_count(call, position, keys[MAX_ITERATIONS], text, 0, (int64_t)MOST_ITERATIONS,
                    &count))
        return;
    s->options.max_iterations = count;
    s->options.has_own_limit = text;
}

static void set_preconditioner(struct call *call, int position, tegula_solver *solver,
                               const char *text)
{
    struct krylov_options *o = &solver->solver.options;
    const int kind = choose(call, position, "preconditioner", text, preconditioner_names,
                            CALLBACK_PRECONDITIONER + (o->solve.cpu != NULL));
    const bool needs_entries = kind >= JACOBI && kind < CALLBACK_PRECONDITIONER;
    if (call_require(call, !needs_entries || solver->sparse || (kind == JACOBI && solver->dense),
                     position, "the preconditioner %s needs a %smatrix", text ? text : "",
                     kind == JACOBI ? "" : "sparse "))
        o->preconditioner = (enum preconditioner_kind)kind;
}

/* More than the order would change nothing, and so is allowed. */
static void set_size(struct call *call, int position, struct krylov_solver *s, enum key key,
                     const char *text)
{
    int64_t size = key == S ? 4 : key == RESTART ? 30 : 6;
    const int64_t largest = key == S ? LARGEST_S : LARGEST_RESTART;
    if (!read_count(call, position, keys[key], text, 1,
                    key == BLOCK_SIZE      ? LARGEST_JACOBI_BLOCK
                    : s->a.order > largest ? largest
                                           : INT32_MAX,
                    &size))
        return;
    *(key == S         ? &s->options.s
      : key == RESTART ? &s->options.restart
                       : &s->options.jacobi_block) = (int)size;
    if (key == BLOCK_SIZE)
        preconditioner_destroy(&s->preconditioners[BLOCK_JACOBI]);
}

static void set(struct call *call, int position, tegula_solver *solver, enum key key,
                const char *text)
{
    struct krylov_options *o = &solver->solver.options;
    int choice = 0;
    if (key == METHOD)
        set_method(call, position, solver, text);
    else if (key == SIDE && (choice = choose(call, position, "side", text, sides, 2)) >= 0)
        o->on_left = choice;
    else if (key == PRECONDITIONER)
        set_preconditioner(call, position, solver, text);
    else if (key == TOLERANCE)
        set_tolerance(call, position, solver, text);
    else if (key == MAX_ITERATIONS)
        set_limit(call, position, &solver->solver, text);
    else if (key >= S)
        set_size(call, position, &solver->solver, key, text);
}

/* Numbers have a decimal point, whatever the caller's locale. */
static locale_t enter_plain_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

static void leave_plain_locale(locale_t callers)
{
    freelocale(uselocale(callers));
}

void solver_set(struct call *call, int position, tegula_solver *solver, const char *key,
                const char *value)
{
    const int found = choose(call, position, "key", key, keys, SOLVER_SETTINGS);
    locale_t callers = enter_plain_locale();
    if (found >= 0)
        set(call, position + 1, solver, (enum key)found, value);
    leave_plain_locale(callers);
}

void solver_set_defaults(tegula_solver *solver)
{
    struct call none = {0};
    for (enum key key = METHOD; key < SOLVER_SETTINGS; key++)
        set(&none, 0, solver, key, NULL);
}

int tegula_solver_set(tegula_solver *solver, const char *key, const char *value)
{
    struct call call;
    call_open(&call, NULL, "solver_set");
    call_require(&call, solver, 1, "solver is NULL");
    if (call_require(&call, key, 2, "key is NULL") && solver)
        solver_set(&call, 2, solver, key, value);
    return call_close(&call);
}

void describe_reason(const tegula_solver *solver, char *text, size_t size)
{
    const struct krylov_report *r = &solver->report;
    static const char *const reasons[] = {
        [UNFINISHED] = "iteration limit",
        [CONVERGED] = "converged",
        [BREAKDOWN] = "breakdown: the method would divide by zero, as it may for a singular matrix",
        [INDEFINITE] = "indefinite matrix: CG needs a definite one, and not singular",
        [INDEFINITE_PRECONDITIONER] =
            "indefinite preconditioner: CG and MINRES need a definite one",
        [DIVERGENCE] = "divergence: the residual grew beyond repair",
        [NOT_A_NUMBER] = "NaN or Inf in A, b, the guess or the preconditioner, or an overflow",
        [STAGNATION] = "stagnation: the residual no longer falls",
        [STOPPED] = "stopped by the progress function",
        [NOT_HERMITIAN] =
            "unsymmetric matrix: CG, MINRES and IC(0) need a symmetric or Hermitian one"};
    const enum preconditioner_kind kind = r->how.preconditioner;
    if (*solver->no_factors && r->verdict != STOPPED && r->verdict != NOT_A_NUMBER)
        snprintf(text, size, "%s%s",
                 r->verdict == CONVERGED ? "converged; " : "no factors: ", solver->no_factors);
    else if (r->verdict == NO_PRECONDITIONER)
        snprintf(text, size, "no pivot for %s in row %" PRId64 ", counted from 1: %s",
                 preconditioner_names[kind], r->bad_row,
                 kind == BLOCK_JACOBI ? "its block is singular"
                 : kind == IC0        ? "its diagonal entry is zero, missing or of the other sign"
                 : kind == ILU0       ? "its diagonal entry is missing, or is or becomes zero"
                                      : "its diagonal entry is zero or missing");
    else if (r->shift > 0)
        snprintf(text, size, "%s; IC(0) needed a shift of %.2g times the diagonal",
                 reasons[r->verdict], r->shift);
    else
        snprintf(text, size, "%s", reasons[r->verdict]);
}

/* With the fewest digits that bring it back. */
static void print_number(char *text, size_t size, double value)
{
    for (int digits = 15; digits <= 17 && snprintf(text, size, "%.*g", digits, value) > 0 &&
                          strtod(text, NULL) != value;)
        digits++;
}

static void get(const tegula_solver *solver, enum key key, char *text, size_t size)
{
    const struct krylov_options *o = &solver->solver.options;
    const struct krylov_report *r = &solver->report;
    const bool iterated = r->how.method != AUTO_METHOD;
    tegula_factors_report factors = {0};
    if (r->how.method == DIRECT && solver->factors)
        tegula_factors_describe(solver->factors, &factors);
    const char *const words[KEYS] = {
        [USED_FACTORS] = factors.method == TEGULA_BY_CHOLESKY ? "cholesky"
                         : factors.method == TEGULA_BY_LDL    ? "ldl"
                         : factors.method                     ? "lu"
                                                              : "none",
        [METHOD] = method_names[o->method],
        [PRECONDITIONER] = preconditioner_names[o->preconditioner],
        [SIDE] = sides[o->on_left],
        [USED_METHOD] = method_names[iterated ? r->how.method : o->method],
        [USED_PRECONDITIONER] =
            preconditioner_names[iterated ? r->how.preconditioner : UNPRECONDITIONED]};
    const double numbers[KEYS] = {[TOLERANCE] = o->tolerance,
                                  [MAX_ITERATIONS] = (double)o->max_iterations,
                                  [S] = o->s,
                                  [RESTART] = o->restart,
                                  [BLOCK_SIZE] = o->jacobi_block,
                                  [ITERATIONS] = (double)r->iterations,
                                  [RESIDUAL] = r->residual,
                                  [FACTOR_ENTRIES] = (double)factors.entries};
    if (key == REASON && solver->has_solved)
        describe_reason(solver, text, size);
    else if (key == REASON || words[key])
        snprintf(text, size, "%s", key == REASON ? "not solved" : words[key]);
    else
        print_number(text, size, numbers[key]);
}

int tegula_solver_get(const tegula_solver *solver, const char *key, char *value, size_t size)
{
    struct call call;
    char text[MESSAGE_SIZE] = "";
    call_open(&call, NULL, "solver_get");
    call_require(&call, solver, 1, "solver is NULL");
    const int found =
        call_require(&call, key, 2, "key is NULL") ? choose(&call, 2, "key", key, keys, KEYS) : -1;
    locale_t callers = enter_plain_locale();
    if (solver && found >= 0)
        get(solver, (enum key)found, text, sizeof text);
    leave_plain_locale(callers);
    call_require(&call, value, 3, "value is NULL");
    if (call_require(&call, size > strlen(text), 4, "size is %zu, but the value needs %zu", size,
                     strlen(text) + 1) &&
        value)
        memcpy(value, text, strlen(text) + 1);
    return call_close(&call);
}
