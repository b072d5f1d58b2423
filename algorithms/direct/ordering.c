#include "algorithms/direct/ordering.h"

#include "scheduler/graph/helpers.h"

#include <pthread.h>
#include <stdio.h>

#ifdef HAVE_SCOTCH_H
#include <scotch.h>
#else
#include <scotch/scotch.h>
#endif

#define BY_LEAST_FILL "f{cmin=0,cmax=100000,frat=0}"
#define DISSECTED(separator) "n{sep=/" separator ";,ole=" BY_LEAST_FILL ",ose=s}"

static const char *const STRATEGIES[] = {
    [LEAST_FILL] = BY_LEAST_FILL,
    [LEVEL_SETS] = DISSECTED("(vert>2000)?g{pass=3}f{bal=0.3,pass=3}"),
    [MULTILEVEL] = DISSECTED("(vert>500)?m{rat=0.7,vert=100,low=h{pass=5},asc=f{bal=0.3}}")};

struct job_for_scotch {
    SCOTCH_Graph graph;
    SCOTCH_Strat strategy;
    SCOTCH_Num *order;
    bool has_failed;
#if SCOTCH_VERSION >= 7
    SCOTCH_Context context;
#endif
};

#if SCOTCH_VERSION >= 7
enum { MOST_THREADS = 32 };

/* Scotch would bind threads of its own to cores. So it gets ours, and random numbers of its own. */
static void expect_threads(void *state, int count)
{
    struct job_for_scotch *job = state;
    SCOTCH_contextInit(&job->context);
    job->has_failed = SCOTCH_contextOptionSetNum(&job->context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) ||
                      SCOTCH_contextRandomClone(&job->context);
    if (!job->has_failed)
        SCOTCH_contextRandomSeed(&job->context, 1);
    SCOTCH_contextThreadImport1(&job->context, count);
}

static void take_part(void *state, int thread)
{
    struct job_for_scotch *job = state;
    SCOTCH_Graph bound;
    SCOTCH_contextThreadImport2(&job->context, thread);
    if (thread > 0)
        return;
    SCOTCH_graphInit(&bound);
    job->has_failed = job->has_failed ||
                      SCOTCH_contextBindGraph(&job->context, &job->graph, &bound) ||
                      SCOTCH_graphOrder(&bound, &job->strategy, NULL, job->order, NULL, NULL, NULL);
    SCOTCH_graphExit(&bound);
    SCOTCH_contextExit(&job->context);
}
#else
enum { MOST_THREADS = 1 };

static void expect_threads(void *state, int count)
{
    (void)state, (void)count;
}

static void take_part(void *state, int thread)
{
    (void)thread;
    struct job_for_scotch *job = state;
    job->has_failed =
        SCOTCH_graphOrder(&job->graph, &job->strategy, NULL, job->order, NULL, NULL, NULL);
}
#endif

/* Scotch recurses down the elimination tree, which may be one long path. */
static size_t stack_for(SCOTCH_Num n)
{
    enum { FRAME = 160 };
    return 8 * MEBIBYTE + FRAME * (size_t)n;
}

static bool order_by_scotch(SCOTCH_Num n, const SCOTCH_Num starts[], const SCOTCH_Num neighbours[],
                            enum ordering how, int threads, SCOTCH_Num order[])
{
    static pthread_mutex_t parser = PTHREAD_MUTEX_INITIALIZER; /* which not all builds guard */
    struct job_for_scotch job = {.has_failed = true};
    job.order = order;
    SCOTCH_graphInit(&job.graph);
    SCOTCH_stratInit(&job.strategy);
    pthread_mutex_lock(&parser);
    const bool has_strategy = !SCOTCH_stratGraphOrder(&job.strategy, STRATEGIES[how]);
    pthread_mutex_unlock(&parser);
    if (has_strategy &&
        !SCOTCH_graphBuild(&job.graph, 0, n, starts, NULL, NULL, NULL, starts[n], neighbours, NULL))
        run_together(how == LEAST_FILL ? 1 : (int)min64(threads, MOST_THREADS), stack_for(n),
                     expect_threads, take_part, &job);
    SCOTCH_stratExit(&job.strategy);
    SCOTCH_graphExit(&job.graph);
    return !job.has_failed;
}

static bool is_dense(const struct adjacency *g, int32_t v)
{
    const int64_t degree = g->starts[v + 1] - g->starts[v];
    return degree * degree > 100 * (int64_t)g->n;
}

/* A vertex with very many neighbours would make the time quadratic, and goes last. One without any
 * others goes first. */
bool order_vertices(struct graph *graph, const struct adjacency *g, enum ordering how, int threads,
                    int32_t order[])
{
    enum { LEFT_OUT = -1 };
    const struct scope scope = scope_open(graph);
    int32_t *numbers = scope_list(graph, g->n), *vertices = scope_list(graph, g->n), count = 0,
            first = 0, last = g->n;
    SCOTCH_Num *starts =
        scope_memory(graph, 2 * (int64_t)g->n + 1 + g->starts[g->n], sizeof *starts);
    if (!numbers || !vertices || !starts)
        return false;
    SCOTCH_Num *found = starts + g->n + 1, *neighbours = found + g->n, edges = 0;
    for (int32_t v = 0; v < g->n; v++) {
        int32_t k = g->starts[v];
        while (k < g->starts[v + 1] && is_dense(g, g->neighbours[k]))
            k++;
        numbers[v] = is_dense(g, v) || k == g->starts[v + 1] ? LEFT_OUT : count;
        if (numbers[v] == LEFT_OUT)
            order[is_dense(g, v) ? --last : first++] = v;
        else
            vertices[count++] = v;
    }
    for (int32_t u = 0; u < count; starts[++u] = edges)
        for (int32_t k = g->starts[vertices[u]]; k < g->starts[vertices[u] + 1]; k++)
            if (numbers[g->neighbours[k]] != LEFT_OUT)
                neighbours[edges++] = numbers[g->neighbours[k]];
    if (count > 0 && !order_by_scotch(count, starts, neighbours, how, threads, found))
        graph_abandon(graph,
                      set_error(TEGULA_ERROR_MEMORY, "there is no memory for Scotch to order A"));
    for (int32_t k = 0; k < count; k++)
        order[first + k] = vertices[found[k]];
    scope_close(graph, scope);
    graph_agree(graph, check_cancel_flag(&graph->context));
    return !is_abandoned(graph);
}

/* A search in breadth has levels of about n^(1/2) vertices on a surface, and n^(2/3) in a solid. In
 * a network it has only a few levels. Those of a grid without diagonals or many holes have no edges
 * within, and separate it as well as any set that takes longer to find. */
enum ordering likeliest_ordering(struct graph *graph, const struct adjacency *g, bool on_surfaces)
{
    enum { LEAST_VERTICES = 20000 };
    int32_t *queue = g->n < LEAST_VERTICES ? NULL : scope_list(graph, 2 * (int64_t)g->n), count = 1,
            widest = 0, levels = 0, most_neighbours = 0;
    int64_t within = 0;
    if (!queue)
        return LEAST_FILL;
    int32_t *level_of = queue + g->n; /* from 1 */
    level_of[0] = 1;
    for (int32_t next = 0, end = 1; next < count; end = count) {
        widest = (int32_t)max64(widest, end - next);
        for (levels++; next < end; next++) {
            const int32_t *starts = &g->starts[queue[next]];
            most_neighbours = (int32_t)max64(most_neighbours, starts[1] - starts[0]);
            for (const int32_t *v = &g->neighbours[starts[0]]; v < &g->neighbours[starts[1]]; v++) {
                if (level_of[*v] == 0)
                    level_of[queue[count++] = *v] = levels + 1;
                within += level_of[*v] == levels;
            }
        }
    }
    if (2 * (int64_t)count <= g->n || widest <= (on_surfaces ? 0.5 : 4) * sqrt(g->n) ||
        levels <= 2 * sqrt(sqrt(g->n)))
        return LEAST_FILL;
    return within == 0 && g->starts[g->n] > 0.96 * most_neighbours * g->n ? LEVEL_SETS : MULTILEVEL;
}
