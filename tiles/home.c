#include "tiles/home.h"

#include "scheduler/runtime.h"

static int refuse_gpu(int ordinal)
{
    return set_error(
        TEGULA_ERROR_DEVICE,
        "a matrix lies in the memory of GPU %d, which is not in use (see `tegula info`)", ordinal);
}

int home_synchronize(const struct storage *storage)
{
    for (int ordinal = 0; ordinal <= MAX_GPUS; ordinal++) {
        if (!(storage->gpus >> ordinal & 1))
            continue;
        if (ordinal == MAX_GPUS)
            return refuse_gpu(ordinal);
        const char *problem = gpu_synchronize(ordinal);
        if (problem)
            return set_error(TEGULA_ERROR_DEVICE,
                             "a matrix lies on GPU %d, which cannot be used: %s", ordinal, problem);
    }
    return 0;
}

int home_check_gpus(const struct storage *storage)
{
    for (int ordinal = 0; ordinal < MAX_GPUS && storage->needs_its_gpu; ordinal++)
        if (storage->gpus >> ordinal & 1 && hardware_gpu_index(runtime_hardware(), ordinal) < 0)
            return refuse_gpu(ordinal);
    return 0;
}

/* The tiles that a view touches, as a range that can be indexed. */
struct tile_range {
    const struct storage *storage;
    int64_t i, j, mt, count;
};

static struct tile_range tiles_of(struct view a)
{
    if (a.rows == 0 || a.cols == 0)
        return (struct tile_range){0};
    a = a.transposed ? transpose(a) : a;
    const struct tiling t = a.storage->layout.tiling;
    const int64_t i = a.row / t.mb, j = a.col / t.nb;
    const int64_t mt = divide_up(a.row + a.rows, t.mb) - i,
                  nt = divide_up(a.col + a.cols, t.nb) - j;
    return (struct tile_range){a.storage, i, j, mt, mt * nt};
}

static struct datum *tile_at(struct tile_range r, int64_t index)
{
    return storage_tile(r.storage, r.i + index % r.mt, r.j + index / r.mt);
}

bool home_is_lent(struct view a)
{
    const struct tile_range r = tiles_of(a);
    for (int64_t t = 0; t < r.count; t++)
        if (tile_at(r, t)->handle)
            return true;
    return false;
}

void home_send(struct view a)
{
    const struct tile_range r = tiles_of(a);
    for (int64_t t = 0; t < r.count; t++)
        datum_send_home(tile_at(r, t));
}

int home_return(struct view a, enum handover how)
{
    if (!home_is_lent(a))
        return 0;
    const int status = runtime_enter();
    if (status)
        return status;
    if (how != FORGET)
        home_send(a);
    const struct tile_range r = tiles_of(a);
    for (int64_t t = 0; t < r.count; t++) {
        if (how == SHARE)
            datum_wait_home(tile_at(r, t));
        else
            datum_unregister(tile_at(r, t), how == TAKE_BACK);
    }
    runtime_leave();
    return 0;
}
