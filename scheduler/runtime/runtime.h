/* The runtime's life: it starts on demand, rests between calls and survives fork and exit. */
#ifndef TEGULA_SCHEDULER_RUNTIME_RUNTIME_H
#define TEGULA_SCHEDULER_RUNTIME_RUNTIME_H

#include "scheduler/runtime/workers.h"

/* Starts the runtime if need be and keeps it running until runtime_leave, which also gives the
 * thread its CUDA context back. They nest. After a lasting fault it serves only to release things.
 */
int runtime_enter(void);
void runtime_leave(void);

/* Inside it, wakes the workers until all have left. Every use of StarPU needs that. */
void runtime_wake(void);
int runtime_enter_awake(void);

/* The same for pending tasks: hold from inside the runtime, and let go from any thread. */
void runtime_hold(void);
void runtime_let_go(void);

bool runtime_is_running(void);
int runtime_finalize(void);

/* Something that lives on StarPU makes runtime_finalize fail; the second function stops both. */
void runtime_depend(void (*stop_first)(void));
int runtime_release_dependent(void);

/* For the next start. */
void runtime_set_share(struct share own);

/* False in a forked child, and on a worker, where waiting for tasks could hang. Work then runs
 * directly on the calling thread. */
bool runtime_is_reachable(void);

/* Valid inside the runtime. */
const struct hardware *runtime_hardware(void);

/* Inside it too: the machine within the present limits, and with the room that its GPUs have for a
 * call that needs so many bytes there. gpu_memory_room_for says how recent that is. */
void runtime_survey(struct machine *found, int64_t needed);

/* The same from outside, without starting the runtime. */
void runtime_foresee(struct machine *found);

/* What the runtime uses, or would use if it started now. */
void runtime_describe(struct hardware *description);

/* Has a higher layer release what it keeps per worker, before the workers stop. */
void runtime_on_stop(void (*release)(void));

/* Before the first start. */
void runtime_set_tracer(const struct tracer *given);
unsigned runtime_kernel_color(const char *name);

#endif
