/* A chunk from its first launch to its statuses. */
#include "codelets/cuda/blocked/chunk.cuh"

namespace
{

__global__ void status_kernel(const Notes *notes, members statuses, int64_t *info)
{
    follow_last_kernel();
    const int status = notes[blockIdx.y].status;
    if (statuses.data)
        *own_member<int>(statuses) = status;
    if (status && info)
        *info = 1;
}

void blocked_products(Chunk &c)
{
    const struct batch_run &r = c.run;
    Product p = {r.operand[GIVEN], r.operand[SIDES], r.operand[RESULT], r.alpha, r.beta};
    if (r.alpha.re == 0 && r.alpha.im == 0)
        p.a.cols = 0;
    multiply(c, r.precision, p);
}

void follow_method(Chunk &c)
{
    switch (c.run.method) {
    case BY_CHOLESKY:
        return blocked_cholesky(c);
    case BY_LU:
        return blocked_lu(c);
    case BY_SUBSTITUTION:
        return blocked_substitution(c);
    case BY_QR:
        return blocked_qr(c);
    case EIGENPAIRS:
        return blocked_eigenpairs(c);
    case SINGULAR_TRIPLETS:
        return blocked_singular_triplets(c);
    case PRODUCTS:
        return blocked_products(c);
    case SCHUR_FORMS:
    case EXPONENTIALS:
        c.error = cudaErrorNotSupported; /* the plan gives them to teams */
    }
}

void take_steps(Chunk &c)
{
    c.notes = reinterpret_cast<Notes *>(c.take(INTEGER, sizeof(Notes) / sizeof(int), 1).data);
    if (c.memory)
        c.error = cudaMemsetAsync(c.notes, 0, c.run.count * sizeof(Notes),
                                  static_cast<cudaStream_t>(c.stream));
    (c.run.options & IS_CHECKED ? blocked_checked_solve : follow_method)(c);
}

} // namespace

int64_t blocked_bytes(const struct batch_run *run)
{
    Chunk c = {*run, nullptr, {}, nullptr, 0, nullptr, 0};
    take_steps(c);
    return c.bytes;
}

int launch_blocked(void *stream, struct blocked_gpu gpu, const struct batch_run *run, void *memory,
                   int64_t *info)
{
    Chunk c = {*run, stream, gpu, static_cast<char *>(memory), 0, nullptr, 0};
    take_steps(c);
    c.launch(status_kernel, 1, 1, c.notes, run->operand[STATUSES], info);
    return c.error;
}
