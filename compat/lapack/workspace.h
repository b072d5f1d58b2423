/* What LAPACK's spectral drivers demand of their workspace. We use none of it. */
#ifndef TEGULA_COMPAT_LAPACK_WORKSPACE_H
#define TEGULA_COMPAT_LAPACK_WORKSPACE_H

#include "compat/lapack/dispatch.h"

struct workspace for_qr_iteration(enum prefix p, const struct arguments *x);
struct workspace for_divide_and_conquer(enum prefix p, const struct arguments *x);
struct workspace for_bisection(enum prefix p, const struct arguments *x);
struct workspace for_representations(enum prefix p, const struct arguments *x);
struct workspace for_gesdd(enum prefix p, const struct arguments *x);

/* Whether an integer can count it. If so we ask for it, so that the system can still get the call.
 */
bool system_can_work(const struct workspace *w);

enum offer { ENOUGH, TOO_LITTLE, QUERY };
enum offer judge_offer(const struct workspace *w, const struct arguments *x);

/* Leaves the sizes in the arrays' first entries, as LAPACK does. */
void report_sizes(enum prefix p, const struct workspace *w, const struct arguments *x);

#endif
