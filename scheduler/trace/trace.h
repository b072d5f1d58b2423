/* Execution traces: StarPU records with FxT, its tool converts, and we add a summary and a picture.
 */
#ifndef TEGULA_SCHEDULER_TRACE_TRACE_H
#define TEGULA_SCHEDULER_TRACE_TRACE_H

#include "scheduler/base/environment.h"

#include <stdbool.h>

/* Before StarPU starts: if the trace setting names a folder, claims it and sets the variables that
 * make StarPU record there. */
int trace_begin(struct environment *environment);

bool trace_is_on(void);

/* In a cluster, before that: rank 0 claims the folder and the others join it there. When all have
 * stopped, rank 0 writes the files. */
enum { TRACE_FOLDER_SIZE = 1024 };
int trace_lead(int count);
int trace_follow(const char *shared_folder, int rank);
int trace_merge(void);

/* Where the current or last trace goes; "" if there was none. */
const char *trace_folder(void);

#endif
