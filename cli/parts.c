#include "cli/parts.h"

#include "cli/formats.h"
#include "cli/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PARTS = 4 };

static struct part {
    struct dense own;
    int64_t first;
    struct npy_file file;
    int descriptor;
} parts[1 + MOST_PARTS];
static int part_count;

enum operation {
    READ,
    WRITE,
    COLLECT,
    WIDEN,
    FIND_BEYOND,
    FIND_NON_HERMITIAN,
    MULTIPLY,
    NORM,
    MEASURE
};

/* Rank 0 sends the first members. */
struct order {
    enum operation operation;
    struct dense a;
    double number;
    int option; /* `adjoint`, or an enum measure */
    int64_t vectors;
    struct npy_file file;
    char path[PATH_MAX + 8];

    const void *input; /* X, or the rows' exponents */
    struct dense *output;
    int64_t found;
    long double norm;
};

static const struct divided operations;

int64_t first_column(int64_t cols, int rank)
{
    return cols * rank / ranks_count();
}

bool parts_allocate(struct dense *a)
{
    struct part *p = &parts[part_count + (part_count < MOST_PARTS)];
    *p = (struct part){*a, first_column(a->cols, ranks_mine()), .descriptor = -1};
    p->own.cols = first_column(a->cols, ranks_mine() + 1) - p->first;
    p->own.divided = NULL;
    if (ranks_largest(part_count == MOST_PARTS || !dense_allocate(&p->own, &(struct problem){0}))) {
        dense_free(&p->own);
        return false;
    }
    a->part = ++part_count;
    a->divided = &operations;
    return true;
}

/* The matrix may have been cut short since. */
struct dense own_part(const struct dense *a)
{
    struct dense own = parts[a->part].own;
    const int64_t left = a->cols - parts[a->part].first;
    own.cols = left < 0 ? 0 : left < own.cols ? left : own.cols;
    return own;
}

static bool on_all(bool holds)
{
    return !ranks_largest(!holds);
}

static bool is_same_on_all(int64_t value)
{
    return ranks_largest(value) == -ranks_largest(-value);
}

/* Gives all ranks an error of one. */
static bool succeeds_on_all(bool succeeds)
{
    const int error = (int)ranks_largest(succeeds ? 0 : errno ? errno : EIO);
    errno = error;
    return !error;
}

/* Another node may have another file of that name. */
static bool read_own(struct order *o)
{
    struct stat facts = {0};
    const int descriptor = open(o->path, O_RDONLY | O_CLOEXEC);
    const bool is_seen = on_all(descriptor >= 0 && fstat(descriptor, &facts) == 0) &&
                         is_same_on_all(facts.st_size) && is_same_on_all(facts.st_mtim.tv_sec) &&
                         is_same_on_all(facts.st_mtim.tv_nsec);
    if (!is_seen || !parts_allocate(&o->a)) {
        if (descriptor >= 0)
            close(descriptor);
        errno = is_seen ? ENOMEM : 0;
        return false;
    }
    struct part *p = &parts[o->a.part];
    p->file = o->file;
    p->descriptor = descriptor;
    return succeeds_on_all(npy_read_part(descriptor, &p->file, 0, p->first, &p->own));
}

static bool write_own(const struct order *o)
{
    const struct dense own = own_part(&o->a);
    const size_t column = (size_t)(own.rows * dense_parts(&own)) * sizeof(double);
    char header[NPY_HEADER];
    FILE *file = fopen(o->path, "r+e");
    const bool is_seen = on_all(file);
    npy_dense_header(header, &o->a);
    bool written =
        is_seen && file && (ranks_mine() > 0 || fwrite(header, NPY_HEADER, 1, file) == 1) &&
        fseeko(file, NPY_HEADER + parts[o->a.part].first * (off_t)column, SEEK_SET) == 0 &&
        (column == 0 || fwrite(own.values, column, (size_t)own.cols, file) == (size_t)own.cols) &&
        fflush(file) == 0 && fsync(fileno(file)) == 0;
    written = file && fclose(file) == 0 && written;
    if (!is_seen)
        errno = 0;
    return is_seen && succeeds_on_all(written);
}

static int64_t count_numbers(const struct dense *a)
{
    return a->rows * a->cols * dense_parts(a);
}

static void collect(const struct order *o)
{
    const struct dense own = own_part(&o->a);
    const int64_t cols = ranks_sum(parts[o->a.part].own.cols);
    if (ranks_mine() == 0)
        memcpy(o->output->values, own.values, (size_t)count_numbers(&own) * sizeof(double));
    for (int rank = 1; rank < ranks_count() && first_column(cols, rank) < o->a.cols; rank++) {
        const int64_t first = first_column(cols, rank), end = first_column(cols, rank + 1);
        if (ranks_mine() == 0 || ranks_mine() == rank)
            ranks_hand_over(rank, 0, ranks_mine() ? own.values : dense_at(o->output, 0, first),
                            (size_t)(((end < o->a.cols ? end : o->a.cols) - first) * own.rows *
                                     dense_parts(&own)) *
                                sizeof(double));
    }
}

/* Of the ranks' entries, the first by columns; or -1. */
static int64_t first_of_all(const struct order *o, bool has_one, int64_t i, int64_t j)
{
    const int64_t first = -ranks_largest(has_one ? -(i + j * o->a.rows) : -INT64_MAX);
    return first == INT64_MAX ? -1 : first;
}

static void find_beyond(struct order *o)
{
    const struct dense own = own_part(&o->a);
    const int64_t first = parts[o->a.part].first;
    double complex entry = 0;
    int64_t i = 0, j = 0;
    const bool has_one = dense_find_beyond(&own, o->number, &i, &j, &entry);
    o->found = first_of_all(o, has_one, i, first + j);
    entry = has_one && o->found == i + (first + j) * own.rows ? entry : 0;
    ranks_combine((double *)&entry, 2, false);
    if (o->output)
        memcpy(o->output->values, &entry, sizeof entry);
}

static bool measure(const struct order *o, enum measure what, struct dense *result)
{
    const struct dense own = own_part(&o->a);
    const size_t bytes = o->vectors ? (size_t)own.rows * sizeof(int) : 0;
    int *exponents = reserve(o->vectors, own.rows, sizeof(int), &(struct problem){0});
    *result = (struct dense){.rows = what == COLUMN_SIZES ? o->a.cols : own.rows, .cols = 1};
    const bool has_room = on_all(dense_allocate(result, &(struct problem){0}) && exponents);
    if (has_room && exponents) {
        if (o->input)
            memcpy(exponents, o->input, bytes);
        ranks_broadcast(exponents, bytes);
        dense_measure_part(&own, parts[o->a.part].first, what, bytes ? exponents : NULL,
                           result->values);
        ranks_combine(result->values, result->rows, what == ROW_SIZES);
    }
    unreserve(exponents, o->vectors, own.rows, sizeof(int));
    return has_room;
}

/* The mirror images come from the file, a few rows at a time. */
static bool find_non_hermitian(struct order *o)
{
    enum { ROWS = 64 };
    const struct part *p = &parts[o->a.part];
    struct dense diagonal, rows = {ROWS, o->a.cols, p->file.layout.kind == 'c', .values = NULL};
    const bool has_diagonal = measure(o, DIAGONAL, &diagonal);
    bool is_sound = has_diagonal && dense_allocate(&rows, &(struct problem){0}), has_one = false;
    int64_t i = 0, j = 0;
    for (int64_t start = 0; is_sound && !has_one && start < p->own.cols; start += ROWS) {
        struct dense some = rows;
        some.rows = p->own.cols - start < ROWS ? p->own.cols - start : ROWS;
        is_sound = npy_read_part(p->descriptor, &p->file, p->first + start, 0, &some);
        for (int64_t k = 0; is_sound && !has_one && k < some.rows * p->own.rows; k++) {
            i = k % p->own.rows, j = p->first + start + k / p->own.rows;
            has_one =
                i >= j && differs_from_mirror(dense_get(&p->own, i, j - p->first),
                                              dense_get(&some, k / p->own.rows, i),
                                              diagonal.values[i], diagonal.values[j], o->number);
        }
    }
    o->found = first_of_all(o, has_one, i, j);
    dense_free(&rows);
    dense_free(&diagonal);
    return on_all(is_sound);
}

static bool multiply(const struct order *o)
{
    const struct dense own = own_part(&o->a);
    const int64_t first = parts[o->a.part].first;
    struct dense tall = {own.rows, o->vectors, own.is_complex, .values = NULL}, wide = tall,
                 mine = tall;
    wide.rows = o->a.cols, mine.rows = own.cols;
    struct dense *x = o->option ? &tall : &wide, *y = o->option ? &wide : &tall;
    struct problem problem = {0};
    const bool has_room =
        on_all(dense_allocate(&tall, &problem) && dense_allocate(&wide, &problem) &&
               dense_allocate(&mine, &problem));
    if (has_room) {
        const size_t bytes = (size_t)(mine.rows * dense_parts(&own)) * sizeof(double);
        if (o->input && x->values)
            memcpy(x->values, o->input, (size_t)count_numbers(x) * sizeof(double));
        ranks_broadcast(x->values, (size_t)count_numbers(x) * sizeof(double));
        for (int64_t j = 0; j < o->vectors && !o->option && bytes > 0; j++)
            memcpy(dense_at(&mine, 0, j), dense_at(x, first, j), bytes);
        dense_add_product(o->number, o->option, &own, o->option ? x : &mine, o->option ? &mine : y);
        for (int64_t j = 0; j < o->vectors && o->option && bytes > 0; j++)
            memcpy(dense_at(y, first, j), dense_at(&mine, 0, j), bytes);
        ranks_combine(y->values, count_numbers(y), false);
    }
    for (int64_t k = 0; has_room && o->output && k < count_numbers(y); k++)
        o->output->values[k] += y->values[k];
    dense_free(&mine);
    dense_free(&wide);
    dense_free(&tall);
    return has_room;
}

/* The ranks' norms travel as doubles, which they may exceed. */
static void find_norm(struct order *o)
{
    const struct dense own = own_part(&o->a);
    const long double norm = dense_norm(&own);
    const int exponent = (int)ranks_largest(norm > 0 && isfinite(norm) ? ilogbl(norm) : INT16_MIN);
    double square = (double)(ldexpl(norm, -exponent) * ldexpl(norm, -exponent));
    ranks_combine(&square, 1, false);
    o->norm = ldexpl(sqrtl(square), exponent);
}

static bool carry_out(struct order *o)
{
    struct dense result;
    bool is_done = true;
    switch (o->operation) {
    case READ:
        return read_own(o);
    case WRITE:
        return write_own(o);
    case WIDEN:
        return on_all(dense_make_complex(&parts[o->a.part].own, &(struct problem){0}));
    case FIND_NON_HERMITIAN:
        return find_non_hermitian(o);
    case MULTIPLY:
        return multiply(o);
    case MEASURE:
        is_done = measure(o, (enum measure)o->option, &result);
        if (is_done && o->output)
            memcpy(o->output->values, result.values, (size_t)result.rows * sizeof(double));
        dense_free(&result);
        break;
    case COLLECT:
        collect(o);
        break;
    case FIND_BEYOND:
        find_beyond(o);
        break;
    case NORM:
        find_norm(o);
    }
    return is_done;
}

static void serve(void)
{
    struct order o = {0};
    ranks_broadcast(&o, offsetof(struct order, input));
    carry_out(&o);
}

void parts_begin(void)
{
    ranks_serve_with(serve);
}

static bool ask(struct order *o)
{
    ranks_summon();
    ranks_broadcast(o, offsetof(struct order, input));
    return carry_out(o);
}

bool parts_read(const char *path, struct dense *a, struct problem *problem)
{
    struct order o = {.operation = READ};
    if (ranks_count() == 1 || !realpath(path, o.path) || !npy_describe(o.path, &o.file, &o.a) ||
        o.a.is_vector || o.a.rows > INT32_MAX || o.a.cols > INT32_MAX)
        return false;
    if (!ask(&o))
        return errno && refuse(problem, errno == ENOMEM ? NO_RESOURCES : BAD_INPUT,
                               "a rank cannot read its part of %s: %s", path, strerror(errno));
    *a = o.a;
    return true;
}

bool parts_write(const char *path, const struct dense *a)
{
    struct order o = {.operation = WRITE, .a = *a};
    return realpath(path, o.path) && ask(&o);
}

bool parts_collect(const struct dense *a, struct dense *whole, struct problem *problem)
{
    *whole = (struct dense){a->rows, a->cols, a->is_complex, .values = NULL};
    return dense_allocate(whole, problem) && ask(&(struct order){COLLECT, *a, .output = whole});
}

/* ---- What dense.h's functions do for such a matrix. One that fails gives NaN, or finds a fault.
 */

static bool make_complex(const struct dense *a)
{
    return ask(&(struct order){.operation = WIDEN, .a = *a});
}

static int64_t first_beyond(const struct dense *a, double largest, double complex *entry)
{
    struct order o = {FIND_BEYOND, *a, largest,
                      .output = &(struct dense){.values = (double *)entry}};
    ask(&o);
    return o.found;
}

static int64_t first_non_hermitian(const struct dense *a, double epsilon)
{
    struct order o = {FIND_NON_HERMITIAN, *a, .number = epsilon};
    return ask(&o) ? o.found : 0;
}

static void add_product(double alpha, bool adjoint, const struct dense *a, const struct dense *x,
                        struct dense *y)
{
    if (!ask(&(struct order){MULTIPLY, *a, alpha, adjoint, x->cols, .input = x->values,
                             .output = y}))
        y->values[0] = NAN;
}

static long double norm_of(const struct dense *a)
{
    struct order o = {.operation = NORM, .a = *a};
    ask(&o);
    return o.norm;
}

static void measure_all(const struct dense *a, enum measure what, const int exponents[],
                        double result[])
{
    if (!ask(&(struct order){MEASURE, *a, 0, what, exponents != NULL, .input = exponents,
                             .output = &(struct dense){.values = result}}))
        result[0] = NAN;
}

static const struct divided operations = {make_complex, first_beyond, first_non_hermitian,
                                          add_product,  norm_of,      measure_all};
