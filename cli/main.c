/* The `tegula` command. */
#include "cli/commands.h"
#include "cli/formats.h"
#include "cli/report.h"
#include "cli/run.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <tegula.h>

int print_help(void)
{
    fputs(
        "Usage: tegula solve A [B] [-o X] [OPTION...]\n"
        "       tegula eig A [B] [--values W] [--vectors V] [OPTION...]\n"
        "       tegula svd A [--values S] [--left U] [--right V] [OPTION...]\n"
        "       tegula convert IN OUT [OPTION...]\n"
        "       tegula info\n"
        "\n"
        "solve      solves A X = B, by least squares if A is not square;\n"
        "           without B, for b = A (1, ..., 1)\n"
        "eig        finds the eigenvalues of A, or those of A x = w B x for a Hermitian A and\n"
        "           a positive definite B, in ascending order of their real parts\n"
        "svd        finds A = U diag(S) V^H, in economy size\n"
        "convert    rewrites a matrix in the format that OUT's name ends in\n"
        "info       says what was built in and what hardware was found\n"
        "\n"
        "Files are Matrix Market (.mtx, .mtx.gz), tables (.csv, .tsv, .txt), NumPy (.npy, .npz)\n"
        "or MATLAB (.mat). FILE:NAME is one array of several, and - the standard input or output.\n"
        "\n"
        "Options for tables, whose labels are otherwise found by themselves:\n"
        "  --skip-rows N      the first N lines are labels; N,M for two files\n"
        "  --skip-columns N   the same for columns\n"
        "\n"
        "Options of solve:\n"
        "  -o, --output X     write the solution to X\n"
        "  --method M         auto (default); cholesky, ldl, lu, lu-incpiv, qr or svd;\n"
        "                     direct, for sparse factors; or the iterative cg, minres,\n"
        "                     bicgstab, idr or gmres\n"
        "  --preconditioner P auto (default), none, jacobi, block-jacobi, ilu0 or ic0\n"
        "  --tolerance T      on |b - A x| / |b| (default: 1e-8, in single 1e-5)\n"
        "  --max-iterations N (default: 10 n, and at least 10000)\n"
        "\n"
        "Options of eig:\n"
        "  --values W         write the eigenvalues to W\n"
        "  --vectors V        write the eigenvectors to V, as columns\n"
        "  --range IL:IU      only numbers IL to IU, counted from 1\n"
        "  --interval LO:HI   only those above LO and up to HI\n"
        "\n"
        "Options of svd:\n"
        "  --values S         write the singular values to S\n"
        "  --left U           write the left singular vectors to U, as columns\n"
        "  --right V          write the right singular vectors to V, as columns\n"
        "\n"
        "Options of solve, eig and svd:\n"
        "  --precision P      single (s) or double (d, the default)\n" SETTING_HELP
        "  --json             report as one JSON object\n"
        "\n"
        "  --help, --version\n"
        "\n"
        "Exit status: 0 solved; 1 numerical failure; 2 bad usage or input; 3 out of resources.\n",
        stdout);
    return SUCCESS;
}

static int convert_command(int argc, char *argv[])
{
    static const struct option options[] = {TABLE_OPTIONS, {0}};
    struct common_options common = {.print_help = print_help};
    const char *files[2] = {NULL};
    int count = 0;
    while (optind < argc) { /* getopt would take a file like -:csv for options */
        if (strncmp(argv[optind], "--", 2) != 0)
            files[count++ > 0] = argv[optind++];
        else if (common_option(getopt_long(argc, argv, "+:", options, NULL), argv, &common))
            return BAD_INPUT;
    }
    if (count != 2)
        return complain(BAD_INPUT, "convert takes two files, IN and OUT (try --help)");
    const char *in = files[0], *out = files[1];
    struct problem problem = {0};
    struct matrix a = {.stays_sparse = can_hold_sparse(out) ? always_sparse : NULL,
                       .table = common.tables[0]};
    const bool done = check_output(out, &problem) && read_any_matrix(in, &a, &problem) &&
                      tell_of_labels(&problem) && write_any_matrix(out, &a, &problem);
    matrix_free(&a);
    return done ? SUCCESS : complain(problem.status, "%s", problem.text);
}

static int info_command(int argc)
{
    if (argc != 1)
        return complain(BAD_INPUT, "info takes no arguments (try --help)");
    char features[256], hardware[4096];
    int status = tegula_get("features", features, sizeof features);
    if (!status)
        status = tegula_get("hardware", hardware, sizeof hardware);
    if (status)
        return complain_of_library(status);
    print_version();
    printf("Built with: %s\n%s", features, hardware);
    return SUCCESS;
}

static int run(int argc, char *argv[])
{
    if (argc < 1)
        return complain(BAD_INPUT,
                        "a command is needed: solve, eig, svd, convert or info (try --help)");
    if (strcmp(argv[0], "solve") == 0)
        return solve_command(argc, argv);
    if (strcmp(argv[0], "eig") == 0)
        return eig_command(argc, argv);
    if (strcmp(argv[0], "svd") == 0)
        return svd_command(argc, argv);
    for (int a = 0; a < argc; a++) {
        if (strcmp(argv[a], "--help") == 0 || strcmp(argv[a], "-h") == 0)
            return print_help();
        if (strcmp(argv[a], "--version") == 0)
            return print_version();
    }
    if (strcmp(argv[0], "convert") == 0)
        return ranks_mine() == 0 ? convert_command(argc, argv) : SUCCESS;
    if (strcmp(argv[0], "info") == 0)
        return info_command(argc);
    return complain(BAD_INPUT, "there is no command \"%s\" (try --help)", argv[0]);
}

int main(int argc, char *argv[])
{
    signal(SIGXFSZ,
           SIG_IGN); /* so that a file over the size limit is an error that we can clean up after */
    ranks_start();
    return finish(run(argc - 1, argv + 1));
}
