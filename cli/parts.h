/* A matrix of which each rank holds some columns, so that none needs room for all of it. Rank 0 has
 * a `struct dense` without values for it. The others do their share while they wait in ranks_share.
 */
#ifndef TEGULA_CLI_PARTS_H
#define TEGULA_CLI_PARTS_H

#include "cli/npy.h"

/* On all ranks, before rank 0 uses any of these. */
void parts_begin(void);

/* ---- On rank 0 */

/* False without a problem if this is not a plain .npy file that several ranks all see. */
bool parts_read(const char *path, struct dense *a, struct problem *problem);

/* Into an empty file, as .npy. False without errno if a rank cannot open it. */
bool parts_write(const char *path, const struct dense *a);

/* A copy of all of it. */
bool parts_collect(const struct dense *a, struct dense *whole, struct problem *problem);

/* ---- On all ranks */

/* The first of a rank's columns. */
int64_t first_column(int64_t cols, int rank);

/* Zeros, for a matrix whose sizes and field are set. False on all if one has no room. */
bool parts_allocate(struct dense *a);

/* This rank's columns. */
struct dense own_part(const struct dense *a);

#endif
