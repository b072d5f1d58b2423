/* NumPy's .npy format, versions 1 to 3. */
#include "cli/npy.h"

#include "cli/formats.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_HEADER = 1 << 16 };
static const bool HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

static uint64_t read_unsigned(const char *bytes, int count, bool big_endian)
{
    uint64_t value = 0;
    for (int b = 0; b < count; b++)
        value = value << 8 | (unsigned char)bytes[big_endian ? b : count - 1 - b];
    return value;
}

static double from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static double decode(const struct npy_layout *layout, const char *bytes)
{
    const uint64_t bits = read_unsigned(bytes, layout->bytes, layout->big_endian);
    const uint64_t sign = (uint64_t)1 << (8 * layout->bytes - 1);
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    switch (layout->kind) {
    case 'b':
        return bits != 0;
    case 'u':
        return (double)bits;
    case 'i':
        return (double)(int64_t)((bits ^ sign) - sign);
    default:
        return layout->bytes == 8   ? wide.value
               : layout->bytes == 4 ? narrow.value
                                    : from_half(bits);
    }
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* The text after `key:` in the header's Python dictionary, or NULL. */
static const char *value_of(struct source *source, const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (at && (at[strlen(key)] == '\'' || at[strlen(key)] == '"') &&
        *(at = skip_blanks(at + strlen(key) + 1)) == ':')
        return skip_blanks(at + 1);
    source_refuse(source, "the .npy header has no '%s'", key);
    return NULL;
}

static bool parse_type(struct source *source, const char *text, struct npy_layout *layout)
{
    static const char *const types[] = {"f8", "f4", "f2", "c16", "c8", "i8", "i4",
                                        "i2", "i1", "u8", "u4",  "u2", "u1", "b1"};
    if (*text != '\'' && *text != '"')
        return source_refuse(source, "the array has a structured type, not plain numbers");
    const char *name = text + 1;
    layout->big_endian = *name == '>' || (*name != '<' && HOST_IS_BIG_ENDIAN);
    name += *name && strchr("<>|=", *name);
    const size_t length = strcspn(name, "'\"");
    for (size_t t = 0; t < sizeof types / sizeof *types; t++) {
        if (strlen(types[t]) == length && strncmp(name, types[t], length) == 0) {
            layout->kind = *name;
            layout->bytes = (int)strtol(name + 1, NULL, 10) / (*name == 'c' ? 2 : 1);
            return true;
        }
    }
    return source_refuse(source,
                         "the type '%.*s' is not supported: save float64, complex128 or another "
                         "type of number up to that size",
                         (int)(length < 20 ? length : 20), name);
}

static bool parse_shape(struct source *source, const char *text, struct dense *a)
{
    int64_t sizes[2] = {1, 1};
    int count = 0;
    bool sound = *text == '(';
    for (text = skip_blanks(text + sound); sound && *text != ')'; count++) {
        char *end = NULL;
        errno = 0;
        sizes[count % 2] = strtoll(text, &end, 10);
        sound = end > text && !errno && sizes[count % 2] >= 0;
        text = skip_blanks(end + (*end == 'L')); /* from Python 2 */
        sound = sound && (*text == ',' || *text == ')');
        text = skip_blanks(text + (*text == ','));
    }
    if (!sound)
        return source_refuse(source, "the .npy header's shape is not a list of sizes");
    if (count != 1 && count != 2)
        return source_refuse(source, "the array has %d dimensions, but must have 1 or 2", count);
    a->rows = sizes[0];
    a->cols = sizes[1];
    a->is_vector = count == 1;
    return true;
}

static bool parse_header(struct source *source, const char *header, struct npy_layout *layout,
                         struct dense *a)
{
    const char *type = value_of(source, header, "descr"),
               *shape = value_of(source, header, "shape");
    const char *order = value_of(source, header, "fortran_order");
    if (!type || !shape || !order || !parse_type(source, type, layout) ||
        !parse_shape(source, shape, a))
        return false;
    a->is_complex = layout->kind == 'c';
    layout->column_major = strncmp(order, "True", 4) == 0;
    return layout->column_major || strncmp(order, "False", 5) == 0 ||
           source_refuse(source, "the .npy header's fortran_order is neither True nor False");
}

static bool read_header(struct source *source, struct npy_layout *layout, struct dense *a)
{
    static const char CUT[] = "the file ends inside its .npy header";
    const char *bytes = source_bytes(source, 2);
    if (bytes && (bytes[0] < 1 || bytes[0] > 3))
        return source_refuse(source, ".npy version %d is not supported", (unsigned char)bytes[0]);
    const int width = bytes && bytes[0] == 1 ? 2 : 4;
    if (!bytes || !(bytes = source_bytes(source, (size_t)width)))
        return source_refuse(source, CUT);
    const uint64_t length = read_unsigned(bytes, width, false);
    if (length >= LONGEST_HEADER)
        return source_refuse(source, "the .npy header claims a length of %" PRIu64 " bytes",
                             length);
    if (!(bytes = source_bytes(source, length)))
        return source_refuse(source, CUT);
    char header[LONGEST_HEADER];
    memcpy(header, bytes, length);
    header[length] = '\0';
    return parse_header(source, header, layout, a);
}

bool npy_read(struct source *source, struct dense *a)
{
    struct npy_layout layout = {.bytes = 1};
    if (!read_header(source, &layout, a) || !source_allocate(source, a))
        return false;
    const int64_t count = a->rows * a->cols;
    for (int64_t k = 0; k < count; k++) {
        const char *bytes = source_bytes(source, (size_t)layout.bytes * (size_t)dense_parts(a));
        if (!bytes)
            return source_refuse(
                source, "the file ends after %" PRId64 " of its %" PRId64 " entries", k, count);
        double *entry =
            layout.column_major ? dense_at(a, k, 0) : dense_at(a, k / a->cols, k % a->cols);
        entry[0] = decode(&layout, bytes);
        if (a->is_complex)
            entry[1] = decode(&layout, bytes + layout.bytes);
    }
    return !source_bytes(source, 1) ||
           source_refuse(source, "more data than the %" PRId64 " entries that the header announces",
                         count);
}

bool npy_describe(const char *path, struct npy_file *file, struct dense *a)
{
    struct stat facts;
    struct source source;
    struct problem ignored = {0};
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || !source_open(&source, path, &ignored))
        return false;
    const bool is_plain = source_skip(&source, NPY_MAGIC) && gzdirect(source.file) &&
                          read_header(&source, &file->layout, a);
    file->rows = a->rows, file->cols = a->cols;
    file->offset = gztell(source.file) - (int64_t)(source.end - source.start);
    source_close(&source);
    return is_plain && (long double)a->rows * a->cols * dense_parts(a) * file->layout.bytes ==
                           facts.st_size - file->offset;
}

bool npy_read_part(int descriptor, const struct npy_file *file, int64_t row, int64_t col,
                   struct dense *part)
{
    enum { ENTRIES = 1 << 13 };
    char bytes[ENTRIES * sizeof(double complex)];
    const struct npy_layout *layout = &file->layout;
    const bool by_columns = layout->column_major;
    const int64_t size = (int64_t)layout->bytes * dense_parts(part),
                  length = by_columns ? part->rows : part->cols;
    for (int64_t line = 0; line < (by_columns ? part->cols : part->rows); line++) {
        const int64_t start =
            by_columns ? row + (col + line) * file->rows : col + (row + line) * file->cols;
        for (int64_t done = 0; done < length;) {
            const int64_t wanted = length - done < ENTRIES ? length - done : ENTRIES,
                          count = pread(descriptor, bytes, (size_t)(wanted * size),
                                        file->offset + (start + done) * size) /
                                  size;
            if (count <= 0)
                return false;
            for (int64_t k = 0; k < count * dense_parts(part); k++) {
                const int64_t along = done + k / dense_parts(part);
                dense_at(part, by_columns ? along : line,
                         by_columns ? line : along)[k % dense_parts(part)] =
                    decode(layout, bytes + k * layout->bytes);
            }
            done += count;
        }
    }
    return true;
}

void npy_header(char header[NPY_HEADER], const char *type, const char *shape)
{
    enum { PREFIX = 10, LENGTH = NPY_HEADER - PREFIX };
    memcpy(header, NPY_MAGIC "\1", sizeof NPY_MAGIC "\1");
    header[PREFIX - 2] = LENGTH;
    header[PREFIX - 1] = 0;
    const int length = snprintf(header + PREFIX, LENGTH,
                                "{'descr': '%c%s', 'fortran_order': True, 'shape': (%s), }",
                                HOST_IS_BIG_ENDIAN ? '>' : '<', type, shape);
    memset(header + PREFIX + length, ' ', (size_t)(LENGTH - length));
    header[NPY_HEADER - 1] = '\n';
}

void npy_dense_header(char header[NPY_HEADER], const struct dense *a)
{
    char shape[48];
    if (a->is_vector)
        snprintf(shape, sizeof shape, "%" PRId64 ",", a->rows);
    else
        snprintf(shape, sizeof shape, "%" PRId64 ", %" PRId64, a->rows, a->cols);
    npy_header(header, a->is_complex ? "c16" : "f8", shape);
}

bool npy_write(gzFile file, const struct dense *a)
{
    char header[NPY_HEADER];
    const size_t count = (size_t)(a->rows * a->cols * dense_parts(a));
    npy_dense_header(header, a);
    return gzwrite(file, header, NPY_HEADER) > 0 &&
           gzfwrite(a->values, sizeof(double), count, file) == count;
}
