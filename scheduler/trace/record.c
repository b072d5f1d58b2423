#include "scheduler/trace/record.h"

#include "scheduler/data/nodes.h"
#include "scheduler/runtime/roles.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Nothing running for this long is the application's own time between calls. */
static const double PAUSE = 0.1;

/* A job of the graph. Some only order others, and take no time. */
struct node {
    int64_t id, first_edge, edges;
    double duration, path; /* path is negative until known */
};

/* Makes room for one more item, by doubling whenever the count is a power of two. */
static void *append(struct record *r, void *array_address, int64_t *count, size_t size)
{
    char *items = NULL;
    memcpy(&items, array_address, sizeof items);
    if ((*count & (*count - 1)) == 0) {
        items = realloc(items, (size_t)max64(1, 2 * *count) * size);
        if (!items) {
            r->failed = true;
            return NULL;
        }
        memcpy(array_address, &items, sizeof items);
    }
    return items + (size_t)(*count)++ * size;
}

void record_add(struct record *r, struct activity activity)
{
    struct activity *slot = append(r, &r->activities, &r->count, sizeof activity);
    if (slot)
        *slot = activity;
}

int record_lane(struct record *r, struct trace_lane lane)
{
    int l = 0;
    while (l < r->lane_count && l < MAX_LANES - 1 && strcmp(r->lanes[l].name, lane.name) != 0)
        l++;
    if (l == r->lane_count)
        r->lanes[r->lane_count++] = lane;
    return l;
}

struct trace_lane link_lane(int device, bool is_download)
{
    struct trace_lane lane = {.device = device, .kind = LINK, .order = is_download};
    snprintf(lane.name, sizeof lane.name, "%s GPU %d", is_download ? "from" : "to",
             ordinal_of_device(device));
    return lane;
}

struct trace_lane rank_lane(int rank, enum lane_kind kind)
{
    struct trace_lane lane = {.kind = kind, .order = rank};
    snprintf(lane.name, sizeof lane.name, "%srank %d", kind == LINK ? "from " : "", rank);
    return lane;
}

/* Once StarPU has run a task, all its workers are shown, each in the lane of its number. */
static void name_workers(struct record *r)
{
    int seen[MAX_DEVICES] = {0};
    for (int rank = 0; rank < r->ranks && r->ranks > 1; rank++)
        record_lane(r, rank_lane(rank, TASKS));
    for (int worker = 0; worker < worker_count() && r->ranks < 2; worker++) {
        const struct worker_role role = worker_role(worker);
        struct trace_lane lane = {.device = role.device, .kind = TASKS, .order = worker};
        if (role.device == HOST)
            snprintf(lane.name, sizeof lane.name, "CPU %d", seen[HOST]++);
        else
            snprintf(lane.name, sizeof lane.name, "GPU %d.%d %s", ordinal_of_device(role.device),
                     seen[role.device]++, role.lane == URGENT ? "urgent" : "bulk");
        record_lane(r, lane);
    }
}

int index_of_name(struct names *names, const char *name)
{
    int k = 0;
    while (k < names->count && k < MAX_NAMES - 1 &&
           strncmp(names->texts[k], name, sizeof names->texts[k] - 1) != 0)
        k++;
    if (k == names->count)
        snprintf(names->texts[names->count++], sizeof names->texts[k], "%s",
                 k < MAX_NAMES - 1 ? name : "other");
    return k;
}

/* After the first eight, each is the furthest in CIELAB from all before it and from the timeline's
 * greys. */
static const unsigned palette[] = {
    0x2277CC, 0xDD3333, 0x22AA44, 0xFFCC00, 0x8833BB, 0xFF8811, 0x22DDDD, 0xFF88CC,
    0x660033, 0x776600, 0x113311, 0xCCDD88, 0xDD9977, 0xBBBBFF, 0x003355, 0xCC0077,
    0xAAEE44, 0x772200, 0x118866, 0x222277, 0x00EEAA, 0x995588, 0xBB88FF, 0x226600,
    0x99AA11, 0x00AADD, 0x99AA88, 0xEE44CC, 0xDD6677, 0x2266EE, 0x664433, 0xCC9933};

unsigned kernel_color(const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct names seen;
    pthread_mutex_lock(&lock);
    const int index = index_of_name(&seen, name);
    pthread_mutex_unlock(&lock);
    return palette[index % COUNT_OF(palette)];
}

static void read_edges(struct record *r, struct node *node, char *list)
{
    node->first_edge = r->edge_count;
    for (int64_t id = 0, *edge = NULL; (id = strtoll(list, &list, 10)) > 0 &&
                                       (edge = append(r, &r->edges, &r->edge_count, sizeof id));
         node->edges++)
        *edge = id;
}

/* An entry of tasks.rec, as far as it has been read. */
struct entry {
    struct node node;
    struct activity activity;
    double submitted;
    char name[32], routine[32];
    char *tiles; /* each as tile_I_J_SIZE */
};

static void find_output(struct entry *e, char *modes)
{
    struct activity *a = &e->activity;
    char *tiles = e->tiles;
    for (char *tile = NULL, *mode = NULL;
         (tile = strsep(&tiles, " ")) && (mode = strsep(&modes, " "));) {
        if (!strchr(mode, 'W') || strncmp(tile, "tile_", 5) != 0)
            continue;
        const int i = (int)strtol(tile + 5, &tile, 10),
                  j = *tile ? (int)strtol(tile + 1, NULL, 10) : 0;
        if (a->rows == 0 || j != a->col || i != a->row + a->rows)
            a->row = i, a->col = j, a->rows = 0;
        a->rows++;
    }
}

static void read_field(struct record *r, struct entry *e, const char *key, char *value)
{
    if (strcmp(key, "Name") == 0)
        snprintf(e->name, sizeof e->name, "%s", value);
    else if (strcmp(key, "File") == 0)
        snprintf(e->routine, sizeof e->routine, "%s", value);
    else if (strcmp(key, "Line") == 0)
        e->activity.call = (int)strtol(value, NULL, 10);
    else if (strcmp(key, "Parameters") == 0 && !e->tiles)
        e->tiles = strdup(value);
    else if (strcmp(key, "Modes") == 0)
        find_output(e, value);
    else if (strcmp(key, "JobId") == 0)
        e->node.id = strtoll(value, NULL, 10); /* with several ranks, the rank and then "_" */
    else if (strcmp(key, "DependsOn") == 0 && r->ranks < 2)
        read_edges(r, &e->node, value);
    else if (strcmp(key, "WorkerId") == 0 || strcmp(key, "Lane") == 0)
        e->activity.lane = (int)strtol(value, NULL, 10);
    else if (strcmp(key, "SubmitTime") == 0)
        e->submitted = 1e-3 * strtod(value, NULL);
    else if (strcmp(key, "StartTime") == 0)
        e->activity.start = 1e-3 * strtod(value, NULL);
    else if (strcmp(key, "EndTime") == 0)
        e->activity.end = 1e-3 * strtod(value, NULL);
    else if (strcmp(key, "GFlop") == 0)
        e->activity.amount = 1e9 * strtod(value, NULL);
}

static void end_entry(struct record *r, struct entry *e)
{
    const int rank = r->ranks > 1 ? (int)e->node.id : 0;
    if (e->activity.end > 0 && e->activity.lane >= 0) {
        double *first = &r->first_submissions[rank];
        if (r->lane_count == 0)
            name_workers(r);
        *first = *first > 0 ? fmin(*first, e->submitted) : e->submitted;
        e->activity.lane = r->ranks > 1 ? record_lane(r, rank_lane(rank, TASKS)) : e->activity.lane;
        e->activity.kernel = index_of_name(&r->kernels, e->name);
        e->activity.routine = index_of_name(&r->routines, e->routine);
        e->node.duration = e->activity.end - e->activity.start;
        record_add(r, e->activity);
    }
    e->node.path = -1;
    struct node *node = append(r, &r->nodes, &r->node_count, sizeof *node);
    if (node)
        *node = e->node;
    free(e->tiles);
    *e = (struct entry){0};
}

void record_read_tasks(struct record *r, FILE *file)
{
    struct entry entry = {0};
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        char *value = strstr(line, ": ");
        line[strcspn(line, "\n")] = '\0';
        if (value) {
            *value = '\0';
            read_field(r, &entry, line, value + 2);
        } else if (!*line) {
            end_entry(r, &entry);
        }
    }
    free(entry.tiles);
    free(line);
}

/* The lane of a link into or out of a memory node named "mmN", or out of a rank named "N_mpict"; -1
 * for the others. */
static int lane_of_link(struct record *r, const char *container, bool outgoing)
{
    if (r->ranks > 1)
        return outgoing ? record_lane(r, rank_lane((int)strtol(container, NULL, 10), LINK)) : -1;
    const unsigned long node = strtoul(container + 2, NULL, 10);
    for (int worker = 0; worker < worker_count(); worker++) {
        const int device = worker_role(worker).device;
        if (device > HOST && memory_node_of_device(device) == node)
            return record_lane(r, link_lane(device, outgoing));
    }
    return -1;
}

/* Paje's events 24, or 23 for a message, and 19 start and end a link: time, type, container, bytes,
 * place, and "com_N" or "mpicom_N". */
void record_read_transfers(struct record *r, FILE *file)
{
    enum { IN_FLIGHT = 1024 };
    const bool messages = r->ranks > 1;
    const char *prefix = messages ? "mpicom_" : "com_";
    struct activity open[IN_FLIGHT] = {{0}};
    char *line = NULL, time[32], bytes[32], node[32], key[32];
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        const bool starts = strncmp(line, messages ? "23\t" : "24\t", 3) == 0;
        if ((!starts && strncmp(line, "19\t", 3) != 0) ||
            sscanf(line, "%*s %31s %*s %*s %31s %31s %31s", time, bytes, node, key) != 4 ||
            strncmp(key, prefix, strlen(prefix)) != 0)
            continue;
        struct activity *a = &open[strtoul(key + strlen(prefix), NULL, 10) % IN_FLIGHT];
        const int lane = lane_of_link(r, node, starts);
        if (starts) {
            *a = (struct activity){.start = 1e-3 * strtod(time, NULL),
                                   .amount = strtod(bytes, NULL),
                                   .lane = lane,
                                   .kernel = TRANSFER};
            continue;
        }
        a->end = 1e-3 * strtod(time, NULL);
        a->lane = lane >= 0 ? lane : a->lane;
        if (a->lane >= 0 && a->kernel < 0)
            record_add(r, *a);
    }
    free(line);
}

static int by_id(const void *a, const void *b)
{
    const int64_t x = ((const struct node *)a)->id, y = ((const struct node *)b)->id;
    return (x > y) - (x < y);
}

static int by_start(const void *a, const void *b)
{
    const double x = ((const struct activity *)a)->start, y = ((const struct activity *)b)->start;
    return (x > y) - (x < y);
}

/* Jobs are numbered nearly in the order of their dependencies, so the recursion stays shallow. */
static double path_to(const struct record *r, struct node *node)
{
    if (node->path >= 0)
        return node->path;
    node->path = 0;
    double before = 0;
    for (int64_t e = 0; r->edges && e < node->edges; e++) {
        const struct node key = {.id = r->edges[node->first_edge + e]};
        struct node *earlier = bsearch(&key, r->nodes, (size_t)r->node_count, sizeof key, by_id);
        before = earlier ? fmax(before, path_to(r, earlier)) : before;
    }
    return node->path = before + node->duration;
}

static void close_pauses(struct record *record)
{
    double shift = record->activities[0].start;
    for (int64_t k = 0; k < record->count; k++) {
        struct activity *a = &record->activities[k];
        const double gap = a->start - shift - record->elapsed;
        if (gap > PAUSE) {
            shift += gap;
            record->paused += gap;
            record->pauses++;
        }
        a->start -= shift;
        a->end -= shift;
        record->elapsed = fmax(record->elapsed, a->end);
    }
}

static bool is_above(const struct trace_lane *a, const struct trace_lane *b)
{
    return a->kind != b->kind       ? a->kind < b->kind
           : a->device != b->device ? a->device < b->device
           : a->order != b->order   ? a->order < b->order
                                    : a < b;
}

static void order_lanes(struct record *r)
{
    struct trace_lane ordered[MAX_LANES];
    int place[MAX_LANES] = {0};
    for (int l = 0; l < r->lane_count; l++) {
        for (int other = 0; other < r->lane_count; other++)
            place[l] += is_above(&r->lanes[other], &r->lanes[l]);
        ordered[place[l]] = r->lanes[l];
    }
    memcpy(r->lanes, ordered, (size_t)r->lane_count * sizeof *ordered);
    for (int64_t k = 0; r->activities && k < r->count; k++)
        r->activities[k].lane = place[r->activities[k].lane];
}

bool record_finish(struct record *r)
{
    if (r->nodes && r->activities) {
        qsort(r->nodes, (size_t)r->node_count, sizeof *r->nodes, by_id);
        for (int64_t n = 0; n < r->node_count; n++)
            r->critical_path = fmax(r->critical_path, path_to(r, &r->nodes[n]));
    }
    if (r->activities) {
        qsort(r->activities, (size_t)r->count, sizeof *r->activities, by_start);
        close_pauses(r);
    }
    order_lanes(r);
    return !r->failed;
}

void record_free(struct record *r)
{
    free(r->activities);
    free(r->first_submissions);
    free(r->nodes);
    free(r->edges);
}

double busy_share(const struct record *record, int device, int lane)
{
    double busy = 0, reached = 0;
    for (int64_t k = 0; k < record->count; k++) {
        const struct activity *a = &record->activities[k];
        if (lane >= 0 ? a->lane == lane
                      : a->kernel >= 0 && record->lanes[a->lane].device == device) {
            busy += fmax(0, a->end - fmax(a->start, reached));
            reached = fmax(reached, a->end);
        }
    }
    return busy > 0 ? busy / record->elapsed : 0;
}
