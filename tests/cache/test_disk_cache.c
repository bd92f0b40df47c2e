/* The directory and its entries: any trouble is a miss. */
#include "api/check.h"
#include "runtime/disk_cache.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char root[64];
static wf_disk disk;

static wf_slice text(const char *characters) {
    return (wf_slice){characters, strlen(characters)};
}

static void put(const char *key, const char *contents) {
    assert_ok(wf_disk_write(&disk, text(key), "compiler 1", text(contents)));
}

static bool holds(const wf_disk *in, const char *key, const char *compiler) {
    wf_bytes contents;
    bool hit = wf_disk_read(in, text(key), compiler, &contents);
    assert_true(!hit || wf_same_slice(wf_slice_of(&contents), text("contents")));
    free(contents.data);
    return hit;
}

static bool has(const char *key) {
    return holds(&disk, key, "compiler 1");
}

static glob_t list(const char *folder, const char *pattern) {
    char path[2 * WF_PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/%s", folder, pattern);
    glob_t found = {0};
    glob(path, 0, NULL, &found);
    return found;
}

static size_t count_files(void) {
    glob_t found = list(disk.path, "*");
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static int set_up(void **state) {
    (void)state;
    snprintf(root, sizeof root, "/tmp/wefft-test-XXXXXX");
    assert_non_null(mkdtemp(root));
    setenv("TMPDIR", root, 1);
    setenv("HOME", "/nowhere", 1);
    wf_disk_from_setting(NULL, &disk);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    const char *const patterns[] = {"*/*", "*"};
    for (int depth = 0; depth < COUNT_OF(patterns); depth++) {
        glob_t found = list(root, patterns[depth]);
        for (size_t i = 0; i < found.gl_pathc; i++)
            remove(found.gl_pathv[i]);
        globfree(&found);
    }
    return remove(root);
}

static wf_disk named(const char *prefix) {
    char setting[2 * WF_PATH_CAPACITY];
    wf_disk other;
    snprintf(setting, sizeof setting, "%s%s", prefix, disk.path);
    wf_disk_from_setting(setting, &other);
    return other;
}

static void the_default_is_private_and_not_at_home(void **state) {
    (void)state;
    struct stat facts;
    put("key", "contents");
    assert_true(has("key") && !has("other"));
    assert_ptr_equal(strstr(disk.path, root), disk.path);
    assert_int_equal(stat(disk.path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0700);
    setenv("HOME", root, 1);
    wf_disk_from_setting(NULL, &disk);
    assert_null(strstr(disk.path, root));
}

static void off_and_read_only_write_nothing(void **state) {
    (void)state;
    put("key", "contents");
    const char *const settings[] = {"off", "read-only"};
    for (int i = 0; i < COUNT_OF(settings); i++) {
        wf_disk other;
        wf_disk_from_setting(settings[i], &other);
        assert_ok(wf_disk_write(&other, text("new"), "compiler 1", text("contents")));
        assert_int_equal(holds(&other, "key", ""), i == 1);
    }
    assert_int_equal(count_files(), 1);
}

static void the_version_matters_only_with_a_compiler(void **state) {
    (void)state;
    put("key", "contents");
    assert_false(holds(&disk, "key", "compiler 2"));
    assert_true(holds(&disk, "key", ""));
}

static void check_trusted_only_if_named_and_read_only(void) {
    wf_disk writable = named(""), shared = named("read-only:");
    assert_false(has("key") || holds(&writable, "key", ""));
    assert_true(holds(&shared, "key", ""));
    put("new", "contents");
    assert_int_equal(count_files(), 1);
}

static void a_directory_that_others_can_write_is_not_trusted(void **state) {
    (void)state;
    put("key", "contents");
    assert_int_equal(chmod(disk.path, 0770), 0);
    check_trusted_only_if_named_and_read_only();
    assert_int_equal(chmod(disk.path, 0707), 0);
    check_trusted_only_if_named_and_read_only();
}

static void another_users_directory_is_not_trusted(void **state) {
    (void)state;
    put("key", "contents");
    if (chown(disk.path, geteuid() + 1, (gid_t)-1) != 0) {
        print_message("skipped: only root can give a directory away\n");
        skip();
    }
    check_trusted_only_if_named_and_read_only();
}

static void the_default_is_not_followed_through_a_link(void **state) {
    (void)state;
    char moved[128];
    put("key", "contents");
    snprintf(moved, sizeof moved, "%s/moved", root);
    assert_true(rename(disk.path, moved) == 0 && symlink(moved, disk.path) == 0);
    assert_false(has("key"));
}

static void write_file(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void every_damage_is_a_miss(void **state) {
    (void)state;
    put("key", "contents");
    glob_t found = list(disk.path, "*");
    const char *path = found.gl_pathv[0];
    char bytes[256] = "";
    FILE *file = fopen(path, "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t length = 0; length <= size + 1; length++) {
        write_file(path, bytes, length);
        assert_int_equal(has("key"), length == size);
    }
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
        write_file(path, bytes, size);
        assert_false(has("key"));
        bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
    }
    assert_true(remove(path) == 0 && mkfifo(path, 0600) == 0);
    assert_false(has("key"));

    /* Another key's entry under this name stands for a collision. */
    assert_int_equal(remove(path), 0);
    put("other", "contents");
    glob_t other = list(disk.path, "*");
    assert_int_equal(rename(other.gl_pathv[0], path), 0);
    assert_false(has("key"));
    globfree(&other);
    globfree(&found);
}

static void a_failed_write_is_an_error_only_when_precompiling(void **state) {
    (void)state;
    wf_disk strict;
    assert_invalid(wf_disk_for_precompiling("/dev/null/plans", &strict), "Not a directory");
    assert_ok(wf_disk_for_precompiling(disk.path, &strict));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max});
    wefft_status lenient = wf_disk_write(&disk, text("key"), "", text("contents"));
    wefft_status refused = wf_disk_write(&strict, text("key"), "", text("contents"));
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_ok(lenient);
    assert_invalid(refused, "cannot write to the directory");
    assert_int_equal(count_files(), 0);
}

static void the_cap_drops_the_least_recent_entries_only(void **state) {
    (void)state;
    char key[16], foreign[2 * WF_PATH_CAPACITY];
    disk.most_bytes = 500;
    put("favourite", "contents");
    snprintf(foreign, sizeof foreign, "%s/notes.txt", disk.path);
    write_file(foreign, "kept", 4);
    for (int i = 0; i < 20; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 11000000}, NULL); /* a tick of the files' clock */
        assert_true(has("favourite"));
        snprintf(key, sizeof key, "key %d", i);
        put(key, "contents");
    }
    assert_true(has(key) && !has("key 0"));
    assert_in_range(count_files(), 5, 9);
    assert_int_equal(access(foreign, F_OK), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_default_is_private_and_not_at_home),
        TEST(off_and_read_only_write_nothing),
        TEST(the_version_matters_only_with_a_compiler),
        TEST(a_directory_that_others_can_write_is_not_trusted),
        TEST(another_users_directory_is_not_trusted),
        TEST(the_default_is_not_followed_through_a_link),
        TEST(every_damage_is_a_miss),
        TEST(a_failed_write_is_an_error_only_when_precompiling),
        TEST(the_cap_drops_the_least_recent_entries_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
