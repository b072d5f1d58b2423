#include "scheduler/machine/gpu.h"

#include "scheduler/machine/cuda/complaint.h"

#include <stdio.h>

/* StarPU aborts if it cannot create its streams. With this much, cores can at least reach the
 * caller's arrays there. */
static const int64_t LEAST_FREE_MEMORY = 64 * MEBIBYTE;

int gpu_count(const char **why_none)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    *why_none = complaint(error);
    if (error == cudaErrorInsufficientDriver)
        *why_none = "there is no NVIDIA driver, or it is older than this build's CUDA";
    return error == cudaSuccess ? count : 0;
}

uint64_t gpu_fingerprint(void)
{
    const char *why_none = NULL;
    struct cudaDeviceProp properties;
    uint64_t hash = 0;
    for (int ordinal = gpu_count(&why_none) - 1; ordinal >= 0; ordinal--)
        if (!complaint(cudaGetDeviceProperties(&properties, ordinal)))
            hash = hashed(hash, &properties.uuid, sizeof properties.uuid);
    return hash;
}

static double attribute(enum cudaDeviceAttr which, int ordinal)
{
    int value = 0;
    complaint(cudaDeviceGetAttribute(&value, which, ordinal));
    return value > 0 ? value : 1;
}

/* Placement needs rates only to within a small factor, which the data sheet gives for free. */
static struct device_model model_of(int ordinal)
{
    const double lanes = 128 * attribute(cudaDevAttrMultiProcessorCount, ordinal);
    const double single = 0.7 * 2 * lanes * 1e3 * attribute(cudaDevAttrClockRate, ordinal);
    const double ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal);
    const bool double_tensor_cores =
        ratio <= 2 && attribute(cudaDevAttrComputeCapabilityMajor, ordinal) >= 8;
    const double bus_bytes = attribute(cudaDevAttrGlobalMemoryBusWidth, ordinal) / 8;
    return (struct device_model){
        .workers = 1,
        .rate = {double_tensor_cores ? single : single / ratio, single},
        .bandwidth = 0.7 * 2 * bus_bytes * 1e3 * attribute(cudaDevAttrMemoryClockRate, ordinal),
        .link = 25e9,
        .overhead = 15e-6,
        .step_latency = 0.3e-6,
    };
}

static const char *try_device(int ordinal)
{
    size_t free_bytes = 0, total = 0;
    const char *problem = complaint(cudaSetDevice(ordinal));
    if (!problem)
        problem = complaint(cudaMemGetInfo(&free_bytes, &total));
    if (!problem && (int64_t)free_bytes < LEAST_FREE_MEMORY)
        problem = "its memory is full";
    return problem;
}

const char *gpu_probe(int ordinal, struct gpu *gpu)
{
    struct cudaDeviceProp properties;
    *gpu = (struct gpu){.ordinal = ordinal, .name = "unknown"};
    const char *problem = complaint(cudaGetDeviceProperties(&properties, ordinal));
    if (problem)
        return problem;
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->memory = (int64_t)properties.totalGlobalMem;
    gpu->model = model_of(ordinal);
    gpu->model.capacity = gpu->memory;
    if (10 * properties.major + properties.minor < CUDA_OLDEST_ARCHITECTURE)
        return "it is older than the architectures that this build supports";
    if (!properties.memoryPoolsSupported)
        return "its driver has no stream-ordered allocator";
    const int current = gpu_current();
    problem = try_device(ordinal);
    gpu_select(current);
    return problem;
}

int gpu_current(void)
{
    int ordinal = 0;
    complaint(cudaGetDevice(&ordinal));
    return ordinal;
}

void gpu_select(int ordinal)
{
    if (ordinal != gpu_current())
        complaint(cudaSetDevice(ordinal));
}

const char *gpu_synchronize(int ordinal)
{
    const int current = gpu_current();
    gpu_select(ordinal);
    const char *problem = complaint(cudaDeviceSynchronize());
    gpu_select(current);
    return problem;
}
