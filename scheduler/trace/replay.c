#include "scheduler/trace/replay.h"

#include "scheduler/data/nodes.h"
#include "scheduler/runtime/stream_set.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { THREAD_LANES = 32 };                 /* later threads share these */
static const int64_t FIRST_ID = 1000000000; /* above StarPU's */

struct replay {
    struct record *record;
    struct trace_files files;
    int rank;
    char prefix[16];           /* of a task's id */
    double shift;              /* from the journal's clock to the converter's */
    double reached[MAX_LANES]; /* by the lane's states in the Paje file, once it has any */
    struct names states;       /* that have a colour there */
};

static struct trace_lane lane_of(const struct replay *r, const struct journal_entry *e)
{
    static const char *const urgencies[URGENCIES] = {"bulk", "urgent", "critical"};
    struct trace_lane lane = {.device = e->device,
                              .kind = e->kind == CALL_ENTRY ? CALLS : TASKS,
                              .order = e->lane - MAX_LANES};
    if (r->record->ranks > 1 && e->kind == TASK_ENTRY)
        return rank_lane(r->rank, TASKS);
    if (e->kind == COPY_ENTRY)
        return link_lane(e->device, e->lane == DOWNLOADS);
    if (e->device == HOST)
        snprintf(lane.name, sizeof lane.name, "%s %d",
                 e->kind == CALL_ENTRY ? "calls of" : "thread", e->lane % THREAD_LANES);
    else
        snprintf(lane.name, sizeof lane.name, "GPU %d %s %d", ordinal_of_device(e->device),
                 urgencies[e->lane / STREAMS_PER_LANE], e->lane % STREAMS_PER_LANE);
    return lane;
}

/* Paje's events are numbered as in the converter's header. A container's times may not fall. */
static void print_state(struct replay *r, int lane, const struct journal_entry *e)
{
    const char *name = e->kind == TASK_ENTRY   ? e->name
                       : e->kind == CALL_ENTRY ? e->routine
                                               : "transfer";
    const int known = r->states.count, state = index_of_name(&r->states, name),
              id = r->rank * MAX_LANES + lane;
    FILE *file = r->files.paje;
    if (state == known) {
        const unsigned color = e->kind == TASK_ENTRY ? kernel_color(name) : GREY;
        fprintf(file, "6\tstate%d\tActivity%d\t\"%s\"\t\"%.2f %.2f %.2f\"\n", state, r->rank,
                r->states.texts[state], (color >> 16) / 255., (color >> 8 & 255) / 255.,
                (color & 255) / 255.);
    }
    if (r->reached[lane] == 0)
        fprintf(file, "7\t0.0\tlane%d\tLane%d\tMPIroot\t\"%s\"\n", id, r->rank,
                r->record->lanes[lane].name);
    const double start = fmax(e->start, r->reached[lane]);
    r->reached[lane] = fmax(start, e->end);
    fprintf(file, "11\t%.6f\tlane%d\tActivity%d\tstate%d\n12\t%.6f\tlane%d\tActivity%d\n",
            1e3 * start, id, r->rank, state, 1e3 * r->reached[lane], id, r->rank);
}

static void print_task(const struct replay *r, int lane, const struct journal_entry *e,
                       const struct journal_tile tiles[])
{
    const struct journal_tile *end = tiles + e->tile_count;
    FILE *file = r->files.tasks;
    fprintf(r->files.graph,
            "\t \"task_%s%" PRId64 "\" [ style=filled, label=\"%s\", fillcolor=\"#%06x\", "
            "fontcolor=\"white\"]\n",
            r->prefix, FIRST_ID + e->id, e->name, kernel_color(e->name));
    fprintf(file,
            "Name: %s\nFile: %s\nLine: %" PRId64 "\nJobId: %s%" PRId64
            "\nLane: %d\nStartTime: %.6f\nEndTime: %.6f\nGFlop: %f\nDependsOn:",
            e->name, e->routine, e->call, r->prefix, FIRST_ID + e->id, lane, 1e3 * e->start,
            1e3 * e->end, 1e-9 * e->amount);
    for (const struct journal_tile *t = tiles; t < end; t++) {
        if (!t->writer || (t > tiles && t->writer == t[-1].writer))
            continue;
        fprintf(file, " %s%" PRId64, r->prefix, FIRST_ID + t->writer);
        fprintf(r->files.graph, "\t \"task_%s%" PRId64 "\"->\"task_%s%" PRId64 "\"\n", r->prefix,
                FIRST_ID + t->writer, r->prefix, FIRST_ID + e->id);
    }
    fputs("\nParameters:", file);
    for (const struct journal_tile *t = tiles; t < end; t++)
        fprintf(file, " tile_%" PRId64 "_%" PRId64 "_%" PRId64 "x%" PRId64, t->i, t->j, t->rows,
                t->cols);
    fputs("\nModes:", file);
    for (const struct journal_tile *t = tiles; t < end; t++)
        fprintf(file, " %s%s", t->access & READ ? "R" : "", t->access & WRITE ? "W" : "");
    fputs("\n\n", file);
}

static void replay(struct replay *r, struct journal_entry *e, const struct journal_tile tiles[])
{
    /* With several ranks the picture has the calls of the first, and no copies to a GPU. */
    const bool is_shown = e->kind == CALL_ENTRY ? r->rank == 0 : r->record->ranks < 2;
    if (e->kind == FIRST_SUBMISSION || (e->kind != TASK_ENTRY && !is_shown))
        return;
    const int lane = record_lane(r->record, lane_of(r, e));
    e->start += r->shift;
    e->end += r->shift;
    print_state(r, lane, e);
    if (e->kind == TASK_ENTRY)
        print_task(r, lane, e, tiles);
    else
        record_add(r->record,
                   (struct activity){e->start, e->end, e->amount, lane,
                                     e->kind == CALL_ENTRY ? PUBLIC_CALL : TRANSFER,
                                     .routine = index_of_name(&r->record->routines, e->routine),
                                     .call = (int)e->call});
}

void replay_journal(struct record *record, FILE *journal, int rank, struct trace_files files)
{
    struct replay r = {record, files, .rank = rank};
    struct journal_entry e;
    if (record->ranks > 1)
        snprintf(r.prefix, sizeof r.prefix, "%d_", rank);
    while (fread(&e, sizeof e, 1, journal) == 1 &&
           fseek(journal, e.tile_count * (long)sizeof *e.tiles, SEEK_CUR) == 0)
        if (e.kind == FIRST_SUBMISSION && record->first_submissions[rank] > 0)
            r.shift = record->first_submissions[rank] - e.start;
    rewind(journal);
    fprintf(files.paje, "1\tLane%d\tMPIP\tLane%d\n3\tActivity%d\tLane%d\tActivity\n", rank, rank,
            rank, rank);
    while (!record->failed && fread(&e, sizeof e, 1, journal) == 1) {
        const size_t count = (size_t)e.tile_count;
        struct journal_tile *tiles = calloc(count + 1, sizeof *tiles);
        record->failed = !tiles || fread(tiles, sizeof *tiles, count, journal) != count;
        if (!record->failed)
            replay(&r, &e, tiles);
        free(tiles);
    }
}
