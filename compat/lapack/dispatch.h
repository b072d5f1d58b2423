/* How a call of LAPACK or the BLAS goes either to Tegula or to the system's library. */
#ifndef TEGULA_COMPAT_LAPACK_DISPATCH_H
#define TEGULA_COMPAT_LAPACK_DISPATCH_H

#include "compat/lapack/libraries.h"

#include <complex.h>
#include <stdint.h>
#include <sys/param.h>
#include <tegula.h>

/* These sources are also built for the OpenBLAS in SciPy's wheels, whose names have a prefix, and
 * for that in NumPy's, which has a suffix and 64-bit integers too. NumPy 1 has no prefix. */
#ifdef NUMPY_1
typedef int64_t integer;
#define EXPORTED(name) name##64_
#elif WHEEL_BITS == 64
typedef int64_t integer;
#define EXPORTED(name) scipy_##name##64_
#elif WHEEL_BITS == 32
typedef int integer;
#define EXPORTED(name) scipy_##name
#else
typedef int integer;
#define EXPORTED(name) name
#endif

enum prefix { S, D, C, Z };

/* Has a pointer for each name in routines.txt, which is NULL unless the routine has that argument.
 * A norm goes to `result`. Tegula gets `pivots` for ipiv, piv or jpvt, and `count` for found, rank,
 * iter or sdim. */
#include "drop_in.h"

/* The values are the passes over its largest matrix that LAPACK makes on one core. The last two
 * only read that matrix. */
enum kind {
    PRODUCT = 0,
    FACTORS = 4,
    PIVOTING = 12,
    REFLECTORS = 16,
    SPECTRUM = 64,
    NORM = 1,
    ESTIMATE = 10
};

struct sizes {
    int64_t m, n, k;
};

/* The least sizes of work, rwork and iwork that LAPACK takes. */
struct workspace {
    int64_t least[3];
};

/* What `call` returns for arguments that are the system's to handle. No call has so many. */
enum { REFUSED = -99 };

struct routine {
    const char *name; /* Tegula's */
    enum kind kind;
    struct sizes (*sizes)(const struct arguments *);
    int (*call)(enum prefix, struct arguments *);
    struct workspace (*workspace)(enum prefix, const struct arguments *); /* or NULL */
};

struct symbol {
    const char *name;
    enum prefix precision;
    const struct routine *routine;
    struct target system;
    void (*pass)(void *function, struct arguments *); /* calls the system's in Fortran's way */
};

/* False if the call is left, untouched, for the system's function of the same name. */
bool take(const struct symbol *symbol, struct arguments *x);

/* One or the other, for a Fortran routine. */
void dispatch(const struct symbol *symbol, struct arguments *x);

/* cblas.c: take, for the BLAS under its C names. The letters point to CBLAS's ints. Each int comes
 * in all of its register, so that a BLAS with 64-bit integers gets the whole of it. */
bool take_in_order(const struct symbol *symbol, int order, struct arguments x);
typedef intptr_t word;
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word must begin with its int");

static inline bool has_two_parts(enum prefix p)
{
    return p == C || p == Z;
}

static inline size_t bytes_in_entry(enum prefix p)
{
    return p == S ? 4 : p == Z ? 16 : 8;
}

static inline double real_at(enum prefix p, const void *x)
{
    return p == S || p == C ? *(const float *)x : *(const double *)x;
}

static inline double complex scalar_at(enum prefix p, const void *x)
{
    return p == C ? *(const float complex *)x : p == Z ? *(const double complex *)x : real_at(p, x);
}

static inline bool is_letter(const char *given, char letter)
{
    return *given == letter || *given == letter - 'A' + 'a';
}

/* Calls tegula_{s,d,c,z}NAME as the precision `p` says. */
#define COMPLEX_TYPED(name, ...)                                                                   \
    (p == C ? TEGULA(tegula_c##name)(__VA_ARGS__) : TEGULA(tegula_z##name)(__VA_ARGS__))
#define REAL_TYPED(name, ...)                                                                      \
    (p == S ? TEGULA(tegula_s##name)(__VA_ARGS__) : TEGULA(tegula_d##name)(__VA_ARGS__))
#define DOUBLE_TYPED(real_name, complex_name, ...)                                                 \
    (p == D ? TEGULA(tegula_d##real_name)(__VA_ARGS__)                                             \
            : TEGULA(tegula_z##complex_name)(__VA_ARGS__))
#define TYPED(real_name, complex_name, ...)                                                        \
    (has_two_parts(p) ? COMPLEX_TYPED(complex_name, __VA_ARGS__)                                   \
                      : REAL_TYPED(real_name, __VA_ARGS__))

#define EXPORT __attribute__((visibility("default")))
#define QUOTED(name) #name
#define TEXT_OF_NAME(name) QUOTED(name)
#define SYMBOL(name, precision, routine, pass)                                                     \
    ((struct symbol){#name, precision, &(routine),                                                 \
                     target_of(TEXT_OF_NAME(EXPORTED(name)), __builtin_return_address(0)), pass})

#endif
