#include "cli/command.h"

#include "blas/library.h"
#include "cli/progress.h"
#include "cli/ranks.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula.h>
#include <time.h>

/* Libtool runs an uninstalled program under the name lt-NAME. */
static const char *program_name(void)
{
    const char *name = program_invocation_short_name;
    return strncmp(name, "lt-", 3) == 0 ? name + 3 : name;
}

static bool silent;

void fall_silent(void)
{
    silent = freopen("/dev/null", "w", stdout);
}

int complain(int status, const char *format, ...)
{
    if (silent)
        return status;
    hide_progress();
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_name());
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}

int complain_of_library(int status)
{
    if (status == 0)
        return SUCCESS;
    const bool mistake = status > TEGULA_ERROR_MEMORY || status == TEGULA_ERROR_SETTING;
    return complain(status > 0 ? NUMERICAL_FAILURE
                    : mistake  ? BAD_INPUT
                               : NO_RESOURCES,
                    "%s", tegula_last_error());
}

int parse_grid(const char *option, const char *text, struct grid *grid)
{
    char *end = NULL;
    const long p = strtol(text, &end, 10), q = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    *grid = (struct grid){.weighted = strcmp(text, "weighted") == 0};
    if (grid->weighted)
        return SUCCESS;
    if (*end || p < 1 || q < 1)
        return complain(BAD_INPUT, "%s is \"%s\", but must be like 2x3, or weighted", option, text);
    if ((double)p * (double)q != ranks_count())
        return complain(BAD_INPUT, "%s is %s, but the number of ranks is %d", option, text,
                        ranks_count());
    *grid = (struct grid){(int)p, (int)q, false};
    return SUCCESS;
}

/* N, or N,M for two files. */
static int parse_skip(bool rows, const char *text, struct table_options tables[2])
{
    char *end = NULL;
    int64_t counts[2] = {strtoll(text, &end, 10)};
    const char *second = end > text && *end == ',' ? end + 1 : text;
    counts[1] = strtoll(second, &end, 10);
    if (end == second || *end || counts[0] < 0 || counts[1] < 0 || counts[0] > INT32_MAX ||
        counts[1] > INT32_MAX)
        return complain(BAD_INPUT, "--skip-%s is \"%s\", but must be a count, or two like 1,0",
                        rows ? "rows" : "columns", text);
    for (int k = 0; k < 2; k++) {
        *(rows ? &tables[k].has_rows : &tables[k].has_columns) = true;
        *(rows ? &tables[k].rows : &tables[k].columns) = counts[k];
    }
    return SUCCESS;
}

int common_option(int option, char *const argv[], struct common_options *common)
{
    static const char *const keys[] = {"tile", "cpus", "gpus", "trace"};
    common->json |= option == 'J';
    common->answered = option == 'h' || option == 'V';
    if (option == 'J' || common->answered)
        return option == 'h' ? common->print_help() : option == 'V' ? print_version() : SUCCESS;
    if (option == OPTION_GRID)
        return parse_grid("--grid", optarg, &common->grid);
    if (option == OPTION_SKIP_ROWS || option == OPTION_SKIP_COLUMNS)
        return parse_skip(option == OPTION_SKIP_ROWS, optarg, common->tables);
    if (option >= OPTION_TILE && option < FIRST_OWN_OPTION) {
        const char *key = keys[option - OPTION_TILE];
        if (!*optarg)
            return complain(BAD_INPUT, "--%s needs a value", key);
        return tegula_set(key, optarg) ? complain(BAD_INPUT, "--%s", tegula_last_error()) : SUCCESS;
    }
    if (option == ':')
        return complain(BAD_INPUT, "%s needs a value", argv[optind - 1]);
    if (optopt > 0 && optopt < OPTION_TILE)
        return complain(BAD_INPUT, "there is no option -%c (try --help)", optopt);
    return complain(BAD_INPUT, "there is no option %s (try --help)", argv[optind - 1]);
}

bool is_tracing(void)
{
    char folder[PATH_MAX];
    return tegula_get("trace", folder, sizeof folder) == 0 && *folder;
}

int begin_work(void)
{
    const int status = ranks_join();
    if (!status && ranks_largest(!tegula_blas_has_buffer()) > 0)
        return complain(
            NO_RESOURCES,
            "the limit on this process's memory (ulimit -v or -d) leaves no room to compute");
    return status || !is_tracing() ? status : complain_of_library(tegula_init());
}

int end_work(bool json)
{
    int status = ranks_leave();
    if (status || !is_tracing() || silent)
        return status;
    char folder[PATH_MAX], path[PATH_MAX + 16];
    status = tegula_finalize();
    if (status || (status = tegula_get("trace_folder", folder, sizeof folder)))
        return complain_of_library(status);
    snprintf(path, sizeof path, "%s/summary.txt", folder);
    FILE *summary = fopen(path, "re"), *out = json ? stderr : stdout;
    if (!summary)
        return complain(NO_RESOURCES, "cannot read %s: %s", path, strerror(errno));
    fprintf(out, "\nThe trace is in %s\n", folder);
    for (int c = 0; (c = getc(summary)) != EOF;)
        putc(c, out);
    fclose(summary);
    return SUCCESS;
}

int parse_choice(const char *option, const char *text, const char *const choices[], int *choice)
{
    char list[256] = "";
    for (int c = 0; choices[c]; c++) {
        if (strcmp(text, choices[c]) == 0) {
            *choice = c;
            return SUCCESS;
        }
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", c ? ", " : "",
                 choices[c]);
    }
    return complain(BAD_INPUT, "%s is \"%s\", but must be one of: %s", option, text, list);
}

int parse_count(const char *option, const char *text, int64_t *count)
{
    char *end = NULL;
    *count = strtoll(text, &end, 10);
    if (*end || *count < 1 || *count > INT32_MAX)
        return complain(BAD_INPUT, "%s is \"%s\", but must be a whole number from 1 to %d", option,
                        text, INT32_MAX);
    return SUCCESS;
}

int parse_precision(const char *text, bool *single)
{
    int choice = 0;
    const int status = parse_choice("--precision", text,
                                    (const char *[]){"double", "single", "d", "s", NULL}, &choice);
    *single = choice % 2;
    return status;
}

int print_version(void)
{
    char version[64];
    const int status = tegula_get("version", version, sizeof version);
    if (!status)
        printf("%s %s\n", program_name(), version);
    return complain_of_library(status);
}

int finish(int status)
{
    hide_progress();
    if (fflush(stdout) != 0 && status == SUCCESS)
        status = complain(NO_RESOURCES, "cannot write the standard output: %s", strerror(errno));
    return ranks_finish(status);
}

double wall_seconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

int64_t statistic(const char *name)
{
    int64_t value = 0;
    tegula_statistic(name, &value);
    return value;
}

double available_memory(void)
{
    static const char FIELD[] = "MemAvailable:";
    char line[128];
    double bytes =
        tegula_get("host_room", line, sizeof line) == 0 ? strtod(line, NULL) * 0x1p20 : INFINITY;
    FILE *file = fopen("/proc/meminfo", "re");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, FIELD, strlen(FIELD)) == 0)
            bytes = fmin(bytes, strtod(line + strlen(FIELD), NULL) * 1024);
    if (file)
        fclose(file);
    return bytes;
}
