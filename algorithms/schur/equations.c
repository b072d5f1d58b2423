/* Sylvester's and Lyapunov's equations, by Bartels and Stewart's method: in the bases of the Schur
 * vectors they are triangular. */
#include "algorithms/schur/routines.h"
#include "algorithms/schur/sylvester.h"

/* C = Z^H C W, or back again. */
static void change_bases(struct graph *graph, struct view z, struct view w, struct view c,
                         struct view room)
{
    gemm(graph, 1, adjoint(z), c, 0, room);
    gemm(graph, 1, room, w, 0, c);
}

/* B is NO_INPUT for A^H. */
static void solve_by_schur(struct graph *graph, struct view a, struct view b, struct sylvester e,
                           struct view c)
{
    struct schur s[2];
    double largest = 0;
    if (c.rows == 0 || c.cols == 0 || !fetch_largest(graph, c, 1, &largest) ||
        (b.storage && !fetch_largest(graph, b, 1, &largest)) || !schur_form(graph, a, true, &s[0]))
        return;
    s[1] = s[0];
    if ((b.storage && !schur_form(graph, b, true, &s[1])) ||
        !take_triangle(graph, s[0].t, false, &e.side[0]) ||
        !take_triangle(graph, s[1].t, !b.storage, &e.side[1]))
        return;
    const struct view x = in_one_tile(graph, c),
                      room = one_tile(graph, precision_of(c), c.rows, c.cols);
    change_bases(graph, s[0].z, s[1].z, x, room);
    struct gate regular = gate_open(graph, FORGIVING);
    solve_triangular_sylvester(graph, e, x);
    gate_branch(graph, &regular, IF_FAILED);
    fail_with(graph, SINGULAR_EQUATION, c.rows + 2);
    gate_close(graph, &regular);
    change_bases(graph, adjoint(s[0].z), adjoint(s[1].z), x, room);
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), e.is_discrete ? -1 : 1, x, 0, c);
    check_range(graph, c, c.rows + 3);
}

void sylvester(struct graph *graph, struct view a, struct view b, struct view c)
{
    solve_by_schur(graph, a, b, (struct sylvester){.sign = 1}, c);
}

void lyapunov(struct graph *graph, bool is_discrete, struct view a, struct view c)
{
    solve_by_schur(graph, a, NO_INPUT,
                   (struct sylvester){.sign = is_discrete ? -1 : 1, is_discrete}, c);
}
