#include "cli/command.h"

#include "cli/progress.h"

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

bool is_silent(void)
{
    return silent;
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

bool is_tracing(void)
{
    char folder[PATH_MAX];
    return tegula_get("trace", folder, sizeof folder) == 0 && *folder;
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
