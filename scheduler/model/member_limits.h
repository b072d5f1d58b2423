/* The most that a batch's member may have, if a GPU is to take it in blocks. This header is C and
 * CUDA C++. */
#ifndef TEGULA_SCHEDULER_MODEL_MEMBER_LIMITS_H
#define TEGULA_SCHEDULER_MODEL_MEMBER_LIMITS_H

enum { BLOCKED_ROWS = 2048, BLOCKED_COLUMNS = 1 << 18 };

/* A panel of entries of that size fits into the registers with so many rows. */
#define ROWS_IN_REGISTERS(entry_bytes) ((entry_bytes) > 8 ? BLOCKED_ROWS / 2 : BLOCKED_ROWS)

#endif
