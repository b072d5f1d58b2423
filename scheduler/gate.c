#include "scheduler/gate.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/outcome.h"

#include <starpu.h>
#include <stdatomic.h>
#include <string.h>

struct gate {
    struct starpu_task *barrier; /* empty; after all tasks that report, before all that branch */
    bool forgiving, submitted, passed;
    atomic_bool failed;
    struct branch outer_branch;
    struct gate *outer_collector;

    /* In a distributed call a rank's own tasks report to a gate within, which knows the ranks that
     * have any. */
    struct gate *own;
    bool *reporters;
};

/* StarPU releases a task twice if it is made to follow one that is just finishing. So the barrier
 * says when it begins to finish, and gets no followers from then on. */
static pthread_mutex_t passing = PTHREAD_MUTEX_INITIALIZER;

static void mark_passed(void *gate)
{
    pthread_mutex_lock(&passing);
    ((struct gate *)gate)->passed = true;
    pthread_mutex_unlock(&passing);
}

static struct gate *open_one(tegula_sequence *seq, bool forgiving)
{
    struct gate *gate = sequence_allocate(seq, sizeof *gate);
    if (!gate)
        return NULL;
    *gate = (struct gate){
        .forgiving = forgiving, .outer_branch = seq->branch, .outer_collector = seq->collector};
    if (!seq->direct) {
        gate->barrier = starpu_task_create();
        gate->barrier->name = "gate";
        gate->barrier->destroy = 0;
        gate->barrier->epilogue_callback_func = mark_passed;
        gate->barrier->epilogue_callback_arg = gate;
        gate->barrier->callback_func = sequence_callback;
        gate->barrier->callback_arg = seq;
        gate_order(gate->barrier, seq->branch, NULL);
    }
    return seq->collector = gate;
}

struct gate *gate_open(tegula_sequence *seq, bool forgiving)
{
    struct gate *gate = open_one(seq, forgiving || seq->distributed);
    if (gate && seq->distributed && (gate->own = open_one(seq, forgiving))) {
        const size_t ranks = (size_t)cluster()->size;
        if ((gate->own->reporters = sequence_allocate(seq, ranks)))
            memset(gate->own->reporters, 0, ranks);
    }
    return gate;
}

void gate_expect(struct gate *gate, int rank)
{
    if (gate && gate->reporters)
        gate->reporters[rank] = true;
}

void gate_branch(tegula_sequence *seq, struct gate *gate, bool if_failed)
{
    if (!gate)
        return;
    if (gate->own && !gate->submitted) {
        gate_branch(seq, gate->own, true);
        struct datum *flag = outcome_raise(seq, gate->own->reporters);
        gate_close(seq, gate->own);
        outcome_report(seq, flag);
    }
    if (gate->barrier && !gate->submitted) {
        sequence_task_added(seq);
        gate->submitted = starpu_task_submit(gate->barrier) == 0;
    }
    seq->collector = gate->outer_collector;
    seq->branch = (struct branch){gate, if_failed};
}

void gate_close(tegula_sequence *seq, struct gate *gate)
{
    if (!gate)
        return;
    if (gate->barrier)
        starpu_task_set_destroy(gate->barrier);
    seq->branch = gate->outer_branch;
}

void gate_order(struct starpu_task *task, struct branch branch, struct gate *collector)
{
    if (branch.gate) {
        pthread_mutex_lock(&passing);
        if (!branch.gate->passed)
            starpu_task_declare_deps_array(task, 1, &branch.gate->barrier);
        pthread_mutex_unlock(&passing);
    }
    if (collector)
        starpu_task_declare_deps_array(collector->barrier, 1, &task);
}

bool branch_is_taken(struct branch branch)
{
    for (; branch.gate; branch = branch.gate->outer_branch)
        if (branch.gate->failed != branch.failed)
            return false;
    return true;
}

bool gate_collect(struct gate *gate)
{
    if (gate)
        gate->failed = true;
    return gate && gate->forgiving;
}
