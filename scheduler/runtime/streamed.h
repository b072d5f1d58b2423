/* The tiles of a call on streams: their copies on the GPU, and the last uses of each. */
#ifndef TEGULA_SCHEDULER_RUNTIME_STREAMED_H
#define TEGULA_SCHEDULER_RUNTIME_STREAMED_H

#include "scheduler/runtime/job.h"
#include "scheduler/runtime/stream_set.h"

struct streamed_tiles {
    struct stream_set *set;
    int ordinal;
    TAILQ_HEAD(, streamed) list; /* in the order of their last writes */
    int64_t bounced;             /* bytes of the set's pinned memory in use */
    bool staged;                 /* some tile has gone through the staging threads */
};

void streamed_begin(struct streamed_tiles *tiles, struct stream_set *set, int ordinal);

/* The tile as kernels reach it, after its upload has been queued if that is needed. `stream` is
 * where it will be used. NULL if there is no memory. */
struct buffer *streamed_prepare(struct streamed_tiles *tiles, struct use use, int stream);

/* Before and after a job's launches on the current stream. */
void streamed_follow(struct streamed_tiles *tiles, struct use use);
void streamed_note(struct streamed_tiles *tiles, struct use use);

/* Waits for the tile's last write, and copies it to host memory. */
void streamed_read(struct streamed_tiles *tiles, const struct datum *datum,
                   const struct buffer *to);

/* No later job uses the tile, and its entries are not wanted. */
void streamed_discard(struct streamed_tiles *tiles, struct datum *datum);

/* Brings all that was written home, and waits for all work. */
void streamed_finish(struct streamed_tiles *tiles);

/* Helps with the copies of pageable tiles. Whoever is about to wait for a stream calls this. */
void streamed_help(const struct streamed_tiles *tiles);

#endif
