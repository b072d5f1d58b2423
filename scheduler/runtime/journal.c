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

struct journal_entry *journal_begin(enum entry_kind kind, int64_t call, const char *routine,
                                    int tiles)
{
    static atomic_int threads;
    static _Thread_local int thread = -1;
    if (!journal)
        return NULL;
    struct journal_entry *entry = calloc(1, sizeof *entry + (size_t)tiles * sizeof *entry->tiles);
    if (!entry) {
        has_lost = true;
        return NULL;
    }
    thread = thread < 0 ? threads++ : thread;
    *entry = (struct journal_entry){kind, .lane = thread, .call = call, .tile_count = tiles,
                                    .start = journal_now()};
    strncpy(entry->routine, routine ? routine : "", sizeof entry->routine - 1);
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
        journal_end(journal_begin(FIRST_SUBMISSION, 0, NULL, 0));
}
