/* Solves a system with the library, on copies in the working precision. */
#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/system.h"
#include "cli/working_copy.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <tegula.h>

const char *const method_names[] = {"auto",     "cholesky", "lu",     "lu-incpiv", "ldl",
                                    "qr",       "svd",      "direct", "cg",        "minres",
                                    "bicgstab", "idr",      "gmres",  NULL};

struct work {
    const struct system *system;
    struct working_copy a, b;
    bool is_zero; /* A, of a least-squares problem */
    struct dense singular_values;
};

static struct work work_for(const struct system *s, int64_t b_rows)
{
    return (struct work){
        .system = s,
        .a = {s->a.rows, s->a.cols, s->single, .is_complex = s->a.is_complex, .source = s->a},
        .b = {b_rows, s->b.cols, s->single, .is_complex = s->a.is_complex}};
}

static bool is_least_squares(enum method method)
{
    return method == QR || method == SVD;
}

static double flops_of(enum method method, const struct system *s)
{
    const bool is_tall = s->a.rows >= s->a.cols;
    const char *routine = method == CHOLESKY ? "posv"
                          : method == SVD    ? "gelsd"
                          : method == QR     ? "gels"
                          : method == LDL    ? "hesv"
                                             : "gesv";
    tegula_plan plan = {0};
    tegula_estimate(routine, s->a.is_complex ? 'Z' : 'D', is_tall ? s->a.rows : s->a.cols,
                    is_tall ? s->a.cols : s->a.rows, s->b.cols, NULL, &plan);
    return plan.flops;
}

/* Singular values below this part of the largest may be rounding alone. */
static double rank_tolerance(const struct system *s)
{
    return 8 * epsilon_of(s) * sqrt(fmax(1, fmax((double)s->a.rows, (double)s->a.cols)));
}

/* These four return the library's status. The first may turn to QR. */
static int solve_square(struct work *w, struct outcome *outcome)
{
    const int options = TEGULA_EQUILIBRATE | TEGULA_ESTIMATE_RCOND |
                        (outcome->method == LU_INCPIV ? TEGULA_INCREMENTAL_PIVOTING : 0);
    tegula_solve_report report = {0};
    const int status = tegula_solve(
        NULL, outcome->method == CHOLESKY ? TEGULA_POSITIVE_DEFINITE : TEGULA_ANY_MATRIX,
        TEGULA_LOWER, TEGULA_NO_TRANS, options, w->a.matrix, NULL, w->b.matrix, &report);
    outcome->turned_to_qr = report.method == TEGULA_BY_QR;
    if (report.method == TEGULA_BY_SINGLE_LU || report.method == TEGULA_BY_SINGLE_CHOLESKY)
        outcome->refinements = report.refinements;
    outcome->condition = 1 / report.rcond;
    return status;
}

static int solve_by_ldl(struct work *w, struct outcome *outcome)
{
    tegula_matrix *a = w->a.matrix;
    int *pivots = reserve(w->a.rows, 1, sizeof *pivots, &(struct problem){0});
    int64_t *counts = outcome->inertia;
    double norm = 0, rcond = 0;
    int status =
        pivots ? tegula_lanhe(NULL, TEGULA_ONE_NORM, TEGULA_LOWER, a, &norm) : TEGULA_ERROR_MEMORY;
    if (!status && !(status = tegula_hetrf_rook(NULL, TEGULA_LOWER, a, pivots)) &&
        !(status = tegula_hetrs(NULL, TEGULA_LOWER, a, pivots, w->b.matrix)) &&
        !(status = tegula_hecon(NULL, TEGULA_LOWER, a, pivots, norm, &rcond)))
        status =
            tegula_heinertia(NULL, TEGULA_LOWER, a, pivots, &counts[0], &counts[1], &counts[2]);
    unreserve(pivots, w->a.rows, 1, sizeof *pivots);
    outcome->condition = 1 / rcond;
    return status;
}

static int solve_by_svd(struct work *w, struct outcome *outcome)
{
    const double *s = w->singular_values.values;
    const int status = tegula_gelsd(NULL, w->a.matrix, w->b.matrix, w->singular_values.values,
                                    rank_tolerance(w->system), &outcome->rank);
    outcome->condition = !status && outcome->rank > 0 ? s[0] / s[outcome->rank - 1] : 1;
    return status;
}

static int solve_by_qr(struct work *w, struct outcome *outcome)
{
    const bool tall = w->a.rows >= w->a.cols;
    const int64_t order = tall ? w->a.cols : w->a.rows;
    tegula_matrix *triangle = NULL;
    double largest = 0, rcond = 0;
    int status = tegula_lange(NULL, TEGULA_MAX_NORM, w->a.matrix, &largest);
    if (!status && !(status = tegula_gels(NULL, TEGULA_NO_TRANS, w->a.matrix, w->b.matrix)) &&
        !(status = tegula_matrix_view(&triangle, w->a.matrix, 0, 0, order, order)))
        status = tegula_trcon(NULL, TEGULA_ONE_NORM, tall ? TEGULA_UPPER : TEGULA_LOWER,
                              TEGULA_NON_UNIT, triangle, &rcond);
    tegula_matrix_destroy(triangle);
    w->is_zero = largest == 0 && order > 0;
    outcome->condition = 1 / rcond;
    return status;
}

static int run(struct work *w, struct outcome *outcome)
{
    w->singular_values = (struct dense){.rows = outcome->method == SVD ? w->a.cols : 0, .cols = 1};
    if (ranks_largest(!dense_allocate(&w->singular_values, &(struct problem){0})))
        return TEGULA_ERROR_MEMORY;
    w->a.tiles = outcome->method == LU    ? TEGULA_TILES_FOR_LU
                 : outcome->method != QR  ? 0
                 : w->a.rows >= w->a.cols ? TEGULA_TILES_FOR_QR
                                          : TEGULA_TILES_FOR_LQ;
    int status = copy_wrap(&w->a, w->system->grid, NULL);
    if (status || (status = copy_wrap(&w->b, w->system->grid, w->a.matrix)))
        return status;
    struct effort *effort = &outcome->effort;
    effort->flops = flops_of(outcome->method, w->system);
    effort->tile = tegula_matrix_tile_cols(w->a.matrix);
    show_stages((struct stage[MOST_STAGES]){{"solving", effort->flops / ranks_count()}});
    effort_begin(effort);
    status = (outcome->method == SVD   ? solve_by_svd
              : outcome->method == QR  ? solve_by_qr
              : outcome->method == LDL ? solve_by_ldl
                                       : solve_square)(w, outcome);
    if (!status && !(status = copy_bring_back(&w->b)))
        effort_end(effort);
    return status;
}

static void discard(struct work *w)
{
    copy_discard(&w->a);
    copy_discard(&w->b);
    dense_free(&w->singular_values);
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
        struct work w = work_for(&order.system, order.b_rows);
        run(&w, &(struct outcome){.method = order.method});
        discard(&w);
    }
}

void dismiss_helpers(void)
{
    ranks_share(&(struct order){.method = AUTO}, sizeof(struct order));
}

static int complain_of_method(const struct system *s, enum method method, int status)
{
    if (status <= 0 || status > s->a.rows || method == CHOLESKY || method == SVD)
        return complain_of_library(status);
    return complain(NUMERICAL_FAILURE, "%s; --method svd finds the shortest least-squares solution",
                    tegula_last_error());
}

enum { MAY_FAIL = 1, UNSCALED = 2 };

/* With MAY_FAIL, a numerical failure is not complained of. */
static int attempt(struct system *s, int options, struct outcome *outcome)
{
    struct problem problem = {0};
    int status = SUCCESS;
    struct scaling scaling;
    /* The checked solve scales, and only reads A. But rounding to single comes before it. */
    const bool as_it_is =
        !is_least_squares(outcome->method) && outcome->method != LDL && !s->single;
    show_activity("scaling");
    const bool scaled = equilibrate(&s->a, as_it_is || options & UNSCALED ? AUTO : outcome->method,
                                    &scaling, &problem);
    struct work w = work_for(s, scaling.length);
    if (scaled &&
        (as_it_is ? copy_or_borrow(&w.a, &s->a, &problem)
                  : copy_in(&w.a, &s->a, scaling.rows, scaling.cols, &problem)) &&
        copy_in(&w.b, &s->b, scaling.rows, NULL, &problem)) {
        ranks_share(&(struct order){outcome->method, *s, w.b.rows}, sizeof(struct order));
        status = run(&w, outcome);
        status = status > 0 && options & MAY_FAIL ? NUMERICAL_FAILURE
                                                  : complain_of_method(s, outcome->method, status);
        outcome->is_weighted = outcome->method == SVD && outcome->rank < s->a.rows &&
                               outcome->rank < s->a.cols && scales_anything(&scaling);
    } else {
        status = complain(problem.status, "%s", problem.text);
    }
    if (status == SUCCESS && w.is_zero) /* gels lets this one pass */
        status = options & MAY_FAIL
                     ? NUMERICAL_FAILURE
                     : complain(NUMERICAL_FAILURE,
                                "the matrix does not have full rank: it is all zeros");
    if (status == SUCCESS && w.b.values)
        copy_out(&w.b, scaling.cols, &s->x);
    scaling_free(&scaling);
    discard(&w);
    return status;
}

/* Scaling finds the rank whatever the units are, but changes which solution is the shortest. So A
 * is also solved as it is, unless that loses the rank or half the digits. Where only columns were
 * scaled, the first fit stands in for B: a residual would cost the square of the condition number.
 */
static int prefer_unscaled(struct system *s, struct outcome *outcome)
{
    struct problem problem = {0};
    struct system plain = *s;
    struct outcome second = {.method = SVD};
    struct dense fit = {.rows = s->b.rows, .cols = s->b.cols, .is_complex = s->b.is_complex};
    const bool room = dense_allocate(&plain.x, &problem) && dense_allocate(&fit, &problem);
    if (room && s->a.rows >= s->a.cols) {
        dense_add_product(1, false, &s->a, &s->x, &fit);
        plain.b = fit;
    }
    const int status =
        room ? attempt(&plain, UNSCALED, &second) : complain(problem.status, "%s", problem.text);
    dense_free(&fit);
    const bool is_better =
        !status && second.rank == outcome->rank && second.condition * sqrt(epsilon_of(s)) < 1;
    dense_free(is_better ? &s->x : &plain.x);
    if (is_better) {
        s->x = plain.x;
        *outcome = second;
    }
    return status;
}

/* The estimate is in another norm, and may be low. */
static bool may_lack_rank(const struct system *s, const struct outcome *o)
{
    return o->method == QR && !(o->condition * rank_tolerance(s) < 0.1);
}

/* Replaces AUTO, and refuses a method that does not suit the matrix. */
static int settle_method(const struct system *s, enum method *method)
{
    const struct dense *a = &s->a;
    const double epsilon = epsilon_of(s);
    int64_t i = 0, j = 0;
    if (a->rows != a->cols && *method != AUTO && *method != QR && *method != SVD)
        return complain(BAD_INPUT,
                        "A is %" PRId64 " x %" PRId64 ", but --method %s needs a square matrix",
                        a->rows, a->cols, method_names[*method]);
    if (*method == AUTO)
        *method = a->rows != a->cols                             ? QR
                  : dense_find_non_hermitian(a, epsilon, &i, &j) ? LU
                                                                 : CHOLESKY;
    else if ((*method == CHOLESKY || *method == LDL) &&
             dense_find_non_hermitian(a, epsilon, &i, &j))
        return complain_of_asymmetry(*method == LDL ? "--method ldl" : "Cholesky", "A", i, j);
    else if (*method == LDL && ranks_count() > 1)
        return complain(BAD_INPUT, "--method ldl runs in one process: on several ranks, take lu");
    return SUCCESS;
}

int solve_system(struct system *s, enum method method, struct outcome *outcome)
{
    struct problem problem = {0};
    *outcome = (struct outcome){.method = method};

    if (settle_method(s, &outcome->method))
        return BAD_INPUT;
    if (!make_solution(s, &problem))
        return complain(problem.status, "%s", problem.text);
    const bool can_fall_back = method == AUTO && outcome->method != LU;
    int status = attempt(s, can_fall_back ? MAY_FAIL : 0, outcome);
    if (can_fall_back && (status == NUMERICAL_FAILURE || (!status && may_lack_rank(s, outcome)))) {
        outcome->method = outcome->method == QR ? SVD : LU;
        status = attempt(s, 0, outcome);
    }
    if (status == SUCCESS && outcome->is_weighted)
        status = prefer_unscaled(s, outcome);
    outcome->method = outcome->turned_to_qr ? QR : outcome->method;
    int64_t i = 0, j = 0;
    if (status == SUCCESS && dense_find_beyond(&s->x, DBL_MAX, &i, &j, &(double complex){0}))
        return complain(
            NUMERICAL_FAILURE,
            "entry (%" PRId64 ", %" PRId64
            ") of the solution overflows: A is singular to working precision, or badly scaled",
            i + 1, j + 1);
    return status;
}
