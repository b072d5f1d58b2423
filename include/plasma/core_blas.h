/* The one thing that programs take from PLASMA's core_blas.h. */
#ifndef PLASMA_CORE_BLAS_H
#define PLASMA_CORE_BLAS_H

#include "plasma.h"

/* A flag's letter in LAPACK. */
static inline char lapack_const(PLASMA_enum flag)
{
    static const char letters[][9] = {"?NTC", "?ULG", "?NU", "?LR", "", "", "?O??FI?M"};
    return flag < 110 || flag > 177 || flag % 10 > 7 || !letters[flag / 10 - 11][flag % 10]
               ? (char)'?'
               : letters[flag / 10 - 11][flag % 10];
}

#endif
