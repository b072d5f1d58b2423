/* A call's matrices, arrays and results, checked and turned into views. */
#ifndef TEGULA_API_OPERANDS_H
#define TEGULA_API_OPERANDS_H

#include "api/checks.h"
#include "entry_points.h"

/* A tile-level operand, whose precision must be that of the call's first. */
struct view call_matrix(struct call *call, int position, const char *name,
                        const tegula_matrix *matrix, enum access access);

/* call_tiles for a Hermitian matrix that is given by this triangle. */
void call_cholesky_tiles(struct call *call, enum uplo triangle, int64_t n, int64_t nrhs,
                         const void *a);

/* call_tiles for a list of that length, which is one tile on all ranks. */
void call_tiles_alike(struct call *call, int64_t count);

/* Of a matrix's transpose. */
static inline struct tiling turned(struct tiling t)
{
    return (struct tiling){t.nb, t.mb, t.executor};
}

/* An array at `position`, with its leading dimension at the next. */
struct view call_array(struct call *call, int position, const char *name, const void *array,
                       int64_t rows, int64_t cols, int64_t ld, enum access access);

/* The right-hand sides b, which are overwritten. */
struct view call_sides(struct call *call, int position, void *b, int64_t rows, int64_t cols,
                       int64_t ld);

/* Says that only this part of such an array is used. */
void call_triangle(struct call *call, enum uplo uplo, enum diag diag, struct view array);

/* An input array whose view through `trans` is rows x cols. */
struct view call_array_through(struct call *call, int position, const char *name, int trans,
                               const void *array, int64_t rows, int64_t cols, int64_t ld);

/* A column in host memory, such as ipiv or tau. */
struct view call_host_vector(struct call *call, int position, const char *name,
                             enum precision precision, const void *array, int64_t length,
                             enum access access);

/* A column in any kind of memory. */
struct view call_column(struct call *call, int position, const char *name, enum precision precision,
                        const void *array, int64_t length, enum access access);

/* A real result: a double at the tile level, and of the call's precision at the array level. */
struct view call_result(struct call *call, int position, const char *name, void *result);

/* A column of those, in any kind of memory. */
struct view call_reals(struct call *call, int position, const char *name, const void *array,
                       int64_t length, enum access access);

/* What those above are made of: it checks nothing. */
struct view call_wrap(struct call *call, int position, struct layout layout, const void *array,
                      int64_t ld, enum access access);

/* An operand that lasts until its last task. `storage` may be NULL after a failure. */
struct view call_borrow(struct call *call, int position, struct storage *storage,
                        enum access access);

/* A factorization's own data, which the call reads. */
void call_side_data(struct call *call, struct view data);

#endif
