/* Temporary changes to the environment, the only way to reach some of StarPU's options. */
#ifndef TEGULA_SCHEDULER_ENVIRONMENT_H
#define TEGULA_SCHEDULER_ENVIRONMENT_H

enum { MAX_OVERRIDES = 32 };

struct environment {
    int count;
    struct {
        const char *name;
        char *value;
    } saved[MAX_OVERRIDES];
};

/* A NULL value removes the variable. */
void environment_override(struct environment *environment, const char *name, const char *value);
void environment_override_all(struct environment *environment, const char *const pairs[][2],
                              int count);
void environment_restore(struct environment *environment);

#endif
