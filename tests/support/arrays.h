/* Test data and reference arithmetic, none of which goes through the library. */
#ifndef TEGULA_TESTS_SUPPORT_ARRAYS_H
#define TEGULA_TESTS_SUPPORT_ARRAYS_H

#include "tests/support/harness.h"

#include <complex.h>
#include <math.h>

enum { THRESHOLD = 30 }; /* LAPACK's, for scaled residuals */

/* It lives until the test ends. The padding below its rows holds NaN. */
struct array {
    char precision; /* S, D, C or Z */
    int64_t rows, cols, ld;
    void *data;
};

/* Calls PREFIX{s,d,c,z}NAME as the precision says. */
#define TYPED(p, prefix, name, ...) TYPED_PAIR(p, prefix, name, name, __VA_ARGS__)
#define TYPED_PAIR(p, prefix, real_name, complex_name, ...)                                        \
    ((p) == 'S'   ? prefix##s##real_name(__VA_ARGS__)                                              \
     : (p) == 'D' ? prefix##d##real_name(__VA_ARGS__)                                              \
     : (p) == 'C' ? prefix##c##complex_name(__VA_ARGS__)                                           \
                  : prefix##z##complex_name(__VA_ARGS__))

static inline bool complex_letter(char p)
{
    return p == 'C' || p == 'Z';
}

static inline bool single_letter(char p)
{
    return p == 'S' || p == 'C';
}

double epsilon(char precision);
size_t size_of_entry(char precision);
size_t bytes_of(struct array a);
double complex get(struct array a, int64_t i, int64_t j);
void set(struct array a, int64_t i, int64_t j, double complex value);

struct array filled(char precision, int64_t rows, int64_t cols, double complex value);
struct array identity(char precision, int64_t n);
struct array from_rows(char precision, int64_t rows, int64_t cols, const double values[]);
struct array random_array(char precision, int64_t rows, int64_t cols);
struct array random_positive_definite(char precision, int64_t n);

/* Well conditioned in either triangle, with a unit diagonal too. */
struct array random_dominant(char precision, int64_t n);

/* A scalar that the precision holds exactly. */
double complex random_scalar(char precision);

struct array copy_of(struct array a);
struct array block_of(struct array a, int64_t row, int64_t col, int64_t rows, int64_t cols);

/* Sets the entries outside a triangle to NaN. */
void spoil_other_triangle(struct array a, char uplo);

/* These give double complex results. */
struct array op(char trans, struct array a);
struct array triangle(char uplo, char diag, struct array a);
struct array product(struct array a, struct array b);
struct array combination(double complex alpha, struct array a, double complex beta, struct array b);

/* The whole matrix that a triangle stands for, mirrored by 'T' or 'C'. */
struct array mirror(char uplo, char trans, struct array a);

/* The same entries in another precision. */
struct array converted(char precision, struct array a);

double one_norm(struct array a);

/* |a - b| / (|b| size eps), with a's eps. NaN if either holds one. */
double relative_error(struct array a, struct array b, int64_t size);

/* |B - A X| / (|A| |X| n eps) */
double solve_residual(struct array a, struct array x, struct array b);

#define assert_close(a, b, size) assert_below(relative_error(a, b, size), THRESHOLD)
#define assert_same(a, b) assert_below(relative_error(a, b, 1), 1e-300)
#define assert_solves(a, x, b) assert_below(solve_residual(a, x, b), THRESHOLD)

/* Bit for bit, the padding and the entries outside the triangle `uplo`; all of them if that is 0.
 */
void assert_untouched(struct array a, struct array original, char uplo);

/* A matrix around the array, destroyed by unwrap or when the test ends. */
tegula_matrix *wrap(struct array a, int64_t mb, int64_t nb);

/* Destroys those made so far, which brings their entries home. */
void unwrap(void);

#endif
