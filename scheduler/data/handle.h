/* A datum's life as a StarPU handle. The runtime must be awake for all of it. */
#ifndef TEGULA_SCHEDULER_DATA_HANDLE_H
#define TEGULA_SCHEDULER_DATA_HANDLE_H

#include "scheduler/data/datum.h"

/* The handle, registered on first use. */
void *datum_handle(struct datum *datum);

/* Has the datum copied home as soon as the tasks submitted so far have written it. One of the calls
 * that wait must follow. */
void datum_send_home(struct datum *datum);

/* Waits for the tasks submitted so far that write it, and for its entries to be home. */
void datum_wait_home(struct datum *datum);

/* Waits for all the tasks submitted so far that use it. */
void datum_wait_idle(struct datum *datum);

/* The same, and drops the copies elsewhere, after bringing the entries home or not. No other thread
 * may be using the datum. */
void datum_unregister(struct datum *datum, bool bring_home);
void datum_unregister_all(bool bring_home);

#endif
