/* The planner's sizes for the spectral routines. They work on copies whose tiles are whole columns:
 * then each task is a few large products, and ranks take the columns in turn. This header is C and
 * CUDA C++. */
#ifndef TEGULA_SCHEDULER_MODEL_BLOCKING_H
#define TEGULA_SCHEDULER_MODEL_BLOCKING_H

#include "scheduler/base/common.h"

/* The diagonals between the two stages, and the order of a leaf of divide and conquer at most. */
enum { BAND = 64, LARGEST_LEAF = 256 };

struct blocking {
    int64_t column;         /* of a Hermitian matrix on its way to a band */
    int64_t deferred;       /* the columns whose two-sided updates are made together */
    int64_t reflectors;     /* in a tile that is kept, of either stage */
    int64_t height;         /* of such a tile */
    int64_t sweeps, waves;  /* in a task of the chase */
    int64_t band;           /* the columns in a tile of the band */
    int64_t leaf, leaves;   /* the order of a leaf at most; the leaves in a task */
    int64_t roots;          /* in a task of a merge */
    int64_t general_column; /* as `column`, for any other matrix */

    bool is_in_one_stage;      /* at this order one stage is faster than two */
    bool has_one_stage_svd;    /* the same for the SVD */
    bool sides_take_turns;     /* or else both sets of singular vectors would be made at once */
    bool results_lend_room[2]; /* to the reflectors, if they lie in host memory, or in GPU memory */
};

struct plan;
struct blocking blocking_for(const struct plan *plan, enum precision precision, int64_t order);

/* For the Schur form. */
struct schur_blocking {
    int64_t panel, reflectors;       /* of the reduction, and of forming its Q */
    int64_t window, whole_window;    /* for early deflation; of a block that the host finishes */
    int64_t enough;                  /* deflations, after which no sweep is needed */
    int64_t bulges, per_chain;       /* in a sweep */
    int64_t chain_window;            /* within which a chain moves in one round */
    int64_t reordering;              /* the window for that */
    int64_t vectors;                 /* that are found at a time */
    int64_t substitution, sylvester; /* the triangles that one task solves with */
    int64_t system;                  /* the panels of an LU */
    int64_t long_block;              /* from this order on, the host deflates during a sweep */
    double sweep_ahead;              /* the share of a block that it crosses during one window */
};

/* The windows and sweeps go by the order of what has not converged. */
struct schur_blocking schur_blocking_for(const struct plan *plan, enum precision precision,
                                         int64_t order);

/* For symmetric pivoting, at the order that is left. */
struct pivoting_blocking {
    int64_t panel,
        strip;          /* the columns that are eliminated at a time, and updated in one product */
    int64_t candidates; /* that a wide matrix's pivoted QR looks at in a round, at least */
    int64_t eligible,
        window; /* the rows of a tentative panel, and the columns that it updates; 0 for none */
};

struct pivoting_blocking pivoting_blocking_for(const struct plan *plan, enum precision precision,
                                               int64_t order);

/* The vectors of this order in a tile, if the workers share so many. */
int64_t vectors_in_tile(const struct plan *plan, enum precision precision, int64_t order,
                        int64_t of_all);

#endif
