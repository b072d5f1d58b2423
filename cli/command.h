/* What the two commands share: exit statuses, complaints and the values of options. */
#ifndef TEGULA_CLI_COMMAND_H
#define TEGULA_CLI_COMMAND_H

#include <stdbool.h>
#include <stdint.h>

enum exit_status { SUCCESS, NUMERICAL_FAILURE, BAD_INPUT, NO_RESOURCES };

/* Prints one line on stderr after the program's name, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* From now on nothing is printed. */
void fall_silent(void);
bool is_silent(void);

/* Prints the library's last error unless `status` is 0, and returns the exit status for it. */
int complain_of_library(int status);

bool is_tracing(void);

/* Where a table's labels end, if the user has said so. */
struct table_options {
    bool has_rows, has_columns;
    int64_t rows, columns;
    bool is_operator; /* the matrix of a problem, which is not meant as one column */
};

/* Sets *choice to the index of `text` in a list that ends with NULL. */
int parse_choice(const char *option, const char *text, const char *const choices[], int *choice);
int parse_count(const char *option, const char *text, int64_t *count);

int parse_precision(const char *text, bool *single);

int print_version(void);

double wall_seconds(void);
int64_t statistic(const char *name);

/* The bytes that this process can still allocate and use. */
double available_memory(void);

#endif
