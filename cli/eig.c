/* `tegula eig`: its options, its input and its report. */
#include "cli/commands.h"
#include "cli/eigenproblem.h"
#include "cli/formats.h"
#include "cli/pictures.h"
#include "cli/progress.h"
#include "cli/run.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include <stdlib.h>

struct request {
    const char *a, *b, *values, *vectors;
    struct eigenproblem problem;
    struct dense shape; /* A's, before a check makes it complex */
    struct common_options common;
};

/* Two numbers around a colon. */
static bool parse_pair(const char *text, double *first, double *second)
{
    char *colon = NULL, *end = NULL;
    *first = strtod(text, &colon);
    if (colon == text || *colon != ':')
        return false;
    *second = strtod(colon + 1, &end);
    return end > colon + 1 && !*end;
}

static int parse_selection(tegula_range range, const char *text, struct eigenproblem *e)
{
    double first = 0, second = 0;
    const bool is_pair = parse_pair(text, &first, &second);
    if (e->range != TEGULA_ALL_VALUES && e->range != range)
        return complain(BAD_INPUT, "--range and --interval exclude each other");
    e->range = range;
    if (range == TEGULA_VALUE_RANGE) {
        e->low = first;
        e->high = second;
        return is_pair && first < second
                   ? SUCCESS
                   : complain(BAD_INPUT,
                              "--interval is \"%s\", but must be LOW:HIGH with LOW below HIGH",
                              text);
    }
    if (!is_pair || !(first >= 1 && first <= second && second <= INT32_MAX) ||
        first != floor(first) || second != floor(second))
        return complain(BAD_INPUT,
                        "--range is \"%s\", but must be IL:IU, whole numbers with 1 <= IL <= IU",
                        text);
    e->first = (int64_t)first;
    e->last = (int64_t)second;
    return SUCCESS;
}

static int parse_option(int option, char *argv[], struct request *r)
{
    switch (option) {
    case 'o':
        r->values = optarg;
        return SUCCESS;
    case 'Z':
        r->vectors = optarg;
        return SUCCESS;
    case 'R':
    case 'I':
        return parse_selection(option == 'R' ? TEGULA_INDEX_RANGE : TEGULA_VALUE_RANGE, optarg,
                               &r->problem);
    case 'P':
        return parse_precision(optarg, &r->problem.single);
    default:
        return common_option(option, argv, &r->common);
    }
}

static int parse(int argc, char *argv[], struct request *r)
{
    static const struct option options[] = {{"values", required_argument, NULL, 'o'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"vectors", required_argument, NULL, 'Z'},
                                            {"range", required_argument, NULL, 'R'},
                                            {"interval", required_argument, NULL, 'I'},
                                            {"precision", required_argument, NULL, 'P'},
                                            COMMON_OPTIONS,
                                            TABLE_OPTIONS,
                                            {0}};
    for (int option = 0; (option = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        const int status = parse_option(option, argv, r);
        if (status || r->common.answered)
            return status;
    }
    if (argc - optind < 1 || argc - optind > 2)
        return complain(BAD_INPUT, "eig takes one or two files, A and B (try --help)");

    r->a = argv[optind];
    r->b = argv[optind + 1];
    return SUCCESS;
}

/* A file's reader asks this, and has no way to pass it the problem. */
static const struct eigenproblem *being_loaded;

static bool stays_sparse(const struct sparse *header)
{
    enum { DENSE_PART = 8 };
    return header->rows == header->cols &&
           header->count <= header->rows * header->rows / DENSE_PART &&
           are_few_at_an_end(being_loaded, header->rows);
}

/* B is sparse if A is. */
static bool read_square(const struct request *r, int which, struct eigenproblem *e,
                        struct problem *problem)
{
    const char *path = which ? r->b : r->a;
    struct dense *dense = which ? &e->b : &e->a;
    struct matrix m = {.stays_sparse = !which              ? stays_sparse
                                       : e->sparse->starts ? always_sparse
                                                           : NULL,
                       .table = r->common.tables[which],
                       .may_divide = true};
    being_loaded = e;
    const bool read = read_any_matrix(path, &m, problem) && tell_of_labels(problem);
    being_loaded = NULL;
    *dense = m.dense;
    e->sparse[which] = m.sparse;
    if (!read || m.sparse.starts)
        return read && sparse_check_entries(path, &m.sparse, e->single, problem);
    if (!dense_check_entries(path, dense, e->single, problem))
        return false;
    const bool made = !e->sparse->starts || sparse_from_dense(dense, &e->sparse[which], problem);
    if (e->sparse->starts)
        dense_free(dense);
    return made;
}

static bool make_complex(struct eigenproblem *e, struct problem *problem)
{
    if (!e->sparse->starts)
        return dense_make_complex(&e->a, problem) && dense_make_complex(&e->b, problem);
    e->a.is_complex = e->b.is_complex = true;
    return sparse_make_complex(&e->sparse[0], problem) &&
           sparse_make_complex(&e->sparse[1], problem);
}

static int load_square(const struct request *r, int which, struct eigenproblem *e)
{
    const char *path = which ? r->b : r->a;
    struct dense *a = which ? &e->b : &e->a;
    struct problem problem = {0};
    int64_t i = 0, j = 0;
    if (!read_square(r, which, e, &problem))
        return complain(problem.status, "%s", problem.text);
    if (a->rows != a->cols)
        return complain(BAD_INPUT, "%s is %" PRId64 " x %" PRId64 ", but eig needs a square matrix",
                        path, a->rows, a->cols);
    e->is_unsymmetric = !e->sparse->starts &&
                        dense_find_non_hermitian(a, e->single ? FLT_EPSILON : DBL_EPSILON, &i, &j);
    return e->is_unsymmetric && (r->b || ranks_count() > 1)
               ? complain_of_asymmetry(r->b ? "eig has no QZ method, so for a pair it"
                                            : "on several ranks, eig",
                                       path, i, j)
               : SUCCESS;
}

static int load(struct request *r, struct eigenproblem *e)
{
    struct problem problem = {0};
    if (!check_outputs((const char *[]){r->values, r->vectors}, 2, &problem))
        return complain(problem.status, "%s", problem.text);
    int status = load_square(r, 0, e);
    if (status || (r->b && (status = load_square(r, 1, e))))
        return status;
    if (r->b && e->b.rows != e->a.rows)
        return complain(BAD_INPUT, "%s has %" PRId64 " rows, but %s has %" PRId64, r->b, e->b.rows,
                        r->a, e->a.rows);
    if (e->last > e->a.rows)
        return complain(BAD_INPUT,
                        "--range ends at %" PRId64 ", but %s has only %" PRId64 " eigenvalues",
                        e->last, r->a, e->a.rows);
    if (r->b && e->a.is_complex != e->b.is_complex && !make_complex(e, &problem))
        return complain(problem.status, "%s", problem.text);
    e->has_b = r->b;
    r->shape = (struct dense){e->a.rows, e->a.cols, .is_complex = e->a.is_complex};
    /* Only a whole standard problem can be checked without its vectors. */
    e->with_vectors = r->vectors || r->b || e->is_unsymmetric || e->range != TEGULA_ALL_VALUES;
    e->grid = r->common.grid;
    if (!e->sparse->starts)
        judge_tile_size(&e->a);
    return SUCCESS;
}

static int conclude(const struct request *r, const struct eigenproblem *e)
{

    struct problem problem = {0};
    struct decomposition_errors errors;
    show_activity("checking");
    if (!measure_eigen_errors(e, &errors, &problem) ||
        !judge_errors(errors, e->single, e->has_b, &problem) ||
        (r->vectors && !write_matrix(r->vectors, &e->vectors, &problem)) ||
        (r->values && !write_matrix(r->values, &e->values, &problem)))
        return complain(problem.status, "%s", problem.text);
    report_decomposition(&(struct decomposition_report){e->sparse->starts   ? "lanczos"
                                                        : e->is_unsymmetric ? "geev"
                                                        : e->has_b          ? "hegvx"
                                                                            : "heevx",
                                                        "eigenvalue", e->single, &r->shape,
                                                        &e->values, errors, &e->effort},
                         r->common.json);
    return e->is_unsymmetric ? plot_spectrum(&e->values) : SUCCESS;
}

/* A sparse matrix that is not Hermitian becomes dense. */
static int solve(struct eigenproblem *e, int status)
{
    struct problem problem = {0};
    if (!status && e->sparse->starts &&
        ((status = solve_for_modes(e, &e->is_unsymmetric)) || !e->is_unsymmetric))
        return status;
    if (!status && e->sparse->starts) {
        if (!sparse_to_dense(e->sparse, &e->a, &problem))
            return complain(problem.status, "A is not Hermitian, and so must be dense: %s",
                            problem.text);
        sparse_free(e->sparse);
    }
    return !status && e->is_unsymmetric ? solve_unsymmetric(e) : solve_eigenproblem(e, status);
}

int eig_command(int argc, char *argv[])
{
    struct request request = {.problem.range = TEGULA_ALL_VALUES, .common.print_help = print_help};
    struct eigenproblem *e = &request.problem;
    int status = (int)ranks_largest(parse(argc, argv, &request));
    if (status || request.common.answered || (status = begin_work()))
        return status;
    status = ranks_mine() == 0 ? load(&request, e) : SUCCESS;
    status = solve(e, status);
    if (!status && ranks_mine() == 0)
        status = conclude(&request, e);
    sparse_free(&e->sparse[0]);
    sparse_free(&e->sparse[1]);
    dense_free(&e->a);
    dense_free(&e->b);
    dense_free(&e->values);
    dense_free(&e->vectors);
    ranks_share(&status, sizeof status);
    return status ? status : end_work(request.common.json);
}
