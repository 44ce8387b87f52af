// A file of CTF with its dicts open and their parents imported.
#pragma once

#include "options.h"

#include <ctf-ext.h>

struct member {
  ctf_dict_t* dict;
  const char* name;
  /// For messages: the file, and the member if there are several.
  char* place;
};

struct input {
  const char* path;
  ctf_archive_t* archive;
  /// Those that --member selects, or all.
  struct member* members;
  size_t count;
  /// From --parent.
  struct member parent;
  ctf_archive_t* parent_archive;
};

/// Reports every failure. The members that did open are usable, and need input_close, even then.
bool input_open(struct input* input, const char* path, const struct options* options);
void input_close(struct input* input);

/// Opens the dict that children of the file at path refer to, and stores the file's archive if
/// wanted. The caller closes both. Reports failure.
ctf_dict_t* open_parent(const char* path, const struct options* options, ctf_archive_t** kept);

/// Whether dict came with a symbol table, and so from an ELF file.
bool has_symbols(const ctf_dict_t* dict);

/// Gives dict the parent, if it is a child that lacks one. Reports failure, or a missing parent.
bool adopt(ctf_dict_t* dict, const char* place, ctf_dict_t* parent);

/// Whether an iteration over the member's dict stopped at its end. Reports the error otherwise.
bool reached_end(const struct member* member, ctf_next_t* it);

/// Like ctf_label_iter, but having no labels is no failure. Reports any other.
bool visit_labels(const struct member* member, ctf_label_f* visit, void* argument);
