/* Usage: dwarf-oracle [-a SECOND_FILE] [-c CONVERTED] FILE

   Compares every struct, union, enum and typedef that libdw finds in FILE with those that we make
   of it, or of CONVERTED. The status is 1 if either side has one that the other lacks. */
#include "oracle.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHOWN = 10 };

struct Lines {
  void* tree;
  size_t count;
};

typedef struct Difference {
  const char* title;
  const Lines* other;
  size_t count;
} Difference;

static FILE* stream;
static char* text;
static size_t length;

void give_up(const char* what) {
  fprintf(stderr, "dwarf-oracle: %s\n", what);
  exit(2);
}

static int compare(const void* left, const void* right) { return strcmp(left, right); }

FILE* start_line(void) {
  rewind(stream);
  return stream;
}

void add_line(Lines* lines) {
  REQUIRE(fputc('\0', stream) != EOF && fflush(stream) == 0, "no memory");
  if (tfind(text, &lines->tree, compare))
    return;
  char* copy = strdup(text);
  REQUIRE(copy && tsearch(copy, &lines->tree, compare), "no memory");
  lines->count++;
}

void put_qualifiers(FILE* line, int qualifiers) {
  if (qualifiers)
    fprintf(line, "%s%s%s", qualifiers & IS_CONST ? "const " : "",
            qualifiers & IS_VOLATILE ? "volatile " : "",
            qualifiers & IS_RESTRICT ? "restrict " : "");
}

/* twalk passes no context. */
static Difference walked;

static void note_if_missing(const void* node, VISIT visit, int depth) {
  (void)depth;
  const char* line = *(char* const*)node;
  if ((visit == postorder || visit == leaf) && !tfind(line, &walked.other->tree, compare) &&
      walked.count++ < MOST_SHOWN)
    printf("%s: %s\n", walked.title, line);
}

static size_t count_missing(const char* title, const Lines* lines, const Lines* other) {
  walked = (Difference){.title = title, .other = other};
  twalk(lines->tree, note_if_missing);
  return walked.count;
}

int main(int argc, char** argv) {
  const char *second_file = NULL, *converted = NULL;
  for (int option; (option = getopt(argc, argv, "a:c:")) != -1;) {
    REQUIRE(option != '?', "bad option");
    *(option == 'a' ? &second_file : &converted) = optarg;
  }
  REQUIRE(optind == argc - 1, "one file is needed");
  stream = open_memstream(&text, &length);
  REQUIRE(stream != NULL, "no memory");

  Lines theirs = {0}, ours = {0};
  walk_converted(converted ? converted : argv[optind], &ours);
  walk_with_libdw(argv[optind], second_file, &theirs);
  const size_t lacking = count_missing("only libdw has", &theirs, &ours);
  const size_t extra = count_missing("only we have", &ours, &theirs);
  printf("libdw has %zu types; we lack %zu and add %zu\n", theirs.count, lacking, extra);

  tdestroy(theirs.tree, free);
  tdestroy(ours.tree, free);
  fclose(stream);
  free(text);
  return lacking > 0 || extra > 0;
}
