#include "cli/formats.h"

#include "cli/draft.h"
#include "cli/parts.h"
#include "cli/progress.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct format {
    const char *ending, *mode; /* zlib's T writes without compression */
    bool (*write)(gzFile, const struct dense *);
    bool (*write_sparse)(gzFile, const struct sparse *);
    bool (*write_archive)(const char *, struct archive_entry, const struct matrix *,
                          struct problem *);
} formats[] = {{".mtx", "wbT", mtx_write, mtx_write_sparse, NULL},
               {".mtx.gz", "wb1", mtx_write, mtx_write_sparse, NULL},
               {".npy", "wbT", .write = npy_write},
               {".csv", "wbT", .write = table_write_commas},
               {".csv.gz", "wb1", .write = table_write_commas},
               {".tsv", "wbT", .write = table_write_tabs},
               {".txt", "wbT", .write = table_write_tabs},
               {".npz", .write_archive = npz_write},
               {".mat", .write_archive = mat_write}};

/* A path without its :NAME. */
struct place {
    char file[PATH_MAX];
    const char *name;
    const struct format *format; /* of an output */
};

static int standard_output = -1;

void matrix_free(struct matrix *a)
{
    dense_free(&a->dense);
    sparse_free(&a->sparse);
}

static bool ends_in(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) &&
           strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

static struct place split(const char *path, bool has_name)
{
    struct place place = {.name = has_name ? strrchr(path, ':') : NULL};
    snprintf(place.file, sizeof place.file, "%.*s",
             place.name ? (int)(place.name++ - path) : PATH_MAX - 1, path);
    return place;
}

static bool is_standard(const char *file)
{
    return strcmp(file, "-") == 0;
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A Matrix Market file that has lost its banner would pass for a table. */
static bool read_source(struct source *source, const char *name, struct matrix *a)
{
    const char *start = source_preview(source);
    if (begins_with(start, "PK\3\4") || begins_with(start, "PK\5\6"))
        return npz_read(source, name, a);
    if (begins_with(start, "# Created by Octave"))
        return source_refuse(source, "this is Octave's text format: save it with -v7");
    if ((begins_with(start, "MATLAB ") && strstr(start, " MAT-file")) ||
        (ends_in(source->path, ".mat") && strlen(start) < 4))
        return mat_read(source, name, a);
    if (name)
        return source_refuse(source, "only .npz and .mat files have named arrays");
    if (source_skip(source, NPY_MAGIC))
        return npy_read(source, &a->dense);
    if (!source_begin_text(source))
        return false;
    if (ends_in(source->path, ".npy") && !strcasestr(source_preview(source), "%MatrixMarket"))
        return source_refuse(source, "it does not begin as a .npy file does");
    return strcasestr(source_preview(source), "%MatrixMarket") || ends_in(source->path, ".mtx") ||
                   ends_in(source->path, ".mtx.gz")
               ? mtx_read(source, a)
               : table_read(source, a->table, &a->dense);
}

bool read_any_matrix(const char *path, struct matrix *a, struct problem *problem)
{
    show_activity("reading");
    struct source source;
    struct place place = split(path, access(path, F_OK) != 0);
    if (place.name && !is_standard(place.file) && access(place.file, F_OK) != 0)
        place = split(path, false);
    *a = (struct matrix){
        .stays_sparse = a->stays_sparse, .table = a->table, .may_divide = a->may_divide};
    *problem = (struct problem){0};
    if (a->may_divide && !is_standard(path) &&
        (parts_read(path, &a->dense, problem) || problem->status))
        return !problem->status;
    if (!source_open(&source, place.file, problem))
        return false;
    const bool read = read_source(&source, place.name, a);
    source_close(&source);
    if (read && !problem->status)
        return true;
    matrix_free(a);
    return false;
}

bool read_matrix(const char *path, struct table_options table, struct dense *a,
                 struct problem *problem)
{
    struct matrix any = {.table = table};
    const bool read = read_any_matrix(path, &any, problem);
    *a = any.dense;
    return read;
}

bool read_large_matrix(const char *path, struct table_options table, struct dense *a,
                       struct problem *problem)
{
    struct matrix any = {.table = table, .may_divide = true};
    const bool read = read_any_matrix(path, &any, problem);
    *a = any.dense;
    return read;
}

static const struct format *format_of(const char *path)
{
    for (size_t f = 0; f < sizeof formats / sizeof *formats; f++)
        if (ends_in(path, formats[f].ending))
            return &formats[f];
    return NULL;
}

/* The name of the standard output is its format. */
static bool find_output(const char *path, struct place *place, struct problem *problem)
{
    char ending[16];
    *place = split(path, !format_of(path));
    snprintf(ending, sizeof ending, ".%s", place->name ? place->name : "mtx");
    place->format = format_of(is_standard(place->file) ? ending : place->file);
    if (is_standard(place->file))
        return (place->format && place->format->write) ||
               refuse(problem, BAD_INPUT,
                      "%s: the standard output can be -, which is Matrix Market, or -:csv, -:txt "
                      "or -:npy",
                      path);
    if (!place->format)
        return refuse(problem, BAD_INPUT,
                      "%s: an output's name must end in .mtx, .mtx.gz, .npy, .npz, .mat, .csv, "
                      ".csv.gz, .tsv or .txt",
                      path);
    return !place->name || (*place->name && place->format->write_archive) ||
           refuse(problem, BAD_INPUT,
                  "%s: a colon must stand between a .npz or .mat file and an array's name", path);
}

static bool write_stream(int descriptor, const struct format *format, const struct matrix *a)
{
    gzFile file = gzdopen(dup(descriptor), format->mode);
    const bool written = file && gzbuffer(file, 1 << 18) == 0 &&
                         (a->sparse.starts ? format->write_sparse(file, &a->sparse)
                                           : format->write(file, &a->dense));
    return gzclose(file) == Z_OK && written;
}

/* With a NULL matrix it only tries. */
static bool write_output(const char *path, const struct matrix *a, struct problem *problem)
{
    struct place place;
    struct problem own = {0};
    if (!find_output(path, &place, problem))
        return false;
    if (is_standard(place.file)) {
        if (standard_output < 0 && (standard_output = dup(STDOUT_FILENO)) >= 0)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        return !a || write_stream(standard_output, place.format, a) ||
               refuse(problem, NO_RESOURCES, "cannot write the standard output: %s",
                      strerror(errno));
    }
    const int descriptor = draft_open(place.file, problem);
    if (descriptor < 0)
        return false;
    const struct archive_entry entry = {place.file, place.name,
                                        place.name && access(place.file, F_OK) == 0};
    const bool written = place.format->write_archive
                             ? place.format->write_archive(draft_name(), entry, a, &own)
                             : !a || write_stream(descriptor, place.format, a);
    if (!own.status && (a || !written))
        return draft_finish(place.file, written, problem);
    draft_discard();
    return !own.status || refuse(problem, own.status, "cannot write %s: %s", path, own.text);
}

bool check_output(const char *path, struct problem *problem)
{
    return write_output(path, NULL, problem);
}

static bool collide(const char *first, const char *second)
{
    struct place a, b;
    return find_output(first, &a, &(struct problem){0}) &&
           find_output(second, &b, &(struct problem){0}) && strcmp(a.file, b.file) == 0 &&
           (is_standard(a.file) || !a.name || !b.name || strcmp(a.name, b.name) == 0);
}

bool check_outputs(const char *const paths[], int count, struct problem *problem)
{
    for (int k = 0; k < count; k++) {
        for (int other = 0; other < k && paths[k]; other++)
            if (paths[other] && collide(paths[k], paths[other]))
                return refuse(problem, BAD_INPUT, "%s: two outputs name the same file", paths[k]);
        if (paths[k] && !check_output(paths[k], problem))
            return false;
    }
    return true;
}

/* SciPy's sparse file has no room for names. */
bool can_hold_sparse(const char *path)
{
    struct place place;
    return find_output(path, &place, &(struct problem){0}) &&
           (place.format->write_sparse || place.format->write_archive == mat_write ||
            (place.format->write_archive && !place.name));
}

bool write_any_matrix(const char *path, const struct matrix *a, struct problem *problem)
{
    show_activity("writing");
    return write_output(path, a, problem);
}

/* Only a .npy file that all ranks can reach is written in parts. */
static bool write_parts(const char *path, const struct dense *a, struct problem *problem)
{
    struct place place;
    if (find_output(path, &place, problem) && place.format->write == npy_write &&
        !is_standard(place.file)) {
        show_activity("writing");
        if (draft_open(place.file, problem) < 0)
            return false;
        const bool written = parts_write(draft_name(), a);
        if (written || errno)
            return draft_finish(place.file, written, problem);
        draft_discard();
    }
    struct matrix whole = {0};
    const bool written =
        parts_collect(a, &whole.dense, problem) && write_any_matrix(path, &whole, problem);
    matrix_free(&whole);
    return written;
}

bool write_matrix(const char *path, const struct dense *a, struct problem *problem)
{
    return a->divided ? write_parts(path, a, problem)
                      : write_any_matrix(path, &(struct matrix){.dense = *a}, problem);
}
