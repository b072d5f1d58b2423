#include "scheduler/graph/sequence.h"

#include "scheduler/base/fault.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/data/gpu_transfer.h"
#include "scheduler/runtime/runtime.h"

#include <stdlib.h>

struct lent_array {
    struct bytes bytes;
    int call;
    bool written;
};

void sequence_init(tegula_sequence *seq)
{
    group_init(&seq->group);
    seq->calls = 0;
    seq->abandoned = false;
    seq->epoch = 0;
    seq->arrays = NULL;
    seq->array_count = 0;
}

void sequence_clean(tegula_sequence *seq)
{
    free(seq->arrays);
    group_clean(&seq->group);
}

int sequence_begin_call(tegula_sequence *seq)
{
    if (seq->calls == 0)
        seq->fault_mark = fault_mark();
    return ++seq->calls;
}

void sequence_lend(tegula_sequence *seq, struct bytes array, bool written)
{
    seq->arrays = seq->arrays ? seq->arrays : calloc(RELEASE_WINDOW, sizeof *seq->arrays);
    bool waits = !seq->arrays || seq->array_count == RELEASE_WINDOW;
    for (const struct lent_array *a = seq->arrays; !waits && a < seq->arrays + seq->array_count;
         a++)
        waits = a->call < seq->calls && (written || a->written) && bytes_meet(a->bytes, array);
    if (waits && runtime_is_reachable())
        group_wait(&seq->group);
    int kept = 0;
    for (int k = 0; k < seq->array_count && seq->arrays; k++)
        if (!waits || seq->arrays[k].call == seq->calls)
            seq->arrays[kept++] = seq->arrays[k];
    if (seq->arrays)
        seq->arrays[kept++] = (struct lent_array){array, seq->calls, written};
    seq->array_count = kept;
}

int sequence_wait(tegula_sequence *seq)
{
    struct group *group = &seq->group;
    if (!runtime_is_reachable() && group->pending > 0)
        return runtime_enter(); /* says why it cannot */
    group_wait(group);
    if (fault_lasting() && runtime_is_reachable())
        gpu_transfers_abandon();
    if (seq->calls > 0 && fault_check(seq->fault_mark))
        group_fail(group, 0, TEGULA_ERROR_DEVICE, last_error(), 0);
    if (seq->epoch && seq->epoch == cluster_epoch() && runtime_is_reachable())
        cluster_settle(group);
    seq->epoch = 0;
    seq->calls = seq->array_count = 0;
    if (!group->status)
        return 0;
    seq->abandoned = true;
    group->failed_call = -1; /* earlier than all calls to come */
    return group_failure(group);
}
