#include "codelets/cpu/routines.h"

#include "scheduler/machine/openblas.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct routines fortran[PRECISIONS];
static char missing[32];

// clang-format off
#define NAMED(field, real_name, complex_name) {{real_name, complex_name}, offsetof(struct routines, field), ""}
#define ROUTINE(field) NAMED(field, #field, #field)
#define INDEX_FUNCTION(field) {{#field, #field}, offsetof(struct routines, field), "i"}
// clang-format on

static void resolve(void)
{
    static const struct {
        const char *names[2];
        size_t offset;
        const char *prefix; /* of the precision's letter */
    } list[] = {
        INDEX_FUNCTION(amax),
        ROUTINE(gemm),
        ROUTINE(gemv),
        ROUTINE(symv),
        NAMED(hemv, "symv", "hemv"),
        ROUTINE(syrk),
        NAMED(herk, "syrk", "herk"),
        ROUTINE(trsm),
        ROUTINE(trsv),
        ROUTINE(trmm),
        ROUTINE(potrf),
        ROUTINE(getrf),
        ROUTINE(getrf2),
        ROUTINE(geqrt3),
        NAMED(signed_lu, "laorhr_col_getrfnp2", "launhr_col_getrfnp2"),
        ROUTINE(larfg),
        ROUTINE(larf),
        ROUTINE(larfy),
        NAMED(lasq1, "lasq1", NULL),
        NAMED(heevd, "syevd", "heevd"),
    };
    for (int p = 0; p < PRECISIONS; p++) {
        for (int r = 0; r < COUNT_OF(list); r++) {
            if (!list[r].names[is_complex(p)])
                continue;
            char symbol[sizeof missing];
            snprintf(symbol, sizeof symbol, "%s%c%s_", list[r].prefix, "sdcz"[p],
                     list[r].names[is_complex(p)]);
            any_function *routine = openblas_routine(symbol);
            memcpy((char *)&fortran[p] + list[r].offset, &routine, sizeof routine);
            if (!routine)
                memcpy(missing, symbol, sizeof missing);
        }
    }
}

const char *routines_resolve(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, resolve);
    return *missing ? missing : NULL;
}
