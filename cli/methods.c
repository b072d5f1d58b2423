/* Solves a system with the library, on copies in the working precision. */
#include "cli/ranks.h"
#include "cli/system.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <tegula.h>

const char *const method_names[] = {"auto", "cholesky", "lu", "lu-incpiv", "qr", NULL};

/* An array for the library to overwrite, and the matrix around it. */
struct working_copy {
    int64_t rows, cols;
    size_t entry_size;
    void *values;
    tegula_matrix *matrix;
};

struct work {
    const struct system *system;
    struct working_copy a, b;
    tegula_lu *lu;
    double norm; /* of A */
};

static tegula_precision precision_of(const struct system *s)
{
    if (s->a.is_complex)
        return s->single ? TEGULA_COMPLEX_FLOAT : TEGULA_COMPLEX_DOUBLE;
    return s->single ? TEGULA_FLOAT : TEGULA_DOUBLE;
}

static bool copy_in(const struct system *s, const struct dense *from, int64_t rows,
                    const int row_exponents[], const int col_exponents[], struct working_copy *to,
                    struct problem *problem)
{
    const int parts = dense_parts(from);
    *to = (struct working_copy){.rows = rows,
                                .cols = from->cols,
                                .entry_size = parts * (s->single ? sizeof(float) : sizeof(double))};
    to->values = reserve(to->rows, to->cols, to->entry_size, problem);
    for (int64_t j = 0; to->values && j < from->cols; j++) {
        for (int64_t k = 0; k < from->rows * parts; k++) {
            const double x =
                times_power(dense_at(from, 0, j)[k],
                            row_exponents[k / parts] + (col_exponents ? col_exponents[j] : 0));
            if (s->single)
                ((float *)to->values)[j * rows * parts + k] = (float)x;
            else
                ((double *)to->values)[j * rows * parts + k] = x;
        }
    }
    return to->values;
}

static void copy_out(const struct system *s, const struct working_copy *from, const int exponents[],
                     struct dense *to)
{
    const int parts = dense_parts(to);
    for (int64_t j = 0; j < to->cols; j++)
        for (int64_t k = 0, first = j * from->rows * parts; k < to->rows * parts; k++)
            dense_at(to, 0, j)[k] = times_power(s->single ? ((float *)from->values)[first + k]
                                                          : ((double *)from->values)[first + k],
                                                exponents[k / parts]);
}

/* With several ranks the matrix is a distributed copy instead, like `model` if there is one. */
static int wrap(const struct system *s, struct working_copy *c, const tegula_matrix *model)
{
    const int64_t ld = c->rows > 0 ? c->rows : 1;
    if (ranks_count() == 1)
        return tegula_matrix_wrap(&c->matrix, precision_of(s), c->rows, c->cols, 0, 0, c->values,
                                  ld);
    const int status =
        model ? tegula_matrix_create_like(&c->matrix, precision_of(s), c->rows, c->cols, model)
              : ranks_create(&c->matrix, precision_of(s), c->rows, c->cols, s->grid);
    return status ? status : ranks_scatter(c->values, ld, c->matrix);
}

static int bring_back(struct working_copy *c)
{
    return ranks_count() == 1 ? tegula_matrix_acquire(c->matrix, TEGULA_READ)
                              : ranks_gather(c->matrix, c->values, c->rows > 0 ? c->rows : 1);
}

static void discard(struct working_copy *c)
{
    tegula_matrix_destroy(c->matrix);
    unreserve(c->values, c->rows, c->cols, c->entry_size);
}

static double flops_of(enum method method, const struct system *s)
{
    const double m = fmax((double)s->a.rows, (double)s->a.cols),
                 n = fmin((double)s->a.rows, (double)s->a.cols);
    const double factoring =
        method == QR ? 2 * n * n * (m - n / 3) : n * n * n / (method == CHOLESKY ? 3 : 1.5);
    const double solving = (method == QR ? 4 * m - n : 2 * n) * n * (double)s->b.cols;
    return (factoring + solving) * (s->a.is_complex ? 4 : 1);
}

/* These three return the library's status. */
static int solve_by(enum method method, struct work *w)
{
    if (method == CHOLESKY)
        return tegula_posv(NULL, TEGULA_LOWER, w->a.matrix, w->b.matrix);
    if (method == QR)
        return tegula_gels(NULL, TEGULA_NO_TRANS, w->a.matrix, w->b.matrix);
    return (method == LU ? tegula_gesv : tegula_gesv_incpiv)(NULL, w->a.matrix, &w->lu,
                                                             w->b.matrix);
}

static int estimate_rcond(enum method method, const struct work *w, double *rcond)
{
    if (method == CHOLESKY)
        return tegula_pocon(NULL, TEGULA_LOWER, w->a.matrix, w->norm, rcond);
    if (method != QR)
        return tegula_gecon(NULL, TEGULA_ONE_NORM, w->a.matrix, w->lu, w->norm, rcond);
    const bool tall = w->a.rows >= w->a.cols;
    const int64_t order = tall ? w->a.cols : w->a.rows;
    tegula_matrix *triangle = NULL;
    int status = tegula_matrix_view(&triangle, w->a.matrix, 0, 0, order, order);
    if (!status)
        status = tegula_trcon(NULL, TEGULA_ONE_NORM, tall ? TEGULA_UPPER : TEGULA_LOWER,
                              TEGULA_NON_UNIT, triangle, rcond);
    tegula_matrix_destroy(triangle);
    return status;
}

static int run(struct work *w, struct outcome *outcome)
{
    int status = wrap(w->system, &w->a, NULL);
    if (status || (status = wrap(w->system, &w->b, w->a.matrix)) ||
        (status = tegula_lange(NULL, TEGULA_ONE_NORM, w->a.matrix, &w->norm)))
        return status;
    const int64_t cpu_tasks = statistic("cpu_tasks"), gpu_tasks = statistic("gpu_tasks");
    const double start = wall_seconds();
    if ((status = solve_by(outcome->method, w)) || (status = bring_back(&w->b)))
        return status;
    outcome->seconds = wall_seconds() - start;
    outcome->flops = flops_of(outcome->method, w->system);
    outcome->tile = tegula_matrix_tile_cols(w->a.matrix);
    outcome->cpu_tasks = ranks_sum(statistic("cpu_tasks") - cpu_tasks);
    outcome->gpu_tasks = ranks_sum(statistic("gpu_tasks") - gpu_tasks);
    double rcond = 0;
    status = estimate_rcond(outcome->method, w, &rcond);
    outcome->condition = 1 / rcond;
    return status;
}

/* What rank 0 tells the others. They use only the system's sizes. AUTO dismisses them. */
struct order {
    enum method method;
    struct system system;
    int64_t b_rows;
};

void help_to_solve(void)
{
    struct order order;
    for (ranks_share(&order, sizeof order); order.method != AUTO;
         ranks_share(&order, sizeof order)) {
        const struct system *s = &order.system;
        struct work w = {.system = s,
                         .a = {.rows = s->a.rows, .cols = s->a.cols},
                         .b = {.rows = order.b_rows, .cols = s->b.cols}};
        run(&w, &(struct outcome){.method = order.method});
        tegula_lu_destroy(w.lu);
        tegula_matrix_destroy(w.a.matrix);
        tegula_matrix_destroy(w.b.matrix);
    }
}

void dismiss_helpers(void)
{
    ranks_share(&(struct order){.method = AUTO}, sizeof(struct order));
}

/* With `may_fail`, a numerical failure is not complained of. */
static int attempt(struct system *s, bool may_fail, struct outcome *outcome)
{
    struct problem problem = {0};
    struct work w = {.system = s};
    int status = SUCCESS;
    struct scaling scaling;
    if (equilibrate(&s->a, outcome->method, &scaling, &problem) &&
        copy_in(s, &s->a, s->a.rows, scaling.rows, scaling.cols, &w.a, &problem) &&
        copy_in(s, &s->b, scaling.length, scaling.rows, NULL, &w.b, &problem)) {
        ranks_share(&(struct order){outcome->method, *s, w.b.rows}, sizeof(struct order));
        status = run(&w, outcome);
        status = status > 0 && may_fail ? NUMERICAL_FAILURE : complain_of_library(status);
    } else {
        status = complain(problem.status, "%s", problem.text);
    }
    if (status == SUCCESS && w.norm == 0 && w.a.rows > 0 &&
        w.a.cols > 0) /* gels lets this one pass */
        status = complain(NUMERICAL_FAILURE, "the matrix does not have full rank: it is all zeros");
    if (status == SUCCESS && w.b.values)
        copy_out(s, &w.b, scaling.cols, &s->x);
    scaling_free(&scaling);
    tegula_lu_destroy(w.lu);
    discard(&w.a);
    discard(&w.b);
    return status;
}

/* Replaces AUTO, and refuses a method that does not suit the matrix. */
static int settle_method(const struct system *s, enum method *method)
{
    const struct dense *a = &s->a;
    const double epsilon = epsilon_of(s);
    int64_t i = 0, j = 0;
    if (a->rows != a->cols && *method != AUTO && *method != QR)
        return complain(BAD_INPUT,
                        "A is %" PRId64 " x %" PRId64 ", but --method %s needs a square matrix",
                        a->rows, a->cols, method_names[*method]);
    if (*method == AUTO)
        *method = a->rows != a->cols                             ? QR
                  : dense_find_non_hermitian(a, epsilon, &i, &j) ? LU
                                                                 : CHOLESKY;
    else if (*method == CHOLESKY && dense_find_non_hermitian(a, epsilon, &i, &j))
        return complain(BAD_INPUT,
                        "Cholesky needs a symmetric or Hermitian matrix, but entry (%" PRId64
                        ", %" PRId64 ") of A does not mirror entry (%" PRId64 ", %" PRId64 ")",
                        i + 1, j + 1, j + 1, i + 1);
    return SUCCESS;
}

int solve_system(struct system *s, enum method method, struct outcome *outcome)
{
    struct problem problem = {0};
    *outcome = (struct outcome){.method = method};
    s->x = (struct dense){.rows = s->a.cols,
                          .cols = s->b.cols,
                          .is_complex = s->a.is_complex,
                          .is_vector = s->b.is_vector};
    if (settle_method(s, &outcome->method))
        return BAD_INPUT;
    if (!dense_allocate(&s->x, &problem))
        return complain(problem.status, "%s", problem.text);
    const bool can_fall_back = method == AUTO && outcome->method == CHOLESKY;
    int status = attempt(s, can_fall_back, outcome);
    if (status == NUMERICAL_FAILURE && can_fall_back) {
        outcome->method = LU;
        status = attempt(s, false, outcome);
    }
    int64_t i = 0, j = 0;
    if (status == SUCCESS && dense_find_beyond(&s->x, DBL_MAX, &i, &j))
        return complain(
            NUMERICAL_FAILURE,
            "entry (%" PRId64 ", %" PRId64
            ") of the solution overflows: A is singular to working precision, or badly scaled",
            i + 1, j + 1);
    return status;
}
