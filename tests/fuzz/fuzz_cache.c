/* Reads any bytes as a cache entry. The first byte chooses the layer, since a fuzzer would never
 * find its way past the checksum to the readers behind it. */
#include "api/packed_plan.h"
#include "fuzz.h"
#include "gpu/drivers/code_object.h"
#include "gpu/drivers/nvidia.h"
#include "runtime/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_AS_IS, FILE_WITH_CHECKSUM_MENDED, PACKED_PLAN, CODE_OBJECT, LAYERS };

static void visit_layer(seed_visitor *visit, char layer, wf_slice bytes, bool is_valid) {
    char seed[2048] = {layer};
    PROPERTY(bytes.size < sizeof seed);
    memcpy(seed + 1, bytes.data, bytes.size);
    visit((wf_slice){seed, bytes.size + 1}, is_valid);
}

/* ---- Files ---- */

enum { CHECKSUM_START = 8, CHECKSUM_END = 16 };
static const wf_slice KEY = {"key", 3};
static const char COMPILER[] = "12.0";

static char folder[] = "/tmp/wefft-fuzz-XXXXXX", entry_path[64];

static void remove_folder(void) {
    (void)unlink(entry_path);
    (void)rmdir(folder);
}

static wf_disk *open_disk(void) {
    static wf_disk disk;
    if (disk.mode == WF_DISK_OFF) {
        PROPERTY(mkdtemp(folder) && atexit(remove_folder) == 0);
        snprintf(entry_path, sizeof entry_path, "%s/%016" PRIx64 ".wefft", folder,
                 wf_checksum(KEY));
        wf_disk_from_setting(folder, &disk);
    }
    return &disk;
}

/* Valid until the next call. */
static wf_slice file_for(wf_slice contents) {
    static char bytes[1 << 16];
    PROPERTY(wf_disk_write(open_disk(), KEY, COMPILER, contents) == WEFFT_OK);
    int file = open(entry_path, O_RDONLY);
    ssize_t size = read(file, bytes, sizeof bytes);
    PROPERTY(size > 0 && close(file) == 0);
    return (wf_slice){bytes, (size_t)size};
}

static bool read_file(wf_slice whole) {
    const wf_disk *disk = open_disk();
    int file = open(entry_path, O_WRONLY | O_CREAT, 0600);
    PROPERTY(write(file, whole.data, whole.size) == (ssize_t)whole.size);
    PROPERTY(ftruncate(file, (off_t)whole.size) == 0 && close(file) == 0);
    wf_bytes contents;
    (void)take_largest_allocation();
    bool hit = wf_disk_read(disk, KEY, COMPILER, &contents);
    PROPERTY(take_largest_allocation() <= whole.size);
    /* Only what the writer would have written is a hit. */
    wf_slice rewritten = hit ? file_for(wf_slice_of(&contents)) : whole;
    PROPERTY(wf_same_slice(rewritten, whole));
    PROPERTY(hit == (contents.data != NULL));
    free(contents.data);
    return hit;
}

static bool mend_and_read_file(wf_slice whole) {
    if (whole.size < CHECKSUM_END)
        return false;
    char *mended = copy_of(whole);
    uint64_t sum = wf_checksum((wf_slice){mended + CHECKSUM_END, whole.size - CHECKSUM_END});
    memcpy(mended + CHECKSUM_START, &sum, sizeof sum);
    bool hit = read_file((wf_slice){mended, whole.size});
    free(mended);
    return hit;
}

/* ---- Plans ---- */

static const wf_pass_list OUTLINE = {.slot_count = 6, .parameter_count = 2, .sum_count = 1};

static wf_limits card_limits(void) {
    wf_limits limits;
    PROPERTY(wf_nvidia_limits(90, &limits));
    return limits;
}

static wf_bytes pack(const wf_unpacked_plan *from) {
    static wefft_plan plan;
    plan.passes.pass_count = from->pass_count;
    plan.recalled.pass_text = (char *)from->pass_text;
    plan.recalled.traffic = from->traffic;
    return wf_pack_plan(&plan, &from->choice, &from->launches);
}

/* What the drivers rely on when they bind a launch's arguments and start it. */
static void check_launch(const wf_launch *launch, const wf_unpacked_plan *plan) {
    PROPERTY(launch->slot_count >= 0 && launch->slot_count <= OUTLINE.slot_count);
    PROPERTY(launch->parameter_count >= 0 && launch->parameter_count <= OUTLINE.parameter_count);
    PROPERTY(launch->first_pass >= 0 &&
             launch->first_pass + launch->pass_count <= plan->pass_count);
    PROPERTY(launch->threads > 0 && launch->cluster > 0 && launch->local_bytes >= 0);
    PROPERTY(launch->cleared_bytes <= plan->launches.scratch_bytes[WF_SCRATCH_B]);
    PROPERTY((launch->tables != NULL) == (launch->table_bytes > 0));
}

static bool read_plan(wf_slice packed) {
    wf_limits card = card_limits();
    wf_unpacked_plan plan;
    (void)take_largest_allocation();
    bool is_read = wf_unpack_plan(packed, &card, &OUTLINE, &plan);
    PROPERTY(take_largest_allocation() <= 2 * packed.size + sizeof(wf_launch));
    PROPERTY(!is_read || plan.choice.limits.tile_bytes <= card.tile_bytes);
    if (is_read && plan.has_launches) {
        PROPERTY(plan.launches.sum_launches <= plan.launches.count);
        for (int i = 0; i < plan.launches.count; i++)
            check_launch(&plan.launches.launches[i], &plan);
        wf_bytes repacked = pack(&plan);
        PROPERTY(wf_same_slice(wf_slice_of(&repacked), packed));
        free(repacked.data);
    }
    free(plan.launches.launches);
    return is_read;
}

static void seed_plan(seed_visitor *visit) {
    wf_launch launches[] = {
        {"first", "source", .pass_count = 2, .slot_count = 6, .parameter_count = 2, .blocks = 9,
         .threads = 64, .cluster = 2, .tables = "tables", .table_bytes = 6, .cleared_bytes = 4},
        {"sums", "more source", .first_pass = 2, .sums = {0, 1}, .threads = 32, .cluster = 1},
    };
    wf_bytes packed = pack(&(wf_unpacked_plan){
        .choice.limits = card_limits(),
        .pass_count = 2,
        .pass_text = "passes",
        .launches = {2, 1, launches, .scratch_bytes[WF_SCRATCH_B] = 256, .partial_bytes = 8}});
    visit_layer(visit, PACKED_PLAN, wf_slice_of(&packed), true);
    /* The last source ends just before the size of the empty tables. */
    packed.data[packed.size - sizeof(int64_t) - sizeof "source"] = '\0';
    visit_layer(visit, PACKED_PLAN, wf_slice_of(&packed), false);
    free(packed.data);
}

/* ---- Code objects ---- */

static bool read_code_object(wf_slice image) {
    wf_kernel_needs needs;
    (void)take_largest_allocation();
    bool is_read = wf_inspect_code_object(image, &needs);
    PROPERTY(take_largest_allocation() == 0);
    PROPERTY(is_read == (needs.registers > 0));
    PROPERTY(needs.registers >= 0 && needs.stack_bytes >= 0 && needs.fixed_local_bytes >= 0);
    return is_read;
}

/* An ELF file with one section besides that of the names. */
static void seed_code_object(seed_visitor *visit, const char *section, wf_slice contents) {
    enum { NAME = 64, TABLE = 80, STRIDE = 40, START = 24, SIZE = 32, CONTENTS = 160 };
    unsigned char image[256] = {0x7f, 'E', 'L', 'F', 2, 1, [40] = TABLE, [58] = STRIDE, [60] = 2};
    image[TABLE + START] = NAME;
    image[TABLE + SIZE] = TABLE - NAME;
    image[TABLE + STRIDE] = 1;
    image[TABLE + STRIDE + START] = CONTENTS;
    image[TABLE + STRIDE + SIZE] = (unsigned char)contents.size;
    memcpy(image + NAME + 1, section, strlen(section) + 1);
    memcpy(image + CONTENTS, contents.data, contents.size);
    visit_layer(visit, CODE_OBJECT, (wf_slice){(const char *)image, CONTENTS + contents.size},
                true);
    /* A table that starts outside the file, and whose later offsets wrap around into it. */
    memset(image + 40, 0xFF, sizeof(uint64_t));
    image[40] = (unsigned char)-STRIDE;
    image[60] = image[61] = 0xFF;
    image[62] = 1 + TABLE / STRIDE;
    visit_layer(visit, CODE_OBJECT, (wf_slice){(const char *)image, CONTENTS + contents.size},
                false);
}

/* ---- All layers ---- */

bool fuzz_input(wf_slice input) {
    static bool (*const readers[LAYERS])(wf_slice) = {read_file, mend_and_read_file, read_plan,
                                                      read_code_object};
    return input.size > 0 && readers[(unsigned char)input.data[0] % LAYERS](
                                 (wf_slice){input.data + 1, input.size - 1});
}

void fuzz_seeds(seed_visitor *visit) {
    static const char nvidia[] = "\4\x2f\10\0\1\0\0\0\x20\0\0\0\4\x11\10\0\1\0\0\0\x10\0\0\0";
    static const char amd[] = "\xab.vgpr_count\x28\xbb.private_segment_fixed_size\xcd\1\0";
    for (int layer = FILE_AS_IS; layer <= FILE_WITH_CHECKSUM_MENDED; layer++)
        visit_layer(visit, (char)layer, file_for((wf_slice){"contents", 8}), true);
    seed_plan(visit);
    seed_code_object(visit, ".nv.info", (wf_slice){nvidia, sizeof nvidia - 1});
    seed_code_object(visit, ".note", (wf_slice){amd, sizeof amd - 1});
}
