/* What a call tells the planner, and how it learns of the machine. */
#ifndef TEGULA_API_PLANNING_H
#define TEGULA_API_PLANNING_H

#include "algorithms/families.h"
#include "codelets/block.h"
#include "tiles/sparse.h"

struct call_operand {
    struct view view;
    enum access access;
    int position;
    bool borrowed;  /* wrapped for this call alone */
    enum uplo part; /* of an array as it is stored, if the call uses only a triangle */
    enum diag diag;
};

struct settings current_settings(void);

/* A bit for the ordinal of the GPU in whose memory an array lies, or 0. */
static inline unsigned gpus_of(const void *array)
{
    const struct memory memory = memory_of(array);
    return memory.kind == GPU_MEMORY ? 1U << min64(memory.ordinal, MAX_GPUS) : 0;
}

/* Tells the request where they lie, and what their tiles were chosen for. In a call that `iterates`
 * neither their tiles nor their copies count. */
void add_operands(struct request *request, const struct call_operand operands[], int count,
                  bool iterates);

/* Sets all that a request needs to know of the machine. The first is for one that does not need the
 * runtime; the second must be inside it. */
void survey_cores(struct machine *machine, const struct request *request);
void survey_machine(struct machine *machine, const struct request *request);

/* Then no executor but StarPU can be used. Their storage must be held. */
bool starpu_has_tiles(const struct call_operand operands[], int count);

#endif
