#include "codelets/cpu/routines.h"

#include "scheduler/openblas.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct routines fortran[PRECISIONS];
static char missing[32];

#define ROUTINE(name, complex_only)                                                                \
    {                                                                                              \
#name, offsetof(struct routines, name), complex_only                                       \
    }

static void resolve(void)
{
    static const struct {
        const char *name;
        size_t offset;
        bool complex_only;
    } list[] = {
        ROUTINE(gemm, false), ROUTINE(gemv, false), ROUTINE(syrk, false),  ROUTINE(herk, true),
        ROUTINE(trsm, false), ROUTINE(trsv, false), ROUTINE(potrf, false),
    };
    for (int p = 0; p < PRECISIONS; p++) {
        for (int r = 0; r < COUNT_OF(list); r++) {
            if (list[r].complex_only && !is_complex(p))
                continue;
            char symbol[sizeof missing];
            snprintf(symbol, sizeof symbol, "%c%s_", "sdcz"[p], list[r].name);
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
