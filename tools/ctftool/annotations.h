// What BTF says beyond CTF, as ranges and values. A dict from CTF has none of it.
#pragma once

#include "walks.h"

#include <optional>
#include <string_view>
#include <unordered_map>

namespace tools {

struct Annotation : ctf_ext_annotation_t {
  ctf_id_t id;

  bool is_declaration() const { return kind == CTF_EXT_K_FUNC_LINKAGE || kind == CTF_EXT_K_VAR; }
  bool is_tag() const { return kind == CTF_EXT_K_DECL_TAG || kind == CTF_EXT_K_TYPE_TAG; }
};

/// Nothing for the ID of a type.
std::optional<Annotation> annotation_at(ctf_dict_t* dict, ctf_id_t id);

/// A word for a CTF_EXT_K_ value.
const char* annotation_kind_name(int kind);

/// A word for the linkage of a function or variable, or null if the file has an unknown one.
const char* linkage_name(ctf_dict_t* dict, ctf_id_t id);

inline auto annotations_of(ctf_dict_t* dict) {
  return walk_dict<Annotation>(dict, [=](ctf_next_t** it, Annotation& annotation) {
    annotation.id = ctf_ext_type_kind_next(dict, it, 0);
    return annotation.id != CTF_ERR &&
           ctf_ext_annotation_info(dict, annotation.id, &annotation) == 0;
  });
}

struct Tag : ctf_ext_tag_t {
  const char* text;
};

inline auto tags_of(ctf_dict_t* dict, ctf_id_t id) {
  return walk_dict<Tag>(dict, [=](ctf_next_t** it, Tag& tag) {
    tag.text = ctf_ext_tag_next(dict, id, it, &tag);
    return tag.text != nullptr;
  });
}

struct SectionEntry {
  ctf_id_t id;
  size_t size;
  size_t offset;
};

inline auto entries_of(ctf_dict_t* dict, ctf_id_t section) {
  return walk_dict<SectionEntry>(dict, [=](ctf_next_t** it, SectionEntry& entry) {
    entry.id = ctf_ext_datasec_var_next(dict, section, it, &entry.size, &entry.offset);
    return entry.id != CTF_ERR;
  });
}

/// A dict's own annotations, and the data section of each function and variable.
class Annotations {
public:
  explicit Annotations(ctf_dict_t* dict);

  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }
  /// The code that cut the list short, or 0.
  int error() const { return error_; }

  /// The name of the first section that lists it, or null.
  const char* section_of(ctf_id_t declaration) const;

private:
  std::vector<Annotation> all_;
  std::unordered_map<ctf_id_t, const char*> sections_;
  int error_ = 0;
};

} // namespace tools
