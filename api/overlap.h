/* Whether a call's operands share the caller's memory. */
#ifndef TEGULA_API_OVERLAP_H
#define TEGULA_API_OVERLAP_H

#include "api/planning.h"

/* For operands in different storage. Only the parts that they use count, unless both are written: a
 * GPU sends whole tiles home. */
bool operands_overlap(const struct call_operand *a, const struct call_operand *b);

bool is_same_array(const struct call_operand *a, const struct call_operand *b);

#endif
