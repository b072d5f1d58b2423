#include "cli/cells.h"

#include "cli/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* The first that half of the lines with digits have outside quotes. */
char find_delimiter(const char *text, int64_t skipped)
{
    static const char candidates[] = "\t;,";
    int lines = 0, counts[3] = {0};
    for (const char *line = text, *end = NULL; *line; line = end + (*end != '\0')) {
        bool has[3] = {false}, quoted = false, has_digit = false;
        for (end = line; *end && *end != '\n' && *end != '\r'; end++) {
            const char *candidate = strchr(candidates, *end);
            quoted ^= *end == '"';
            has_digit |= isdigit((unsigned char)*end) != 0;
            if (candidate && !quoted &&
                !(*end == '\t' && end > line && (end[-1] == ',' || end[-1] == ';')))
                has[candidate - candidates] = true;
        }
        if ((skipped -= *end != '\r' || end[1] != '\n') >= 0 || !has_digit ||
            strchr("#%", line[strspn(line, " \t")]))
            continue;
        lines++;
        for (int k = 0; k < 3; k++)
            counts[k] += has[k];
    }
    for (int k = 0; k < 3; k++)
        if (counts[k] > 0 && 2 * counts[k] >= lines)
            return candidates[k];
    return ' ';
}

/* As NumPy and MATLAB write them: 1+2j, (1+2j), 1-2i or 2j. */
static bool parse_complex(const char *text, double value[2])
{
    char copy[128];
    const bool bracketed = *text == '(';
    size_t length = (size_t)snprintf(copy, sizeof copy, "%s", text + bracketed);
    if (length < 2U + bracketed || length >= sizeof copy || (bracketed && copy[--length] != ')') ||
        !strchr("ij", copy[--length]))
        return false;
    copy[length] = '\0';
    while (length > 0 &&
           !((copy[length] == '+' || copy[length] == '-') && !strchr("eEdD", copy[length - 1])))
        length--;
    const bool parsed = parse_real(copy + length, &value[1]);
    copy[length] = '\0';
    value[0] = 0;
    return parsed && (length == 0 || parse_real(copy, &value[0]));
}

static bool is_among(const char *text, const char *words)
{
    char padded[16];
    return snprintf(padded, sizeof padded, " %s ", text) < (int)sizeof padded &&
           strstr(words, padded);
}

/* A word may begin with digits, as 1u, 3rd, 2020-01, 31.12.2024 and 12:30 do. */
static bool is_failed_number(const char *text)
{
    if (*text == '#') /* ########, #N/A, #DIV/0! and their kin in other languages */
        return !strchr(text, ' ') &&
               (text[1] == '#' || strpbrk(text, "/!?") || is_among(text, " #NV "));
    const char *digits = text + strspn(text, "+-.(<>~ $\u00A3\u00A5\u20AC"),
               *rest = digits + strspn(digits, DIGITS);
    if (rest == digits)
        return is_among(text, " NA na N/A n/a NULL null None - -- ? . ");
    if (digits == text && isalpha((unsigned char)*rest))
        return is_among(rest,
                        " g kg mg t m mm cm km s ms h N kN Pa kPa MPa GPa V A W kW J K Hz l ml ");
    const size_t second = *rest ? strspn(rest + 1, DIGITS) : 0;
    return digits > text || second == 0 ||
           !(strchr("-:_", *rest) ||
             (strchr("/.", *rest) && second <= 2 && rest[1 + second] == *rest));
}

/* Some locales, and most typeset tables, have U+2212 for the minus sign. */
static void replace_minus_signs(char *text)
{
    static const char minus[] = "\xE2\x88\x92";
    for (char *at = text; (at = strchr(at, *minus)); at++) {
        if (strncmp(at, minus, strlen(minus)) != 0)
            continue;
        *at = '-';
        memmove(at + 1, at + strlen(minus), strlen(at + strlen(minus)) + 1);
    }
}

struct cell read_cell(char *text)
{
    struct cell cell = {.kind = EMPTY};
    text += strspn(text, " \t");
    for (char *end = strchr(text, '\0'); end > text && isblank((unsigned char)end[-1]);)
        *--end = '\0';
    if (!*text)
        return cell;
    memccpy(cell.text, text, '\0', sizeof cell.text - 1);
    replace_minus_signs(text);
    const char *digits = text + (*text == '-' || *text == '+');
    const size_t whole = strspn(digits, DIGITS);
    char *mark = strpbrk(text, ".,");
    cell.digits = (int)whole;
    cell.is_whole = whole > 0 && !digits[whole];
    if (mark) {
        cell.mark = *mark;
        cell.may_group = mark == digits + whole && whole >= 1 && whole <= 3 && *digits != '0' &&
                         strspn(mark + 1, DIGITS) == 3 && !mark[4];
        *mark = '.';
    }
    const bool is_real = parse_real(text, &cell.value[0]);
    cell.is_complex = !is_real && parse_complex(text, cell.value);
    cell.kind = is_real || cell.is_complex                                      ? NUMBER
                : is_failed_number(text) || (isinf(cell.value[0]) && whole > 0) ? FAILED_NUMBER
                                                                                : WORD;
    return cell;
}
