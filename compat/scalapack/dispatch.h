/* How a call of ScaLAPACK goes either to Tegula or to the system's library, on all ranks alike.
 * Tegula works on copies in large tiles, so until they go back a call can still be declined. */
#ifndef TEGULA_COMPAT_SCALAPACK_DISPATCH_H
#define TEGULA_COMPAT_SCALAPACK_DISPATCH_H

#include "compat/lapack/libraries.h"
#include "compat/scalapack/ranks.h"

#include <stddef.h>
#include <tegula_mpi.h>

struct submatrix {
    void *data;
    int *row, *col, *descriptor; /* the first two count from 1 */
};

/* Has a member for each name in routines.txt, which is NULL unless the routine has that argument.
 */
#include "scalapack_arguments.h"

/* A matrix of the call: where its entries come from and where they go, if anywhere. */
struct operand {
    int64_t rows, cols;
    const struct submatrix *from, *to;
};

enum { MOST_OPERANDS = 3 };

/* The work is that of a product of A's size with `depth` more columns. */
struct operands {
    int64_t depth;
    struct operand all[MOST_OPERANDS];
};

struct call {
    const struct arguments *x;
    char precision;
    struct grid grid;
    struct operands operands;
    tegula_matrix *matrix[MOST_OPERANDS];

    /* Room for a number, real or not, for each row or column of A; the same on all ranks. */
    void *list;
    int64_t found;
};

struct routine {
    struct operands (*operands)(const struct arguments *);

    /* Returns `info`, or less than 0 to decline. It changes none of the caller's memory. */
    int (*run)(struct call *);

    /* Sets the caller's results other than matrices; or NULL. */
    void (*deliver)(const struct call *);

    /* Its tasks take whole columns, which should not have to travel. */
    bool takes_columns;
};

struct symbol {
    const char *name;
    char precision;
    const struct routine *routine;
    const void *caller;
    struct target system;
    void (*pass)(void *function, const struct arguments *);
};

void dispatch(const struct symbol *symbol, const struct arguments *x);

/* Of a matrix whose descriptor has been checked. */
struct layout layout_of(const struct grid *grid, const struct submatrix *a);

static inline int bytes_in_entry(char precision)
{
    return precision == 'S' ? 4 : precision == 'Z' ? 16 : 8;
}

#endif
