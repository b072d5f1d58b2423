#include "cli/run.h"

#include "blas/library.h"
#include "cli/parts.h"
#include "cli/progress.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int begin_work(void)
{
    parts_begin();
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
    if (status || !is_tracing() || is_silent())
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

int finish(int status)
{
    hide_progress();
    if (fflush(stdout) != 0 && status == SUCCESS)
        status = complain(NO_RESOURCES, "cannot write the standard output: %s", strerror(errno));
    return ranks_finish(status);
}
