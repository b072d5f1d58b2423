/* Start-up, settings, statistics and sequences. */
#include "scheduler/base/address_space.h"
#include "scheduler/base/fault.h"
#include "scheduler/base/process.h"
#include "scheduler/base/settings.h"
#include "scheduler/base/statistics.h"
#include "scheduler/data/nodes.h"
#include "scheduler/graph/graph.h"
#include "scheduler/machine/host.h"
#include "scheduler/machine/thread_limit.h"
#include "scheduler/runtime/callers_stream.h"
#include "scheduler/runtime/runtime.h"
#include "scheduler/trace/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int null_argument(int position, const char *name)
{
    return set_error(-position, "argument %d: %s is NULL", position, name);
}

const char *tegula_last_error(void)
{
    return last_error();
}

int tegula_init(void)
{
    const int status = runtime_enter();
    if (status)
        return status;
    runtime_leave();
    return fault_check_lasting();
}

int tegula_finalize(void)
{
    return runtime_finalize();
}

int tegula_set(const char *key, const char *value)
{
    return key ? settings_set(key, value) : null_argument(1, "key");
}

static int give_text(const char *text, char *value, size_t size)
{
    const size_t needed = strlen(text) + 1;
    if (size < needed)
        return set_error(-3, "argument 3: size is %zu, but the value needs %zu bytes", size,
                         needed);
    memcpy(value, text, needed);
    return 0;
}

static int give_rate(bool with_gpus, char *value, size_t size)
{
    struct machine machine;
    char text[24];
    runtime_foresee(&machine);
    const double rate =
        rate_of_cores(&machine, false) + (with_gpus ? rate_of_gpus(&machine, false) : 0);
    snprintf(text, sizeof text, "%.0f", 1 + 1e-9 * rate);
    return give_text(text, value, size);
}

static int give_count(int64_t count, char *value, size_t size)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, count);
    return give_text(text, value, size);
}

static int give_gpu_room(char *value, size_t size)
{
    struct machine machine;
    int64_t least = INT64_MAX;
    runtime_foresee(&machine);
    FOR_GPUS(d, &machine)
        least = min64(least, max64(0, machine.device[d].capacity - machine.device[d].held));
    return give_count(count_gpus(&machine) > 0 ? least / MEBIBYTE : 0, value, size);
}

int tegula_get(const char *key, char *value, size_t size)
{
    if (!key || !value)
        return key ? null_argument(2, "value") : null_argument(1, "key");
    if (strcmp(key, "version") == 0)
        return give_text(PACKAGE_VERSION, value, size);
    if (strcmp(key, "features") == 0)
        return give_text(BUILD_FEATURES, value, size);
    if (strcmp(key, "trace_folder") == 0)
        return give_text(trace_folder(), value, size);
    if (strcmp(key, "host_memory") == 0)
        return give_count(host_memory() / MEBIBYTE, value, size);
    if (strcmp(key, "host_room") == 0)
        return give_count(mappable_bytes(max64(0, host_memory_left())) / MEBIBYTE, value, size);
    const int status = settings_load();
    if (status)
        return status;
    if (strcmp(key, "hardware") == 0) {
        struct hardware hardware;
        runtime_describe(&hardware);
        return give_text(hardware.report, value, size);
    }
    if (strcmp(key, "gflops") == 0 || strcmp(key, "cpu_gflops") == 0)
        return give_rate(*key == 'g', value, size);
    if (strcmp(key, "gpu_room") == 0)
        return give_gpu_room(value, size);
    const char *text = settings_text(key);
    return text ? give_text(text, value, size)
                : set_error(-1, "there is no setting \"%.64s\"", key);
}

int tegula_statistic(const char *name, int64_t *value)
{
    if (!name || !value)
        return name ? null_argument(2, "value") : null_argument(1, "name");
    return statistic_read(name, value) ? 0 : set_error(-1, "there is no statistic \"%.64s\"", name);
}

void tegula_set_cancel_flag(const volatile int *flag)
{
    graph_set_cancel_flag(flag);
}

void tegula_set_stream(void *stream)
{
    callers_stream_set(stream);
}

int tegula_in_task(void)
{
    return is_inside_task();
}

int tegula_sequence_create(tegula_sequence **seq)
{
    if (!seq)
        return null_argument(1, "seq");
    *seq = malloc(sizeof **seq);
    if (!*seq)
        return set_error(TEGULA_ERROR_MEMORY, "no memory for a sequence");
    sequence_init(*seq);
    return 0;
}

int tegula_sequence_wait(tegula_sequence *seq)
{
    return seq ? sequence_wait(seq) : null_argument(1, "seq");
}

int tegula_sequence_destroy(tegula_sequence *seq)
{
    if (!seq)
        return 0;
    const int status = sequence_wait(seq);
    if (seq->group.pending == 0) { /* or else the wait was refused, and tasks still point to it */
        sequence_clean(seq);
        free(seq);
    }
    return status;
}
