/* Checks of single arguments. Each fails the call for the argument at `position`. */
#ifndef TEGULA_API_CHECKS_H
#define TEGULA_API_CHECKS_H

#include "api/call.h"

/* A flag in any letter case, among `letters`. Returns it in upper case. */
int check_flag(struct call *call, int position, const char *name, int flag, const char *letters);

enum uplo check_uplo(struct call *call, int position, tegula_uplo uplo);
enum side check_side(struct call *call, int position, tegula_side side);
enum diag check_diag(struct call *call, int position, tegula_diag diag);
int check_trans(struct call *call, int position, tegula_trans trans);
int check_norm(struct call *call, int position, tegula_norm norm, bool for_condition);
enum precision check_precision(struct call *call, int position, tegula_precision precision);
enum access check_access(struct call *call, int position, tegula_access access);

/* For a unitary matrix, which may be adjoined but, if complex, not merely transposed. */
bool check_adjoint(struct call *call, int position, tegula_trans trans);

void check_scalar(struct call *call, int position, const char *name, double complex value,
                  bool must_be_real);
void check_host_pointer(struct call *call, int position, const char *name, const void *pointer,
                        int64_t length);
void check_within(struct call *call, int position, const char *name, int64_t value, int64_t most);
void check_sizes(struct call *call, int position, int64_t m, int64_t n);
void check_size(struct call *call, int position, const char *name, int64_t size);
void check_shape(struct call *call, int position, const char *name, struct view a, int64_t rows,
                 int64_t cols);
void check_square(struct call *call, int position, const char *name, struct view a);

/* The leading dimension is the next argument. */
void check_array(struct call *call, int position, const char *name, enum precision precision,
                 const void *array, int64_t rows, int64_t cols, int64_t ld);

/* The view in which the triangle `uplo` of a Hermitian matrix is the lower one. */
static inline struct view as_lower(enum uplo uplo, struct view a)
{
    return uplo == UPPER ? adjoint(a) : a;
}

#endif
