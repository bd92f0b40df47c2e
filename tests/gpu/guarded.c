/* Reserves address space with no access, and opens it page by page. */
#define _DEFAULT_SOURCE
#include "gpu/guarded.h"

#include "base/integer.h"
#include "plan/testing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int64_t page_bytes(void) {
    return sysconf(_SC_PAGESIZE);
}

guarded guarded_reserve(int64_t bytes, int slack, bool at_end) {
    int64_t page = page_bytes();
    guarded buffer = {.pages = wf_ceil_div(bytes + slack, page) + 2};
    buffer.mapping = mmap(NULL, (size_t)(buffer.pages * page), PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(buffer.mapping != MAP_FAILED);
    buffer.start =
        buffer.mapping + (at_end ? (buffer.pages - 1) * page - slack - bytes : page + slack);
    return buffer;
}

static char *open_page(const guarded *buffer, int64_t number) {
    return buffer->mapping + buffer->open_pages[number] * page_bytes();
}

static void open_if_closed(guarded *buffer, int64_t page) {
    for (int64_t i = buffer->open_count - 1; i >= 0; i--)
        if (buffer->open_pages[i] == page)
            return;
    assert_in_range(page, 1, buffer->pages - 2);
    int64_t *pages = realloc(buffer->open_pages, (size_t)(buffer->open_count + 1) * sizeof *pages);
    if (!pages)
        abort();
    buffer->open_pages = pages;
    pages[buffer->open_count] = page;
    char *memory = open_page(buffer, buffer->open_count++);
    assert_int_equal(mprotect(memory, (size_t)page_bytes(), PROT_READ | PROT_WRITE), 0);
    memset(memory, POISON, (size_t)page_bytes());
}

void guarded_open(guarded *buffer, int64_t offset, int64_t bytes) {
    int64_t first = buffer->start + offset - buffer->mapping, size = page_bytes();
    for (int64_t page = first / size; bytes > 0 && page * size < first + bytes; page++)
        open_if_closed(buffer, page);
}

guarded guarded_create(int64_t bytes, bool at_end) {
    guarded buffer = guarded_reserve(bytes, 0, at_end);
    guarded_open(&buffer, 0, bytes);
    return buffer;
}

void guarded_set_writable(const guarded *buffer, bool writable) {
    int access = writable ? PROT_READ | PROT_WRITE : PROT_READ;
    for (int64_t i = 0; i < buffer->open_count; i++)
        assert_int_equal(mprotect(open_page(buffer, i), (size_t)page_bytes(), access), 0);
}

bool guarded_is_poisoned(const guarded *buffer) {
    int64_t size = page_bytes();
    for (int64_t i = 0; i < buffer->open_count; i++) {
        const unsigned char *bytes = (const unsigned char *)open_page(buffer, i);
        for (int64_t j = 0; j < size; j++)
            if (bytes[j] != POISON)
                return false;
    }
    return true;
}

void guarded_free(guarded *buffer) {
    if (buffer->mapping)
        munmap(buffer->mapping, (size_t)(buffer->pages * page_bytes()));
    free(buffer->open_pages);
    *buffer = (guarded){0};
}
