/* `tegula solve`: its options, its input and its report. */
#include "cli/commands.h"
#include "cli/formats.h"
#include "cli/ranks.h"
#include "cli/system.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tegula.h>

static const char *const precision_names[] = {"double", "single", NULL};

struct request {
    const char *a, *b, *output;
    int method, single;
    struct common_options common;
};

/* They hold only our own words, so JSON takes them as they are. */
static struct {
    char texts[3][200]; /* one of each kind */
    int count;
} warnings;

__attribute__((format(printf, 1, 2))) static void warn(const char *format, ...)
{
    char *text = warnings.texts[warnings.count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof *warnings.texts, format, arguments);
    va_end(arguments);
    complain(SUCCESS, "warning: %s", text);
}

static int parse_option(int option, char *argv[], struct request *r)
{
    switch (option) {
    case 'o':
        r->output = optarg;
        return SUCCESS;
    case 'M':
        return parse_choice("--method", optarg, method_names, &r->method);
    case 'P':
        return parse_choice("--precision", optarg, precision_names, &r->single);

    default:
        return common_option(option, argv, &r->common);
    }
}

static int parse(int argc, char *argv[], struct request *r)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"method", required_argument, NULL, 'M'},
                                            {"precision", required_argument, NULL, 'P'},
                                            COMMON_OPTIONS,
                                            {0}};
    for (int option = 0; (option = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        const int status = parse_option(option, argv, r);
        if (status || r->common.answered)
            return status;
    }
    if (argc - optind < 1 || argc - optind > 2)
        return complain(BAD_INPUT, "solve takes one or two files, A and B (try --help)");
    r->a = argv[optind];
    r->b = argv[optind + 1];
    return SUCCESS;
}

static bool check_entries(const char *name, const struct dense *a, bool single,
                          struct problem *problem)
{
    int64_t i = 0, j = 0;
    if (a->rows > INT32_MAX || a->cols > INT32_MAX)
        return refuse(problem, BAD_INPUT, "%s: more than %d rows or columns", name, INT32_MAX);
    if (!dense_find_beyond(a, single ? FLT_MAX : DBL_MAX, &i, &j))
        return true;
    const double re = creal(dense_get(a, i, j)), im = cimag(dense_get(a, i, j));
    char where[64] = "";
    if (a->non_finite_line)
        snprintf(where, sizeof where, " (the file's first NaN or Inf is on line %" PRId64 ")",
                 a->non_finite_line);
    return refuse(problem, BAD_INPUT, "%s: entry (%" PRId64 ", %" PRId64 ") is %s%s", name, i + 1,
                  j + 1,
                  isnan(re) || isnan(im)   ? "NaN"
                  : isinf(re) || isinf(im) ? "Inf"
                                           : "too large for single precision",
                  where);
}

static bool load(const struct request *r, struct system *s, struct problem *problem)
{
    if (!read_matrix(r->a, &s->a, problem) || !check_entries(r->a, &s->a, s->single, problem))
        return false;
    if (!r->b)
        return make_right_hand_side(s, problem) &&
               check_entries("b = A (1, ..., 1)", &s->b, s->single, problem);
    if (!read_matrix(r->b, &s->b, problem) || !check_entries(r->b, &s->b, s->single, problem))
        return false;
    if (s->b.rows != s->a.rows)
        return refuse(problem, BAD_INPUT, "%s has %" PRId64 " rows, but %s has %" PRId64, r->b,
                      s->b.rows, r->a, s->a.rows);
    return s->a.is_complex == s->b.is_complex ||
           (dense_make_complex(&s->a, problem) && dense_make_complex(&s->b, problem));
}

static double gigaflops(const struct outcome *o)
{
    return o->seconds > 0 ? 1e-9 * o->flops / o->seconds : 0;
}

/* JSON has no word for NaN or Inf. */
static void print_json_number(const char *key, double value)
{
    printf(isfinite(value) ? "\"%s\": %.15g, " : "\"%s\": null, ", key, value);
}

static void print_json(const struct system *s, const struct outcome *o,
                       const struct accuracy *accuracy)
{
    printf("{\"method\": \"%s\", \"precision\": \"%s\", \"complex\": %s, \"rows\": %" PRId64
           ", \"cols\": %" PRId64 ", \"right_hand_sides\": %" PRId64 ", \"tile\": %" PRId64 ", ",
           method_names[o->method], precision_names[s->single], s->a.is_complex ? "true" : "false",
           s->a.rows, s->a.cols, s->b.cols, o->tile);
    printf("\"ranks\": %d, ", ranks_count());
    print_json_number("seconds", o->seconds);
    print_json_number("gflops", gigaflops(o));
    print_json_number("residual", accuracy->backward_error);
    print_json_number("residual_norm", accuracy->residual_norm);
    print_json_number("condition", o->condition);
    printf("\"warnings\": [");
    for (int w = 0; w < warnings.count; w++)
        printf("%s\"%s\"", w ? ", " : "", warnings.texts[w]);
    printf("], \"tasks\": {\"cpu\": %" PRId64 ", \"gpu\": %" PRId64 "}}\n", o->cpu_tasks,
           o->gpu_tasks);
}

static void print_text(const struct system *s, const struct outcome *o,
                       const struct accuracy *accuracy)
{
    printf("method     %s, %s precision, %s\n", method_names[o->method], precision_names[s->single],
           s->a.is_complex ? "complex" : "real");
    printf("size       %" PRId64 " x %" PRId64 ", %" PRId64 " right-hand side%s, tile %" PRId64
           "\n",
           s->a.rows, s->a.cols, s->b.cols, s->b.cols == 1 ? "" : "s", o->tile);
    printf("time       %.4g s, %.4g Gflop/s\n", o->seconds, gigaflops(o));
    printf("residual   %.2e (backward error)\n", accuracy->backward_error);
    if (s->a.rows != s->a.cols)
        printf("|b - A x|  %.10g\n", accuracy->residual_norm);
    printf("condition  %.2e (estimate)\n", o->condition);
    printf("tasks      %" PRId64 " on CPU cores, %" PRId64 " on GPUs\n", o->cpu_tasks,
           o->gpu_tasks);
    if (ranks_count() > 1)
        printf("ranks      %d\n", ranks_count());
}

/* Rounding alone leaves a rank-deficient matrix's R a few times short of 1 / eps. */
static void judge_solution(const struct system *s, const struct outcome *o,
                           const struct accuracy *accuracy)
{
    const double epsilon = epsilon_of(s), size = fmax((double)s->a.rows, (double)s->a.cols);
    if (!(o->condition * epsilon * (o->method == QR ? sqrt(size) : 1) <= 1))
        warn("A is %s to working precision (condition number about %.1e), so X may "
             "have no correct digits",
             s->a.rows == s->a.cols ? "singular" : "rank-deficient", o->condition);
    if (!(accuracy->backward_error <= sqrt(epsilon)))
        warn("the backward error is %.1e, so X solves no nearby system%s", accuracy->backward_error,
             o->method == QR ? "" : ": try --method qr");
}

/* A task costs the runtime about as much as a product of tiles of this order. */
static void judge_tile_size(const struct dense *a)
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

static int solve(const struct request *r, struct system *s)
{
    struct problem problem = {0};
    struct outcome outcome;
    struct accuracy accuracy;
    if ((r->output && !check_output(r->output, &problem)) || !load(r, s, &problem))
        return complain(problem.status, "%s", problem.text);
    judge_tile_size(&s->a);
    const int status = solve_system(s, r->method, &outcome);
    if (status)
        return status;
    if (!measure_accuracy(s, &accuracy, &problem) ||
        (r->output && !write_matrix(r->output, &s->x, &problem)))
        return complain(problem.status, "%s", problem.text);
    judge_solution(s, &outcome, &accuracy);
    (r->common.json ? print_json : print_text)(s, &outcome, &accuracy);
    return SUCCESS;
}

int solve_command(int argc, char *argv[])
{
    struct request request = {.common.print_help = print_help};
    int status = parse(argc, argv, &request);
    /* mpirun can give each rank its own options. */
    if ((status = (int)ranks_largest(status)) || request.common.answered || (status = begin_work()))
        return status;
    struct system system = {.single = request.single, .grid = request.common.grid};
    if (ranks_mine() == 0) {
        status = solve(&request, &system);
        dismiss_helpers();
    } else {
        help_to_solve();
    }
    dense_free(&system.a);
    dense_free(&system.b);
    dense_free(&system.x);
    ranks_share(&status, sizeof status);
    return status ? status : end_work(request.common.json);
}
