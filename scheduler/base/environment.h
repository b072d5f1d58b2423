/* Temporary changes to the environment, the only way to reach some of StarPU's options. */
#ifndef TEGULA_SCHEDULER_BASE_ENVIRONMENT_H
#define TEGULA_SCHEDULER_BASE_ENVIRONMENT_H

/* Zero at first. */
struct environment {
    struct saved_variable *saved; /* the latest first */
};

/* A NULL value removes the variable. Without memory to undo it, nothing changes. */
void environment_override(struct environment *environment, const char *name, const char *value);
void environment_override_all(struct environment *environment, const char *const pairs[][2],
                              int count);
void environment_restore(struct environment *environment);

#endif
