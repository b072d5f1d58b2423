/* The arguments of the routines in tegula_schur.h and tegula_pivoting.h. Each routine is written
 * once for both levels: it takes its arguments in their order, and these functions count their
 * positions. */
#ifndef TEGULA_API_ARGUMENTS_H
#define TEGULA_API_ARGUMENTS_H

#include "algorithms/schur/routines.h"
#include "api/operands.h"

struct arguments {
    struct call *call;
    int next;
};

/* A tile-level matrix, or an array. */
struct matrix_argument {
    const void *entries;
    int64_t ld;
};

/* The second is NULL but for a real array-level routine. */
struct value_arrays {
    void *w, *wi;
};

#define ARRAY(a) ((struct matrix_argument){a, ld##a})
#define TILES(A) ((struct matrix_argument){A, 0})

/* Waits for the earlier calls of the sequence. */
struct arguments first_argument(struct call *call);

int take_flag(struct arguments *x, const char *name, int flag, const char *letters);

/* At the array level it is an argument. At the tile level it is the rows of that matrix. */
int64_t take_size(struct arguments *x, const char *name, int64_t size, struct matrix_argument a);

/* Of a tile-level matrix. */
int64_t width_of(struct matrix_argument a);

/* call_tiles, for that matrix. */
void choose_tiles_for(struct arguments *x, struct matrix_argument a, int64_t m, int64_t n,
                      int64_t k);

/* ilo and ihi */
struct span take_range(struct arguments *x, int64_t n, int64_t ilo, int64_t ihi);

/* It is NO_INPUT, and not looked at, if `access` is 0. */
struct view take_matrix(struct arguments *x, const char *name, struct matrix_argument a,
                        int64_t rows, int64_t cols, enum access access);

struct eigenvalues take_values(struct arguments *x, struct value_arrays values, int64_t n);

/* So many entries on the host, which may be NULL if there are none. */
void take_pointer(struct arguments *x, const char *name, const void *pointer, int64_t length);

/* To a real result on the host. */
void put_real(const struct call *call, void *result, double value);

#endif
