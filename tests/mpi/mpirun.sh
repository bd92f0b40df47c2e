#!/bin/sh
# usage: mpirun.sh RANKS PROGRAM ARGUMENT...
# Starts ranks on this host alone, over shared memory, however few cores it has. The settings are
# Open MPI's, and other libraries ignore them.
ranks=${1:?usage: mpirun.sh RANKS PROGRAM ARGUMENT...}
shift
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_plm=isolated
# Many containers forbid reading another process's memory.
export OMPI_MCA_btl_vader_single_copy_mechanism="${OMPI_MCA_btl_vader_single_copy_mechanism:-none}"
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1
# A failing run would otherwise end with seconds of waiting.
export OMPI_MCA_odls_base_sigkill_timeout=0
if ! command -v mpirun > /dev/null; then
    echo "skipped: mpirun is not installed"
    exit 77
fi
exec mpirun -np "$ranks" "$@"
