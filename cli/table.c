/* Tables of text. The matrix is the block of numbers at the bottom right. Words above it and on its
 * left are labels, and so is whatever stands in line with an empty corner. Other numbers that may
 * be labels make the table ambiguous. */
#include "cli/cells.h"
#include "cli/formats.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 1 << 24 };

/* Cells from `start` up to `end` hold something, and those from `tail` on numbers, failed or not.
 */
struct row {
    struct cell *cells;
    int64_t count, room, line, start, tail, end, numbers;
    char opening; /* the line's first character */
};

struct table {
    struct source *source;
    struct table_options given;
    struct dense *a; /* gets its sizes and its field on the way */
    char delimiter;
    struct row row, top, heading, remark; /* the last is a comment above that may be a row */
    int64_t left, any_labels; /* the label columns; the first of them that may hold anything */
    double *values;           /* row by row */
    int64_t value_room, whole[3], grouped; /* whole numbers in the first row, column, and all */
    struct cell marked;                    /* the first with a decimal mark, and its line */
    int64_t marked_line;
    bool mark_is_decimal;
};

static void *with_room(struct source *source, void *items, int64_t *room, int64_t needed,
                       size_t size)
{
    if (needed <= *room)
        return items;
    const int64_t more = needed + needed / 2 + 64;
    void *larger = more < 1 << 20 || (double)more * (double)size < available_memory()
                       ? reallocarray(items, (size_t)more, size)
                       : NULL;
    if (larger)
        *room = more;
    else
        source_lacks_memory(source);
    return larger ? larger : items;
}

static bool refuse_cell(struct table *t, const struct row *r, int64_t k, const char *cause)
{
    const char *text = k < r->count ? r->cells[k].text : "";
    t->source->line = r->line;
    return source_refuse(t->source, "%s%s%scolumn %" PRId64 " %s", *text ? "\"" : "", text,
                         *text ? "\" in " : "", k + 1, cause);
}

/* Names the option that reads the cell's row, or its column, as labels, and that for entries. */
static bool refuse_doubt(struct table *t, const struct row *r, int64_t k, bool of_row,
                         const char *doubt)
{
    const char *option = of_row ? "--skip-rows" : "--skip-columns";
    const int64_t through = of_row ? r->line : k + 1;
    char cause[256];
    snprintf(cause, sizeof cause,
             "%s: if its %s holds labels, give %s %" PRId64 ", and if not, %s %" PRId64, doubt,
             of_row ? "row" : "column", option, through, option, through - 1);
    return refuse_cell(t, r, k, cause);
}

static bool check_entry(struct table *t, const struct row *r, int64_t k)
{
    const struct cell *c = k < r->count ? &r->cells[k] : &(struct cell){.kind = EMPTY};
    const bool is_padded = k > t->left && *c->text == '0' && !t->given.has_columns;
    if (c->kind == EMPTY)
        return refuse_cell(t, r, k, "is empty");
    if (c->kind != NUMBER)
        return refuse_cell(
            t, r, k,
            isinf(c->value[0]) && c->digits ? "is too large for double precision"
            : strchr(c->text, '*')
                ? "is not a number: save the matrix without a common factor"
                : "is not a number; --skip-rows N and --skip-columns N leave out labels");
    if (is_padded && (t->delimiter == ',' ? c->is_whole && c->digits > 1
                                          : t->delimiter == ' ' && c->digits == 3))
        return refuse_cell(
            t, r, k,
            "may belong to the number before it: decimal commas need semicolons "
            "between the cells, and thousands no separators. If it does not, give --skip-columns");
    if (c->mark && !t->marked.mark) {
        t->marked = *c;
        t->marked_line = r->line;
    }
    t->mark_is_decimal |= c->mark && !c->may_group;
    return !c->mark || c->mark == t->marked.mark ||
           source_refuse(t->source,
                         "\"%s\" and line %" PRId64
                         "'s \"%s\" mix points and commas: save it without separators of thousands",
                         c->text, t->marked_line, t->marked.text);
}

static bool check_row(struct table *t, const struct row *r)
{
    if (r->end > t->top.end)
        return source_refuse(
            t->source, "it has %" PRId64 " columns, but line %" PRId64 " has %" PRId64 "%s", r->end,
            t->top.line, t->top.end,
            t->delimiter == ',' ? "; decimal commas need semicolons between the cells"
                                : "; --skip-rows N leaves out labels");
    for (int64_t k = t->any_labels; k < t->left && k < r->end; k++)
        if (r->cells[k].kind >= FAILED_NUMBER)
            return refuse_cell(
                t, r, k,
                "stands under a word or an empty cell of the first row; --skip-rows N and "
                "--skip-columns N leave out labels");
    for (int64_t k = t->left; k < t->top.end; k++)
        if (!check_entry(t, r, k))
            return false;
    return t->a->rows < INT32_MAX || source_refuse(t->source, "more than %d rows", INT32_MAX);
}

static void take_row(struct table *t, const struct row *r)
{
    if (!check_row(t, r))
        return;
    struct dense *a = t->a;
    const struct cell *cells = r->cells + t->left;
    const bool was_complex = a->is_complex;
    for (int64_t j = 0; j < a->cols; j++)
        a->is_complex |= cells[j].is_complex;
    const int64_t parts = dense_parts(a), before = a->rows * a->cols;
    t->values =
        with_room(t->source, t->values, &t->value_room, (before + a->cols) * parts, sizeof(double));
    if (t->source->problem->status)
        return;
    for (int64_t k = before - 1; k >= 0 && a->is_complex && !was_complex; k--) {
        t->values[2 * k] = t->values[k];
        t->values[2 * k + 1] = 0;
    }
    for (int64_t j = 0; j < a->cols; j++) {
        memcpy(t->values + (before + j) * parts, cells[j].value, (size_t)parts * sizeof(double));
        for (int k = 0; k < 3; k++)
            t->whole[k] += cells[j].is_whole && (k == 0 ? a->rows == 0 : k == 2 || j == 0);
        t->grouped += j == 1 && cells[1].digits > 0 && !strchr("+-", *cells[1].text) &&
                      (t->delimiter == ',' ||
                       (t->delimiter == ' ' && cells[1].digits == 3 && cells[0].digits <= 3));
        if (!a->non_finite_line && !(isfinite(cells[j].value[0]) && isfinite(cells[j].value[1])))
            a->non_finite_line = r->line;
    }
    a->rows++;
}

/* pandas and R leave the corner empty, or give it such a name. */
static bool has_corner(const struct row *heading, const struct row *r)
{
    const char *name = heading->end ? heading->cells[heading->start].text : "";
    const bool is_named =
        !strcasecmp(name, "id") || !strcasecmp(name, "index") || !strcmp(name, "Unnamed: 0");
    return heading->end == r->end && r->end - r->start > 1 &&
           heading->start + is_named == r->start + 1;
}

/* For a line with numbers, given the next. A title begins with a word, and has another width. */
static bool is_heading(const struct row *top, const struct row *r)
{
    const struct cell *label = &r->cells[r->start], *first = &top->cells[r->start + 1];
    if (has_corner(top, r))
        return label->kind == WORD || !strcmp(label->text, first->text) ||
               !strcmp(first->text, "0") || first->kind == WORD;
    return top->cells[top->start].kind == WORD && top->end != r->end &&
           (label->kind != WORD || r->numbers == 0);
}

/* A comment that has a whole row's numbers where labels stand, or a spreadsheet's error. */
static bool may_be_row(const struct table *t, const struct row *r)
{
    return r->end >= t->top.end && r->end - r->tail >= t->a->cols &&
           (t->left > 0 || (r->end == t->top.end && r->tail == 0));
}

static void take_comment(struct table *t, const struct row *r)
{
    if (!may_be_row(t, r))
        return;
    if (t->left == 0)
        take_row(t, r);
    else
        refuse_cell(t, r, 0,
                    "begins a comment or a row: remove the line, or for a row give --skip-columns");
}

static void begin_matrix(struct table *t)
{
    const struct row *r = &t->top;
    const bool is_numbered =
        has_corner(&t->heading, r) ||
        (t->heading.end + 1 == r->end && r->opening == '"' && r->end > 1 && t->delimiter == ' ');
    t->left = t->any_labels = t->given.has_columns ? t->given.columns
                              : is_numbered        ? r->start + 1
                                                   : 0;
    while (!t->given.has_columns && t->left < r->end - 1 && r->cells[t->left].kind <= WORD)
        t->left++;
    if ((t->a->cols = r->end - t->left) < 1)
        source_refuse(t->source, "--skip-columns leaves no column; N,M gives each file its own");
    else if (t->remark.end)
        take_comment(t, &t->remark);
    if (!t->source->problem->status)
        take_row(t, r);
}

static void exchange(struct row *a, struct row *b)
{
    const struct row saved = *a;
    *a = *b;
    *b = saved;
}

static bool is_comment(const struct table *t, const struct row *r)
{
    if (r->opening != '#' && r->opening != '%')
        return false;
    for (int64_t k = 1; k < t->heading.end && r->line > t->given.rows; k++)
        if (!strcmp(t->heading.cells[k].text, r->cells[0].text))
            return false;
    return !(t->given.has_columns && t->given.columns > 0 && r->tail <= t->given.columns &&
             r->tail < r->end);
}

static void on_comment(struct table *t, struct row *r)
{
    if (t->top.end && !t->a->cols && r->tail == 0)
        begin_matrix(t);
    if (t->a->cols > 0)
        take_comment(t, r);
    else if (r->tail < r->end && r->line > t->given.rows)
        exchange(r, &t->remark);
}

/* The first line with numbers waits for the next, which shows whether it is a heading. */
static void on_cells(struct table *t, struct row *r)
{
    const bool is_label = r->line <= t->given.rows || (r->numbers == 0 && !t->given.has_rows);
    if (t->top.end && !t->a->cols && !t->given.has_rows && is_heading(&t->top, r))
        exchange(&t->top, &t->heading), t->top.end = 0;
    if (t->top.end && !t->a->cols)
        begin_matrix(t);
    if (t->a->cols > 0 && !t->source->problem->status)
        take_row(t, r);
    else if (!t->a->cols)
        exchange(r, is_label ? &t->heading : &t->top);
}

static void on_row(int terminator, void *table)
{
    struct table *t = table;
    (void)terminator;
    if (t->row.end > 0 && !t->source->problem->status)
        (is_comment(t, &t->row) ? on_comment : on_cells)(t, &t->row);
    t->row = (struct row){t->row.cells, .room = t->row.room};
}

static void on_cell(void *text, size_t length, void *table)
{
    struct table *t = table;
    struct row *r = &t->row;
    if (r->count == MOST_COLUMNS)
        source_refuse(t->source, "more than %d cells", MOST_COLUMNS);
    r->cells = with_room(t->source, r->cells, &r->room, r->count + 1, sizeof *r->cells);
    if (t->source->problem->status)
        return;
    const enum cell_kind kind =
        (r->cells[r->count++] = length ? read_cell(text) : (struct cell){0}).kind;
    r->line = t->source->line;
    r->start += kind == EMPTY && r->end == 0;
    r->tail = kind == EMPTY           ? r->tail
              : kind == WORD          ? r->count
              : r->end < r->count - 1 ? r->count - 1
                                      : r->tail;
    r->end = kind == EMPTY ? r->end : r->count;
    r->numbers += kind >= FAILED_NUMBER;
}

static size_t squeeze_blanks(char *line)
{
    size_t length = 0;
    for (const char *c = line; *(c += strspn(c, " \t"));) {
        if (length > 0)
            line[length++] = ' ';
        while (*c && *c != ' ' && *c != '\t')
            line[length++] = *c++;
    }
    return length;
}

/* The library would take a delimiter that is a blank for padding. */
static int is_never_padding(unsigned char c)
{
    (void)c;
    return 0;
}

static void parse(struct table *t)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)t->delimiter);
    if (t->delimiter == ' ' || t->delimiter == '\t')
        csv_set_space_func(&parser, is_never_padding);
    for (char *line = NULL; !t->source->problem->status && (line = source_line(t->source));) {
        const char opening = t->row.opening = line[strspn(line, " \t")];
        const size_t length = t->delimiter == ' ' ? squeeze_blanks(line) : strlen(line);
        line[length] = '\n';
        if (csv_parse(&parser, line, length + 1, on_cell, on_row, t) <= length)
            source_lacks_memory(t->source);
        if (opening == '#' || opening == '%' || t->source->line == t->given.rows)
            csv_fini(&parser, on_cell, on_row, t); /* whose quotes need not be closed */
    }
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, NULL, NULL, NULL) != 0)
        source_refuse(t->source, "a quote is never closed");
    csv_free(&parser);
    if (t->top.end && !t->a->cols && !t->source->problem->status)
        begin_matrix(t);
}

/* The step of whole numbers that rise: 1 from 0 or 1, or else more. 0 for any others. */
static int rise_of(const struct table *t, bool down)
{
    const int64_t count = down ? t->a->rows : t->a->cols, step = down ? t->a->cols : 1;
    const double *x = t->values;
    if (t->whole[down] < count || t->a->is_complex || t->a->rows < 2)
        return 0;
    for (int64_t k = 1; k < count; k++)
        if (x[k * step] <= x[(k - 1) * step])
            return 0;
    return (x[0] == 0 || x[0] == 1) && x[(count - 1) * step] - x[0] == (double)(count - 1) ? 1 : 2;
}

/* Years; 0, 1, 2 and so on; or the only whole numbers of the table. */
static bool may_name_columns(const struct table *t, bool has_labels)
{
    const int64_t m = t->a->rows, n = t->a->cols;
    const double *x = t->values;
    const int across = rise_of(t, false);
    return across && (n > 1 || has_labels) &&
           ((x[0] >= 1800 && x[n - 1] <= 2200 && (x[n] < 1800 || x[n] > 2200)) ||
            (across == 1 && x[0] == 0 && n > 1 && (t->marked.mark || m == n + 1)) ||
            (t->whole[2] == n && n > 1 && (has_labels || m == n + 1)));
}

/* What only the whole table shows. */
static bool is_unambiguous(struct table *t)
{
    const int64_t m = t->a->rows, n = t->a->cols;
    const double *x = t->values;
    t->source->line = t->marked_line;
    if (t->marked.mark && !t->mark_is_decimal && (t->marked.mark == ',') != (t->delimiter == ';'))
        return source_refuse(t->source,
                             "\"%s\" may have decimals or thousands: save it with another number "
                             "of decimals, or with points and commas between the cells",
                             t->marked.text);
    if (m == 0 || !x)
        return source_refuse(t->source,
                             t->heading.end ? "it has no row of numbers" : "the file is empty");
    const bool has_header = t->given.has_rows || t->heading.end == t->top.end,
               has_labels = t->left > t->top.start;
    const int down = has_labels || t->given.has_columns || n < 2 ? 0 : rise_of(t, true);
    if (!has_header && may_name_columns(t, has_labels))
        return refuse_doubt(t, &t->top, t->left, true, "may name a column");
    if (down && (t->heading.end + 1 == t->top.end ? m != n || down == 1 || t->whole[2] == m
                                                  : down == 1 && n == m + 1 && t->whole[2] == m))
        return refuse_doubt(t, &t->top, t->left, false, "may number a row");
    return n != 2 || m == 2 || t->left > 0 || t->heading.end == 2 || t->given.has_columns ||
           t->given.is_operator || t->whole[1] < m || t->grouped < m ||
           (t->delimiter == ',' && t->whole[2] < 2 * m) ||
           refuse_cell(t, &t->top, 1,
                       "may belong to the number before it: for decimal commas end each line "
                       "with a semicolon, and for two columns give --skip-columns 0");
}

static void note_labels(const struct table *t)
{
    char lines[48] = "", columns[48] = "";
    const int64_t first = t->top.start + 1;
    if (t->heading.end)
        snprintf(lines, sizeof lines, t->heading.line > 1 ? "lines 1 to %" PRId64 : "line %" PRId64,
                 t->heading.line);
    if (t->left >= first)
        snprintf(columns, sizeof columns, t->left > 1 ? "columns 1 to %" PRId64 : "column %" PRId64,
                 t->left);
    if (*lines || *columns)
        refuse(t->source->problem, SUCCESS, "%s: took %s%s%s for labels", t->source->path, lines,
               *lines && *columns ? " and " : "", columns);
}

bool table_read(struct source *source, struct table_options given, struct dense *a)
{
    struct table t = {source, given, a,
                      .delimiter = find_delimiter(source_preview(source), given.rows)};
    parse(&t);
    const bool read = !source->problem->status && is_unambiguous(&t) && source_allocate(source, a);
    for (int64_t i = 0; read && t.values && i < a->rows; i++)
        for (int64_t j = 0; j < a->cols; j++)
            memcpy(dense_at(a, i, j), t.values + (i * a->cols + j) * dense_parts(a),
                   dense_parts(a) * sizeof(double));
    a->is_vector = a->cols == 1;
    if (read)
        note_labels(&t);
    free(t.row.cells), free(t.top.cells), free(t.heading.cells), free(t.remark.cells);
    free(t.values);
    return read;
}
