/* summary.txt */
#include "scheduler/data/nodes.h"
#include "scheduler/trace/record.h"

#include <inttypes.h>

struct total {
    int64_t count;
    double seconds, amount;
};

static void add(struct total *total, const struct activity *a)
{
    total->count++;
    total->seconds += a->end - a->start;
    total->amount += a->amount;
}

static double giga_rate(double amount, double seconds)
{
    return seconds > 0 ? 1e-9 * amount / seconds : 0;
}

static void print_device(FILE *file, const struct record *record, int device)
{
    if (device == HOST)
        fprintf(file, "%-7s", record->ranks > 1 ? "any" : "CPU");
    else
        fprintf(file, "GPU %-3d", ordinal_of_device(device));
}

static void print_lanes(FILE *file, const struct record *record, const struct total lanes[])
{
    fputs("\nworker             tasks    busy\n", file);
    const struct trace_lane *end = record->lanes + record->lane_count;
    for (const struct trace_lane *lane = record->lanes; lane < end; lane++) {
        const int l = (int)(lane - record->lanes);
        const bool is_last = lane + 1 == end || lane[1].kind != lane->kind;
        if (lane->kind == CALLS)
            continue;
        if (lane->kind == LINK && (l == 0 || lane[-1].kind != LINK))
            fputs("\ntransfers         copies    busy   bytes moved\n", file);
        fprintf(file, "%-16s %7" PRId64 " %6.1f%%", lane->name, lanes[l].count,
                100 * busy_share(record, lane->device, l));
        fprintf(file, lane->kind == LINK ? " %13.0f\n" : "\n", lanes[l].amount);
        if (lane->kind == TASKS && lane->device != HOST &&
            (is_last || lane[1].device != lane->device)) {
            print_device(file, record, lane->device);
            fprintf(file, "%-17s %6.1f%%\n", "(any stream)",
                    100 * busy_share(record, lane->device, -1));
        }
    }
}

void print_summary(FILE *file, const struct record *record)
{
    struct total all = {0}, kernels[MAX_NAMES][MAX_DEVICES] = {{{0}}}, lanes[MAX_LANES] = {{0}};
    for (int64_t k = 0; k < record->count; k++) {
        const struct activity *a = &record->activities[k];
        add(&lanes[a->lane], a);
        if (a->kernel >= 0) {
            add(&all, a);
            add(&kernels[a->kernel][record->lanes[a->lane].device], a);
        }
    }
    fprintf(file, "%" PRId64 " tasks, %.5g Gflop/s\n", all.count,
            giga_rate(all.amount, record->elapsed));
    fprintf(file, "elapsed        %.6f s", record->elapsed);
    if (record->pauses)
        fprintf(file, " (without %.3f s in %d pauses)", record->paused, record->pauses);
    if (record->ranks < 2)
        fprintf(file, "\ncritical path  %.6f s", record->critical_path);
    fputs("\n\nkernel   device     tasks     seconds   Gflop/s\n", file);
    for (int k = 0; k < record->kernels.count; k++) {
        for (int d = 0; d < MAX_DEVICES; d++) {
            const struct total t = kernels[k][d];
            if (t.count == 0)
                continue;
            fprintf(file, "%-8s ", record->kernels.texts[k]);
            print_device(file, record, d);
            fprintf(file, " %8" PRId64 " %11.6f %9.1f\n", t.count, t.seconds,
                    giga_rate(t.amount, t.seconds));
        }
    }
    print_lanes(file, record, lanes);
    if (!has_links(record))
        fputs("\nbytes moved: 0\n", file);
}
