/* A graph of tasks and messages, and the time that it takes on modelled devices and links. */
#ifndef TEGULA_TESTS_SIMULATION_EVENTS_H
#define TEGULA_TESTS_SIMULATION_EVENTS_H

#include "scheduler/base/common.h"

typedef uint32_t event; /* 0 is none */

/* A device runs one task at a time, the lowest `depth` first. A message takes the sender's and the
 * receiver's link for its seconds, and then the latency. A mark takes no time. */
event add_task(int device, double seconds, int64_t depth);
event add_message(int from, int to, double seconds);
event add_mark(void);

void add_dependency(event before, event after);

/* The seconds until all have ended; less than 0 if some wait for each other. Over TCP a message
 * begins with a handshake, and shares its links with those between other ranks. */
double replay(int devices, double latency, bool is_tcp);

/* Ends the program if there is no memory. `array` has room for `count` if that is a power of two.
 */
void *grown(void *array, size_t count, size_t size);

#endif
