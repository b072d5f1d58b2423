#include "scheduler/cluster/cluster.h"

#include "scheduler/base/environment.h"
#include "scheduler/base/settings.h"
#include "scheduler/data/replica.h"
#include "scheduler/machine/affinity.h"
#include "scheduler/machine/share.h"
#include "scheduler/runtime/policy.h"
#include "scheduler/runtime/runtime.h"
#include "scheduler/trace/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct vote {
    int call, status;
    uint64_t signature;
};

/* Room for whatever is gathered from one rank. */
union answer {
    struct vote vote;
    struct machine machine;
    char message[MESSAGE_SIZE];
    char folder[TRACE_FOLDER_SIZE];
};

static const struct transport *_Atomic transport;
static void *answers;
static struct rank_hardware *ranks;
static struct machine fastest;
static _Atomic unsigned epoch;

const struct transport *cluster(void)
{
    return transport;
}

unsigned cluster_epoch(void)
{
    return transport ? epoch : 0;
}

bool cluster_is_neighbour(int rank)
{
    return ranks[rank].node == ranks[transport->rank].node;
}

const struct machine *cluster_machine(void)
{
    return &fastest;
}

/* Returns the winning vote, and replaces the message by its own. */
static struct vote hold_vote(struct vote mine, char message[MESSAGE_SIZE])
{
    const struct vote *votes = answers;
    int winner = 0, dissenter = 0;
    bool unanimous = true;
    transport->gather(&mine, answers, sizeof mine);
    for (int rank = transport->size - 1; rank >= 0; rank--) {
        dissenter = votes[rank].signature != votes[0].signature ? rank : dissenter;
        unanimous = unanimous && votes[rank].status == votes[0].status;
    }
    for (int rank = 1; rank < transport->size; rank++)
        if (failure_outranks(votes[rank].call, votes[rank].status, votes[winner].call,
                             votes[winner].status))
            winner = rank;
    struct vote verdict = votes[winner];
    if (verdict.status) {
        transport->gather(message, answers, MESSAGE_SIZE);
        const char *theirs = (const char *)answers + (size_t)winner * MESSAGE_SIZE;
        if (unanimous || verdict.status > 0)
            memcpy(message, theirs, MESSAGE_SIZE);
        else
            snprintf(message, MESSAGE_SIZE, "on rank %d: %.480s", winner, theirs);
    } else if (dissenter) {
        verdict.status = TEGULA_ERROR_CLUSTER;
        snprintf(message, MESSAGE_SIZE,
                 "ranks 0 and %d differ in the call that they make, or in its arguments",
                 dissenter);
    }
    return verdict;
}

int cluster_agree(int status, uint64_t signature)
{
    char message[MESSAGE_SIZE] = "";
    snprintf(message, sizeof message, "%s", last_error());
    status = hold_vote((struct vote){0, status, signature}, message).status;
    return status ? set_error(status, "%s", message) : 0;
}

bool cluster_all(bool holds)
{
    transport->gather(&holds, answers, sizeof holds);
    return !memchr(answers, false, (size_t)transport->size);
}

const double *cluster_gather_numbers(double mine)
{
    transport->gather(&mine, answers, sizeof mine);
    return answers;
}

void cluster_settle(struct group *group)
{
    const struct vote verdict =
        hold_vote((struct vote){group->failed_call, group->status, 0}, group->message);
    group->status = verdict.status;
    group->failed_call = verdict.call;
}

/* StarPU's tracing meets on MPI_COMM_WORLD, and all ranks record into rank 0's folder. */
static int agree_on_trace(void)
{
    const bool tracing = setting(SETTING_TRACE) != AUTOMATIC;
    int status = cluster_agree(0, tracing);
    if (status)
        return set_error(TEGULA_ERROR_SETTING,
                         "a trace was asked for on some ranks, but not on all");
    if (!tracing)
        return 0;
    if (!transport->is_world)
        return set_error(TEGULA_ERROR_SETTING,
                         "a trace needs all ranks of MPI_COMM_WORLD, in their order");
    if ((status = cluster_agree(transport->rank == 0 ? trace_lead(transport->size) : 0, 0)))
        return status;
    char folder[TRACE_FOLDER_SIZE] = "";
    snprintf(folder, sizeof folder, "%s", trace_folder());
    transport->gather(folder, answers, sizeof folder);
    return cluster_agree(transport->rank == 0 ? 0 : trace_follow(answers, transport->rank), 0);
}

static void find_fastest(void)
{
    const struct machine *machines = answers;
    double best = -1;
    runtime_survey(&fastest, INT64_MAX);
    transport->gather(&fastest, answers, sizeof *machines);
    for (int rank = 0; rank < transport->size; rank++) {
        const double rate =
            rate_of_cores(&machines[rank], false) + rate_of_gpus(&machines[rank], false);
        if (rate > best) {
            best = rate;
            fastest = machines[rank];
        }
    }
}

static int start_transport(void)
{
    static const char *const variables[][2] = {
        {"STARPU_SILENT", "1"},
        {"STARPU_MPI_NOBIND", "1"},
        {"PIOM_ENABLE_PROGRESSION", "0"}, /* or StarPU would set it */
        {"STARPU_MPI_GPUDIRECT", "0"},
        {"STARPU_MPI_CACHE", "0"}, /* route.c keeps track of copies */
        {"STARPU_MPI_COOP_SENDS", "0"},
        {"STARPU_MPI_NDETACHED_SEND", "0"}, /* no limit: a send may wait long for its receiver */
    };
    struct environment environment = {0};
    environment_override_all(&environment, variables, COUNT_OF(variables));
    const struct transport_hooks hooks = {replica_interface_id(), trace_is_on(), group_task_done,
                                          policy_idle_cores};
    const cpu_set_t callers_cpus = bind_to_job(); /* which its thread inherits */
    const bool started = trace_begin(&environment) == 0 && environment_apply(&environment) == 0 &&
                         transport->start(hooks); /* which names the raw trace anew */
    bind_to(callers_cpus);
    environment_restore(&environment);
    if (!started)
        return set_error(TEGULA_ERROR_SYSTEM, "StarPU-MPI did not start");
    runtime_depend(transport->stop);
    return 0;
}

static int enter(void)
{
    const struct rank_hardware me = own_rank_hardware();
    transport->gather(&me, ranks, sizeof me);
    runtime_set_share(share_of(ranks, transport->size, transport->rank));
    int status = agree_on_trace();
    if (status)
        return status;
    const int own_status = runtime_enter_awake();
    if ((status = cluster_agree(own_status, 0)) == 0) {
        find_fastest();
        status = cluster_agree(start_transport(), 0);
    }
    if (!own_status)
        runtime_leave();
    return status;
}

int cluster_join(const struct transport *given)
{
    answers = malloc((size_t)given->size * sizeof(union answer));
    ranks = malloc((size_t)given->size * sizeof *ranks);
    if (!answers || !ranks)
        given->give_up("there is no memory to join the other ranks");
    transport = given;
    epoch++;
    int status = runtime_finalize();
    if ((status = cluster_agree(status ? status : settings_load(), 0)) || (status = enter())) {
        char message[MESSAGE_SIZE];
        snprintf(message, sizeof message, "%s", last_error());
        cluster_leave();
        set_error(status, "%s", message);
    }
    return status;
}

int cluster_leave(void)
{
    int status = cluster_agree(runtime_release_dependent(),
                               0); /* by which all ranks' raw traces are complete */

    const int merged = trace_merge();
    status = cluster_agree(status ? status : merged, 0);
    runtime_set_share((struct share)WHOLE_NODE);
    transport = NULL;
    free(answers);
    free(ranks);
    return status;
}
