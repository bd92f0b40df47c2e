/* Agreement among ranks, over MPI's collectives. */
#include "mpi/team.h"

#include "base/error.h"

#include <stdio.h>

wefft_status wm_check_mpi(int code) {
    if (code == MPI_SUCCESS)
        return WEFFT_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    return WF_FAIL(WEFFT_ERROR_DRIVER, "MPI failed: %s", text);
}

wefft_status wm_team_create(MPI_Comm comm, wm_team *team) {
    int started = 0, ended = 0, joins_groups = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended)
        return WF_INVALID("MPI is not running: call MPI_Init first");
    if (comm == MPI_COMM_NULL)
        return WF_INVALID("comm is MPI_COMM_NULL");
    WF_TRY(wm_check_mpi(MPI_Comm_test_inter(comm, &joins_groups)));
    if (joins_groups)
        return WF_INVALID("comm is an intercommunicator");
    WF_TRY(wm_check_mpi(MPI_Comm_size(comm, &team->size)));
    WF_TRY(wm_check_mpi(MPI_Comm_rank(comm, &team->me)));
    return wm_check_mpi(MPI_Comm_dup(comm, &team->comm));
}

void wm_team_destroy(wm_team *team) {
    int ended = 0;
    MPI_Finalized(&ended);
    if (!ended)
        MPI_Comm_free(&team->comm);
}

wefft_status wm_agree_and_vote(const wm_team *team, wefft_status status, bool *wish) {
    int own[2] = {status == WEFFT_OK ? team->size : team->me, !*wish}, least[2];
    WF_TRY(wm_check_mpi(MPI_Allreduce(own, least, 2, MPI_INT, MPI_MIN, team->comm)));
    *wish = !least[1];
    if (least[0] == team->size)
        return status;
    struct {
        wefft_status status;
        char text[4096];
    } failure = {status, ""};
    (void)snprintf(failure.text, sizeof failure.text, "%s", wefft_last_error());
    WF_TRY(wm_check_mpi(MPI_Bcast(&failure, sizeof failure, MPI_BYTE, least[0], team->comm)));
    return WF_FAIL(failure.status, "rank %d: %s", least[0], failure.text);
}

wefft_status wm_agree(const wm_team *team, wefft_status status) {
    return wm_agree_and_vote(team, status, &(bool){false});
}

wefft_status wm_broadcast(const wm_team *team, void *data, size_t bytes) {
    return wm_check_mpi(MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, team->comm));
}

wefft_status wm_gather(const wm_team *team, const void *own, size_t bytes, void *all) {
    return wm_check_mpi(
        MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, team->comm));
}

wefft_status wm_swap(const wm_team *team, const void *given, size_t item_bytes, void *taken) {
    int bytes = (int)item_bytes;
    return wm_check_mpi(MPI_Alltoall(given, bytes, MPI_BYTE, taken, bytes, MPI_BYTE, team->comm));
}
