/* Solves a system with the library, on copies in the working precision. */
#include "cli/system.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <tegula.h>

const char *const method_names[] = {"auto", "cholesky", NULL};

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
};

static tegula_precision precision_of(const struct system *s)
{
    if (s->a.is_complex)
        return s->single ? TEGULA_COMPLEX_FLOAT : TEGULA_COMPLEX_DOUBLE;
    return s->single ? TEGULA_FLOAT : TEGULA_DOUBLE;
}

static bool copy_in(const struct system *s, const struct dense *from, int64_t rows,
                    struct working_copy *to, struct problem *problem)
{
    const int parts = dense_parts(from);
    *to = (struct working_copy){.rows = rows,
                                .cols = from->cols,
                                .entry_size = parts * (s->single ? sizeof(float) : sizeof(double))};
    to->values = reserve(to->rows, to->cols, to->entry_size, problem);
    for (int64_t j = 0; to->values && j < from->cols; j++) {
        for (int64_t k = 0; k < from->rows * parts; k++) {
            if (s->single)
                ((float *)to->values)[j * rows * parts + k] = (float)dense_at(from, 0, j)[k];
            else
                ((double *)to->values)[j * rows * parts + k] = dense_at(from, 0, j)[k];
        }
    }
    return to->values;
}

static void copy_out(const struct system *s, const struct working_copy *from, struct dense *to)
{
    const int parts = dense_parts(to);
    for (int64_t j = 0; j < to->cols; j++)
        for (int64_t k = 0, first = j * from->rows * parts; k < to->rows * parts; k++)
            dense_at(to, 0, j)[k] = s->single ? ((float *)from->values)[first + k]
                                              : ((double *)from->values)[first + k];
}

static int wrap(const struct system *s, struct working_copy *c)
{
    return tegula_matrix_wrap(&c->matrix, precision_of(s), c->rows, c->cols, 0, 0, c->values,
                              c->rows > 0 ? c->rows : 1);
}

static void discard(struct working_copy *c)
{
    tegula_matrix_destroy(c->matrix);
    unreserve(c->values, c->rows, c->cols, c->entry_size);
}

static int by_cholesky(struct work *w, double *flops)
{
    const double n = (double)w->a.rows;
    *flops = n * n * (n / 3 + 2 * (double)w->b.cols);
    return tegula_posv(NULL, TEGULA_LOWER, w->a.matrix, w->b.matrix);
}

/* Returns the library's status. */
static int run(struct work *w, struct outcome *outcome)
{
    static int (*const solvers[])(struct work *, double *) = {[CHOLESKY] = by_cholesky};
    char tile[32];
    int status = tegula_get("tile", tile, sizeof tile);
    if (!status && *tile) /* otherwise wrapping starts the runtime, if the problem needs it */
        status = tegula_init();
    if (status || (status = wrap(w->system, &w->a)) || (status = wrap(w->system, &w->b)))
        return status;
    const int64_t cpu_tasks = statistic("cpu_tasks"), gpu_tasks = statistic("gpu_tasks");
    const double start = wall_seconds();
    status = solvers[outcome->method](w, &outcome->flops);
    if (!status)
        status = tegula_matrix_acquire(w->b.matrix, TEGULA_READ);
    outcome->seconds = wall_seconds() - start;
    outcome->flops *= w->system->a.is_complex ? 4 : 1;
    outcome->tile = tegula_matrix_tile_cols(w->a.matrix);
    outcome->cpu_tasks = statistic("cpu_tasks") - cpu_tasks;
    outcome->gpu_tasks = statistic("gpu_tasks") - gpu_tasks;
    return status;
}

static int attempt(struct system *s, struct outcome *outcome)
{
    struct problem problem = {0};
    struct work w = {.system = s};
    int status = SUCCESS;
    if (!copy_in(s, &s->a, s->a.rows, &w.a, &problem) ||
        !copy_in(s, &s->b, s->b.rows, &w.b, &problem))
        status = complain(problem.status, "%s", problem.text);
    else if ((status = complain_of_library(run(&w, outcome))) == SUCCESS)
        copy_out(s, &w.b, &s->x);
    discard(&w.a);
    discard(&w.b);
    return status;
}

int solve_system(struct system *s, enum method method, struct outcome *outcome)
{
    struct problem problem = {0};
    int64_t i = 0, j = 0;
    if (s->a.rows != s->a.cols)
        return complain(BAD_INPUT,
                        "A is %" PRId64 " x %" PRId64 ", but Cholesky needs a square matrix",
                        s->a.rows, s->a.cols);
    if (dense_find_non_hermitian(&s->a, &i, &j))
        return complain(BAD_INPUT,
                        "Cholesky needs a symmetric or Hermitian matrix, but entry (%" PRId64
                        ", %" PRId64 ") of A does not mirror entry (%" PRId64 ", %" PRId64 ")",
                        i + 1, j + 1, j + 1, i + 1);
    s->x = (struct dense){.rows = s->a.cols,
                          .cols = s->b.cols,
                          .is_complex = s->a.is_complex,
                          .is_vector = s->b.is_vector};
    if (!dense_allocate(&s->x, &problem))
        return complain(problem.status, "%s", problem.text);
    *outcome = (struct outcome){.method = method == AUTO ? CHOLESKY : method};
    const int status = attempt(s, outcome);
    if (status == SUCCESS && dense_find_beyond(&s->x, DBL_MAX, &i, &j))
        return complain(
            NUMERICAL_FAILURE,
            "entry (%" PRId64 ", %" PRId64
            ") of the solution overflows: A is singular to working precision, or badly scaled",
            i + 1, j + 1);
    return status;
}
