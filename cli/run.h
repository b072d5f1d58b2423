/* A command's run, on all of its ranks: the common options, the beginning and the end. */
#ifndef TEGULA_CLI_RUN_H
#define TEGULA_CLI_RUN_H

#include "cli/ranks.h"

#include <getopt.h>

/* Values of getopt_long for the options that are settings of the library. */
enum {
    OPTION_TILE = 256,
    OPTION_CPUS,
    OPTION_GPUS,
    OPTION_TRACE,
    OPTION_GRID,
    OPTION_SKIP_ROWS,
    OPTION_SKIP_COLUMNS,
    FIRST_OWN_OPTION
};

// clang-format off
#define COMMON_OPTIONS \
    {"json", no_argument, NULL, 'J'}, {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, \
    {"tile", required_argument, NULL, OPTION_TILE}, {"cpus", required_argument, NULL, OPTION_CPUS}, \
    {"gpus", required_argument, NULL, OPTION_GPUS}, {"trace", required_argument, NULL, OPTION_TRACE}, \
    {"grid", required_argument, NULL, OPTION_GRID}
#define TABLE_OPTIONS \
    {"skip-rows", required_argument, NULL, OPTION_SKIP_ROWS}, \
    {"skip-columns", required_argument, NULL, OPTION_SKIP_COLUMNS}
// clang-format on

#define SETTING_HELP                                                                               \
    "  --tile N           tile size (default: automatic)\n"                                        \
    "  --cpus N           CPU workers (default: all cores)\n"                                      \
    "  --gpus N           GPUs to use at most (default: all)\n"                                    \
    "  --grid PxQ         under mpirun, the grid of ranks; or \"weighted\", by their speed\n"      \
    "  --trace DIR        record an execution trace in DIR\n"

/* The first joins the ranks and, if a trace is asked for, starts the runtime, so that a bad folder
 * is found before any work. The second stops it and prints the trace's summary: beside JSON, on
 * stderr. */
int begin_work(void);
int end_work(bool json);

/* Refuses a grid that does not fit the ranks. */
int parse_grid(const char *option, const char *text, struct grid *grid);

struct common_options {
    struct table_options tables[2]; /* for the first file, and the second */
    struct grid grid;
    int (*print_help)(void);
    bool json;
    bool answered; /* by --help or --version */
};

/* Handles a result of getopt_long that the command does not know: a common option, or a mistake.
 * The short options must begin with ':'. */
int common_option(int option, char *const argv[], struct common_options *common);

/* The exit status, which is a failure after all if the standard output could not be written. */
int finish(int status);

#endif
