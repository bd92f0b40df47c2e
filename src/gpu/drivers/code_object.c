/* Finds ELF sections, and reads NVIDIA's attributes and AMD's metadata in them. The image may be
 * damaged, so every read goes through `part`. */
#include "gpu/drivers/code_object.h"

#include "base/integer.h"

#include <string.h>

/* Empty unless all of it is there. */
static wf_slice part(wf_slice whole, uint64_t offset, uint64_t size) {
    if (offset > whole.size || size > whole.size - offset)
        return (wf_slice){"", 0};
    return (wf_slice){whole.data + offset, (size_t)size};
}

static uint64_t little_endian(wf_slice whole, uint64_t offset, int bytes) {
    wf_slice digits = part(whole, offset, (uint64_t)bytes);
    uint64_t number = 0;
    while (digits.size > 0)
        number = number << 8 | (unsigned char)digits.data[--digits.size];
    return number;
}

static bool has_at(wf_slice whole, uint64_t offset, const char *bytes, size_t size) {
    return wf_same_slice(part(whole, offset, size), (wf_slice){bytes, size});
}

/* ---- ELF64: offsets in the file's header, and in a section's ---- */

enum { TABLE_START = 40, TABLE_STRIDE = 58, TABLE_LENGTH = 60, NAMES_INDEX = 62 };
enum { SECTION_NAME = 0, SECTION_START = 24, SECTION_SIZE = 32 };

static wf_slice section_header(wf_slice image, uint64_t index) {
    uint64_t stride = little_endian(image, TABLE_STRIDE, 2);
    return part(image, little_endian(image, TABLE_START, 8) + index * stride, stride);
}

static wf_slice section_contents(wf_slice image, wf_slice header) {
    return part(image, little_endian(header, SECTION_START, 8),
                little_endian(header, SECTION_SIZE, 8));
}

static wf_slice find_section(wf_slice image, const char *name) {
    wf_slice names =
        section_contents(image, section_header(image, little_endian(image, NAMES_INDEX, 2)));
    for (uint64_t i = 0; i < little_endian(image, TABLE_LENGTH, 2); i++) {
        wf_slice header = section_header(image, i);
        if (header.size == 0)
            break; /* the table claims more than the image holds */
        if (has_at(names, little_endian(header, SECTION_NAME, 4), name, strlen(name) + 1))
            return section_contents(image, header);
    }
    return (wf_slice){"", 0};
}

/* ---- Vendors ---- */

/* A record is a format, an attribute, and two bytes that in one format count those that follow.
 * The attributes read here are then a function's symbol and a value. */
static void read_nvidia(wf_slice records, wf_kernel_needs *needs) {
    enum { HEAD = 4, WITH_SIZE = 4, FRAME_SIZE = 0x11, STACK_SIZE = 0x12, REGISTERS = 0x2f };
    for (uint64_t at = 0; at < records.size; at += HEAD) {
        if (little_endian(records, at, 1) != WITH_SIZE)
            continue;
        uint64_t attribute = little_endian(records, at + 1, 1);
        int64_t value = wf_min((int64_t)little_endian(records, at + HEAD + 4, 4), INT32_MAX);
        if (attribute == REGISTERS)
            needs->registers = (int)wf_max(needs->registers, value);
        if (attribute == FRAME_SIZE || attribute == STACK_SIZE)
            needs->stack_bytes = (int)wf_max(needs->stack_bytes, value);
        at += little_endian(records, at + 2, 2);
    }
}

/* The metadata is MessagePack: a key is a tag with its length and its text, and a number is one
 * byte, or a tag and 1, 2 or 4 bytes with the highest first. 0 if the key is missing. */
static int amd_number(wf_slice note, const char *key) {
    enum { SHORT_TEXT = 0xa0, LAST_TINY = 0x7f, UINT_8 = 0xcc, UINT_32 = 0xce };
    size_t length = strlen(key);
    uint64_t at = 0;
    while (at < note.size && !((unsigned char)note.data[at] == (SHORT_TEXT | length) &&
                               has_at(note, at + 1, key, length)))
        at++;
    at += 1 + length;
    uint64_t tag = little_endian(note, at, 1);
    if (tag < UINT_8 || tag > UINT_32)
        return tag <= LAST_TINY ? (int)tag : 0;
    int64_t number = 0;
    for (int i = 1; i <= 1 << (tag - UINT_8); i++)
        number = number << 8 | (int64_t)little_endian(note, at + (uint64_t)i, 1);
    return (int)wf_min(number, INT32_MAX);
}

static void read_amd(wf_slice note, wf_kernel_needs *needs) {
    needs->registers = amd_number(note, ".vgpr_count");
    needs->stack_bytes = amd_number(note, ".private_segment_fixed_size");
    needs->fixed_local_bytes = amd_number(note, ".group_segment_fixed_size");
}

bool wf_inspect_code_object(wf_slice image, wf_kernel_needs *needs) {
    static const char ELF_64_LITTLE_ENDIAN[] = "\177ELF\2\1";
    *needs = (wf_kernel_needs){0};
    if (!has_at(image, 0, ELF_64_LITTLE_ENDIAN, strlen(ELF_64_LITTLE_ENDIAN)))
        return false;
    wf_slice records = find_section(image, ".nv.info");
    if (records.size > 0)
        read_nvidia(records, needs);
    else
        read_amd(find_section(image, ".note"), needs);
    return needs->registers > 0;
}
