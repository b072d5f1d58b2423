/* `tegula svd`: its options, its input and its report. */
#include "cli/commands.h"
#include "cli/formats.h"
#include "cli/progress.h"
#include "cli/run.h"
#include "cli/singular.h"

enum { VALUES, LEFT, RIGHT, OUTPUTS };

struct request {
    const char *a, *outputs[OUTPUTS];
    struct singular_problem problem;
    struct common_options common;
};

static int parse(int argc, char *argv[], struct request *r)
{
    static const struct option options[] = {{"values", required_argument, NULL, 'o'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"left", required_argument, NULL, 'L'},
                                            {"right", required_argument, NULL, 'R'},
                                            {"precision", required_argument, NULL, 'P'},
                                            COMMON_OPTIONS,
                                            TABLE_OPTIONS,
                                            {0}};
    for (int option = 0; (option = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        int status = SUCCESS;
        if (option == 'o' || option == 'L' || option == 'R')
            r->outputs[option == 'o' ? VALUES : option == 'L' ? LEFT : RIGHT] = optarg;
        else
            status = option == 'P' ? parse_precision(optarg, &r->problem.single)
                                   : common_option(option, argv, &r->common);
        if (status || r->common.answered)
            return status;
    }
    r->a = argv[optind];
    return argc - optind == 1 ? SUCCESS : complain(BAD_INPUT, "svd takes one file, A (try --help)");
}

static int load(const struct request *r, struct singular_problem *p)
{
    struct problem problem = {0};
    struct table_options table = r->common.tables[0];
    table.is_operator = true;
    if (!check_outputs(r->outputs, OUTPUTS, &problem) ||
        !read_large_matrix(r->a, table, &p->a, &problem) || !tell_of_labels(&problem) ||
        !dense_check_entries(r->a, &p->a, p->single, &problem))
        return complain(problem.status, "%s", problem.text);
    p->with_vectors = r->outputs[LEFT] || r->outputs[RIGHT];
    p->grid = r->common.grid;
    judge_tile_size(&p->a);
    return SUCCESS;
}

static int conclude(const struct request *r, const struct singular_problem *p)
{
    const struct dense *results[OUTPUTS] = {&p->values, &p->u, &p->v};
    struct problem problem = {0};
    struct decomposition_errors errors;
    show_activity("checking");
    bool done = measure_singular_errors(p, &errors, &problem) &&
                judge_errors(errors, p->single, false, &problem);
    for (int k = OUTPUTS - 1; k >= 0 && done; k--)
        done = !r->outputs[k] || write_matrix(r->outputs[k], results[k], &problem);
    if (!done)
        return complain(problem.status, "%s", problem.text);
    report_decomposition(&(struct decomposition_report){"gesdd", "singular value", p->single, &p->a,
                                                        &p->values, errors, &p->effort},
                         r->common.json);
    return SUCCESS;
}

int svd_command(int argc, char *argv[])
{
    struct request request = {.common.print_help = print_help};
    struct singular_problem *p = &request.problem;
    int status = (int)ranks_largest(parse(argc, argv, &request));
    if (status || request.common.answered || (status = begin_work()))
        return status;
    status = solve_singular_problem(p, ranks_mine() == 0 ? load(&request, p) : SUCCESS);
    if (!status && ranks_mine() == 0)
        status = conclude(&request, p);
    dense_free(&p->a);
    dense_free(&p->values);
    dense_free(&p->u);
    dense_free(&p->v);
    ranks_share(&status, sizeof status);
    return status ? status : end_work(request.common.json);
}
