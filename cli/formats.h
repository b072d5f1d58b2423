/* Matrix files: Matrix Market, tables of text, NumPy's and MATLAB's. A path may be "-", and may end
 * in :NAME for one array of several. */
#ifndef TEGULA_CLI_FORMATS_H
#define TEGULA_CLI_FORMATS_H

#include "cli/source.h"
#include "cli/sparse.h"

/* What a file holds: it is sparse if that has its starts, and otherwise dense. */
struct matrix {
    struct dense dense;
    struct sparse sparse;
    /* Set before reading. It is asked about a sparse file, whose sizes, field and count of entries
     * are known by then. With NULL, all is read as dense. */
    bool (*stays_sparse)(const struct sparse *header);
    struct table_options table; /* set before reading, too */
    bool may_divide;            /* likewise: among the ranks, as cli/parts.h says */
};

void matrix_free(struct matrix *a);

/* They know the format by the content. After a success, any text in the problem says what was
 * taken for labels. */
bool read_any_matrix(const char *path, struct matrix *a, struct problem *problem);
bool read_matrix(const char *path, struct table_options table, struct dense *a,
                 struct problem *problem);

/* The same, but the ranks may hold it in parts. */
bool read_large_matrix(const char *path, struct table_options table, struct dense *a,
                       struct problem *problem);

/* They know it by the name's ending. The file appears whole or not at all. A sparse matrix needs a
 * format that can_hold_sparse. */
bool write_any_matrix(const char *path, const struct matrix *a, struct problem *problem);
bool write_matrix(const char *path, const struct dense *a, struct problem *problem);
bool can_hold_sparse(const char *path);

/* Finds out early what would make write_matrix fail late. After "-", what is printed goes to
 * stderr. */
bool check_output(const char *path, struct problem *problem);

/* The same for several, of which some may be NULL. No two may have the same name. */
bool check_outputs(const char *const paths[], int count, struct problem *problem);

/* The formats themselves. npy_read begins after NPY_MAGIC. `name` may be NULL. */
#define NPY_MAGIC "\x93NUMPY"
bool mtx_read(struct source *source, struct matrix *a);
bool npy_read(struct source *source, struct dense *a);
bool table_read(struct source *source, struct table_options given, struct dense *a);
bool npz_read(struct source *source, const char *name, struct matrix *a);
bool mat_read(struct source *source, const char *name, struct matrix *a);

bool mtx_write(gzFile file, const struct dense *a);
bool mtx_write_sparse(gzFile file, const struct sparse *a);
bool npy_write(gzFile file, const struct dense *a);
bool table_write_commas(gzFile file, const struct dense *a);
bool table_write_tabs(gzFile file, const struct dense *a);

enum { NPY_HEADER = 128 };
void npy_header(char header[NPY_HEADER], const char *type, const char *shape);
void npy_dense_header(char header[NPY_HEADER], const struct dense *a);

/* An array for a file that can hold several. */
struct archive_entry {
    const char *path, *name;
    bool joins; /* the file's other arrays, which stay */
};

/* They write the file `draft`, or with a NULL matrix only find out whether they could. They fail
 * with a problem, or else with errno. */
bool npz_write(const char *draft, struct archive_entry entry, const struct matrix *a,
               struct problem *problem);
bool mat_write(const char *draft, struct archive_entry entry, const struct matrix *a,
               struct problem *problem);

#endif
