#include "scheduler/runtime/streamed.h"

#include "scheduler/data/gpu_transfer.h"
#include "scheduler/data/movers.h"
#include "scheduler/data/transfer.h"
#include "scheduler/machine/gpu.h"

#include <stdlib.h>

/* A pageable tile up to this size is copied to pinned memory sooner than the movers wake. */
enum { LARGEST_BOUNCE = 64 << 10 };

struct streamed {
    struct datum *datum;
    struct buffer copy;   /* the home itself for a tile on the GPU; pinned if the GPU was full */
    struct buffer bounce; /* pinned memory between the two, or none */
    bool dirty;
    struct ticket written, uploaded; /* the last, if that has read the home itself */
    uint32_t read[KERNEL_STREAMS];   /* each stream's last run that has read it since */
    TAILQ_ENTRY(streamed) link;
};

void streamed_begin(struct streamed_tiles *tiles, struct stream_set *set, int ordinal)
{
    *tiles = (struct streamed_tiles){.set = set, .ordinal = ordinal};
    TAILQ_INIT(&tiles->list);
}

static bool is_copied(const struct streamed *s)
{
    return s->copy.data != s->datum->home.data;
}

static bool is_copied_to_gpu(const struct streamed *s)
{
    return is_copied(s) && s->copy.memory.kind == GPU_MEMORY;
}

static void copy(struct streamed_tiles *tiles, const struct buffer *from, const struct buffer *to,
                 void *stream)
{
    struct journal_entry *entry = stream ? journal_begin(COPY_ENTRY, 0, NULL, 0) : NULL;
    if (entry)
        entry->amount = (double)buffer_bytes(from);
    stream_set_check(tiles->set, copy_buffer(from, to, stream));
    stream_set_time(tiles->set, entry);
}

/* Where the GPU's copy of a tile comes from and goes to. */
static const struct buffer *host_side(struct streamed_tiles *tiles, struct streamed *s)
{
    const int64_t bytes = round_up(compact_bytes(&s->copy), 64);
    if (!s->bounce.data && s->datum->home.memory.kind == PAGEABLE && bytes <= LARGEST_BOUNCE &&
        tiles->bounced + bytes <= BOUNCE_BYTES) {
        s->bounce = s->copy;
        s->bounce.data = stream_set_bounce(tiles->set) + tiles->bounced;
        s->bounce.memory.kind = PINNED;
        tiles->bounced += bytes;
    }
    return s->bounce.data ? &s->bounce : &s->datum->home;
}

static bool make_copy(struct streamed_tiles *tiles, struct streamed *s, enum access access,
                      int used_on)
{
    const bool blank = s->datum->blank, uploads = access & READ && !blank;
    void *stream = stream_set_use(tiles->set, uploads ? UPLOADS : used_on);
    const int64_t bytes = compact_bytes(&s->copy);
    if (!tiles->staged && s->copy.memory.kind == PAGEABLE && bytes > LARGEST_BOUNCE && uploads)
        movers_hurry(tiles->staged = true);
    s->copy.ld = compact_ld(&s->copy);
    s->copy.memory = (struct memory){GPU_MEMORY, tiles->ordinal};
    if (!(s->copy.data = gpu_scratch_allocate(tiles->ordinal, bytes, stream))) {
        s->copy.memory.kind = PINNED;
        if (!(s->copy.data = gpu_pinned_allocate(bytes)))
            return false;
        s->bounce = s->copy;
    }
    if (uploads && host_side(tiles, s) == &s->bounce)
        copy(tiles, &s->datum->home, &s->bounce, NULL);
    if (uploads && s->copy.data != s->bounce.data)
        copy(tiles, host_side(tiles, s), &s->copy, stream);
    if (blank && access & READ)
        stream_set_check(tiles->set, gpu_clear(s->copy.data, bytes, stream));
    s->written = stream_set_ticket(tiles->set);
    s->uploaded = uploads && !s->bounce.data ? s->written : s->uploaded;
    return true;
}

struct buffer *streamed_prepare(struct streamed_tiles *tiles, struct use use, int stream)
{
    struct streamed *s = use.datum->streamed;
    if (s)
        return &s->copy;
    if (!(s = malloc(sizeof *s)))
        return NULL;
    *s = (struct streamed){.datum = use.datum, .copy = use.datum->home};
    if (s->copy.memory.kind != GPU_MEMORY && !make_copy(tiles, s, use.access, stream)) {
        free(s);
        return NULL;
    }
    TAILQ_INSERT_HEAD(&tiles->list, s, link);
    use.datum->streamed = s;
    return &s->copy;
}

static void follow_readers(struct streamed_tiles *tiles, const struct streamed *s)
{
    for (int stream = 0; stream < KERNEL_STREAMS; stream++)
        stream_set_follow(tiles->set, (struct ticket){stream, s->read[stream]});
}

void streamed_follow(struct streamed_tiles *tiles, struct use use)
{
    stream_set_follow(tiles->set, use.datum->streamed->written);
    if (use.access & WRITE)
        follow_readers(tiles, use.datum->streamed);
}

void streamed_note(struct streamed_tiles *tiles, struct use use)
{
    struct streamed *s = use.datum->streamed;
    const struct ticket now = stream_set_ticket(tiles->set);
    if (!(use.access & WRITE)) {
        s->read[now.stream] = now.run;
        return;
    }
    s->written = now;
    s->dirty = true;
    s->datum->blank = false;
    for (int stream = 0; stream < KERNEL_STREAMS; stream++)
        s->read[stream] = 0;
    TAILQ_REMOVE(&tiles->list, s, link);
    TAILQ_INSERT_TAIL(&tiles->list, s, link);
}

void streamed_help(const struct streamed_tiles *tiles)
{
    if (tiles->staged)
        gpu_transfers_help();
}

void streamed_read(struct streamed_tiles *tiles, const struct datum *datum, const struct buffer *to)
{
    const struct streamed *s = datum->streamed;
    streamed_help(tiles);
    if (s)
        stream_set_wait(tiles->set, s->written);
    copy(tiles, s ? &s->copy : &datum->home, to, NULL);
}

static void forget(struct streamed_tiles *tiles, struct streamed *s)
{
    TAILQ_REMOVE(&tiles->list, s, link);
    s->datum->streamed = NULL;
    free(s);
}

/* A copy that one stream alone has used can serve that stream again at once. */
static void free_copy(struct streamed_tiles *tiles, struct streamed *s)
{
    int last = s->written.stream;
    for (int stream = 0; stream < KERNEL_STREAMS; stream++)
        last = s->read[stream] && stream != last ? DOWNLOADS : last;
    void *stream = stream_set_use(tiles->set, last);
    stream_set_follow(tiles->set, s->written);
    follow_readers(tiles, s);
    if (s->copy.memory.kind == GPU_MEMORY) {
        gpu_scratch_free(s->copy.data, stream);
    } else {
        stream_set_check(tiles->set, gpu_stream_synchronize(stream));
        gpu_pinned_free(s->copy.data);
    }
}

void streamed_discard(struct streamed_tiles *tiles, struct datum *datum)
{
    struct streamed *s = datum->streamed;
    if (s && s->uploaded.run) {
        streamed_help(tiles);
        stream_set_wait(tiles->set, s->uploaded);
    }
    if (s && is_copied(s))
        free_copy(tiles, s);
    if (s)
        forget(tiles, s);
}

static void download(struct streamed_tiles *tiles, struct streamed *s)
{
    void *stream = stream_set_use(tiles->set, DOWNLOADS);
    stream_set_follow(tiles->set, s->written);
    copy(tiles, &s->copy, host_side(tiles, s), stream);
    s->written = stream_set_ticket(tiles->set);
    if (s->bounce.data)
        stream_set_mark(tiles->set);
}

void streamed_finish(struct streamed_tiles *tiles)
{
    struct streamed *s = NULL;
    if (tiles->staged)
        movers_hurry(true);
    for (s = TAILQ_FIRST(&tiles->list); s; s = TAILQ_NEXT(s, link))
        if (is_copied_to_gpu(s) && s->dirty)
            download(tiles, s);
    for (s = TAILQ_FIRST(&tiles->list); s; s = TAILQ_NEXT(s, link))
        if (is_copied_to_gpu(s))
            free_copy(tiles, s);
    streamed_help(tiles);
    for (s = TAILQ_FIRST(&tiles->list); s; s = TAILQ_NEXT(s, link)) {
        if (s->dirty && s->bounce.data) {
            stream_set_wait(tiles->set, s->written);
            copy(tiles, &s->bounce, &s->datum->home, NULL);
        }
    }
    stream_set_drain(tiles->set);
    if (tiles->staged)
        movers_hurry(false);
    for (struct streamed *next = TAILQ_FIRST(&tiles->list); (s = next);) {
        next = TAILQ_NEXT(s, link);
        if (s->copy.memory.kind != GPU_MEMORY)
            gpu_pinned_free(s->copy.data);
        forget(tiles, s);
    }
}
