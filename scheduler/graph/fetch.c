#include "scheduler/graph/fetch.h"

#include "scheduler/cluster/cluster.h"

#include <string.h>

struct wanted {
    int64_t row, col, rows, cols, ld;
    char *entries;
    bool *fetched;
};

static void copy_entries(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)worker;
    const struct wanted *r = payload;
    const struct buffer *tile = buffers[0];
    for (int64_t j = 0; j < r->cols; j++)
        memcpy(r->entries + j * r->ld * tile->entry_size,
               tile->data + (r->row + (r->col + j) * tile->ld) * tile->entry_size,
               (size_t)(r->rows * tile->entry_size));
    *r->fetched = true;
}

static bool fetch_wanted(struct graph *graph, struct datum *datum, struct wanted wanted)
{
    static struct kernel_type type = {.name = "fetch", .class = HOST_ONLY, .only_reports = true};
    bool fetched = false;
    wanted.fetched = &fetched;
    for (int rank = 0; rank < (graph->distributed ? cluster()->size : 1); rank++)
        submit(graph, &(struct job){.type = &type,
                                    .body = copy_entries,
                                    .payload = &wanted,
                                    .payload_size = sizeof wanted,
                                    .uses = &(struct use){datum, READ},
                                    .use_count = 1,
                                    .rank = &rank,
                                    .blocks = true});
    return holds_on_all_ranks(graph, fetched);
}

bool fetch_entries(struct graph *graph, struct datum *datum, int64_t row, int64_t col,
                   int64_t count, void *entries)
{
    return fetch_wanted(graph, datum, (struct wanted){row, col, count, 1, .entries = entries});
}

bool fetch_tile(struct graph *graph, struct datum *datum, const struct buffer *to)
{
    return fetch_wanted(graph, datum,
                        (struct wanted){0, 0, to->rows, to->cols, to->ld, .entries = to->data});
}
