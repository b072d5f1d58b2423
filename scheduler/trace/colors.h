/* The colours of kernels, which are the same in the timeline and in ViTE. */
#ifndef TEGULA_SCHEDULER_TRACE_COLORS_H
#define TEGULA_SCHEDULER_TRACE_COLORS_H

/* As 0xRRGGBB. Names take the colours in the order in which they first come. */
unsigned kernel_color(const char *name);

enum { GREY = 0x6C757D }; /* of transfers and calls */

#endif
