/* Products in single precision on the tensor cores, whose factors are split into 16-bit pieces.
 * docs/methods.md has the method. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_CUDA_SPLIT_H
#define TEGULA_CODELETS_CUDA_SPLIT_H

#include "codelets/batch/run.h"

#ifdef __cplusplus
extern "C" {
#endif

/* C = alpha A B + beta C on a region, for each of so many members. */
struct split_product {
    enum precision precision;
    int64_t count;
    struct number alpha, beta;
    struct members a, b, c;
    struct region region;
};

/* From the quickest on. A product takes the first that is accurate for all its rows and columns. */
enum split_format { TWO_HALVES, THREE_BFLOATS, UNSPLIT };

/* A step's terms lie together, in 128 bytes for each piece. More terms could overflow a sum, and
 * with fewer the rounding errors of a sum do not hide the bit that two halves lack. */
enum { STEP_TERMS = 64, PIECE_BYTES = 128, MOST_PIECES = 3 };
enum { MOST_SPLIT_TERMS = 8192, FEWEST_TERMS_IN_HALVES = 128 };

/* It keeps the second half as far from underflow as the first. */
enum { SECOND_HALFS_GAIN = 1 << 11 };

/* The rows of A or the columns of B, of one member after another, as real vectors. A complex row
 * alternates its parts, and a complex column is two vectors, for the two parts of C. */
struct split_factor {
    struct members rows;
    bool is_complex, is_doubled;
    int vectors, terms; /* of a member */
    int *tops;          /* the largest exponent of each, with its bias */
    char *pieces;
};

struct split_factors {
    struct split_factor side[2];
    int sides; /* 1 if both are the same */
    int count;
    int *format; /* TWO_HALVES at first */
};

ANYWHERE int64_t bytes_of_pieces(int64_t terms)
{
    return (terms + STEP_TERMS - 1) / STEP_TERMS * MOST_PIECES * PIECE_BYTES;
}

/* The power of two that a vector is multiplied by. */
ANYWHERE int shift_for(int format, int top)
{
    enum { BIAS = 127 };
    const int shift = (format == TWO_HALVES ? 14 : 55) + BIAS - top;
    return format == UNSPLIT ? 0 : shift < BIAS ? shift : BIAS;
}

/* Chooses the format, and sets the tops and the pieces. */
int launch_split(void *stream, const struct split_factors *factors);

/* Whether the present GPU has the code for the product. */
bool can_split(void);
int launch_gemm_split(void *stream, const struct split_factors *factors,
                      const struct split_product *product);

#ifdef __cplusplus
}
#endif

#endif
