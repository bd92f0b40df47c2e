/* `wefft-mpi transform`: each rank reads and writes only its own boxes of the two files. */
#include "box_file.h"
#include "device.h"
#include "transform/output_file.h"
#include "transform/request.h"
#include "world.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct job {
    transform_request asked;
    wefft_device *device;
    box_file input;
    fftn_outline outline;
    part in, out;
    wefft_mpi_plan *plan;
} job;

/* Ranks seek, which a pipe cannot, and opening one could wait for ever. */
static bool check_regular(const char *path, message *error) {
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode) ||
           FAIL(error, "%s: not a regular file", path);
}

static bool open_input(job *work, message *error) {
    const char *path = work->asked.input_path;
    box_file *file = &work->input;
    if (!check_regular(path, error) || !check_regular(work->asked.output_path, error))
        return false;
    file->stream = fopen(path, "rb");
    if (file->stream == NULL)
        return FAIL(error, "%s: cannot open: %s", path, strerror(errno));
    message cause;
    if (!npy_read_header(file->stream, &file->header, &file->swapped, &cause))
        return FAIL(error, "%s: %s", path, cause.text);
    file->data_start = ftello(file->stream);
    file->axes = work->outline.axes;
    return fftn_describe(&work->asked.transform, &file->header, &work->outline, error);
}

static bool read_input(job *work, message *error) {
    const wefft_problem *problem = &work->outline.problem;
    uint32_t last_axis = 1U << (problem->rank - 1);
    work->in = part_describe(problem, SIDE_INPUT);
    work->out = part_describe(problem, SIDE_OUTPUT);
    return part_split(&work->in, last_axis, error) && part_split(&work->out, last_axis, error) &&
           part_allocate(work->device, &work->in, error) &&
           part_allocate(work->device, &work->out, error) &&
           (box_file_read(&work->input, &work->in) ||
            FAIL(error, "%s: cannot read: %s", work->asked.input_path, strerror(errno))) &&
           part_upload(work->device, &work->in, error);
}

static bool compute(job *work, message *error) {
    wefft_args args = {WEFFT_ARGS_INIT, .in = work->in.device, .out = work->out.device};
    return library_ok(wefft_mpi_plan_create(work->device, MPI_COMM_WORLD, &work->outline.problem,
                                            &work->in.box, &work->out.box, &work->plan),
                      error) &&
           library_ok(wefft_mpi_execute(work->plan, &args), error) &&
           all_ok(part_download(work->device, &work->out, error), error);
}

/* The file that rank 0 has begun. */
typedef struct draft {
    char path[PATH_MAX];
    int64_t data_start;
} draft;

static bool begin_file(const job *work, FILE **stream, draft *shared) {
    *stream = output_file_open(work->asked.output_path);
    if (*stream == NULL || !npy_write_header(*stream, &work->outline.output) ||
        fflush(*stream) != 0)
        return false;
    snprintf(shared->path, sizeof shared->path, "%s", output_file_temporary_path());
    shared->data_start = ftello(*stream);
    return true;
}

static bool write_own_box(const job *work, const draft *shared) {
    /* A limit on file sizes then makes the write fail, instead of ending the process. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    box_file file = {.stream = fopen(shared->path, "r+b"),
                     .data_start = shared->data_start,
                     .header = work->outline.output,
                     .axes = work->outline.axes};
    if (file.stream == NULL)
        return false;
    bool written = box_file_write(&file, &work->out);
    return fclose(file.stream) == 0 && written;
}

static bool all_wrote(const job *work, bool ok, message *error) {
    return all_ok(
        ok || FAIL(error, "%s: cannot write: %s", work->asked.output_path, strerror(errno)), error);
}

static bool write_output(const job *work, message *error) {
    FILE *stream = NULL;
    draft shared = {"", 0};
    bool ok = all_wrote(work, world_rank() != 0 || begin_file(work, &stream, &shared), error);
    MPI_Bcast(&shared, sizeof shared, MPI_BYTE, 0, MPI_COMM_WORLD);
    ok = ok && all_wrote(work, write_own_box(work, &shared), error);
    bool kept = stream == NULL || output_file_close(stream, ok);
    return ok && all_wrote(work, kept, error);
}

static bool run(int argc, char **argv, message *error) {
    job work = {.device = NULL};
    bool ok = transform_request_parse(argc, argv, &work.asked, error) &&
              world_open_device(work.asked.device, &work.device, error) &&
              all_ok(open_input(&work, error) && read_input(&work, error), error) &&
              compute(&work, error) && write_output(&work, error);
    if (work.input.stream != NULL)
        fclose(work.input.stream);
    wefft_mpi_plan_destroy(work.plan);
    part_free(work.device, &work.in);
    part_free(work.device, &work.out);
    wefft_device_close(work.device);
    return ok;
}

const command mpi_transform_command = {
    .name = "transform",
    .summary = "transform an .npy file as scipy.fft does",
    .help = "usage: mpirun -np N wefft-mpi transform IN.npy OUT.npy [options]\n\n" TRANSFORM_HELP,
    .run = run,
};
