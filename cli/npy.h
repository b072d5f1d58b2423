/* Rectangles of a plain .npy file. */
#ifndef TEGULA_CLI_NPY_H
#define TEGULA_CLI_NPY_H

#include "cli/dense.h"

struct npy_layout {
    char kind; /* b, i, u, f or c */
    int bytes; /* of a real number or of half a complex one */
    bool big_endian, column_major;
};

struct npy_file {
    struct npy_layout layout;
    int64_t rows, cols, offset;
};

/* Sets the sizes and the field of `a`. False for any other file, and for one that is damaged. */
bool npy_describe(const char *path, struct npy_file *file, struct dense *a);

/* Fills `part` from the entry (row, col) on. False with errno if it fails. */
bool npy_read_part(int descriptor, const struct npy_file *file, int64_t row, int64_t col,
                   struct dense *part);

#endif
