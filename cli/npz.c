/* NumPy's .npz, a zip archive of .npy files; and SciPy's sparse arrays in one. */
#include "cli/coordinates.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zip.h>

enum { ENDING = sizeof ".npy" - 1 };

struct archive {
    struct source *source;
    zip_t *zip;
};

static zip_int64_t index_of(zip_t *zip, const char *name)
{
    char member[PATH_MAX];
    snprintf(member, sizeof member, "%s.npy", name);
    return zip_name_locate(zip, member, 0);
}

static bool refuse_for(struct source *source, zip_error_t *error)
{
    const int code = zip_error_code_zip(error);
    if (code == ZIP_ER_MEMORY ||
        (code == ZIP_ER_ZLIB && zip_error_code_system(error) == Z_MEM_ERROR))
        return source_lacks_memory(source);
    return source_refuse(source, "%s", zip_error_strerror(error));
}

static size_t read_member(struct source *source, char *buffer, size_t count)
{
    const zip_int64_t got = zip_fread(source->member, buffer, count);
    if (got < 0)
        refuse_for(source, zip_file_get_error(source->member));
    return got < 0 ? 0 : (size_t)got;
}

static bool read_array(struct archive archive, const char *name, struct dense *a)
{
    char path[PATH_MAX];
    const zip_int64_t index = index_of(archive.zip, name);
    if (index < 0)
        return source_refuse(archive.source, "the sparse array has no \"%s\"", name);
    snprintf(path, sizeof path, "%s:%.64s", archive.source->path, name);
    struct source member = {path, archive.source->problem,
                            .member = zip_fopen_index(archive.zip, (zip_uint64_t)index, 0),
                            .read = read_member};
    if (!member.member)
        return refuse_for(archive.source, zip_get_error(archive.zip));
    const bool read = source_skip(&member, NPY_MAGIC)
                          ? npy_read(&member, a)
                          : source_refuse(&member, "it is not a .npy file");
    zip_fclose(member.member);
    source_close(&member);
    return read && !member.problem->status;
}

/* It is three letters, of one or four bytes each, after the header's line. */
static void read_format(zip_t *zip, char format[4])
{
    char bytes[512] = "";
    zip_file_t *file = zip_fopen(zip, "format.npy", 0);
    const zip_int64_t count = file ? zip_fread(file, bytes, sizeof bytes) : 0;
    const char *end = count > 0 ? memrchr(bytes, '\n', (size_t)count) : NULL;
    for (int length = 0; end && ++end < bytes + count && length < 3;)
        if (*end)
            format[length++] = *end;
    if (file)
        zip_fclose(file);
}

/* The entries, and where they lie: rows and columns; indices and their starts; or offsets alone. */
struct parts {
    struct dense shape, data, first, second;
    struct coordinates coordinates;
    struct source *source;
};

static bool is_index(double x, double end)
{
    return x >= 0 && x < end && x == floor(x);
}

static bool add(struct parts *p, double i, double j, const double *entry)
{
    if (!is_index(i, p->shape.values[0]) || !is_index(j, p->shape.values[1]))
        return source_refuse(p->source,
                             "the sparse array has an entry at (%g, %g), outside its shape", i, j);
    return coordinates_add(&p->coordinates, p->source, (int64_t)i, (int64_t)j,
                           (double[]){entry[0], p->data.is_complex ? entry[1] : 0});
}

static bool add_compressed(struct parts *p, bool by_rows)
{
    const double *starts = p->second.values, *indices = p->first.values;
    bool sound = (double)p->second.rows == p->shape.values[!by_rows] + 1 && starts[0] == 0;
    for (int64_t line = 0; sound && line + 1 < p->second.rows; line++) {
        sound = is_index(starts[line + 1], (double)p->data.rows + 1) &&
                starts[line + 1] >= starts[line];
        for (int64_t k = (int64_t)starts[line]; sound && (double)k < starts[line + 1]; k++)
            sound = add(p, by_rows ? (double)line : indices[k], by_rows ? indices[k] : (double)line,
                        dense_at(&p->data, k, 0));
    }
    return sound;
}

static bool add_coordinates(struct parts *p)
{
    bool sound = p->second.rows == p->data.rows;
    for (int64_t k = 0; sound && k < p->data.rows; k++)
        sound = add(p, p->first.values[k], p->second.values[k], dense_at(&p->data, k, 0));
    return sound;
}

/* What lies outside the matrix is padding. */
static bool add_diagonals(struct parts *p)
{
    bool sound = true;
    for (int64_t j = 0; j < p->data.cols && (double)j < p->shape.values[1] && p->data.rows > 0;
         j++) {
        for (int64_t k = 0; sound && k < p->data.rows; k++) {
            const double i = (double)j - p->first.values[k];
            if (i >= 0 && i < p->shape.values[0] && dense_get(&p->data, k, j) != 0)
                sound = add(p, i, (double)j, dense_at(&p->data, k, j));
        }
    }
    return sound;
}

static bool is_list(const struct dense *a)
{
    return a->is_vector && !a->is_complex;
}

static bool read_sparse(struct archive archive, struct matrix *a)
{
    static const struct {
        const char *name, *first, *second;
    } kinds[] = {{"csr", "indices", "indptr"},
                 {"csc", "indices", "indptr"},
                 {"coo", "row", "col"},
                 {"dia", "offsets", "offsets"}};
    enum { CSR, CSC, COO, DIA, KINDS };
    char format[4] = "";
    int kind = 0;
    read_format(archive.zip, format);
    while (kind < KINDS && strcmp(format, kinds[kind].name) != 0)
        kind++;
    if (kind == KINDS)
        return source_refuse(archive.source,
                             "the sparse format \"%s\" is not supported: save the array's tocsr()",
                             format);
    struct parts p = {.source = archive.source};
    bool read = read_array(archive, "shape", &p.shape) && read_array(archive, "data", &p.data) &&
                read_array(archive, kinds[kind].first, &p.first) &&
                read_array(archive, kinds[kind].second, &p.second) && is_list(&p.shape) &&
                p.shape.rows == 2 && is_index(p.shape.values[0], 0x1p53) &&
                is_index(p.shape.values[1], 0x1p53) && is_list(&p.first) && is_list(&p.second) &&
                p.first.rows == p.data.rows && p.data.is_vector == (kind != DIA);
    if (read)
        a->dense = (struct dense){(int64_t)p.shape.values[0], (int64_t)p.shape.values[1],
                                  .is_complex = p.data.is_complex};
    read = read && coordinates_begin(&p.coordinates, p.source, a, p.data.rows * p.data.cols) &&
           (kind == DIA   ? add_diagonals(&p)
            : kind == COO ? add_coordinates(&p)
                          : add_compressed(&p, kind == CSR));
    dense_free(&p.shape);
    dense_free(&p.data);
    dense_free(&p.first);
    dense_free(&p.second);
    read = read && coordinates_complete(&p.coordinates, p.source);
    coordinates_free(&p.coordinates);
    return read || source_refuse(p.source, "the parts of the sparse array do not make a matrix");
}

static bool holds_sparse(zip_t *zip)
{
    return index_of(zip, "format") >= 0 && index_of(zip, "shape") >= 0 &&
           index_of(zip, "data") >= 0;
}

static bool read_archive(struct archive archive, const char *name, struct matrix *a)
{
    char list[LIST_SIZE] = "";
    int64_t count = 0;
    if (!name && holds_sparse(archive.zip))
        return read_sparse(archive, a);
    if (name && index_of(archive.zip, name) >= 0)
        return read_array(archive, name, &a->dense);
    for (zip_int64_t k = 0; k < zip_get_num_entries(archive.zip, 0); k++) {
        const char *member = zip_get_name(archive.zip, (zip_uint64_t)k, 0);
        if (member && strlen(member) > ENDING &&
            strcmp(member + strlen(member) - ENDING, ".npy") == 0) {
            add_to_list(list, member, strlen(member) - ENDING);
            count++;
        }
    }
    if (count == 0)
        return source_refuse(
            archive.source,
            "the zip archive holds no .npy array; a spreadsheet must be saved as CSV");
    return count == 1 && !name ? read_array(archive, list, &a->dense)
                               : source_refuse_name(archive.source, name, list);
}

bool npz_read(struct source *source, const char *name, struct matrix *a)
{
    const char *file = source_as_file(source);
    int error = 0;
    const struct archive archive = {source, file ? zip_open(file, ZIP_RDONLY, &error) : NULL};
    if (error == ZIP_ER_MEMORY)
        return source_lacks_memory(source);
    if (!archive.zip)
        return source_refuse(source, "the zip archive is damaged or cut short");
    const bool read = read_archive(archive, name, a);
    zip_discard(archive.zip);
    return read;
}

/* The library reads it when the archive is closed. */
struct member {
    const char *name;
    const void *values;
    int64_t bytes;
    char header[NPY_HEADER];
};

static bool add_source(zip_t *zip, const char *member, zip_source_t *source)
{
    if (source && zip_file_add(zip, member, source, ZIP_FL_OVERWRITE | ZIP_FL_ENC_GUESS) >= 0)
        return true;
    zip_source_free(source);
    return false;
}

static bool add_member(zip_t *zip, struct member *m)
{
    char name[PATH_MAX];
    const zip_buffer_fragment_t pieces[] = {{(zip_uint8_t *)m->header, NPY_HEADER},
                                            {(zip_uint8_t *)m->values, (zip_uint64_t)m->bytes}};
    snprintf(name, sizeof name, "%s.npy", m->name);
    return add_source(zip, name, zip_source_buffer_fragment(zip, pieces, 2, 0)) &&
           zip_set_file_compression(zip, (zip_uint64_t)index_of(zip, m->name), ZIP_CM_STORE, 0) ==
               0;
}

/* A count of -1 is a scalar. */
static struct member member_of(const char *name, const char *type, int64_t size, int64_t count,
                               const void *values)
{
    char shape[24] = "";
    struct member m = {name, values, size * (count < 0 ? 1 : count), ""};
    if (count >= 0)
        snprintf(shape, sizeof shape, "%" PRId64 ",", count);
    npy_header(m.header, type, shape);
    return m;
}

static bool add_and_close(zip_t *zip, const char *name, const struct matrix *a)
{
    const struct sparse *s = &a->sparse;
    const int64_t shape[] = {s->rows, s->cols};
    struct member dense = {name, a->dense.values,
                           a->dense.rows * a->dense.cols * dense_parts(&a->dense) * 8, ""},
                  sparse[] = {member_of("format", "S3", 3, -1, "csr"),
                              member_of("_is_array", "b1", 1, -1, "\1"),
                              member_of("shape", "i8", 8, 2, shape),
                              member_of("indptr", "i8", 8, s->rows + 1, s->starts),
                              member_of("indices", "i4", 4, s->count, s->columns),
                              member_of("data", s->is_complex ? "c16" : "f8",
                                        s->is_complex ? 16 : 8, s->count, s->values)};
    npy_dense_header(dense.header, &a->dense);
    bool added = s->starts || add_member(zip, &dense);
    for (size_t k = 0; k < sizeof sparse / sizeof *sparse && s->starts && added; k++)
        added = add_member(zip, &sparse[k]);
    return added && zip_close(zip) == 0;
}

/* The successor of zip_source_zip is only in libzip 1.10 and later. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static bool copy_members(zip_t *from, zip_t *to)
{
    bool copied = true;
    for (zip_uint64_t k = 0; from && copied && k < (zip_uint64_t)zip_get_num_entries(from, 0); k++)
        copied = add_source(to, zip_get_name(from, k, 0), zip_source_zip(to, from, k, 0, 0, -1));
    return copied;
}

bool npz_write(const char *draft, struct archive_entry entry, const struct matrix *a,
               struct problem *problem)
{
    zip_t *old = entry.joins ? zip_open(entry.path, ZIP_RDONLY, NULL) : NULL;
    if (entry.joins && !old)
        return refuse(problem, BAD_INPUT, "the file that it should join is no zip archive");
    zip_t *zip = a ? zip_open(draft, ZIP_TRUNCATE, NULL) : NULL;
    const bool written =
        old && holds_sparse(old)
            ? refuse(problem, BAD_INPUT, "the file holds a sparse array, which must be alone")
            : !a || (zip && copy_members(old, zip) &&
                     add_and_close(zip, entry.name ? entry.name : "arr_0", a));
    int cause = errno;
    if (zip && !written) {
        const zip_error_t *error = zip_get_error(zip);
        cause = zip_error_system_type(error) == ZIP_ET_SYS ? zip_error_code_system(error) : EIO;
        zip_discard(zip);
    }
    if (old)
        zip_discard(old);
    errno = cause;
    return written;
}
