/* What the planner is asked about: a call, and the settings that it is made under. */
#ifndef TEGULA_SCHEDULER_MODEL_REQUEST_H
#define TEGULA_SCHEDULER_MODEL_REQUEST_H

#include "scheduler/base/settings.h"

/* From the lightest to the most general. */
enum executor_kind {
    INLINE,  /* at once, on the caller's thread */
    STREAMS, /* in order on one GPU's streams, launched by the caller's thread */
    STARPU,  /* as a graph, on all workers */
};

struct tiling {
    int64_t mb, nb;
    enum executor_kind executor; /* the one that the tiles were chosen for */
};

/* What a family would like its tiles to be. */
enum tile_shape {
    ENTRYWISE, /* square, for work that is bound by memory */
    ONE_PASS,  /* the same, for a product or a solve with a vector: one tile, in GPU memory */
    SQUARE,
    CHOLESKY, /* square; in GPU memory, one tile or whole columns of the lower triangle */
    DEEP,     /* square, for a graph with no critical path, where deeper products win */
    LARGE,    /* square, for kernels with a cost per tile that only size makes up for */
    SPECTRAL, /* square, for a routine that works on a copy in tiles of its own */
    TALL_LU,  /* a multiple of their width high, for routines that work on whole columns */
    TALL_QR,
    ITERATED, /* one tile, for a routine whose every step waits for the host */
    RUNS,     /* of a batch's members, each of which is a column */
};

/* On a GPU, so many right-hand sides are solved for faster one at a time. */
enum { FEW_VECTORS = 3 };

struct cost {
    enum tile_shape tiles;
    double flops;           /* as for real entries */
    double steps;           /* serial ones on the critical path, as a task counts them */
    double workspace;       /* entries */
    double results;         /* entries beside those of the largest operand */
    int lapack_passes;      /* over that operand, which LAPACK makes on one core */
    int64_t rows, cols;     /* of that operand; if both are left 0, m and the larger of n and k */
    int64_t largest_member; /* of a batch, if only teams can take them; or 0 */
    bool has_panels;        /* it is ITERATED, but on a GPU takes the tiles of QR */
    bool needs_company;     /* in a batch, much of a member's work is for one multiprocessor */
};

struct request;

/* Routines that cost alike. Each family stands beside its algorithm. */
struct family {
    const char *routines; /* their names, with blanks between */
    struct cost (*cost)(const struct request *);
};

struct request {
    const struct family *family;
    enum precision precision;
    int64_t m, n, k;    /* as tegula_estimate takes them */
    unsigned gpus;      /* a bit for each ordinal whose memory holds an operand */
    int ranks;          /* that make the call together, or 0 */
    bool blocks;        /* the caller waits for it */
    bool enqueues;      /* but only until its work is on the caller's stream */
    bool is_confined;   /* to its thread, as in a tile function or a forked child */
    bool needs_workers; /* it runs the caller's functions */
    bool is_lent;       /* StarPU has some of its tiles */
    bool may_refine;    /* it solves a system, and its factors may be in single precision */
    bool may_take_ldl;  /* or be L D L^H, since its matrix is symmetric */
    bool makes_matrix;  /* whose tiles must serve any later call */

    bool can_go_alone; /* a batch's one member suits the kernels for one matrix */
    int64_t count;     /* of a batch's members, which have those sizes; or 0 */

    /* Once the operands have their tiles. Before that, nb is 0. */
    struct tiling tiles;
    int64_t copied, resident; /* their bytes in host memory, and in GPU memory */
    int64_t largest_kept;     /* the bytes of a tegula_matrix in host memory */
};

/* Those that the planner obeys. */
struct settings {
    int64_t tile; /* or AUTOMATIC */
    enum emulation emulation;
    bool spares_cores; /* cpus is 0 */
};

static inline struct cost cost_of(const struct request *r)
{
    struct cost cost = r->family->cost(r);
    if (cost.rows == 0 && cost.cols == 0) {
        cost.rows = r->m;
        cost.cols = max64(r->n, r->k);
    }
    if (r->count > 0) /* a member's results are about as large as it is */
        return (struct cost){RUNS, cost.flops * (double)r->count,
                             .results = (double)cost.rows * (double)cost.cols * (double)r->count,
                             .rows = cost.rows * cost.cols, .cols = r->count};
    return cost;
}

#endif
