#include "list.h"

#include "report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void list_add(struct list* list, const char* item) {
  // Grows at 0 and at each power of two, to hold all the items up to the next.
  if ((list->count & (list->count - 1)) == 0)
    list->items = allocated(realloc(list->items, (list->count * 2 + 1) * sizeof(char*)));
  list->items[list->count++] = allocated(strdup(item));
}

static char* trimmed(char* line) {
  static const char blanks[] = " \t";
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
    line += strlen(byte_order_mark);
  line += strspn(line, blanks);
  for (size_t end = strlen(line); end > 0 && strchr(blanks, line[end - 1]); --end)
    line[end - 1] = '\0';
  return line;
}

static bool add_lines(struct list* list, const char* path) {
  FILE* file = fopen(path, "r");
  if (!file)
    return FAIL(path, "%s", strerror(errno));
  char* text = NULL;
  size_t capacity = 0;
  bool ok = true;
  const ssize_t size = getdelim(&text, &capacity, '\0', file);
  if (size < 0 && !feof(file)) {
    ok = FAIL(path, "%s", strerror(errno));
  } else if (size > 0 && text[size - 1] == '\0') {
    ok = FAIL(path, "the list holds a NUL byte; save it as UTF-8 text with one entry a line");
  } else if (size > 0) {
    for (char *rest = text, *line; (line = strsep(&rest, "\r\n"));) {
      line = trimmed(line);
      if (*line)
        list_add(list, line);
    }
  }
  free(text);
  fclose(file);
  return ok;
}

bool list_add_expanded(struct list* list, const struct list* words) {
  for (size_t at = 0; at < words->count; ++at) {
    const char* word = words->items[at];
    if (word[0] != '@' || !word[1])
      list_add(list, word);
    else if (!add_lines(list, word + 1))
      return false;
  }
  return true;
}

void list_free(struct list* list) {
  for (size_t at = 0; at < list->count; ++at)
    free(list->items[at]);
  free(list->items);
  *list = (struct list){0};
}
