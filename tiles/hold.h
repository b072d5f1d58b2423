/* Keeps threads apart that would treat one matrix's tiles in different ways. StarPU orders only its
 * own tasks, so a call holds its matrices while it submits, or on another executor while it runs.
 */
#ifndef TEGULA_TILES_HOLD_H
#define TEGULA_TILES_HOLD_H

#include "tiles/storage.h"

/* Beside the executors: taking tiles back from StarPU. That and STREAMS exclude even their like. */
enum { HANDOVER = STARPU + 1 };

struct hold {
    struct storage *const *storages; /* which may repeat */
    int count;
};

/* Waits until all can be held. Where waiting could hang, as in a tile function, it holds nothing.
 */
struct hold hold_for(int purpose, struct storage *const storages[], int count);
void hold_end(struct hold *hold);

#endif
