/* The `wefft-mpi` program: every rank runs the command, and rank 0 speaks. */
#include "world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&mpi_transform_command, &mpi_verify_command,
                                          &mpi_bench_command, &mpi_model_command, NULL};

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_help(void) {
    world_print("usage: mpirun -np N wefft-mpi COMMAND [arguments]\n"
                "       wefft-mpi COMMAND --help\n\n");
    for (const command *const *entry = commands; *entry != NULL; entry++)
        world_print("  %-11s %s\n", (*entry)->name, (*entry)->summary);
    world_print("\n`wefft --help` says how to spell a PROBLEM.\n");
}

static bool run_command(const command *chosen, int argc, char **argv, message *error) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (asks_for_help(argv[i])) {
            world_print("%s", chosen->help);
            return true;
        }
    }
    return chosen->run(argc, argv, error);
}

static bool dispatch(int argc, char **argv, message *error) {
    if (argc < 2)
        return FAIL(error, "expected a command; --help lists them");
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_help();
        return true;
    }
    if (strcmp(argv[1], "--version") == 0) {
        world_print("wefft-mpi %s\n", wefft_version());
        return true;
    }
    for (const command *const *entry = commands; *entry != NULL; entry++)
        if (strcmp(argv[1], (*entry)->name) == 0)
            return run_command(*entry, argc - 1, argv + 1, error);
    return FAIL(error, "unknown command '%s'; --help lists them", argv[1]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    message error = {""};
    bool ok = dispatch(argc, argv, &error);
    ok = all_ok(ok && (!ferror(stdout) || FAIL(&error, "cannot write the output")), &error);
    if (!ok && world_rank() == 0)
        fprintf(stderr, "wefft-mpi: %s\n", error.text);
    MPI_Finalize();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
