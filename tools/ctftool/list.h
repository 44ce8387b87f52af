// Lists of words, from the command line or from @files.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct list {
  char** items;
  size_t count;
};

void list_add(struct list* list, const char* item);

/// Adds each of words, and for "@FILE" the lines of that file. Reports failure.
bool list_add_expanded(struct list* list, const struct list* words);

void list_free(struct list* list);
