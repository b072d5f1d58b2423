/* The libraries behind the drop-in, which links none of them. Whatever a preloaded library brings
 * comes before all that the program loads later, and would take its calls. */
#ifndef TEGULA_COMPAT_LAPACK_LIBRARIES_H
#define TEGULA_COMPAT_LAPACK_LIBRARIES_H

#include <stdbool.h>

/* Loads libtegula. Returns NULL, or why that is not possible. */
const char *load_tegula(void);

/* The same function of libtegula's, once that is loaded. */
#define TEGULA(function) ((__typeof__(&function))function_of_tegula(#function))
void *function_of_tegula(const char *name);

/* What a call would have reached without us. */
struct target {
    void *function;
    bool has_wide_integers;
};

/* `name` must last, and `caller` is the call's return address. */
struct target target_of(const char *name, const void *caller);

#endif
