/* Reads the two formats of NIST's SPC/E water samples. In both, each molecule is O, H, H.
 *
 *     lx ly lz                          atoms
 *     molecules                         id lx ly lz xy xz yz
 *     number x y z O|H   (each atom)    0|1 x y z   (each atom)
 */
#include "system.h"

#include "../common.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_WORDS = 7, MOST_ATOMS = 3000000, LONGEST_CELL_IN_WIDTHS = 8 };

static const double HYDROGEN_CHARGE = 0.4238;

typedef struct reader {
    const char *path;
    FILE *file;
    int line, count; /* `count` is that of the words, and 0 at the end of the file */
    char text[1024], *words[MOST_WORDS];
} reader;

static _Noreturn void reject(const reader *in, const char *expected, const char *found) {
    fprintf(stderr, "%s:%d: expected %s", in->path, in->line, expected);
    if (found)
        fprintf(stderr, ", but found \"%.40s\"", found);
    fputs(in->count == 0 ? ", but the file ends\n" : "\n", stderr);
    exit(EXIT_FAILURE);
}

/* Passes over blank lines. */
static void next_line(reader *in) {
    const char *blanks = " \t\r\n";
    in->count = 0;
    while (in->count == 0 && fgets(in->text, sizeof in->text, in->file)) {
        bool has_mark = in->line++ == 0 && strncmp(in->text, "\xEF\xBB\xBF", 3) == 0;
        for (char *word = strtok(in->text + (has_mark ? 3 : 0), blanks); word;
             word = strtok(NULL, blanks))
            in->words[in->count++ % MOST_WORDS] = word;
    }
    if (ferror(in->file)) {
        perror(in->path);
        exit(EXIT_FAILURE);
    }
}

static void expect_words(const reader *in, int count, const char *expected) {
    if (in->count != count)
        reject(in, expected, NULL);
}

static double number(const reader *in, int word, double least, const char *expected) {
    char *end = NULL;
    double value = strtod(in->words[word], &end);
    if (*end != '\0' || !(value >= least && value <= 1e9))
        reject(in, expected, in->words[word]);
    return value;
}

static int atom_count(const reader *in, int atoms_each, const char *expected) {
    expect_words(in, 1, expected);
    double count = number(in, 0, 1, expected);
    if (count * atoms_each > MOST_ATOMS || count != floor(count) || (int)count * atoms_each % 3)
        reject(in, expected, in->words[0]);
    return (int)count * atoms_each;
}

static void read_cell(const reader *in, bool triclinic, charges *water) {
    expect_words(in, triclinic ? 7 : 3,
                 triclinic ? "\"id lx ly lz xy xz yz\"" : "\"lx ly lz\" or the number of atoms");
    for (int i = 0; i < 3; i++)
        water->cell[i][i] = number(in, i + triclinic, 1, "a length of at least 1 Angstrom");
    for (int i = 0; triclinic && i < 3; i++)
        water->cell[i == 0 ? 1 : 2][i / 2] = number(in, 4 + i, -1e9, "a tilt");
    measure_cell(water);
    for (int i = 0; i < 3; i++)
        if (sqrt(dot(water->cell[i], water->cell[i])) > LONGEST_CELL_IN_WIDTHS * water->width)
            reject(in, "a cell at most 8 times as long as it is wide", NULL);
}

static atom read_atom(reader *in, bool triclinic, bool oxygen) {
    static const char *const TYPES[2][2] = {{"H", "O"}, {"1", "0"}};
    next_line(in);
    expect_words(in, triclinic ? 4 : 5,
                 triclinic ? "an atom as \"type x y z\"" : "an atom as \"number x y z element\"");
    const char *type = in->words[triclinic ? 0 : 4];
    if (strcmp(type, TYPES[triclinic][oxygen]) != 0)
        reject(in, oxygen ? "a molecule's oxygen" : "a molecule's hydrogen", type);
    atom read = {.charge = oxygen ? -2 * HYDROGEN_CHARGE : HYDROGEN_CHARGE};
    for (int i = 0; i < 3; i++)
        read.position[i] = number(in, 1 + i, -1e9, "a coordinate such as -1.25");
    return read;
}

charges read_water(const char *path) {
    reader in = {.path = path, .file = fopen(path, "r")};
    if (in.file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    charges water = {.molecule = 3};
    next_line(&in);
    bool triclinic = in.count == 1;
    if (triclinic) {
        water.count = atom_count(&in, 1, "the number of atoms, a multiple of 3 up to 3000000");
        next_line(&in);
        read_cell(&in, true, &water);
    } else {
        read_cell(&in, false, &water);
        next_line(&in);
        water.count = atom_count(&in, 3, "the number of molecules, from 1 to 1000000");
    }
    water.atoms = zeros(water.count, sizeof(atom));
    for (int i = 0; i < water.count; i++)
        water.atoms[i] = read_atom(&in, triclinic, i % 3 == 0);
    next_line(&in);
    expect_words(&in, 0, "no more atoms than the header counts");
    fclose(in.file);
    return water;
}
