/* Numbers in text files. Each function takes a whole word, and returns whether it is such a number.
 */
#ifndef TEGULA_CLI_NUMBERS_H
#define TEGULA_CLI_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* Up to 18 digits, and nothing else. */
bool parse_digits(const char *word, int64_t *value);

/* What strtod takes, with its result; and Fortran's forms. One that is too large is none, and gives
 * Inf. */
bool parse_real(const char *word, double *value);

#endif
