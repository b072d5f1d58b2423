/* All methods on one member; see team.h. */
// clang-format off
#include "codelets/batch/team.h"
#include "codelets/batch/systems.h"
#include "codelets/batch/reflectors.h"
#include "codelets/batch/spectra.h"
#include "codelets/batch/schur.h"
#include "codelets/batch/eigenvectors.h"
#include "codelets/batch/exponential.h"
// clang-format on

STEP struct member member_in(T *workspace, struct floor_plan f, struct team team,
                             const struct batch_run *run)
{
    const struct members a = run->operand[GIVEN];
    const OFFSET length = f.length;
    T *vectors = workspace + f.vectors;
    REAL *reals = (REAL *)(vectors + 3 * length);
    /* The reflectors are done with when the rotations need their room. */
    const struct member m = {team,
                             run,
                             0,
                             f.rows,
                             f.rows == a.rows ? a.cols : a.rows,
                             {workspace, f.ld, 1},
                             {workspace + f.other, f.other_ld, 1},
                             vectors,
                             vectors + length,
                             vectors + 2 * length,
                             workspace + f.partial_sums + TEAM_WORDS,
                             reals + length,
                             reals + 2 * length,
                             (REAL *)vectors,
                             (int *)(vectors + 6 * length)};
    return m;
}

/* Returns its status, which it has stored too. */
// NOLINTNEXTLINE(readability-function-cognitive-complexity): the chain is a table
STEP int work_on(const struct member *m, enum batch_method method)
{
    const int status = method == BY_CHOLESKY         ? by_cholesky(m)
                       : method == BY_LU             ? by_lu(m)
                       : method == BY_SUBSTITUTION   ? by_substitution(m)
                       : method == BY_QR             ? by_qr(m)
                       : method == EIGENPAIRS        ? find_eigenpairs(m)
                       : method == SINGULAR_TRIPLETS ? find_singular_triplets(m)
                       : method == SCHUR_FORMS       ? find_schur_form(m)
                       : method == EXPONENTIALS      ? exponentiate(m)
                                                     : multiply(m);
    int *own = (int *)operand_of(m, STATUSES, sizeof(int)).data;
    if (own && is_leader(m->team))
        *own = status;
    barrier(m->team);
    return status;
}
