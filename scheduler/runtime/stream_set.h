/* One GPU's streams for the streams executor, and the order between them. Work goes on the current
 * stream. An event is recorded only when another becomes current, so a chain of kernels costs none.
 */
#ifndef TEGULA_SCHEDULER_RUNTIME_STREAM_SET_H
#define TEGULA_SCHEDULER_RUNTIME_STREAM_SET_H

#include "scheduler/runtime/journal.h"
#include "scheduler/runtime/ticket.h"

enum { INFO_SLOTS = 512, BOUNCE_BYTES = 1 << 20 };

struct stream_set;

/* Waits until no other thread has it, and makes its GPU current. NULL if it cannot be created. */
struct stream_set *stream_set_take(int device);

/* Gives it back, when it has been drained. */
void stream_set_give_back(struct stream_set *set);

/* When the runtime stops. */
void stream_sets_close(void);

/* Pinned memory: INFO_SLOTS words, and BOUNCE_BYTES for copies of pageable memory. */
int64_t *stream_set_info(struct stream_set *set);
char *stream_set_bounce(struct stream_set *set);

/* Makes a stream current, and returns it as CUDA's. */
void *stream_set_use(struct stream_set *set, int stream);

/* The point after what has been queued on the current stream. Unless stream_set_mark is called
 * next, it moves on with what follows there. */
struct ticket stream_set_ticket(struct stream_set *set);
void stream_set_mark(struct stream_set *set);

/* Ends an entry of the journal, unless it is NULL, when what has been queued on the current stream
 * has ended. */
void stream_set_time(struct stream_set *set, struct journal_entry *entry);

/* The current stream waits for a point; the thread does; the thread waits for all work. */
void stream_set_follow(struct stream_set *set, struct ticket ticket);
void stream_set_wait(struct stream_set *set, struct ticket ticket);
void stream_set_drain(struct stream_set *set);

/* Notes CUDA's complaint, unless that is NULL. Returns the first since the set was taken. */
const char *stream_set_check(struct stream_set *set, const char *complaint);

#endif
