/* How a Fortran routine is exported, and goes either to Tegula or to the system's library. Fortran
 * passes everything by address, so a call is an array of pointers. */
#ifndef TEGULA_COMPAT_LAPACK_DISPATCH_H
#define TEGULA_COMPAT_LAPACK_DISPATCH_H

#include "compat/lapack/libraries.h"

#include <complex.h>
#include <stdbool.h>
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

/* The longest list of arguments, with the hidden lengths of its letters. */
enum { MOST_ARGUMENTS = 27 };

/* What LAPACK demands of work, rwork and iwork: the position of each one's size, which comes just
 * after it, or 0; and the least size. */
struct workspace {
    int position[3];
    int64_t least[3];
};

/* Positions count from 1, and 0 is none. */
struct routine {
    int (*call)(enum prefix p, void *const x[]); /* x[0] is where a function leaves its value */
    int sizes[3];    /* their product measures the work; without the last, it only reads a matrix */
    int passes;      /* over the largest matrix, that the system makes on one core */
    int info, lwork; /* work comes just before lwork */
    /* For the BLAS, which has no info. The leading dimension follows the output. */
    int output, rows, cols;
    /* In the place of lwork, for a routine whose queries we answer ourselves. */
    struct workspace (*workspace)(enum prefix p, void *const x[]);
};

/* The passes of LAPACK's panels, of its reductions to two or three diagonals, and of its estimates.
 */
enum { LU_PASSES = 4, QR_PASSES = 16, SPECTRAL_PASSES = 64, ESTIMATE_PASSES = 10 };

/* What `call` returns for arguments that are the system's to handle. No call has so many. */
enum { REFUSED = -99 };

struct symbol {
    const char *name;
    enum prefix precision;
    const struct routine *routine;
    struct target system;
};

/* False if the call is left, untouched, for the system's function of the same name. */
bool take(const struct symbol *symbol, void *x[1 + MOST_ARGUMENTS]);

/* One or the other, for a Fortran routine. */
void dispatch(const struct symbol *symbol, void *x[1 + MOST_ARGUMENTS]);

#define INT(k) (*(const integer *)x[k])
#define LETTER(k) (*(const char *)x[k])
#define REAL(k) (p == S || p == C ? *(const float *)x[k] : *(const double *)x[k])
#define SCALAR(k) scalar_at(p, x[k])

static inline double complex scalar_at(enum prefix p, const void *x)
{
    return p == S   ? *(const float *)x
           : p == D ? *(const double *)x
           : p == C ? *(const float complex *)x
                    : *(const double complex *)x;
}

static inline bool has_two_parts(enum prefix p)
{
    return p == C || p == Z;
}

static inline size_t bytes_in_entry(enum prefix p)
{
    return p == S ? 4 : p == Z ? 16 : 8;
}

static inline bool is_letter(char given, char letter)
{
    return given == letter || given == letter - 'A' + 'a';
}

/* Calls tegula_{s,d,c,z}NAME as the precision `p` says. */
#define TYPED(name, ...) TYPED_PAIR(name, name, __VA_ARGS__)
#define TYPED_PAIR(real_name, complex_name, ...)                                                   \
    (p == S   ? TEGULA(tegula_s##real_name)(__VA_ARGS__)                                           \
     : p == D ? TEGULA(tegula_d##real_name)(__VA_ARGS__)                                           \
     : p == C ? TEGULA(tegula_c##complex_name)(__VA_ARGS__)                                        \
              : TEGULA(tegula_z##complex_name)(__VA_ARGS__))

// clang-format off
#define LIST_5(f) f(1), f(2), f(3), f(4), f(5)
#define LIST_6(f) LIST_5(f), f(6)
#define LIST_7(f) LIST_6(f), f(7)
#define LIST_8(f) LIST_7(f), f(8)
#define LIST_9(f) LIST_8(f), f(9)
#define LIST_10(f) LIST_9(f), f(10)
#define LIST_11(f) LIST_10(f), f(11)
#define LIST_12(f) LIST_11(f), f(12)
#define LIST_13(f) LIST_12(f), f(13)
#define LIST_14(f) LIST_13(f), f(14)
#define LIST_15(f) LIST_14(f), f(15)
#define LIST_16(f) LIST_15(f), f(16)
#define LIST_17(f) LIST_16(f), f(17)
#define LIST_18(f) LIST_17(f), f(18)
#define LIST_19(f) LIST_18(f), f(19)
#define LIST_20(f) LIST_19(f), f(20)
#define LIST_21(f) LIST_20(f), f(21)
#define LIST_22(f) LIST_21(f), f(22)
#define LIST_23(f) LIST_22(f), f(23)
#define LIST_24(f) LIST_23(f), f(24)
#define PARAMETER(k) void *x##k
#define ARGUMENT(k) x##k

#define QUOTED(name) #name
#define TEXT_OF_NAME(name) QUOTED(name)
#define SYMBOL(name, precision, routine) \
    {#name, precision, &(routine), target_of(TEXT_OF_NAME(EXPORTED(name)), __builtin_return_address(0))}

#define EXPORT_ONE(name, precision, count, routine) \
    __attribute__((visibility("default"))) void EXPORTED(name)(LIST_##count(PARAMETER)) \
    { \
        const struct symbol symbol = SYMBOL(name, precision, routine); \
        dispatch(&symbol, (void *[1 + MOST_ARGUMENTS]){NULL, LIST_##count(ARGUMENT)}); \
    }

/* The rest of the arguments are the members of its struct routine. */
#define EXPORT_COMPLEX(name, count, ...) \
    const struct routine name##_routine = {__VA_ARGS__}; \
    EXPORT_ONE(c##name##_, C, count, name##_routine) \
    EXPORT_ONE(z##name##_, Z, count, name##_routine)
#define EXPORT_REAL(name, count, ...) \
    const struct routine name##_real_routine = {__VA_ARGS__}; \
    EXPORT_ONE(s##name##_, S, count, name##_real_routine) \
    EXPORT_ONE(d##name##_, D, count, name##_real_routine)
#define EXPORT_PAIR(real_name, complex_name, count, ...) \
    EXPORT_COMPLEX(complex_name, count, __VA_ARGS__) \
    EXPORT_ONE(s##real_name##_, S, count, complex_name##_routine) \
    EXPORT_ONE(d##real_name##_, D, count, complex_name##_routine)
#define EXPORT(name, count, ...) EXPORT_PAIR(name, name, count, __VA_ARGS__)
// clang-format on

#endif
