/* Handing tiles back from StarPU to the memory that they call home. */
#ifndef TEGULA_TILES_HOME_H
#define TEGULA_TILES_HOME_H

#include "tiles/view.h"

/* Whether StarPU knows any of the view's tiles, and so may hold newer entries than home. */
bool home_is_lent(struct view a);

/* What to wait for. */
enum handover {
    ENTRIES_HOME =
        1, /* the tasks that write the tiles, and their entries; the GPUs keep their copies */
    TASKS_DONE = 2, /* all tasks that use them */
    TAKE_BACK = 7,  /* both, and StarPU forgets the tiles */
};

/* The storage must be held: for HANDOVER to take it back, and otherwise for STARPU. */
int home_return(struct view a, enum handover how);

#endif
