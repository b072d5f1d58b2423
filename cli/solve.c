/* `tegula solve`: its options, its input and its report. */
#include "cli/commands.h"
#include "cli/formats.h"
#include "cli/iteration.h"
#include "cli/progress.h"
#include "cli/run.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include <stdio.h>
#include <string.h>

struct request {
    const char *a, *b, *output;
    int method;
    struct iteration_options iteration;
    bool single;
    struct common_options common;
};

static int parse_option(int option, char *argv[], struct request *r)
{
    switch (option) {
    case 'o':
        r->output = optarg;
        return SUCCESS;
    case 'M':
        return parse_choice("--method", optarg, method_names, &r->method);
    case 'P':
        return parse_precision(optarg, &r->single);
    case 'C':
        r->iteration.preconditioner = optarg;
        return SUCCESS;
    case 'T':
        r->iteration.tolerance = optarg;
        return SUCCESS;
    case 'I':
        r->iteration.max_iterations = optarg;
        return SUCCESS;

    default:
        return common_option(option, argv, &r->common);
    }
}

static bool must_iterate(const struct request *r)
{
    return r->method >= CG || r->iteration.preconditioner || r->iteration.tolerance ||
           r->iteration.max_iterations;
}

static bool must_be_sparse(const struct request *r)
{
    return must_iterate(r) || r->method == DIRECT;
}

static int parse(int argc, char *argv[], struct request *r)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"method", required_argument, NULL, 'M'},
                                            {"precision", required_argument, NULL, 'P'},
                                            {"preconditioner", required_argument, NULL, 'C'},
                                            {"tolerance", required_argument, NULL, 'T'},
                                            {"max-iterations", required_argument, NULL, 'I'},
                                            COMMON_OPTIONS,
                                            TABLE_OPTIONS,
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
    if (must_iterate(r) && r->method != AUTO && r->method < CG)
        return complain(
            BAD_INPUT, "--preconditioner, --tolerance and --max-iterations are not for --method %s",
            method_names[r->method]);
    if (r->method == DIRECT && ranks_count() > 1)
        return complain(BAD_INPUT, "--method direct runs in one process, not on several ranks");
    return check_iteration_options(&r->iteration);
}

static bool load_matrix(const struct request *r, struct system *s, struct problem *problem)
{
    struct matrix a = {.stays_sparse = must_be_sparse(r)   ? always_sparse
                                       : r->method == AUTO ? is_better_sparse
                                                           : NULL,
                       .table = r->common.tables[0],
                       .may_divide = !must_be_sparse(r)};
    a.table.is_operator = true;
    const bool read = read_any_matrix(r->a, &a, problem) && tell_of_labels(problem);
    s->a = a.dense;
    s->sparse = a.sparse;
    if (read && must_be_sparse(r) && s->a.rows != s->a.cols)
        return refuse(problem, BAD_INPUT,
                      "%s is %" PRId64 " x %" PRId64 ", but a sparse method needs a square matrix",
                      r->a, s->a.rows, s->a.cols);
    if (!read || !(s->sparse.starts ? sparse_check_entries(r->a, &s->sparse, s->single, problem)
                                    : dense_check_entries(r->a, &s->a, s->single, problem)))
        return false;
    if (!must_be_sparse(r) || s->sparse.starts)
        return true;
    const bool made = sparse_from_dense(&s->a, &s->sparse, problem);
    dense_free(&s->a);
    return made;
}

static bool load(const struct request *r, struct system *s, struct problem *problem)
{
    if (!load_matrix(r, s, problem))
        return false;
    if (!r->b)
        return make_right_hand_side(s, problem) &&
               dense_check_entries("b = A (1, ..., 1)", &s->b, s->single, problem);
    if (!read_matrix(r->b, r->common.tables[1], &s->b, problem) || !tell_of_labels(problem) ||
        !dense_check_entries(r->b, &s->b, s->single, problem))
        return false;
    if (s->b.rows == 1 && s->a.rows != 1 && s->b.cols == s->a.rows) {
        s->b.rows = s->b.cols;
        s->b.cols = 1;
        s->b.is_vector = true;
    }
    if (s->b.rows != s->a.rows)
        return refuse(problem, BAD_INPUT, "%s has %" PRId64 " rows, but %s has %" PRId64 "%s", r->b,
                      s->b.rows, r->a, s->a.rows,
                      r->common.tables[1].rows ? "; --skip-rows N,M gives each file its own" : "");
    if (s->a.is_complex == s->b.is_complex)
        return true;
    s->a.is_complex = s->a.is_complex || s->sparse.starts;
    return (s->sparse.starts ? sparse_make_complex(&s->sparse, problem)
                             : dense_make_complex(&s->a, problem)) &&
           dense_make_complex(&s->b, problem);
}

static void print_json(const struct system *s, const struct outcome *o,
                       const struct accuracy *accuracy)
{
    print_json_start(method_names[o->method], s->single, &s->a);
    print_json_number("right_hand_sides", (double)s->b.cols);
    print_json_number("residual", accuracy->backward_error);
    print_json_number("residual_norm", accuracy->residual_norm);
    print_json_number("condition", o->condition);
    if (o->refinements > 0)
        print_json_number("refinements", o->refinements);
    if (o->method == SVD)
        print_json_number("rank", (double)o->rank);
    if (o->method == LDL)
        printf("\"inertia\": [%" PRId64 ", %" PRId64 ", %" PRId64 "], ", o->inertia[0],
               o->inertia[1], o->inertia[2]);
    print_json_end(&o->effort);
}

static void print_text(const struct system *s, const struct outcome *o,
                       const struct accuracy *accuracy)
{
    print_method(method_names[o->method], s->single, &s->a);
    printf("size       %" PRId64 " x %" PRId64 ", %" PRId64 " right-hand side%s, tile %" PRId64
           "\n",
           s->a.rows, s->a.cols, s->b.cols, s->b.cols == 1 ? "" : "s", o->effort.tile);
    print_time(&o->effort);
    printf("residual   %.2e (backward error)\n", accuracy->backward_error);
    if (o->method == SVD)
        printf("rank       %" PRId64 "\n", o->rank);
    if (o->method == LDL)
        printf("inertia    %" PRId64 " positive, %" PRId64 " negative and %" PRId64
               " zero eigenvalues\n",
               o->inertia[0], o->inertia[1], o->inertia[2]);
    if (s->a.rows != s->a.cols || o->method == SVD)
        printf("|b - A x|  %.10g\n", accuracy->residual_norm);
    printf("condition  %.2e (estimate)\n", o->condition);
    if (o->refinements > 0)
        printf("factors    in single precision, then %d step%s of refinement\n", o->refinements,
               o->refinements == 1 ? "" : "s");
    print_tasks(&o->effort);
}

/* Rounding alone leaves a rank-deficient matrix's R a few times short of 1 / eps. */
static void judge_solution(const struct system *s, const struct outcome *o)
{
    const double epsilon = epsilon_of(s), size = fmax((double)s->a.rows, (double)s->a.cols);
    if (o->method == SVD && o->rank < s->a.rows && o->rank < s->a.cols)
        warn("A is rank-deficient, with rank %" PRId64 ", so X is the shortest of many solutions%s",
             o->rank, o->is_weighted ? " for A as it was equilibrated" : "");
    else if (!(o->condition * epsilon * (o->method == QR ? sqrt(size) : 1) <= 1))
        warn("A is %s to working precision (condition number about %.1e), so X may "
             "have no correct digits",
             s->a.rows == s->a.cols ? "singular" : "rank-deficient", o->condition);
}

static int solve_directly(const struct request *r, struct system *s)
{
    struct problem problem = {0};
    struct outcome outcome;
    struct accuracy accuracy;

    judge_tile_size(&s->a);
    const int status = solve_system(s, r->method, &outcome);
    if (status)
        return status;
    show_activity("checking");
    if (!measure_accuracy(s, s->a.rows > s->a.cols || outcome.method == SVD, &accuracy, &problem))
        return complain(problem.status, "%s", problem.text);
    if (accuracy.backward_error > sqrt(epsilon_of(s)))
        return complain(
            NUMERICAL_FAILURE,
            "the backward error is %.1e: the solution is too small for %s precision, or "
            "the entries are",
            accuracy.backward_error, s->single ? "single" : "double");
    if (r->output && !write_matrix(r->output, &s->x, &problem))
        return complain(problem.status, "%s", problem.text);
    judge_solution(s, &outcome);
    (r->common.json ? print_json : print_text)(s, &outcome, &accuracy);
    return SUCCESS;
}

static void report_iteration(const struct request *r, const struct system *s,
                             const struct iteration *it, struct sparse_residuals residuals)
{
    const bool is_direct = strcmp(it->factors, "none") != 0;
    if (strstr(it->reason, "; "))
        warn("%s", strstr(it->reason, "; ") + 2);
    if (!is_direct && !(residuals.relative <= 2 * it->tolerance))
        warn("the residual is %.1e for the data as given, before it was rounded",
             residuals.relative);
    if (r->common.json) {
        print_json_start(it->method, s->single, &s->a);
        printf("\"preconditioner\": \"%s\", ", it->preconditioner);
        printf("\"factors\": \"%s\", ", it->factors);
        print_json_number("factor_entries", (double)it->factor_entries);
        print_json_number("entries", (double)s->sparse.count);
        print_json_number("right_hand_sides", (double)s->b.cols);
        print_json_number("iterations", (double)it->iterations);
        print_json_number("residual", residuals.backward_error);
        print_json_number("residual_norm", residuals.norm);
        print_json_number("relative_residual", residuals.relative);
        print_json_number("condition", NAN);
        print_json_end(&it->effort);
        return;
    }
    print_method(it->method, s->single, &s->a);
    printf("size       %" PRId64 " x %" PRId64 ", %" PRId64 " entries, %" PRId64
           " right-hand side%s\n",
           s->a.rows, s->a.cols, s->sparse.count, s->b.cols, s->b.cols == 1 ? "" : "s");
    if (is_direct)
        printf("factors    %s, with %" PRId64 " entries\n", it->factors, it->factor_entries);
    else
        printf("iterations %" PRId64 ", preconditioner %s\n", it->iterations, it->preconditioner);
    print_time(&it->effort);
    printf("residual   %.2e (|b - A x| / |b|), %.2e (backward error)\n", residuals.relative,
           residuals.backward_error);
    print_tasks(&it->effort);
}

/* `auto` gives no less than the accuracy of a dense solve where that would be quick. On several
 * ranks it leaves A dense, with a warning, if it has that left to try. */
static int solve_sparse(const struct request *r, struct system *s)
{
    struct problem problem = {0};
    struct iteration it;
    const bool factors = r->method == AUTO && !must_iterate(r) && ranks_count() == 1 &&
                         !dense_solve_is_slow(&s->sparse);
    const int status = iterate(s, factors ? DIRECT : r->method, &r->iteration, &it);
    if (ranks_mine() > 0 || (status && status != NUMERICAL_FAILURE))
        return status;
    if (status && strncmp(it.reason, "no factors: ", strlen("no factors: ")) == 0)
        return complain(status, "%s", it.reason + strlen("no factors: "));
    if (status && (must_be_sparse(r) || !dense_solve_fits(&s->sparse)))
        return complain(status,
                        "%s with the preconditioner %s ended at a residual of %.1e after %" PRId64
                        " iterations: %s",
                        it.method, it.preconditioner, it.residual, it.iterations, it.reason);
    if (status) {
        warn(
            "iteration did not converge (%s), so A is solved as a dense matrix, which takes longer",
            it.reason);
        dense_free(&s->x);
        const bool made = sparse_to_dense(&s->sparse, &s->a, &problem);
        sparse_free(&s->sparse);
        return made ? SUCCESS : complain(problem.status, "%s", problem.text);
    }
    show_activity("checking");
    const struct sparse_residuals residuals = sparse_residuals(&s->sparse, &s->x, &s->b);
    if (r->output && !write_matrix(r->output, &s->x, &problem))
        return complain(problem.status, "%s", problem.text);
    report_iteration(r, s, &it, residuals);
    return SUCCESS;
}

/* The other ranks learn whether there is an iteration to take part in, and its sizes. */
static int solve(const struct request *r, struct system *s)
{
    struct problem problem = {0};
    int status = SUCCESS;
    if (ranks_mine() == 0 &&
        ((r->output && !check_output(r->output, &problem)) || !load(r, s, &problem)))
        status = complain(problem.status, "%s", problem.text);
    struct system sizes = status ? (struct system){0} : *s;
    ranks_share(&sizes, sizeof sizes);
    if (sizes.sparse.starts)
        status = solve_sparse(r, ranks_mine() == 0 ? s : &sizes);
    if (ranks_mine() > 0) {
        help_to_solve();
        return status;
    }
    if (!status && !s->sparse.starts)
        status = solve_directly(r, s);
    dismiss_helpers();
    return status;
}

int solve_command(int argc, char *argv[])
{
    struct request request = {.common.print_help = print_help};
    int status = parse(argc, argv, &request);
    /* mpirun can give each rank its own options. */
    if ((status = (int)ranks_largest(status)) || request.common.answered || (status = begin_work()))
        return status;
    struct system system = {.single = request.single, .grid = request.common.grid};
    status = solve(&request, &system);
    sparse_free(&system.sparse);
    dense_free(&system.a);
    dense_free(&system.b);
    dense_free(&system.x);
    ranks_share(&status, sizeof status);
    return status ? status : end_work(request.common.json);
}
