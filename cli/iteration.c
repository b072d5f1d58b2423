#include "cli/iteration.h"

#include "cli/convergence.h"
#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/sparse_copy.h"
#include "cli/working_copy.h"

#include <stdlib.h>
#include <string.h>

static const char *const keys[] = {"preconditioner", "tolerance", "max_iterations"};

static int apply_options(tegula_solver *solver, const struct iteration_options *o)
{
    const char *const values[] = {o->preconditioner, o->tolerance, o->max_iterations};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        if (tegula_solver_set(solver, keys[k], values[k])) {
            const char *cause = strstr(tegula_last_error(), " is \"");
            return complain(BAD_INPUT, "--%s%s", k == 2 ? "max-iterations" : keys[k],
                            cause ? cause : " is bad");
        }
    }
    return SUCCESS;
}

static int unused_operator(int64_t n, const void *x, void *y, void *user)
{
    (void)n, (void)x, (void)y, (void)user;
    return 1;
}

int check_iteration_options(const struct iteration_options *o)
{
    static const char *const preconditioners[] = {"auto", "none", "jacobi", "block-jacobi",
                                                  "ilu0", "ic0",  NULL};
    tegula_solver *solver = NULL;
    int status = o->preconditioner ? parse_choice("--preconditioner", o->preconditioner,
                                                  preconditioners, &(int){0})
                                   : SUCCESS;
    if (status || (status = complain_of_library(tegula_solver_create_operator(
                       &solver, TEGULA_DOUBLE, 1, unused_operator, NULL, NULL, NULL))))
        return status;
    status =
        apply_options(solver, &(struct iteration_options){NULL, o->tolerance, o->max_iterations});
    tegula_solver_destroy(solver);
    return status;
}

static double dense_bytes(const struct sparse *a)
{
    return (double)a->rows * (double)a->cols * sparse_parts(a) * sizeof(double);
}

/* The command keeps A beside the copy that it factors. */
bool dense_solve_fits(const struct sparse *header)
{
    return 2.1 * dense_bytes(header) <= available_memory();
}

static bool is_small_or_full(const struct sparse *header)
{
    enum { ALWAYS_QUICK = 4096, DENSE_PART = 8 };
    const double n = (double)header->rows;
    return n <= ALWAYS_QUICK || (double)header->count > n * n / DENSE_PART;
}

bool dense_solve_is_slow(const struct sparse *header)
{
    enum { LONGEST_SECONDS = 15 };
    const double bytes_per_second = 1e9; /* of the command's own passes */
    tegula_plan plan;
    if (header->rows != header->cols)
        return false;
    if (!dense_solve_fits(header))
        return true;
    if (is_small_or_full(header) || tegula_estimate("solve", header->is_complex ? 'Z' : 'D',
                                                    header->rows, header->cols, 1, NULL, &plan))
        return false;
    return plan.seconds / ranks_count() + 2 * dense_bytes(header) / bytes_per_second >
           LONGEST_SECONDS;
}

/* Several ranks have no sparse factors. */
bool is_better_sparse(const struct sparse *header)
{
    return dense_solve_is_slow(header) ||
           (header->rows == header->cols && !is_small_or_full(header) && ranks_count() == 1);
}

static double number_of(const tegula_solver *solver, const char *key)
{
    char text[32] = "";
    tegula_solver_get(solver, key, text, sizeof text);
    return strtod(text, NULL);
}

/* Roughly, and without the preconditioner. */
static double flops_per_iteration(const struct sparse *a, const char *method)
{
    const bool twice = strcmp(method, "bicgstab") == 0;
    const double per_row = strcmp(method, "cg") == 0                ? 10
                           : twice || strcmp(method, "minres") == 0 ? 22
                           : strcmp(method, "idr") == 0             ? 50
                                                                    : 128;
    return ((twice ? 4 : 2) * (double)a->count + per_row * (double)a->rows) *
           (a->is_complex ? 4 : 1);
}

static void note_results(const tegula_solver *solver, const struct system *s, struct iteration *r)
{
    tegula_solver_get(solver, "used_method", r->method, sizeof r->method);
    tegula_solver_get(solver, "used_preconditioner", r->preconditioner, sizeof r->preconditioner);
    tegula_solver_get(solver, "reason", r->reason, sizeof r->reason);
    tegula_solver_get(solver, "used_factors", r->factors, sizeof r->factors);
    r->factor_entries = (int64_t)number_of(solver, "factor_entries");
    r->iterations = (int64_t)number_of(solver, "iterations");
    r->tolerance = number_of(solver, "tolerance");
    r->residual = number_of(solver, "residual");
    r->effort.flops +=
        flops_per_iteration(&s->sparse, r->method) * (double)r->iterations * (double)s->b.cols;
}

static int hear(int64_t iteration, double residual, void *history)
{
    show_iteration(iteration, residual);
    convergence_add(history, residual);
    return 0;
}

static int run(tegula_solver *solver, struct system *s, struct working_copy *b,
               struct working_copy *x, struct iteration *result)
{
    struct convergence history = {0};
    int status = copy_wrap(b, s->grid, NULL);
    if (status || (status = copy_wrap(x, s->grid, b->matrix)))
        return complain_of_library(status);
    if (ranks_mine() == 0)
        tegula_solver_set_progress(solver, hear, &history);
    int64_t before = 0, after = 0;
    tegula_statistic("sparse_flops", &before);
    show_activity("solving");
    effort_begin(&result->effort);
    const int outcome = tegula_solver_solve(solver, b->matrix, x->matrix);
    status = complain_of_library(outcome < 0 ? outcome : copy_bring_back(x));
    effort_end(&result->effort);
    tegula_statistic("sparse_flops", &after);
    result->effort.flops = (double)(after - before);
    note_results(solver, s, result);
    if (!status && ranks_mine() == 0) {
        copy_out(x, NULL, &s->x);
        status = history.iterations > 0 ? convergence_plot(&history, result->tolerance) : SUCCESS;
    }
    return status ? status : outcome > 0 ? NUMERICAL_FAILURE : SUCCESS;
}

int iterate(struct system *s, enum method method, const struct iteration_options *options,
            struct iteration *result)
{
    struct working_copy b = {s->b.rows, s->b.cols, s->single, .is_complex = s->b.is_complex}, x = b;
    struct problem problem = {0};
    tegula_sparse *a = NULL;
    tegula_solver *solver = NULL;
    *result = (struct iteration){0};
    show_activity("preparing");
    if (ranks_mine() == 0 && make_solution(s, &problem) && copy_or_borrow(&b, &s->b, &problem))
        copy_or_borrow(&x, &s->x, &problem);
    int status =
        (int)ranks_largest(problem.status ? complain(problem.status, "%s", problem.text) : SUCCESS);
    if (!status && !(status = copy_sparse(&s->sparse, s->single, &a)) &&
        !(status = complain_of_library(tegula_solver_create(&solver, a, method_names[method]))) &&
        !(status = apply_options(solver, options)))
        status = run(solver, s, &b, &x, result);
    copy_discard(&b);
    copy_discard(&x);
    tegula_solver_destroy(solver);
    tegula_sparse_destroy(a);
    return status;
}
