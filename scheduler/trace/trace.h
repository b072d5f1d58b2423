/* Execution traces: StarPU records with FxT, its tool converts, and we add a summary and a picture.
 */
#ifndef TEGULA_SCHEDULER_TRACE_TRACE_H
#define TEGULA_SCHEDULER_TRACE_TRACE_H

#include "scheduler/environment.h"

#include <stdbool.h>

/* Before StarPU starts: if the trace setting names a folder, claims it and sets the variables that
 * make StarPU record there. */
int trace_begin(struct environment *environment);

bool trace_is_on(void);

/* After StarPU has stopped: writes the files, unless it never ran. */
int trace_end(bool ran);

/* Where the current or last trace goes; "" if there was none. */
const char *trace_folder(void);

/* As 0xRRGGBB. */
unsigned kernel_color(const char *name);

#endif
