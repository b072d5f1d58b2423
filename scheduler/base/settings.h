/* The user's settings: tegula_set's values over the environment's. */
#ifndef TEGULA_SCHEDULER_BASE_SETTINGS_H
#define TEGULA_SCHEDULER_BASE_SETTINGS_H

#include "scheduler/base/common.h"

enum setting {
    SETTING_CPUS,
    SETTING_GPUS,
    SETTING_GPU_MEMORY,
    SETTING_TILE,
    SETTING_TRACE,     /* 1 if there is a folder, which settings_text gives */
    SETTING_CUDA_PATH, /* likewise */
    SETTING_VERBOSE,
    SETTING_EMULATION,
    SETTINGS
};

enum { AUTOMATIC = -1 };

/* Left AUTOMATIC, it is EMULATE_IF_FASTER. */
enum emulation { EMULATE_NEVER, EMULATE_IF_FASTER, EMULATE_ALWAYS, EMULATE_ALWAYS_BY_CUBLAS };

/* Reads the environment unless that has been done. Fails while a variable has a bad value. */
int settings_load(void);

/* A loaded value, or AUTOMATIC. */
int64_t setting(enum setting which);

/* While frozen, the settings that start-up consumes cannot change. Thawing rereads the environment.
 */
void settings_freeze(bool frozen);

int settings_set(const char *key, const char *value);

/* The value as text, valid until this thread's next call; NULL if there is no such key. */
const char *settings_text(const char *key);

#endif
