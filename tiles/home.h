/* Handing tiles between the runtime and the memory that they call home. */
#ifndef TEGULA_TILES_HOME_H
#define TEGULA_TILES_HOME_H

#include "tiles/view.h"

/* Waits for the caller's pending work on the GPUs that the storage lies on. */
int home_synchronize(const struct storage *storage);

/* Fails if the storage lies on a GPU that the runtime, which must be entered, does not use. */
int home_check_gpus(const struct storage *storage);

/* Whether the runtime knows any of the view's tiles, and so may hold newer entries than home. */
bool home_is_lent(struct view a);

/* Has each tile copied home as soon as it is final. The runtime must be entered. */
void home_send(struct view a);

enum handover {
    SHARE,     /* the entries come home, and the GPUs keep their copies */
    TAKE_BACK, /* the entries come home, and the runtime forgets the tiles */
    FORGET,    /* it forgets them, entries and all */
};

/* Waits for the tasks on the view's tiles first. */
int home_return(struct view a, enum handover how);

#endif
