/* `wefft-mpi verify`: named and random problems, over random boxes. */
#include "check.h"
#include "options.h"
#include "world.h"

typedef struct request {
    const char *device;
    int64_t random, seed, most_elements;
    operands words;
} request;

static bool parse_request(int argc, char **argv, request *asked, message *error) {
    *asked = (request){.device = "auto", .seed = 1, .most_elements = 20000};
    const option table[] = {
        {"--random", .integer = &asked->random, .min = 1, .max = INT32_MAX},
        {"--seed", .integer = &asked->seed, .min = 0, .max = INT32_MAX},
        {"--max-elements", .integer = &asked->most_elements, .min = 1, .max = INT32_MAX},
        {"--device", .text = &asked->device},
        {.name = NULL},
    };
    if (!options_parse(argc, argv, table, &asked->words, error))
        return false;
    if (asked->words.count == 0 && asked->random == 0)
        asked->random = 20;
    return true;
}

static bool verify(wefft_device *device, const request *asked, message *error) {
    int64_t named = asked->words.count, count = named + asked->random;
    double worst = 0;
    for (int64_t i = 0; i < count; i++) {
        long long seed = asked->seed + (i < named ? i : i - named);
        test_case next;
        if (i >= named)
            random_case((uint64_t)seed, asked->most_elements, &next);
        else if (!named_case(asked->words.words[i], (uint64_t)seed, &next, error))
            return false;
        message cause;
        if (!check_case(device, &next, &worst, &cause))
            return FAIL(error, "%s, --seed %lld: %s", next.text, seed, cause.text);
    }
    world_print("%lld passed on %d ranks of %s; the worst error was %.2f of its bound\n",
                (long long)count, world_size(), wefft_device_description(device), worst);
    return true;
}

static bool run(int argc, char **argv, message *error) {
    request asked;
    wefft_device *device = NULL;
    bool ok = parse_request(argc, argv, &asked, error) &&
              world_open_device(asked.device, &device, error) && verify(device, &asked, error);
    wefft_device_close(device);
    return ok;
}

const command mpi_verify_command = {
    .name = "verify",
    .summary = "check distributed transforms against those of one process",
    .help = "usage: mpirun -np N wefft-mpi verify [PROBLEM...] [options]\n"
            "\n"
            "Runs each problem over random boxes and strides. Every rank also holds the whole\n"
            "array, for the reference. A PROBLEM may be pme:f32:AxBxC.\n"
            "\n"
            "  --random N        N random problems, with ops, round trips and PME (default: 20)\n"
            "  --seed S          that of the first problem; each next one adds 1 (default: 1)\n"
            "  --max-elements N  of a random problem (default: 20000)\n"
            "  --device D        auto (the default), cpu, cuda, hip or opencl, with optional :N\n",
    .run = run,
};
