#!/bin/sh
# sbatch unequal.sbatch ./distributed 100000 weighted
# sbatch unequal.sbatch tegula solve A.npy --grid weighted
# Unequal nodes: two with a GPU and six without, one rank on each. Put in your partitions' names.
#SBATCH --time=30
#SBATCH --partition=gpu --nodes=2 --ntasks-per-node=1 --exclusive --gpus-per-node=1
#SBATCH hetjob
#SBATCH --partition=cpu --nodes=6 --ntasks-per-node=1 --exclusive

srun --mpi=pmix --het-group=0,1 --cpu-bind=none "$@"
