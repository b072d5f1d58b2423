/* What a trace needs and StarPU does not see: the public calls, and the tasks and copies of the
 * other two executors. Entries go to a file, which trace/replay.c reads. */
#ifndef TEGULA_SCHEDULER_RUNTIME_JOURNAL_H
#define TEGULA_SCHEDULER_RUNTIME_JOURNAL_H

#include "scheduler/base/common.h"

#include <stdio.h>

/* The first submission to StarPU is noted too, because it ties StarPU's clock to ours. */
enum entry_kind { CALL_ENTRY, TASK_ENTRY, COPY_ENTRY, FIRST_SUBMISSION };

struct journal_entry {
    enum entry_kind kind;
    int device, lane; /* a GPU's stream, or the number of one of the caller's threads */
    bool is_chained;
    int64_t id, call, tile_count;
    double start, end, amount; /* seconds since the journal was opened; flops or bytes */
    char name[32], routine[32];
    struct journal_tile {
        int64_t i, j, rows, cols, access;
        int64_t writer; /* the id of the last task to write it, or 0 */
    } tiles[];
};

/* While the runtime starts and stops. Closing returns false if an entry was lost. */
void journal_open(FILE *file);
bool journal_close(void);
bool journal_is_open(void);

/* An entry that starts now, with room for so many tiles; or NULL if there is no journal. */
struct journal_entry *journal_begin(enum entry_kind kind, int64_t call, const char *routine,
                                    int tiles);

/* Writes and frees an entry, unless it is NULL. It ends now if it has no end yet. */
void journal_end(struct journal_entry *entry);

void journal_note_submission(void);
double journal_now(void);

#endif
