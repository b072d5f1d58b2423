#include "scheduler/graph/fetch.h"

#include "scheduler/cluster/cluster.h"

#include <string.h>

struct request {
    int64_t row, col;
    void *entry;
    bool *fetched;
};

static void copy_entry(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)worker;
    const struct request *r = payload;
    const struct buffer *tile = buffers[0];
    memcpy(r->entry, tile->data + (r->row + r->col * tile->ld) * tile->entry_size,
           (size_t)tile->entry_size);
    *r->fetched = true;
}

bool fetch_entry(struct graph *graph, struct datum *datum, int64_t row, int64_t col, void *entry)
{
    static struct kernel_type type = {.name = "fetch", .class = HOST_ONLY};
    bool fetched = false;
    const struct request request = {row, col, entry, &fetched};
    for (int rank = 0; rank < (graph->distributed ? cluster()->size : 1); rank++)
        submit(graph, &(struct job){.type = &type,
                                    .body = copy_entry,
                                    .payload = &request,
                                    .payload_size = sizeof request,
                                    .uses = &(struct use){datum, READ},
                                    .use_count = 1,
                                    .rank = &rank,
                                    .blocks = true});
    return graph->distributed ? cluster_all(fetched) : fetched;
}
