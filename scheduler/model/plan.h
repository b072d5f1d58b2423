/* The planner. All that is decided about a call is decided here, by pure functions of the machine,
 * the settings and the request. */
#ifndef TEGULA_SCHEDULER_MODEL_PLAN_H
#define TEGULA_SCHEDULER_MODEL_PLAN_H

#include "scheduler/model/emulation.h"
#include "scheduler/model/tiles.h"

struct plan {
    enum executor_kind executor;
    struct machine machine; /* with workers only on the devices that take part */
    bool on_gpus;           /* they do most of the work */
    int ranks;              /* as in the request */
    int threads;            /* that an inline task may take */
    bool enqueues;          /* on the caller's stream, in the place of our own */
    struct tiling tiles;
    struct settings settings;

    double flops, seconds;
    double lapack_seconds; /* that a threaded LAPACK would take on the cores */
    int64_t workspace;     /* bytes */
    int64_t gpu_bytes;     /* that the GPUs would need to hold all of the call at once */
    enum emulation emulation, splitting; /* of products in double precision, and in single */
    int64_t emulation_depth; /* the terms of the first step, or 0 if it is in floating point */

    bool refines;     /* a checked solve tries factors in single precision first */
    bool prefers_ldl; /* to LU, if its matrix is symmetric */

    /* What algorithms go by. */
    int parallel_tasks;   /* that can run at once */
    bool may_block;       /* the caller waits anyway, so a fetch holds nothing up */
    bool fetch_is_free;   /* not even the tasks before it */
    bool keeps_inputs;    /* all that is read stays beside the kernels until the end */
    bool joins_views;     /* a task may take many tiles of an array on its GPU as one */
    int64_t joined_tiles; /* that a column may have, if a kernel is to take it where it lies */
    int64_t cholesky_qr;  /* the width from which a panel tries that before reflectors */
    int64_t wide_panel;   /* the width from which reflectors are applied as separate products */
    int64_t widest_panel; /* of QR, however wide the tiles are */
    bool in_blocks;       /* a GPU takes a batch's members in blocks of columns */
    bool goes_alone;      /* or its only one by the kernels for one matrix */
    int64_t lu_at_once, qr_at_once; /* the orders up to which one task beats the steps */
    int64_t joined_update[2]; /* that up to which an update is quicker as one task, in double and in
                                 single precision */
    int64_t inverse_by_solving; /* that up to which the identity is solved for, with more flops */
    int64_t band_bytes;         /* of the columns that all ranks together factor at a time */
    int most_domains;           /* that a panel of QR is cut into */
};

/* False if the plan is the same on any machine, but for its threads. */
bool needs_machine(struct settings settings, const struct request *request);

struct plan plan_for(const struct machine *machine, struct settings settings,
                     const struct request *request);

/* The first GPU that takes part, which is the only one on streams; or HOST. */
static inline int gpu_of_plan(const struct plan *plan)
{
    FOR_GPUS(d, &plan->machine)
        return d;
    return HOST;
}

/* Whether products are to be emulated, as emulation.h says for the plan's GPUs. The shape's `waits`
 * are those that streams would have. */
bool gains_by_emulation(const struct plan *plan, struct product_shape shape);
bool gains_much_by_emulation(const struct plan *plan, struct product_shape shape);
int64_t depth_for_emulation(const struct plan *plan, struct product_shape shape);

/* Whether each GPU can hold so many bytes of planes, beside its share of the tiles. */
bool has_room_for_planes(const struct plan *plan, int64_t planes, int64_t tiles);

/* Whether the routine that was planned beats NVIDIA's, on one matrix or on a stack of them. */
bool leads_cusolver(const struct plan *plan, const char *routine, const struct request *request,
                    bool in_stack);

#endif
