/* LAPACK's norms and condition estimates, which programs call around a factorization. */
#include "compat/lapack/dispatch.h"

#include <math.h>
#include <string.h>

/* LAPACK's versions differ on the others. */
static bool is_plain_norm(double anorm)
{
    return anorm > 0 && isfinite(anorm);
}

/* LAPACK's latdf, which has orders up to 8, reads what its own gecon leaves in the workspace. Its
 * info is 1 if the factors hold NaN. */
static int gecon(enum prefix p, void *const x[])
{
    if (INT(2) <= 8 || !is_plain_norm(REAL(5)))
        return REFUSED;
    int status = TYPED(gecon, LETTER(1), INT(2), x[3], INT(4), REAL(5), x[6]);
    if (status || REAL(6) > 0 || (status = TYPED(lange, 'M', INT(2), INT(2), x[3], INT(4), x[6])))
        return status;
    if (isnan(REAL(6)))
        return 1;
    memset(x[6], 0, bytes_in_entry(p) / (1 + has_two_parts(p)));
    return 0;
}
EXPORT(gecon, 9, gecon, {2, 2}, ESTIMATE_PASSES, .info = 9)

static int pocon(enum prefix p, void *const x[])
{
    return is_plain_norm(REAL(5)) ? TYPED(pocon, LETTER(1), INT(2), x[3], INT(4), REAL(5), x[6])
                                  : REFUSED;
}
EXPORT(pocon, 9, pocon, {2, 2}, ESTIMATE_PASSES, .info = 9)

static int trcon(enum prefix p, void *const x[])
{
    return TYPED(trcon, LETTER(1), LETTER(2), LETTER(3), INT(4), x[5], INT(6), x[7]);
}
EXPORT(trcon, 10, trcon, {4, 4}, ESTIMATE_PASSES, .info = 10)

static int lange(enum prefix p, void *const x[])
{
    return TYPED(lange, LETTER(1), INT(2), INT(3), x[4], INT(5), x[0]);
}

static int lansy(enum prefix p, void *const x[])
{
    return TYPED(lansy, LETTER(1), LETTER(2), INT(3), x[4], INT(5), x[0]);
}

static int lanhe(enum prefix p, void *const x[])
{
    return TYPED_PAIR(lansy, lanhe, LETTER(1), LETTER(2), INT(3), x[4], INT(5), x[0]);
}

static int lantr(enum prefix p, void *const x[])
{
    return TYPED(lantr, LETTER(1), LETTER(2), LETTER(3), INT(4), INT(5), x[6], INT(7), x[0]);
}

static const struct routine lange_routine = {lange, {2, 3}, .passes = 1},
                            lansy_routine = {lansy, {3, 3}, .passes = 1},
                            lanhe_routine = {lanhe, {3, 3}, .passes = 1},
                            lantr_routine = {lantr, {4, 5}, .passes = 1};

// clang-format off
/* The system's function also gets the lengths of up to three letters. */
#define EXPORT_NORM(name, precision, real, count, routine) \
    __attribute__((visibility("default"))) real EXPORTED(name)(LIST_##count(PARAMETER)) \
    { \
        const struct symbol symbol = SYMBOL(name, precision, routine); \
        real norm = 0; \
        if (take(&symbol, (void *[1 + MOST_ARGUMENTS]){&norm, LIST_##count(ARGUMENT)})) \
            return norm; \
        return ((real (*)(LIST_##count(PARAMETER), size_t, size_t, size_t))symbol.system.function)( \
            LIST_##count(ARGUMENT), 1, 1, 1); \
    }
#define EXPORT_COMPLEX_NORMS(name, count) \
    EXPORT_NORM(c##name##_, C, float, count, name##_routine) \
    EXPORT_NORM(z##name##_, Z, double, count, name##_routine)
#define EXPORT_NORMS(name, count) \
    EXPORT_NORM(s##name##_, S, float, count, name##_routine) \
    EXPORT_NORM(d##name##_, D, double, count, name##_routine) \
    EXPORT_COMPLEX_NORMS(name, count)

EXPORT_NORMS(lange, 6)
EXPORT_NORMS(lansy, 6)
EXPORT_COMPLEX_NORMS(lanhe, 6)
EXPORT_NORMS(lantr, 8)
// clang-format on
