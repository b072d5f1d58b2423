#include "scheduler/base/settings.h"

#include "scheduler/base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char trace_path[PATH_MAX], cuda_path[PATH_MAX];

static const struct rule {
    const char *key, *variable;
    int64_t least, most;
    bool start_up_only;
    char *path; /* of PATH_MAX bytes, for a setting that is text */
} rules[SETTINGS] = {
    [SETTING_CPUS] = {"cpus", "TEGULA_CPUS", 0, MAX_CPUS, true, NULL},
    [SETTING_GPUS] = {"gpus", "TEGULA_GPUS", 0, INT32_MAX, true, NULL},
    [SETTING_GPU_MEMORY] = {"gpu_memory", "TEGULA_GPU_MEMORY", 1, INT32_MAX, false, NULL},
    [SETTING_TILE] = {"tile", "TEGULA_TILE", 1, INT32_MAX, false, NULL},
    [SETTING_TRACE] = {"trace", "TEGULA_TRACE", 1, 1, true, trace_path},
    [SETTING_CUDA_PATH] = {"cuda_path", "TEGULA_CUDA_PATH", 1, 1, true, cuda_path},
    [SETTING_VERBOSE] = {"verbose", "TEGULA_VERBOSE", 0, 1, false, NULL},
    [SETTING_EMULATION] = {"emulation", "TEGULA_EMULATION", 0, EMULATE_ALWAYS_BY_CUBLAS, false,
                           NULL},
};

static const char *const emulations[] = {"off", "auto", "always", "always-cublas"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int64_t values[SETTINGS];
static bool set_by_call[SETTINGS];
static atomic_bool loaded;
static bool is_frozen;

static int find(const char *key)
{
    for (int s = 0; s < SETTINGS; s++)
        if (strcmp(key, rules[s].key) == 0)
            return s;
    return -1;
}

static int store(int which, const char *name, const char *text)
{
    const struct rule *rule = &rules[which];
    int64_t value = AUTOMATIC;
    text = text ? text : "";
    if (rule->path && *text) {
        value = 1;
        if (strlen(text) >= PATH_MAX)
            return set_error(TEGULA_ERROR_SETTING, "%s is too long for a path", name);
    } else if (which == SETTING_EMULATION && *text) {
        for (value = rule->most; value >= 0 && strcmp(text, emulations[value]) != 0;)
            value--;
        if (value < 0)
            return set_error(TEGULA_ERROR_SETTING,
                             "%s is \"%.64s\", but must be off, auto, always or always-cublas",
                             name, text);
    } else if (*text) {
        char *end = NULL;
        errno = 0;
        value = strtoll(text, &end, 10);
        if (errno || *end || end == text || value < rule->least || value > rule->most)
            return set_error(TEGULA_ERROR_SETTING,
                             "%s is \"%.64s\", but must be a whole number from %" PRId64
                             " to %" PRId64,
                             name, text, rule->least, rule->most);
    }
    const bool changes = value != values[which] || (rule->path && strcmp(text, rule->path) != 0);
    if (is_frozen && rule->start_up_only && changes)
        return set_error(
            TEGULA_ERROR_SETTING,
            "%s cannot change while the runtime is running: call tegula_finalize first", name);
    if (rule->path && changes)
        snprintf(rule->path, PATH_MAX, "%s", text);
    values[which] = value;
    return 0;
}

static int store_variable(int which)
{
    return store(which, rules[which].variable, getenv(rules[which].variable));
}

int settings_load(void)
{
    if (loaded)
        return 0;
    int status = 0;
    pthread_mutex_lock(&lock);
    for (int s = 0; s < SETTINGS && !status && !loaded; s++)
        if (!set_by_call[s])
            status = store_variable(s);
    loaded = !status;
    pthread_mutex_unlock(&lock);
    return status;
}

int64_t setting(enum setting which)
{
    return values[which];
}

void settings_freeze(bool frozen)
{
    pthread_mutex_lock(&lock);
    is_frozen = frozen;
    loaded = loaded && frozen;
    pthread_mutex_unlock(&lock);
}

int settings_set(const char *key, const char *value)
{
    const int which = find(key);
    if (which < 0)
        return set_error(-1, "there is no setting \"%.64s\"", key);
    pthread_mutex_lock(&lock);
    const int status = value ? store(which, key, value) : store_variable(which);
    if (!status)
        set_by_call[which] = value != NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

const char *settings_text(const char *key)
{
    static _Thread_local char text[24];
    const int which = find(key);
    if (which < 0)
        return NULL;
    if (which == SETTING_EMULATION)
        return emulations[setting(which) == AUTOMATIC ? EMULATE_IF_FASTER : setting(which)];
    snprintf(text, sizeof text, "%" PRId64, setting(which));
    return setting(which) == AUTOMATIC ? "" : rules[which].path ? rules[which].path : text;
}
