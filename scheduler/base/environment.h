/* Variables for StarPU, which has no other way to take some of its options. The process's own are
 * never written, since another thread may be reading them. */
#ifndef TEGULA_SCHEDULER_BASE_ENVIRONMENT_H
#define TEGULA_SCHEDULER_BASE_ENVIRONMENT_H

#include <stdbool.h>

/* Zero at first. */
struct environment {
    struct variable *variables; /* the latest first */
    char **original, **substitute;
    bool lacks_memory;
};

/* A NULL value hides the variable. */
void environment_override(struct environment *environment, const char *name, const char *value);
void environment_override_all(struct environment *environment, const char *const pairs[][2],
                              int count);

/* StarPU sees them between these two, which do not nest. The first returns a status. */
int environment_apply(struct environment *environment);
void environment_restore(struct environment *environment);

#endif
