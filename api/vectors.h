/* The BLAS's vectors, whose entries lie any increment apart, even a negative one. */
#ifndef TEGULA_API_VECTORS_H
#define TEGULA_API_VECTORS_H

#include "api/operands.h"

struct vector {
    struct view view; /* a column, in the order of memory */
    int64_t increment;
};

/* The increment is the next argument. */
struct vector call_vector(struct call *call, int position, const char *name, const void *x,
                          int64_t length, int64_t increment, enum access access);

/* The vector as a plain column: itself, or a copy that vector_close puts back. */
struct view vector_open(struct graph *graph, struct vector x);
void vector_close(struct graph *graph, struct view opened, struct vector x);

#endif
