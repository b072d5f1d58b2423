/* Which kernels take a batch's members. */
#ifndef TEGULA_SCHEDULER_MODEL_MEMBERS_H
#define TEGULA_SCHEDULER_MODEL_MEMBERS_H

#include "scheduler/machine/rates.h"
#include "scheduler/model/request.h"

/* Whether a GPU had better take them in blocks than each by one team of threads. */
bool suits_blocks(const struct machine *machine, const struct request *request);

/* Whether the only one had better go to the kernels for one matrix. */
bool goes_alone(const struct machine *machine, const struct request *request);

/* Whether any of those is quicker, for a batch in these runs, than a call for each member. */
bool suits_batch_kernels(const struct machine *machine, struct settings settings,
                         const struct request *request, struct tiling tiles);

#endif
