/* Test matrices for the Schur form, and the judgement of the results. */
#ifndef TEGULA_TESTS_SUPPORT_SCHUR_H
#define TEGULA_TESTS_SUPPORT_SCHUR_H

#include "tests/support/memories.h"
#include "tests/support/spectra.h"

/* Calls a routine that has wr and wi if it is real, and otherwise w. The arguments before and after
 * those are in parentheses. */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define WITH_VALUES(p, name, before, w, after)                                                       \
    ((p) == 'S'   ? tegula_s##name(WITHOUT_PARENTHESES before, (w).data, (float *)(w).data + (w).ld, \
                                   WITHOUT_PARENTHESES after)                                        \
     : (p) == 'D' ? tegula_d##name(WITHOUT_PARENTHESES before, (w).data,                             \
                                   (double *)(w).data + (w).ld, WITHOUT_PARENTHESES after)           \
     : (p) == 'C'                                                                                    \
         ? tegula_c##name(WITHOUT_PARENTHESES before, (w).data, WITHOUT_PARENTHESES after)           \
         : tegula_z##name(WITHOUT_PARENTHESES before, (w).data, WITHOUT_PARENTHESES after))

/* The `w` of that, and what it has got as one double complex column. */
struct array room_for_values(char precision, int64_t n);
struct array complex_values(struct array w);

/* Matrices on which the iteration, the balancing or the substitution could go wrong. */
enum { HARD_KINDS = 17 };
struct array hard_matrix(char precision, int kind, int64_t n);
struct array franks_matrix(char precision, int64_t n);

/* D A D^-1, where D runs from 1 / spread to spread. */
struct array badly_scaled(struct array a, double spread);

/* T is in standard form, with the eigenvalues w. */
void assert_triangular(struct array t, struct array w);

/* A = Z T Z^H */
void assert_similar(struct array a, struct array t, struct array z);

/* From LAPACK's format. */
struct array complex_vectors(struct array w, struct array v);

/* Of one side, 'L' or 'R'. They are complex, and perhaps not normalized. */
void assert_eigenvectors(char side, struct array a, struct array w, struct array v);

/* Each has the length 1, and a largest entry that is real. */
void assert_normalized(char precision, struct array v);

/* Each of the first has its own among the second. */
void assert_same_spectrum(struct array w, struct array expected, double tolerance);
struct array reference_spectrum(struct array a);

#endif
