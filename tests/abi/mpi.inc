/* The released interface of libwefft_mpi. test_abi.c says how it may grow. */
FUNCTION(wefft_mpi_split, wefft_status (int, const int64_t *, uint32_t, int, int, wefft_box *))
FUNCTION(wefft_mpi_plan_create, wefft_status (wefft_device *, MPI_Comm, const wefft_problem *, const wefft_box *, const wefft_box *, wefft_mpi_plan **))
FUNCTION(wefft_mpi_execute, wefft_status (wefft_mpi_plan *, const wefft_args *))
FUNCTION(wefft_mpi_pme_plan_create, wefft_status (wefft_device *, MPI_Comm, const wefft_pme_problem *, const wefft_box *, wefft_mpi_plan **))
FUNCTION(wefft_mpi_pme_execute, wefft_status (wefft_mpi_plan *, const wefft_pme_step *, const wefft_args *))
FUNCTION(wefft_mpi_plan_destroy, void (wefft_mpi_plan *))

STRUCT(wefft_mpi_facts, 304)
FIELD(wefft_mpi_facts, exchanges, 0, int)
FIELD(wefft_mpi_facts, messages, 8, int64_t)
FIELD(wefft_mpi_facts, bytes_sent, 16, int64_t)
FIELD(wefft_mpi_facts, largest_box_bytes, 24, int64_t)
FIELD(wefft_mpi_facts, scratch_bytes, 32, int64_t)
FIELD(wefft_mpi_facts, staging_bytes, 40, int64_t)
FIELD(wefft_mpi_facts, spectrum, 48, wefft_box)

FUNCTION(wefft_mpi_plan_facts, const wefft_mpi_facts *(const wefft_mpi_plan *))
