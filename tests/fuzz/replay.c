/* Runs a harness with no fuzzer: on each seed, on its prefixes, and with each byte changed. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

static int inputs, accepted, wrong_verdicts;

static bool try_input(wf_slice input) {
    char *copy = copy_of(input);
    bool is_accepted = fuzz_input((wf_slice){copy, input.size});
    free(copy);
    inputs++;
    accepted += is_accepted;
    return is_accepted;
}

static void replay(wf_slice seed, bool is_valid) {
    static const unsigned char flips[] = {0x01, 0x08, 0x80};
    if (try_input(seed) != is_valid) {
        printf("wrongly %s: %.*s\n", is_valid ? "refused" : "accepted", (int)seed.size, seed.data);
        wrong_verdicts++;
    }
    char *changed = copy_of(seed);
    for (size_t at = 0; at < seed.size; at++) {
        (void)try_input((wf_slice){seed.data, at});
        for (int i = 0; i < COUNT_OF(flips); i++) {
            changed[at] = (char)(seed.data[at] ^ flips[i]);
            (void)try_input((wf_slice){changed, seed.size});
        }
        changed[at] = seed.data[at];
    }
    free(changed);
}

int main(void) {
    fuzz_seeds(replay);
    printf("%d inputs, of which %d were accepted\n", inputs, accepted);
    return wrong_verdicts == 0 && accepted > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
