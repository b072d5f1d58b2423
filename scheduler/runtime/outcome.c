#include "scheduler/runtime/outcome.h"

#include <stdlib.h>
#include <string.h>

struct outcome *outcome_create(bool forgiving, struct branch within, struct outcome *outer,
                               int ranks)
{
    struct outcome *outcome = malloc(sizeof *outcome + (size_t)ranks);
    if (!outcome)
        return NULL;
    *outcome = (struct outcome){.references = 1,
                                .forgiving = forgiving,
                                .within = {outcome_retain(within.outcome), within.if_failed},
                                .outer = forgiving ? NULL : outcome_retain(outer),
                                .ranks = ranks};
    memset(outcome->reporters, 0, (size_t)ranks);
    return outcome;
}

struct outcome *outcome_retain(struct outcome *outcome)
{
    if (outcome)
        outcome->references++;
    return outcome;
}

void outcome_release(struct outcome *outcome)
{
    if (!outcome || --outcome->references > 0)
        return;
    outcome_release(outcome->within.outcome);
    outcome_release(outcome->outer);
    free(outcome);
}

void outcome_expect(struct outcome *outcome, int rank)
{
    for (; outcome && rank < outcome->ranks; outcome = outcome->outer)
        outcome->reporters[rank] = true;
}

bool outcome_report(struct outcome *outcome)
{
    if (!outcome)
        return false;
    outcome->failed = true;
    return outcome->forgiving || outcome_report(outcome->outer);
}

bool branch_is_taken(struct branch branch)
{
    for (; branch.outcome; branch = branch.outcome->within)
        if (branch.outcome->failed != branch.if_failed)
            return false;
    return true;
}
