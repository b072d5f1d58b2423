/* What the two commands share: exit statuses, complaints and common options. */
#ifndef TEGULA_CLI_COMMAND_H
#define TEGULA_CLI_COMMAND_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

enum exit_status { SUCCESS, NUMERICAL_FAILURE, BAD_INPUT, NO_RESOURCES };

/* Prints one line on stderr after the program's name, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* From now on nothing is printed. */
void fall_silent(void);

/* Prints the library's last error unless `status` is 0, and returns the exit status for it. */
int complain_of_library(int status);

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
bool is_tracing(void);

/* All zeros is automatic. */
struct grid {
    int p, q;
    bool weighted;
};

/* Refuses a grid that does not fit the ranks. */
int parse_grid(const char *option, const char *text, struct grid *grid);

/* Where a table's labels end, if the user has said so. */
struct table_options {
    bool has_rows, has_columns;
    int64_t rows, columns;
    bool is_operator; /* the matrix of a problem, which is not meant as one column */
};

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

/* Sets *choice to the index of `text` in a list that ends with NULL. */
int parse_choice(const char *option, const char *text, const char *const choices[], int *choice);
int parse_count(const char *option, const char *text, int64_t *count);

int parse_precision(const char *text, bool *single);

int print_version(void);

/* The exit status, which is a failure after all if the standard output could not be written. */
int finish(int status);

double wall_seconds(void);
int64_t statistic(const char *name);

/* The bytes that this process can still allocate and use. */
double available_memory(void);

#endif
