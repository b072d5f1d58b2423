/* codelets/pivoting/panel.h for a core. Its includer defines REAL, IS_COMPLEX and ENTRY_POINT. */
#include "codelets/cpu/typed.h"

struct panel_team {
    const struct device *dev;
    enum precision precision;
    int rows;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the indices are being declared
#define FOR_OWN_ROWS(team, i)                                                                      \
    _Pragma("GCC ivdep") for (int i = 0, i##_end = (team).rows; i < i##_end; i++)
#define FOR_IN_BLOCK(j, count) for (int j = 0; j < (count); j++)
#define FOR_IN_ALL(i, rows, j, cols) FOR_IN_BLOCK(j, cols) FOR_IN_BLOCK(i, rows)
// NOLINTEND(bugprone-macro-parentheses)
#define IN_OWN_ROW(team, i)
#define FRESH(x) (x)
#define agree(team, search, own) ((void)(search), own)
#define meet(team)

static void subtract_columns(struct panel_team team, T *l, int64_t ld, int count, T *factors,
                             T *column)
{
    if (count > 0)
        blas_gemm(team.dev, -1,
                  (struct block){(char *)l, team.rows, count, ld, .precision = team.precision},
                  (struct block){(char *)factors, count, 1, count, .precision = team.precision}, 1,
                  (struct block){(char *)column, team.rows, 1, ld, .precision = team.precision});
}

#include "codelets/pivoting/panel.h"

GENERIC void factor_on_core(const struct device *dev, struct pivoted_panel own, struct block memory)
{
    struct panel_tables tables;
    factor_pivoted_panel((struct panel_team){dev, own.a.precision, (int)own.a.rows}, &own, &tables,
                         (T *)memory.data, memory.ld);
}

#ifdef __x86_64__
__attribute__((flatten, target("avx2,fma"))) static void
factor_with_avx2(const struct device *dev, struct pivoted_panel own, struct block memory)
{
    factor_on_core(dev, own, memory);
}
#endif

void ENTRY_POINT(const struct device *dev, const struct pivoted_panel *given, struct block memory)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        factor_with_avx2(dev, *given, memory);
        return;
    }
#endif
    factor_on_core(dev, *given, memory);
}
