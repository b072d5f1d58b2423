/* The Level 3 BLAS. */
#include "compat/lapack/dispatch.h"

static int gemm(enum prefix p, void *const x[])
{
    return TYPED(gemm, LETTER(1), LETTER(2), INT(3), INT(4), INT(5), SCALAR(6), x[7], INT(8), x[9],
                 INT(10), SCALAR(11), x[12], INT(13));
}
EXPORT(gemm, 13, gemm, {3, 4, 5}, .output = 12, .rows = 3, .cols = 4)

static int symm(enum prefix p, void *const x[])
{
    return TYPED(symm, LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6], INT(7), x[8], INT(9),
                 SCALAR(10), x[11], INT(12));
}
EXPORT(symm, 12, symm, {3, 3, 4}, .output = 11, .rows = 3, .cols = 4)

static int hemm(enum prefix p, void *const x[])
{
    return p == C ? TEGULA(tegula_chemm)(LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6],
                                         INT(7), x[8], INT(9), SCALAR(10), x[11], INT(12))
                  : TEGULA(tegula_zhemm)(LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6],
                                         INT(7), x[8], INT(9), SCALAR(10), x[11], INT(12));
}
EXPORT_COMPLEX(hemm, 12, hemm, {3, 3, 4}, .output = 11, .rows = 3, .cols = 4)

static int syrk(enum prefix p, void *const x[])
{
    return TYPED(syrk, LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6], INT(7), SCALAR(8),
                 x[9], INT(10));
}
EXPORT(syrk, 10, syrk, {3, 3, 4}, .output = 9, .rows = 3, .cols = 3)

static int herk(enum prefix p, void *const x[])
{
    return p == C ? TEGULA(tegula_cherk)(LETTER(1), LETTER(2), INT(3), INT(4), REAL(5), x[6],
                                         INT(7), REAL(8), x[9], INT(10))
                  : TEGULA(tegula_zherk)(LETTER(1), LETTER(2), INT(3), INT(4), REAL(5), x[6],
                                         INT(7), REAL(8), x[9], INT(10));
}
EXPORT_COMPLEX(herk, 10, herk, {3, 3, 4}, .output = 9, .rows = 3, .cols = 3)

static int syr2k(enum prefix p, void *const x[])
{
    return TYPED(syr2k, LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6], INT(7), x[8], INT(9),
                 SCALAR(10), x[11], INT(12));
}
EXPORT(syr2k, 12, syr2k, {3, 3, 4}, .output = 11, .rows = 3, .cols = 3)

static int her2k(enum prefix p, void *const x[])
{
    return p == C ? TEGULA(tegula_cher2k)(LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6],
                                          INT(7), x[8], INT(9), REAL(10), x[11], INT(12))
                  : TEGULA(tegula_zher2k)(LETTER(1), LETTER(2), INT(3), INT(4), SCALAR(5), x[6],
                                          INT(7), x[8], INT(9), REAL(10), x[11], INT(12));
}
EXPORT_COMPLEX(her2k, 12, her2k, {3, 3, 4}, .output = 11, .rows = 3, .cols = 3)

static int trmm(enum prefix p, void *const x[])
{
    return TYPED(trmm, LETTER(1), LETTER(2), LETTER(3), LETTER(4), INT(5), INT(6), SCALAR(7), x[8],
                 INT(9), x[10], INT(11));
}
EXPORT(trmm, 11, trmm, {5, 5, 6}, .output = 10, .rows = 5, .cols = 6)

static int trsm(enum prefix p, void *const x[])
{
    return TYPED(trsm, LETTER(1), LETTER(2), LETTER(3), LETTER(4), INT(5), INT(6), SCALAR(7), x[8],
                 INT(9), x[10], INT(11));
}
EXPORT(trsm, 11, trsm, {5, 5, 6}, .output = 10, .rows = 5, .cols = 6)
