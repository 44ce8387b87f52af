/* Usage: loader LIBRARY <VERSION_SCRIPT
   Finds each function of a version script with dlvsym, and prints the names that are missing. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  if (!library) {
    fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "usage: loader LIBRARY <VERSION_SCRIPT");
    return 1;
  }
  char line[256];
  char node[64] = "";
  int found = 0;
  while (fgets(line, sizeof line, stdin)) {
    char word[64];
    if (sscanf(line, " %63[A-Za-z0-9_.]", word) != 1)
      continue;
    if (line[0] == 'L')
      snprintf(node, sizeof node, "%s", word);
    else if (word[0] != 'c')
      continue;
    else if (dlvsym(library, word, node))
      found++;
    else
      puts(word);
  }
  return found == 0 || dlclose(library) != 0;
}
