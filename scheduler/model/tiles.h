/* The planner's choice of tiles, and with them of the executor that they suit. */
#ifndef TEGULA_SCHEDULER_MODEL_TILES_H
#define TEGULA_SCHEDULER_MODEL_TILES_H

#include "scheduler/machine/rates.h"
#include "scheduler/model/request.h"

/* For the request's largest operand. */
struct tiling tiles_for(const struct machine *machine, struct settings settings,
                        const struct request *request);

/* If so, they do not depend on the machine. */
bool is_small(const struct request *request);

/* A few long vectors would have far too many tiles if those were square. */
static inline bool are_long_vectors(int64_t rows, int64_t cols)
{
    return cols <= 32 && rows > 1 << 16;
}

/* So would many short right-hand sides, in the tiles of their matrix. */
struct tiling tiles_for_sides(struct settings settings, struct tiling of_matrix, int64_t rows);

/* How a sparse matrix is cut on this rank, and where it is multiplied. */
struct sparse_plan {
    int blocks;
    enum executor_kind executor;
    int ordinal; /* of the GPU that keeps it, or -1 */
};

/* The request has the rank's rows, the columns and the entries as m, n and k, and no family. */
bool is_small_sparse(struct settings settings, const struct request *request);
struct sparse_plan sparse_plan_for(const struct machine *machine, struct settings settings,
                                   const struct request *request);

/* ---- For the rest of the planner */

/* The machine without the GPUs that the request cannot use. A call keeps to those that hold its
 * operands. */
struct machine machine_for(const struct machine *machine, const struct request *request);

/* Whether such a machine's GPUs are to do most of the work. */
bool gpus_lead(const struct machine *machine, const struct request *request);

/* The fastest of them that has room for so many bytes beside StarPU's tiles, or HOST. */
int roomy_gpu(const struct machine *machine, double bytes);

/* The bytes of a tile of which each GPU holds enough to run several tasks and fetch for the next.
 */
int64_t tile_room(const struct machine *machine);

/* Whether a checked solve on cores gains by L D L^H, in one tile. */
bool suits_ldl(const struct machine *machine, const struct request *request);

#endif
