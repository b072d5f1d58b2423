/* The frame of the calls that make a matrix. */
#ifndef TEGULA_API_MATRIX_H
#define TEGULA_API_MATRIX_H

#include "api/operands.h"

/* Opens the call, and checks the four arguments that most begin with. */
struct layout open_making(struct call *call, const char *name, tegula_matrix **A,
                          tegula_precision precision, int64_t m, int64_t n);

/* From arguments 5 and 6. */
void set_tiles(struct call *call, struct layout *layout, int64_t mb, int64_t nb, unsigned gpus);
void check_tiles_given(struct call *call, int64_t mb, int64_t nb);

/* `storage` is NULL if the call has failed, or else if *status says so. */
int close_making(struct call *call, tegula_matrix **A, struct storage *storage, const int *status);

#endif
