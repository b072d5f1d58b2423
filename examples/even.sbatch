#!/bin/sh
# sbatch even.sbatch PROGRAM [ARGUMENT...]
# Equal nodes: one rank on each, which uses all its cores and GPUs.
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=30

mpirun --bind-to none "$@"
