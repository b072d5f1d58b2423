#include "scheduler/machine/cards.h"

static const struct fit hopper = {
    .share_of_peak = 0.7,
    .overhead = 15e-6,
    .step_latency = 0.3e-6,
    .link = 25e9,
    .nvlink = 300e9,
    .longest_work = 0.15,
    .longest_copy = 0.01,
    .square = {{{0, 512}, {3072, 1024}, {12288, 2048}}},
    .large = {{{0, 1024}, {3072, 2048}, {12288, 4096}, {24576, 8192}}},
    .tall_lu = {{{0, 512}, {3072, 1024}}},
    .tall_qr = {{{0, 512}, {3072, 1024}, {24576, 2048}}},
    .very_tall = {{{0, 512}, {12288, 1024}}},
    .deep_order = 24576,
    .streamed_cholesky = {{{0, 512}, {1537, 1024}}},
    .streamed_tall = {{{0, 256}, {1025, 512}, {12289, 1024}}},
    .cholesky_in_one_tile = {10240, 7168, 8192, 8192},
    .emulated_cholesky = 2048,
    .streamed_spectral = 2048,
    .blocked_product = 24,
    .blocked_spectrum = {65, 48},
    .blocked_system = 33,
    .blocked_share = 0.2,
    .without_company = 384,
    .lone_product = 4000,
    .lone_cholesky = {10240, 10240, 8192, 8192},
    .qr_at_once = 1536,
    .joined_update = 8192,
    .inverse_by_solving = 12288,
    .column = {{{0, 4096}, {6145, 2048}}},
    .deferred = {{{0, 256}, {6145, 512}}},
    .reflectors = {{{0, 512}, {6145, 1024}}},
    .leaf = {{{0, 128}, {6145, 256}}},
    .one_stage = {3072, 2560, 3072, 2048},
    .pivoted_panel = {{{0, 128}, {12288, 256}}},
    .deflation_window = {{{{0, 64}, {1500, 96}, {5000, 144}}}, {{{0, 48}, {1500, 72}, {5000, 96}}}},
    .long_block = 400,
    .sweep_ahead = 0.4,
    .emulation = {{0.95, 1.5e-4, 1.4e-6, 0.05}, {0.77, 3e-4, 1.3e-6, 0.16}},
    .guard_wait = 1.5e-3,
    .filling_tile = 1400000,
    .emulation_gain = 1.3,
    .split = {20e-6, 2.1e6, 256, 3},
    .split_cholesky = {{{0, 1024}, {20480, 2048}}},
    .split_qr = {{{0, 256}, {1025, 512}, {6145, 1024}}},
    .leads = {{"potrf", {4096, 16384, 4096, 24576}, 512},
              {"getrf", {1000, 1000, 8192, 8192}, 256},
              {"geqrf", {100, 100, 4096, 2000}, 1},
              {"gels", {4096, 1000, 8192, 8192}, 0},
              {"heevd", {100, 100, 8192, 4096}, 1},
              {"gesdd", {100, 100, 500, 500}, 1},
              {"geev", {128, 128, 128, 128}, 1},
              {"expm", {1024, 1024, 1024, 1024}, 1}},
    .substitution_latency = 0.1e-6,
};

/* Each holds from its capability on. Only Hopper has been measured, so the others borrow its fit.
 */
static const struct architecture {
    int capability;
    int integer_operations; /* of the tensor cores on 8 bits, per multiprocessor and cycle */
    bool fuses; /* it has our own products; elsewhere integer sums pass through memory */
    const struct fit *fit;
} architectures[] = {
    {0, 0, false, &hopper},      {75, 2048, false, &hopper}, {80, 4096, false, &hopper},
    {81, 2048, false, &hopper},  {90, 8192, true, &hopper},  {100, 16384, false, &hopper},
    {103, 0, false, &hopper}, /* which has given most of them up */
    {104, 2048, false, &hopper},
};

static const struct architecture *architecture_of(int capability)
{
    int k = COUNT_OF(architectures) - 1;
    while (architectures[k].capability > capability)
        k--;
    return &architectures[k];
}

int64_t climb(const struct ladder *ladder, int64_t order)
{
    int k = COUNT_OF(ladder->rungs) - 1;
    while (k > 0 && (ladder->rungs[k].size == 0 || ladder->rungs[k].order > order))
        k--;
    return ladder->rungs[k].size;
}

const struct fit *fit_for(const struct device_model *gpu)
{
    return architecture_of(gpu->capability)->fit;
}

const struct fit *fit_of(const struct machine *machine)
{
    FOR_GPUS(d, machine)
        return fit_for(&machine->device[d]);
    return architectures->fit;
}

struct device_model gpu_model(struct data_sheet sheet)
{
    const struct architecture *a = architecture_of(sheet.capability);
    const double cycles = sheet.multiprocessors * sheet.clock, share = a->fit->share_of_peak,
                 single = share * 2 * 128 * cycles, slowdown = sheet.double_slowdown,
                 bandwidth = share * 2 * sheet.bus_bits / 8 * sheet.memory_clock;
    const bool has_double_tensor_cores = slowdown <= 2 && sheet.capability >= 80;
    return (struct device_model){
        .workers = 1,
        .rate = {has_double_tensor_cores ? single : single / slowdown, single},
        .integer_rate = (a->fuses ? share : 0.5) * a->integer_operations * cycles,
        .residue_time = a->fuses ? 0.35 / cycles : 8 / bandwidth + 8 * slowdown / single,
        .split_rate = a->fuses ? share * a->integer_operations * cycles / (2 * 3) : 0,
        .sweeps_in_double = has_double_tensor_cores && sheet.capability >= 90,
        .bandwidth = bandwidth,
        .link = a->fit->link,
        .overhead = a->fit->overhead,
        .step_latency = a->fit->step_latency,
        .capability = sheet.capability,
        .capacity = sheet.memory,
        .limit = sheet.memory,
    };
}
