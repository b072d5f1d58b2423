/* The cells of a table of text: what parts them, and what each holds. */
#ifndef TEGULA_CLI_CELLS_H
#define TEGULA_CLI_CELLS_H

#include <stdbool.h>
#include <stdint.h>

/* A tab, a semicolon, a comma, or a blank for runs of them, as the lines after the first `skipped`
 * show. */
char find_delimiter(const char *text, int64_t skipped);

/* A failed number has a unit or a slip in it, or is a program's mark for a missing one. */
enum cell_kind { EMPTY, WORD, FAILED_NUMBER, NUMBER };

struct cell {
    enum cell_kind kind;
    double value[2];
    bool is_complex;
    char mark;      /* the decimal point or comma, or 0 */
    int digits;     /* before that */
    bool may_group; /* the mark could part thousands instead, as in 1,234 */
    bool is_whole;  /* digits alone, after any sign */
    char text[40];  /* its beginning, as it was typed */
};

struct cell read_cell(char *text);

#endif
