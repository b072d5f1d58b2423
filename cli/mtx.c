/* The Matrix Market exchange format. */
#include "cli/coordinates.h"
#include "cli/formats.h"
#include "cli/numbers.h"
#include "cli/triangles.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum field { REAL, DOUBLE, COMPLEX, INTEGER, UNSIGNED_INTEGER, PATTERN };
enum symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN };

enum { UNCOUNTED = -1 };

struct reader {
    struct source *source;
    struct matrix *matrix;
    struct dense *a; /* has the sizes in any case */
    char *rest;      /* of the current line */
    int is_array, field, symmetry;
    int64_t entries; /* UNCOUNTED, or as many as the header announces */
    struct triangles triangles;
    struct coordinates coordinates; /* if it stays sparse */
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static char *after_blanks(char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

/* The line's next word, or NULL. */
static char *next_word(struct reader *r)
{
    if (!r->rest)
        return NULL;
    char *word = r->rest = after_blanks(r->rest);
    while (*r->rest && !is_blank(*r->rest))
        r->rest++;
    if (*r->rest)
        *r->rest++ = '\0';
    return *word ? word : NULL;
}

/* Moves to the next line that holds more than blanks and a comment. */
static bool next_data_line(struct reader *r)
{
    while ((r->rest = source_line(r->source))) {
        *strchrnul(r->rest, '%') = '\0';
        if (*after_blanks(r->rest))
            return true;
    }
    return false;
}

static bool line_ends(struct reader *r)
{
    const char *word = next_word(r);
    return !word || source_refuse(r->source, "unexpected \"%.40s\" at the end of the line", word);
}

static bool read_choice(struct reader *r, const char *what, const char *const choices[],
                        int *choice)
{
    const char *word = next_word(r);
    if (!word)
        return source_refuse(r->source, "the banner names no %s", what);
    for (*choice = 0; choices[*choice]; ++*choice)
        if (strcasecmp(word, choices[*choice]) == 0)
            return true;
    return source_refuse(r->source, "unknown %s \"%.40s\" in the banner", what, word);
}

static bool find_banner(struct reader *r)
{
    const char *word = NULL;
    while ((r->rest = source_line(r->source))) {
        word = next_word(r);
        if (word && *word == '%' && strcasecmp(word + strspn(word, "%"), "MatrixMarket") == 0)
            return true;
        if (word && (*word != '%' || strspn(word, "%") == 2))
            break;
    }
    if (r->source->line == 0)
        return source_refuse(r->source, "the file is empty");
    return source_refuse(r->source, "no %%%%MatrixMarket banner; a plain table of numbers needs a "
                                    "name that does not end in .mtx");
}

static bool read_banner(struct reader *r)
{
    static const char *const objects[] = {"matrix", "vector", NULL};
    static const char *const layouts[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {
        "real", "double", "complex", "integer", "unsigned-integer", "pattern", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    int is_vector = 0;
    if (!find_banner(r) || !read_choice(r, "object", objects, &is_vector) ||
        !read_choice(r, "format", layouts, &r->is_array) ||
        !read_choice(r, "field", fields, &r->field) ||
        !read_choice(r, "symmetry", symmetries, &r->symmetry) || !line_ends(r))
        return false;
    r->a->is_vector = is_vector;
    r->a->is_complex = r->field == COMPLEX;
    if (is_vector && r->symmetry != GENERAL)
        return source_refuse(r->source, "a vector's symmetry must be general");
    return !(r->is_array && r->field == PATTERN) ||
           source_refuse(r->source, "an array cannot have the field pattern");
}

static bool read_integer(struct reader *r, const char *what, int64_t least, int64_t most,
                         int64_t *value)
{
    const char *word = next_word(r);
    if (!word)
        return source_refuse(r->source, "the %s is missing", what);
    if (parse_digits(word, value) && *value >= least && *value <= most)
        return true;
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (*end)
        return source_refuse(r->source, "the %s \"%.40s\" is not a whole number", what, word);
    if (*value < least && least == 0)
        return source_refuse(r->source, "the %s %.40s is negative", what, word);
    if (errno || *value < least || *value > most)
        return source_refuse(r->source, "the %s %.40s is out of the range %" PRId64 " to %" PRId64,
                             what, word, least, most);
    return true;
}

static bool read_sizes(struct reader *r)
{
    struct dense *a = r->a;
    a->cols = 1;
    if (!next_data_line(r))
        return source_refuse(r->source, "the file ends before the line with the sizes");
    if (!read_integer(r, "number of rows", 0, INT64_MAX, &a->rows) ||
        (!a->is_vector && !read_integer(r, "number of columns", 0, INT64_MAX, &a->cols)))
        return false;
    if (a->is_vector && !*after_blanks(r->rest))
        r->entries = UNCOUNTED;
    else if ((!r->is_array && !read_integer(r, "number of entries", 0, INT64_MAX, &r->entries)) ||
             !line_ends(r))
        return false;
    if (r->symmetry != GENERAL && a->rows != a->cols)
        return source_refuse(r->source, "a matrix with a symmetry must be square");
    if (!r->is_array && !a->is_vector)
        return coordinates_begin(&r->coordinates, r->source, r->matrix, r->entries);
    if (!source_allocate(r->source, a))
        return false;
    if (r->is_array)
        r->entries = r->symmetry == GENERAL
                         ? a->rows * a->cols
                         : a->rows * (a->rows + (r->symmetry == SKEW_SYMMETRIC ? -1 : 1)) / 2;
    return true;
}

static bool read_number(struct reader *r, const char *what, double *value)
{
    const char *word = next_word(r);
    if (!word)
        return source_refuse(r->source, "the %s is missing", what);
    if (!parse_real(word, value))
        return source_refuse(r->source, "the %s \"%.40s\" is %s", what, word,
                             isinf(*value) && !isalpha((unsigned char)word[*word == '-'])
                                 ? "too large for double precision"
                                 : "not a number");
    if ((r->field == INTEGER || r->field == UNSIGNED_INTEGER) && *value != trunc(*value))
        return source_refuse(r->source, "the %s \"%.40s\" is not whole, but the field is integer",
                             what, word);
    if (!isfinite(*value) && !r->a->non_finite_line)
        r->a->non_finite_line = r->source->line;
    return true;
}

/* An array's entries are assigned, which keeps the sign of a zero; coordinates add up. */
static void store(const struct reader *r, int64_t i, int64_t j, double re, double im)
{
    double *entry = dense_at(r->a, i, j);
    entry[0] = r->is_array ? re : entry[0] + re;
    if (r->a->is_complex)
        entry[1] = r->is_array ? im : entry[1] + im;
}

static bool read_value(struct reader *r, int64_t i, int64_t j)
{
    double re = 1, im = 0;
    if ((r->field != PATTERN && !read_number(r, "value", &re)) ||
        (r->field == COMPLEX && !read_number(r, "imaginary part", &im)) || !line_ends(r))
        return false;
    if (i == j && r->symmetry == SKEW_SYMMETRIC && (re != 0 || im != 0))
        return source_refuse(r->source, "a skew-symmetric matrix must have zeros on its diagonal");
    if (i == j && r->symmetry == HERMITIAN && im != 0)
        return source_refuse(r->source, "a Hermitian matrix must have a real diagonal");
    if (r->coordinates.a)
        return coordinates_add(&r->coordinates, r->source, i, j, (double[]){re, im});
    store(r, i, j, re, im);
    if (i == j || r->symmetry == GENERAL)
        return true;
    if (!r->is_array)
        return triangles_note(&r->triangles, r->source, i, j);
    store(r, j, i, r->triangles.mirror[0] * re, r->triangles.mirror[1] * im);
    return true;
}

static bool read_coordinates(struct reader *r, int64_t *i, int64_t *j)
{
    *j = 1;
    if (!read_integer(r, "row index", 1, r->a->rows, i) ||
        (!r->a->is_vector && !read_integer(r, "column index", 1, r->a->cols, j)))
        return false;
    --*i;
    --*j;
    return true;
}

/* An array lists its columns, each from this row down. */
static int64_t first_row(const struct reader *r, int64_t j)
{
    return r->symmetry == GENERAL ? 0 : j + (r->symmetry == SKEW_SYMMETRIC);
}

static bool read_entries(struct reader *r)
{
    int64_t i = first_row(r, 0), j = 0;
    for (int64_t count = 0; count != r->entries; count++) {
        if (!next_data_line(r))
            return r->entries == UNCOUNTED ||
                   source_refuse(r->source,
                                 "the file ends after %" PRId64 " of its %" PRId64 " entries",
                                 count, r->entries);
        if ((!r->is_array && !read_coordinates(r, &i, &j)) || !read_value(r, i, j))
            return false;
        if (++i == r->a->rows)
            i = first_row(r, ++j);
    }
    return !next_data_line(r) ||
           source_refuse(r->source, "more entries than the %" PRId64 " that the header announces",
                         r->entries);
}

bool mtx_read(struct source *source, struct matrix *a)
{
    struct reader r = {.source = source, .matrix = a, .a = &a->dense};
    if (!read_banner(&r) || !read_sizes(&r))
        return false;
    const double re = r.symmetry == SKEW_SYMMETRIC ? -1 : 1, im = r.symmetry == SYMMETRIC ? 1 : -1;
    r.triangles = (struct triangles){.a = r.a, .mirror = {re, im}};
    r.coordinates =
        (struct coordinates){r.coordinates.a, r.symmetry != GENERAL, .mirror = {re, im}};
    const bool read =
        read_entries(&r) && (r.coordinates.a ? coordinates_complete(&r.coordinates, source)
                                             : triangles_complete(&r.triangles, source));
    a->sparse.non_finite_line = r.a->non_finite_line;
    triangles_free(&r.triangles);
    coordinates_free(&r.coordinates);
    return read;
}

/* Seventeen digits bring every double back exactly. */
static bool write_value(gzFile file, bool is_complex, const double values[], int64_t k)
{
    return (is_complex ? gzprintf(file, "%.17g %.17g\n", values[2 * k], values[2 * k + 1])
                       : gzprintf(file, "%.17g\n", values[k])) > 0;
}

bool mtx_write(gzFile file, const struct dense *a)
{
    bool written =
        gzprintf(file, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
                 a->is_complex ? "complex" : "real", a->rows, a->cols) > 0;
    for (int64_t k = 0; k < a->rows * a->cols && written; k++)
        written = write_value(file, a->is_complex, a->values, k);
    return written;
}

bool mtx_write_sparse(gzFile file, const struct sparse *a)
{
    bool written = gzprintf(file,
                            "%%%%MatrixMarket matrix coordinate %s general\n%" PRId64 " %" PRId64
                            " %" PRId64 "\n",
                            a->is_complex ? "complex" : "real", a->rows, a->cols, a->count) > 0;
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t k = a->starts[i]; k < a->starts[i + 1] && written; k++)
            written = gzprintf(file, "%" PRId64 " %d ", i + 1, a->columns[k] + 1) > 0 &&
                      write_value(file, a->is_complex, a->values, k);
    return written;
}
