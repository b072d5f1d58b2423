/* Test matrices for eigenproblems and the SVD, and the judgement of the results */
#ifndef TEGULA_TESTS_SUPPORT_SPECTRA_H
#define TEGULA_TESTS_SUPPORT_SPECTRA_H

#include "tests/support/arrays.h"

static inline char real_letter(char p)
{
    return single_letter(p) ? 'S' : 'D';
}

struct array random_hermitian(char precision, int64_t n);

/* Of that field, in double complex. */
struct array random_unitary(char precision, int64_t order);

/* Q A Q^H for a random unitary Q of that field: in double complex, and for a Hermitian A. */
struct array similar(char precision, struct array a);
struct array rotated(char precision, struct array a);

/* Ascending, by LAPACK in double precision. */
struct array reference_values(struct array a);

/* LAPACK's two ratios. W is a column, and Z has as many. */
void assert_eigenpairs(struct array a, struct array w, struct array z);

/* W is the reference's from number `first` on, to n eps times the largest. */
void assert_values(struct array w, struct array reference, int64_t first);

/* Z W */
struct array scaled_columns(struct array z, struct array w);

/* op(Q) C, or C op(Q) */
struct array applied(char side, char trans, struct array q, struct array c);

/* Entries that repeat, nearly repeat, vanish or span the range make every kind of deflation. */
enum { AWKWARD_STYLES = 7 };
double awkward_entry(int style);

void assert_singular_values(struct array s, struct array a);
void assert_orthonormal(char precision, struct array q);

/* U and VT may have more vectors than there are values. */
void assert_svd(struct array a, struct array s, struct array u, struct array vt);

#endif
