#include "cli/report.h"

#include "cli/progress.h"
#include "cli/ranks.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void effort_begin(struct effort *e)
{
    e->cpu_tasks = statistic("cpu_tasks");
    e->gpu_tasks = statistic("gpu_tasks");
    e->seconds = wall_seconds();
}

void effort_end(struct effort *e)
{
    e->seconds = wall_seconds() - e->seconds;
    e->cpu_tasks = ranks_sum(statistic("cpu_tasks") - e->cpu_tasks);
    e->gpu_tasks = ranks_sum(statistic("gpu_tasks") - e->gpu_tasks);
}

/* They hold only our own words, so JSON takes them as they are. */
static struct {
    char texts[6][400]; /* one of each kind */
    int count;
} warnings;

void warn(const char *format, ...)
{
    char *text = warnings.texts[warnings.count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof *warnings.texts, format, arguments);
    va_end(arguments);
    complain(SUCCESS, "warning: %s", text);
}

bool tell_of_labels(struct problem *problem)
{
    if (*problem->text)
        complain(SUCCESS, "%s", problem->text);
    *problem->text = '\0';
    return true;
}

/* A task costs the runtime about as much as a product of tiles of this order. */
void judge_tile_size(const struct dense *a)
{
    enum { BREAK_EVEN = 48, MANY_TASKS = 100000 };
    char text[32];
    const double tile = tegula_get("tile", text, sizeof text) == 0 ? strtod(text, NULL) : 0;
    if (tile < 1 || tile >= BREAK_EVEN)
        return;
    const double m = ceil((double)a->rows / tile), n = ceil((double)a->cols / tile),
                 tasks = m * n * fmin(m, n) / 3;
    if (tasks > MANY_TASKS)
        warn("tiles of %.0f make up to %.1e tasks, whose overhead will take most of the time: try "
             "without --tile",
             tile, tasks);
}

static double gigaflops(const struct effort *e)
{
    return e->seconds > 0 ? 1e-9 * e->flops / e->seconds : 0;
}

void print_json_start(const char *method, bool single, const struct dense *a)
{
    hide_progress();
    printf("{\"method\": \"%s\", \"precision\": \"%s\", \"complex\": %s, \"rows\": %" PRId64
           ", \"cols\": %" PRId64 ", ",
           method, single ? "single" : "double", a->is_complex ? "true" : "false", a->rows,
           a->cols);
}

/* JSON has no word for NaN or Inf. */
void print_json_number(const char *key, double value)
{
    printf(isfinite(value) ? "\"%s\": %.15g, " : "\"%s\": null, ", key, value);
}

void print_json_end(const struct effort *e)
{
    printf("\"tile\": %" PRId64 ", \"ranks\": %d, ", e->tile, ranks_count());
    print_json_number("seconds", e->seconds);
    print_json_number("gflops", gigaflops(e));
    printf("\"warnings\": [");
    for (int w = 0; w < warnings.count; w++)
        printf("%s\"%s\"", w ? ", " : "", warnings.texts[w]);
    printf("], \"tasks\": {\"cpu\": %" PRId64 ", \"gpu\": %" PRId64 "}}\n", e->cpu_tasks,
           e->gpu_tasks);
}

void print_method(const char *method, bool single, const struct dense *a)
{
    hide_progress();
    printf("method     %s, %s precision, %s\n", method, single ? "single" : "double",
           a->is_complex ? "complex" : "real");
}

void print_time(const struct effort *e)
{
    printf("time       %.4g s, %.4g Gflop/s\n", e->seconds, gigaflops(e));
}

void print_tasks(const struct effort *e)
{
    printf("tasks      %" PRId64 " on CPU cores, %" PRId64 " on GPUs\n", e->cpu_tasks,
           e->gpu_tasks);
    if (ranks_count() > 1)
        printf("ranks      %d\n", ranks_count());
}

int complain_of_asymmetry(const char *method, const char *name, int64_t i, int64_t j)
{
    return complain(BAD_INPUT,
                    "%s needs a symmetric or Hermitian matrix, but entry (%" PRId64 ", %" PRId64
                    ") of %s does not mirror entry (%" PRId64 ", %" PRId64 ")",
                    method, i + 1, j + 1, name, j + 1, i + 1);
}

static void print_values(const struct decomposition_report *r)
{
    enum { MOST_LISTED = 20 };
    const int64_t count = r->values->rows;
    const int digits = r->single ? 7 : 15;
    printf("size       %" PRId64 " x %" PRId64 ", %" PRId64 " %s%s", r->a->rows, r->a->cols, count,
           r->noun, count == 1 ? "" : "s");
    printf(r->effort->tile ? ", tile %" PRId64 "\n" : "\n", r->effort->tile);
    for (int64_t k = 0; k < count && count <= MOST_LISTED; k++) {
        const double complex z = dense_get(r->values, k, 0);
        printf(cimag(z) == 0 ? "%-11s%.*g\n" : "%-11s%.*g%+.*gi\n", k ? "" : "values", digits,
               creal(z), digits, cimag(z));
    }
    if (count > MOST_LISTED)
        printf("values     %sfrom %.*g to %.*g\n", r->values->is_complex ? "with real parts " : "",
               digits, *r->values->values, digits, *dense_at(r->values, count - 1, 0));
}

bool judge_errors(struct decomposition_errors e, bool single, bool has_b, struct problem *problem)
{
    const double limit = sqrt(single ? FLT_EPSILON : DBL_EPSILON),
                 error = fmax(e.residual, e.orthogonality);
    if (e.residual <= limit && !(e.orthogonality > limit))
        return true;
    if (!has_b || !(e.residual < 1))
        return refuse(problem, NUMERICAL_FAILURE, "the error is %.1e: %s", error,
                      has_b ? "B is too ill-conditioned"
                            : "the values leave the range of this precision");
    warn("B is ill-conditioned, which makes the error %.1e", error);
    return true;
}

void report_decomposition(const struct decomposition_report *r, bool json)
{
    const struct decomposition_errors e = r->errors;
    const int64_t count = r->values->rows;
    const double first = count ? r->values->values[0] : NAN,
                 last = count ? *dense_at(r->values, count - 1, 0) : NAN;
    if (json) {
        print_json_start(r->method, r->single, r->a);
        print_json_number("count", (double)count);
        print_json_number("smallest", fmin(first, last));
        print_json_number("largest", fmax(first, last));
        print_json_number("residual", e.residual);
        print_json_number("orthogonality", e.orthogonality);
        print_json_end(r->effort);
        return;
    }
    print_method(r->method, r->single, r->a);
    print_values(r);
    print_time(r->effort);
    if (isnan(e.orthogonality))
        printf("residual   %.2e (%s)\n", e.residual,
               r->values->is_complex ? "backward error" : "in the invariants");
    else
        printf("residual   %.2e (backward error), orthogonality %.2e\n", e.residual,
               e.orthogonality);
    print_tasks(r->effort);
}
