/* MATLAB's .mat, versions 4 to 7.3. */
#include "cli/mat5.h"
#include "cli/mat73.h"

#include <ctype.h>
#include <errno.h>
#include <matio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The library reports some faults only by a message, and then goes on. */
static char fault[128];

static void keep_fault(int level, const char *message)
{
    if (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL | MATIO_LOG_LEVEL_WARNING) &&
        !*fault)
        snprintf(fault, sizeof fault, "%s", message);
}

static void listen_for_faults(void)
{
    *fault = '\0';
    Mat_LogInitFunc("tegula", (void *)keep_fault); /* whose message is const only in newer ones */
}

static bool holds_numbers(const matvar_t *v)
{
    return v->name && *v->name && v->class_type >= MAT_C_SPARSE && v->class_type <= MAT_C_UINT64;
}

static double number_at(enum matio_types type, const void *values, size_t k)
{
    switch (type) {
    case MAT_T_DOUBLE:
        return ((const double *)values)[k];
    case MAT_T_SINGLE:
        return ((const float *)values)[k];
    case MAT_T_INT64:
        return (double)((const int64_t *)values)[k];
    case MAT_T_UINT64:
        return (double)((const uint64_t *)values)[k];
    case MAT_T_INT32:
        return ((const int32_t *)values)[k];
    case MAT_T_UINT32:
        return ((const uint32_t *)values)[k];
    case MAT_T_INT16:
        return ((const int16_t *)values)[k];
    case MAT_T_UINT16:
        return ((const uint16_t *)values)[k];
    case MAT_T_INT8:
        return ((const int8_t *)values)[k];
    default:
        return ((const uint8_t *)values)[k];
    }
}

/* `data` is the values, or those of the two parts. */
static void get_entry(const matvar_t *v, const void *data, size_t k, double entry[])
{
    const mat_complex_split_t *parts = data;
    entry[0] = number_at(v->data_type, v->isComplex ? parts->Re : data, k);
    if (v->isComplex)
        entry[1] = number_at(v->data_type, parts->Im, k);
}

static bool take_sparse(struct source *source, const matvar_t *v, struct matrix *a)
{
    const mat_sparse_t *s = v->data;
    struct coordinates c = {0};
    bool sound = s && s->jc && s->njc == v->dims[1] + 1 && s->jc[0] == 0 &&
                 coordinates_begin(&c, source, a, s->jc[v->dims[1]]);
    for (size_t j = 0; sound && j < v->dims[1]; j++) {
        sound = s->jc[j] <= s->jc[j + 1] && s->jc[j + 1] <= s->nir && s->jc[j + 1] <= s->ndata;
        for (size_t k = s->jc[j]; sound && k < s->jc[j + 1]; k++) {
            double entry[2] = {0};
            get_entry(v, s->data, k, entry);
            sound =
                s->ir[k] < v->dims[0] && coordinates_add(&c, source, s->ir[k], (int64_t)j, entry);
        }
    }
    sound = sound && coordinates_complete(&c, source);
    coordinates_free(&c);
    return sound;
}

/* Version 4 stores a sparse matrix as a list whose last row has the sizes. The library fails where
 * that is the only row. */
static bool read_zero_matrix(struct source *source, mat_t *file, matvar_t *v, struct matrix *a)
{
    double sizes[2] = {0};
    v->class_type = MAT_C_DOUBLE;
    if (v->isComplex || Mat_VarReadDataLinear(file, v, sizes, 0, 1, 2) != 0 || *fault ||
        !(sizes[0] >= 0 && sizes[0] <= INT32_MAX && sizes[1] >= 0 && sizes[1] <= INT32_MAX))
        return false;
    struct coordinates c = {0};
    a->dense = (struct dense){.rows = (int64_t)sizes[0], .cols = (int64_t)sizes[1]};
    const bool read = coordinates_begin(&c, source, a, 0) && coordinates_complete(&c, source);
    coordinates_free(&c);
    return read;
}

static bool read_variable(struct source *source, mat_t *file, matvar_t *v, struct matrix *a)
{
    if (!holds_numbers(v))
        return source_refuse(source, "\"%.64s\" is not an array of numbers", v->name);
    if (v->rank != 2)
        return source_refuse(source, "\"%.64s\" has %d dimensions, but must have 2", v->name,
                             v->rank);
    const bool is_sparse = v->class_type == MAT_C_SPARSE;
    if (is_sparse && Mat_GetVersion(file) == MAT_FT_MAT4 && v->dims[0] == 1)
        return read_zero_matrix(source, file, v, a);
    if (is_sparse &&
        (Mat_VarReadDataAll(file, v) != 0 || *fault)) /* which sets its sizes, in version 4 */
        return false;
    if (v->dims[0] > INT32_MAX || v->dims[1] > INT32_MAX)
        return source_refuse(source, "more than %d rows or columns", INT32_MAX);
    const size_t count = v->dims[0] * v->dims[1];
    a->dense = (struct dense){(int64_t)v->dims[0], (int64_t)v->dims[1], .is_complex = v->isComplex};
    if (is_sparse)
        return take_sparse(source, v, a);
    if (!source_allocate(source, &a->dense))
        return false;
    if ((double)count * dense_parts(&a->dense) * sizeof(double) > available_memory())
        return source_lacks_memory(source);
    const bool read = count == 0 || (Mat_VarReadDataAll(file, v) == 0 && !*fault && v->data);
    for (size_t k = 0; read && k < count; k++)
        get_entry(v, v->data, k, dense_at(&a->dense, (int64_t)k, 0));
    return read;
}

/* The library's complaints about the other variables do not count. */
static bool read_from(struct source *source, mat_t *file, const char *name, struct matrix *a)
{
    char list[LIST_SIZE] = "";
    int count = 0;
    matvar_t *chosen = NULL;
    for (matvar_t *v = NULL; (v = Mat_VarReadNextInfo(file)); *fault = '\0') {
        if (holds_numbers(v))
            add_to_list(list, v->name, strlen(v->name));
        const bool matches = name ? v->name && strcmp(v->name, name) == 0 : holds_numbers(v);
        if (matches && count++ == 0)
            chosen = v;
        else
            Mat_VarFree(v);
    }
    const bool read =
        !*fault && (chosen && (name || count == 1) ? read_variable(source, file, chosen, a)
                                                   : source_refuse_name(source, name, list));
    Mat_VarFree(chosen);
    return read;
}

static bool read_with_matio(struct source *source, const char *path, const char *name,
                            struct matrix *a)
{
    int copy = -1;
    mat_t *file = Mat_Open(path, MAT_ACC_RDONLY);
    if (file && Mat_GetVersion(file) == MAT_FT_MAT5) {
        char alone[32];
        Mat_Close(file);
        snprintf(alone, sizeof alone, "/proc/self/fd/%d", copy = mat5_extract(source, path, name));
        file = copy < 0 ? NULL : Mat_Open(alone, MAT_ACC_RDONLY);
    }
    const bool read = file && read_from(source, file, name, a);
    Mat_Close(file);
    if (copy >= 0)
        close(copy);
    return read;
}

bool mat_read(struct source *source, const char *name, struct matrix *a)
{
    enum { VERSION_AT = 124 };
    const char *header = source_preview(source);
    const bool is_hdf5 = source->end - source->start >= VERSION_AT + 4 &&
                         (memcmp(header + VERSION_AT, "\0\2IM", 4) == 0 ||
                          memcmp(header + VERSION_AT, "\2\0MI", 4) == 0);
    const char *path = source_as_file(source);
    listen_for_faults();
    errno = 0;
    const bool read = path && (is_hdf5 ? mat73_read : read_with_matio)(source, path, name, a);
    if (read || source->problem->status)
        return read;
    return errno == ENOMEM ? source_lacks_memory(source)
                           : source_refuse(source, "the .mat file is damaged or cut short%s%s",
                                           *fault ? ": " : "", fault);
}

static bool is_matlab_name(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return isalpha((unsigned char)*name) && !name[length] && length < 64;
}

/* Cells, structures and objects may have parts that the library cannot write again. `to` may be
 * NULL. */
static bool copy_others(struct archive_entry entry, mat_t *to, struct problem *problem)
{
    mat_t *from = Mat_Open(entry.path, MAT_ACC_RDONLY);
    bool copied = from;
    for (matvar_t *v = NULL; copied && (v = Mat_VarReadNextInfo(from)); Mat_VarFree(v)) {
        if (v->name && entry.name && strcmp(v->name, entry.name) == 0)
            continue;
        if (!holds_numbers(v) && v->class_type != MAT_C_CHAR)
            copied = refuse(
                problem, BAD_INPUT,
                "the file holds more than numbers and text, which might be lost: name a new file");
        else if (to)
            copied =
                Mat_VarReadDataAll(from, v) == 0 && Mat_VarWrite(to, v, MAT_COMPRESSION_NONE) == 0;
    }
    Mat_Close(from);
    return (copied && !*fault) ||
           (!problem->status &&
            refuse(problem, BAD_INPUT, "the file that it should join is no sound .mat file"));
}

/* MATLAB has the parts of complex numbers apart, and a sparse matrix by columns. */
struct rearranged {
    mat_complex_split_t parts;
    mat_sparse_t sparse;
};

static void put_entry(const struct rearranged *r, int64_t k, double complex entry)
{
    ((double *)r->parts.Re)[k] = creal(entry);
    if (r->parts.Im)
        ((double *)r->parts.Im)[k] = cimag(entry);
}

static void sort_by_columns(const struct sparse *a, const struct rearranged *r)
{
    for (int64_t k = 0; k < a->count; k++)
        r->sparse.jc[a->columns[k]]++;
    for (int64_t j = 0; j < a->cols; j++)
        r->sparse.jc[j + 1] += r->sparse.jc[j];
    for (int64_t i = a->rows - 1; i >= 0; i--) {
        for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            const mat_uint32_t place = --r->sparse.jc[a->columns[k]];
            r->sparse.ir[place] = (mat_uint32_t)i;
            put_entry(r, place, sparse_value(a, k));
        }
    }
}

static bool write_variable(mat_t *file, const char *name, const struct matrix *a, int64_t count,
                           struct problem *problem)
{
    const bool is_sparse = a->sparse.starts,
               is_complex = is_sparse ? a->sparse.is_complex : a->dense.is_complex;
    size_t sizes[] = {(size_t)a->dense.rows, (size_t)a->dense.cols};
    const int64_t copied = is_sparse || is_complex ? count : 0,
                  indices = is_sparse ? count + a->sparse.cols + 1 : 0;
    double *values = reserve(copied, 1 + is_complex, sizeof *values, problem);
    mat_uint32_t *index = values ? reserve(indices, 1, sizeof *index, problem) : NULL;
    struct rearranged r = {{values, is_complex ? values + copied : NULL},
                           {(mat_uint32_t)count, index, (mat_uint32_t)count,
                            is_sparse && index ? index + count : NULL, (mat_uint32_t)sizes[1] + 1,
                            (mat_uint32_t)count, NULL}};
    r.sparse.data = is_complex ? (void *)&r.parts : is_sparse ? values : a->dense.values;
    if (index && is_sparse)
        sort_by_columns(&a->sparse, &r);
    for (int64_t k = 0; index && !is_sparse && k < copied; k++)
        put_entry(&r, k, dense_get(&a->dense, k, 0));
    matvar_t *v = !index
                      ? NULL
                      : Mat_VarCreate(name, is_sparse ? MAT_C_SPARSE : MAT_C_DOUBLE, MAT_T_DOUBLE,
                                      2, sizes, is_sparse ? &r.sparse : r.sparse.data,
                                      MAT_F_DONT_COPY_DATA | (is_complex ? MAT_F_COMPLEX : 0));
    const bool written = v && Mat_VarWrite(file, v, MAT_COMPRESSION_NONE) == 0;
    Mat_VarFree(v);
    unreserve(values, copied, 1 + is_complex, sizeof *values);
    unreserve(index, indices, 1, sizeof *index);
    return written;
}

/* Version 5 counts a variable's bytes in 31 bits. */
static enum mat_ft version_for(struct archive_entry entry, const struct matrix *a, int64_t count)
{
    mat_t *old = entry.joins ? Mat_Open(entry.path, MAT_ACC_RDONLY) : NULL;
    const bool is_large =
        (old && Mat_GetVersion(old) == MAT_FT_MAT73) ||
        count * (dense_parts(&a->dense) * 8 + (a->sparse.starts ? 4 : 0)) + 4 * a->dense.cols >
            INT32_MAX - 4096;
    Mat_Close(old);
    return is_large ? MAT_FT_MAT73 : MAT_FT_MAT5;
}

bool mat_write(const char *draft, struct archive_entry entry, const struct matrix *a,
               struct problem *problem)
{
    listen_for_faults();
    if (entry.name && !is_matlab_name(entry.name))
        return refuse(problem, BAD_INPUT,
                      "MATLAB's names are a letter and up to 62 letters, digits or underscores");
    if (!a)
        return !entry.joins || copy_others(entry, NULL, problem);
    const int64_t count = a->sparse.starts ? a->sparse.count : a->dense.rows * a->dense.cols;
    if (a->sparse.starts && count > INT32_MAX)
        return refuse(problem, BAD_INPUT,
                      "a sparse matrix in a .mat file may have %d entries at most", INT32_MAX);
    mat_t *file = Mat_CreateVer(draft, NULL, version_for(entry, a, count));
    errno = 0;
    const bool written = file && (!entry.joins || copy_others(entry, file, problem)) &&
                         write_variable(file, entry.name ? entry.name : "A", a, count, problem);
    const bool closed = Mat_Close(file) == 0, is_full = errno == ENOSPC || errno == EDQUOT ||
                                                        errno == EFBIG ||
                                                        errno == EIO; /* the library may not say */
    errno = is_full ? errno : EIO;
    return written && closed && !is_full && !*fault;
}
