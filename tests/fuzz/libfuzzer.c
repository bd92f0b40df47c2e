/* Puts a harness under libFuzzer, whose first argument must be the corpus's folder. */
#include "fuzz.h"

#include <inttypes.h>
#include <stdio.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *corpus;

/* The first argument may also be one input to try, and then nothing is written. */
static void add_to_corpus(wf_slice seed, bool is_valid) {
    (void)is_valid;
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%016" PRIx64, corpus, wf_checksum(seed));
    FILE *file = fopen(path, "wb");
    if (file)
        PROPERTY(fwrite(seed.data, 1, seed.size, file) == seed.size && fclose(file) == 0);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    PROPERTY(*argc > 1);
    corpus = (*argv)[1];
    fuzz_seeds(add_to_corpus);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)fuzz_input((wf_slice){(const char *)data, size});
    return 0;
}
