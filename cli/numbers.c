/* The C library's readers would take most of a large file's time, so plain numbers go round them.
 */
#include "cli/numbers.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Appends them to the value, and returns their count. */
static int take_digits(const char **text, uint64_t *value)
{
    const char *first = *text;
    for (; **text >= '0' && **text <= '9'; ++*text)
        *value = 10 * *value + (uint64_t)(**text - '0');
    return (int)(*text - first);
}

bool parse_digits(const char *word, int64_t *value)
{
    uint64_t digits = 0;
    const int count = take_digits(&word, &digits);
    *value = (int64_t)digits;
    return count > 0 && count <= 18 && !*word;
}

/* Long double holds the digits and the power exactly, so it rounds once. The double is then right,
 * unless numbers within that rounding would give another. */
static bool parse_plain(const char *word, double *value)
{
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                         1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                         1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                         1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const bool negative = *word == '-';
    uint64_t digits = 0;
    int64_t exponent = 0;
    word += negative;
    const int whole = take_digits(&word, &digits);
    word += *word == '.';
    const int decimals = take_digits(&word, &digits);
    if (*word && ((*word != 'e' && *word != 'E') ||
                  !parse_digits(word + 1 + (word[1] == '-' || word[1] == '+'), &exponent)))
        return false;
    exponent = (*word && word[1] == '-' ? -exponent : exponent) - decimals;
    if (LDBL_MANT_DIG < 64 || whole + decimals < 1 || whole + decimals > 19 ||
        llabs(exponent) >= (int64_t)(sizeof powers / sizeof *powers))
        return false;
    const long double near = exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
    *value = negative ? -(double)near : (double)near;
    return (double)(near * (1 - 0x1p-62L)) == (double)(near * (1 + 0x1p-62L));
}

/* Fortran writes D for E, and drops the letter before an exponent of three digits. */
static bool parse_fortran(const char *word, const char *exponent, double *value)
{
    const int length = (int)(exponent - word);
    const bool lettered = *exponent == 'D' || *exponent == 'd',
               bare = (*exponent == '+' || *exponent == '-') && strlen(exponent) == 4 &&
                      memchr(word, '.', (size_t)length);
    char *plain = NULL, *end = NULL;
    if (length == 0 || !(lettered || bare) ||
        asprintf(&plain, "%.*se%s", length, word, exponent + lettered) < 0)
        return false;
    *value = strtod(plain, &end);
    const bool whole = !*end && isfinite(*value);
    free(plain);
    return whole;
}

bool parse_real(const char *word, double *value)
{
    char *end = NULL;
    if (parse_plain(word, value))
        return true;
    errno = 0;
    *value = strtod(word, &end);
    return *word && !(errno == ERANGE && isinf(*value)) &&
           (!*end || parse_fortran(word, end, value));
}
