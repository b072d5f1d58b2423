#include "scheduler/cluster/route.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/guests.h"
#include "scheduler/statistics.h"

#include <stdlib.h>
#include <string.h>

/* A tile that is written elsewhere travels twice, and holds up its next task. */
enum { WEIGHT_OF_WRITING = 3 };

/* What this rank knows of a tile's copies: as its owner, who has one; otherwise, its own. */
struct copies {
    struct datum *original, *guest;
    struct copies *next;
    bool held_by[];
};

/* One thread at a time submits distributed calls. */
static struct copies *copied;
static struct peer {
    int64_t sent, received; /* counts of messages */
    int64_t bytes;          /* in the task at hand */
} * peers;
static unsigned peers_epoch;

/* StarPU-MPI mistakes a synchronous send for one in the other direction that has the same tag. */
static int64_t tag_of(int64_t count, int from, int to)
{
    return 2 * count + (from < to);
}

static void send(tegula_sequence *seq, struct datum *datum, int rank)
{
    sequence_task_added(seq);
    statistic_add(BYTES_SENT, buffer_bytes(&datum->home));
    cluster()->send(datum_handle(datum), rank, tag_of(++peers[rank].sent, cluster()->rank, rank),
                    seq);
}

static void receive(tegula_sequence *seq, struct datum *datum, int rank)
{
    sequence_task_added(seq);
    datum->written = true;
    cluster()->receive(datum_handle(datum), rank,
                       tag_of(++peers[rank].received, rank, cluster()->rank), seq);
}

static void *allocate(tegula_sequence *seq, size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        sequence_starve(seq);
    return memory;
}

static struct copies *copies_of(tegula_sequence *seq, struct datum *datum)
{
    if (!datum->copies) {
        datum->copies =
            allocate(seq, sizeof(struct copies) +
                              (datum->owner == cluster()->rank ? (size_t)cluster()->size : 0));
        datum->copies->original = datum;
        datum->copies->next = copied;
        copied = datum->copies;
    }
    return datum->copies;
}

/* The rank that holds most of the task's data; among equals, that of the main output. */
static int elect(const struct job_description *d)
{
    const struct datum *main_output = d->uses[d->main_use].datum;
    int best = main_output->owner;
    bool has_unclaimed = false;
    for (int u = 0; u < d->use_count; u++)
        if (d->uses[u].datum->owner >= 0)
            peers[d->uses[u].datum->owner].bytes +=
                buffer_bytes(&d->uses[u].datum->home) *
                (d->uses[u].access & WRITE ? WEIGHT_OF_WRITING : 1);
    for (int u = 0; u < d->use_count; u++) {
        const int owner = d->uses[u].datum->owner;
        best = owner >= 0 && (best < 0 || peers[owner].bytes > peers[best].bytes) ? owner : best;
        has_unclaimed = has_unclaimed || owner == UNCLAIMED;
    }
    for (int u = 0; u < d->use_count; u++)
        if (d->uses[u].datum->owner >= 0)
            peers[d->uses[u].datum->owner].bytes = 0;
    return best < 0 && has_unclaimed ? (main_output->home.i + main_output->home.j) % cluster()->size
                                     : best;
}

/* Returns the datum that the task uses on its rank. */
static struct datum *bring(tegula_sequence *seq, struct use use, int runner)
{
    struct datum *datum = use.datum;
    const int me = cluster()->rank;
    datum->owner = datum->owner == UNCLAIMED ? runner : datum->owner;
    if (datum->owner == EVERY_RANK || datum->owner == runner ||
        (me != runner && me != datum->owner))
        return datum;
    struct copies *copies = copies_of(seq, datum);
    if (me == datum->owner) {
        if (use.access & READ && !copies->held_by[runner])
            send(seq, datum, runner);
        copies->held_by[runner] = true;
    } else if (!copies->guest) {
        copies->guest = guest_admit(seq, datum);
        if (use.access & READ)
            receive(seq, copies->guest, datum->owner);
    }
    return copies->guest;
}

/* After a write the owner gets the new entries, and only the runner's copy stays valid. */
static void publish(tegula_sequence *seq, struct datum *datum, int runner)
{
    const int me = cluster()->rank;
    struct copies *copies = datum->copies;
    if (me == runner && datum->owner == EVERY_RANK) {
        for (int rank = 0; rank < cluster()->size; rank++)
            if (rank != me)
                send(seq, datum, rank);
    } else if (me == runner && datum->owner != me) {
        send(seq, copies->guest, datum->owner);
    } else if (me != runner && (datum->owner == me || datum->owner == EVERY_RANK)) {
        receive(seq, datum, runner);
    }
    if (copies && datum->owner == me) {
        memset(copies->held_by, 0, (size_t)cluster()->size);
        copies->held_by[runner] = true;
    } else if (copies && copies->guest && me != runner) {
        guest_dismiss(seq, copies->guest);
        copies->guest = NULL;
    }
}

int route(tegula_sequence *seq, const struct job_description *d,
          void (*insert)(tegula_sequence *, const struct job_description *))
{
    if (peers_epoch != cluster_epoch()) {
        free(peers);
        peers = allocate(seq, (size_t)cluster()->size * sizeof *peers);
        peers_epoch = cluster_epoch();
    }
    const int runner = d->rank ? *d->rank : elect(d);
    if (runner == EVERY_RANK) {
        insert(seq, d);
        return runner;
    }
    struct job_description here = *d;
    struct use *uses =
        runner == cluster()->rank ? allocate(seq, (size_t)d->use_count * sizeof *uses) : NULL;
    for (int u = 0; u < d->use_count; u++) {
        struct datum *datum = bring(seq, d->uses[u], runner);
        if (uses)
            uses[u] = (struct use){datum, d->uses[u].access};
    }
    here.uses = uses;
    if (uses)
        insert(seq, &here);
    free(uses);
    for (int u = 0; u < d->use_count; u++)
        if (d->uses[u].access & WRITE)
            publish(seq, d->uses[u].datum, runner);
    return runner;
}

void end_step(tegula_sequence *seq)
{
    if (!seq->distributed)
        return;
    while (copied) {
        struct copies *copies = copied;
        copied = copies->next;
        copies->original->copies = NULL;
        if (copies->guest)
            guest_dismiss(seq, copies->guest);
        free(copies);
    }
    guests_end_step();
}
