#include "scheduler/graph/fetch.h"

#include "scheduler/cluster/cluster.h"

#include <string.h>

struct wanted {
    int64_t row, col, count;
    void *entries;
    bool *fetched;
};

static void copy_entries(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)worker;
    const struct wanted *r = payload;
    const struct buffer *tile = buffers[0];
    memcpy(r->entries, tile->data + (r->row + r->col * tile->ld) * tile->entry_size,
           (size_t)(r->count * tile->entry_size));
    *r->fetched = true;
}

bool fetch_entries(struct graph *graph, struct datum *datum, int64_t row, int64_t col,
                   int64_t count, void *entries)
{
    static struct kernel_type type = {.name = "fetch", .class = HOST_ONLY, .only_reports = true};
    bool fetched = false;
    const struct wanted wanted = {row, col, count, entries, &fetched};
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
