#include "scheduler/runtime/journal.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

static FILE *journal;
static double opened;
static atomic_bool has_submitted, has_lost;

/* A child would write what its parent has buffered once more. */
static void forget_in_child(void)
{
    if (journal)
        __fpurge(journal);
    journal = NULL;
}

__attribute__((constructor)) static void on_load(void)
{
    pthread_atfork(NULL, NULL, forget_in_child);
}

void journal_open(FILE *file)
{
    journal = file;
    opened = seconds_now();
    has_submitted = has_lost = false;
}

bool journal_close(void)
{
    FILE *file = journal;
    journal = NULL;
    return !file || (fclose(file) == 0 && !has_lost);
}

bool journal_is_open(void)
{
    return journal;
}

double journal_now(void)
{
    return seconds_now() - opened;
}

static void describe_job(struct journal_entry *entry, const struct job *job)
{
    static _Atomic int64_t tasks;
    entry->id = ++tasks;
    entry->amount = job->flops;
    entry->is_chained = job->type->is_chained;
    strncpy(entry->name, job->type->name, sizeof entry->name - 1);
    for (int u = 0; u < job->use_count; u++) {
        struct datum *datum = job->uses[u].datum;
        const struct buffer *b = &datum->home;
        entry->tiles[entry->tile_count++] = (struct journal_tile){
            b->i, b->j, b->rows, b->cols, job->uses[u].access, datum->last_writer};
        if (job->uses[u].access & WRITE)
            datum->last_writer = entry->id;
    }
}

struct journal_entry *journal_begin(enum entry_kind kind, const struct context *context,
                                    const struct job *job)
{
    static atomic_int threads;
    static _Thread_local int thread = -1;
    if (!journal)
        return NULL;
    struct journal_entry *entry =
        calloc(1, sizeof *entry + (job ? (size_t)job->use_count : 0) * sizeof *entry->tiles);
    if (!entry) {
        has_lost = true;
        return NULL;
    }
    entry->kind = kind;
    entry->lane = thread = thread < 0 ? threads++ : thread;
    if (context) {
        entry->call = context->call_serial;
        strncpy(entry->routine, context->routine ? context->routine : "",
                sizeof entry->routine - 1);
    }
    if (job)
        describe_job(entry, job);
    entry->start = journal_now();
    return entry;
}

void journal_end(struct journal_entry *entry)
{
    if (!entry)
        return;
    entry->end = entry->end > 0 ? entry->end : journal_now();
    if (fwrite(entry, sizeof *entry + (size_t)entry->tile_count * sizeof *entry->tiles, 1,
               journal) != 1)
        has_lost = true;
    free(entry);
}

void journal_note_submission(void)
{
    if (journal && !atomic_exchange(&has_submitted, true))
        journal_end(journal_begin(FIRST_SUBMISSION, NULL, NULL));
}
