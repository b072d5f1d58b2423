/* Whether a system in double precision is solved sooner from factors in single. */
#ifndef TEGULA_SCHEDULER_MODEL_REFINEMENT_H
#define TEGULA_SCHEDULER_MODEL_REFINEMENT_H

#include "scheduler/machine/rates.h"
#include "scheduler/model/request.h"

/* Exact residuals take a pass over the matrix for each column, the random one included. */
enum { MOST_REFINED_COLUMNS = 17 };

/* The seconds that it would save on the machine's GPUs, if it is worth the risk of a second
 * factorization; or else 0. */
double saved_by_refinement(const struct machine *machine, struct settings settings,
                           const struct request *request);

#endif
