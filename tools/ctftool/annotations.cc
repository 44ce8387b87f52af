#include "annotations.h"

#include "formats.h"

namespace tools {

std::optional<Annotation> annotation_at(ctf_dict_t* dict, ctf_id_t id) {
  Annotation annotation{{}, id};
  if (!is_btf(dict) || ctf_ext_annotation_info(dict, id, &annotation) < 0)
    return std::nullopt;
  return annotation;
}

const char* annotation_kind_name(int kind) {
  switch (kind) {
  case CTF_EXT_K_FUNC_LINKAGE:
    return "function";
  case CTF_EXT_K_VAR:
    return "variable";
  case CTF_EXT_K_DATASEC:
    return "section";
  case CTF_EXT_K_DECL_TAG:
    return "decl_tag";
  case CTF_EXT_K_TYPE_TAG:
    return "type_tag";
  default:
    return "unknown";
  }
}

const char* linkage_name(ctf_dict_t* dict, ctf_id_t id) {
  switch (ctf_ext_type_linkage(dict, id)) {
  case CTF_EXT_LINKAGE_STATIC:
    return "static";
  case CTF_EXT_LINKAGE_GLOBAL:
    return "global";
  case CTF_EXT_LINKAGE_EXTERN:
    return "extern";
  default:
    return nullptr;
  }
}

Annotations::Annotations(ctf_dict_t* dict) {
  auto annotations = annotations_of(dict);
  for (const Annotation& annotation : annotations) {
    all_.push_back(annotation);
    if (annotation.kind == CTF_EXT_K_DATASEC)
      for (const SectionEntry& entry : entries_of(dict, annotation.id))
        sections_.emplace(entry.id, annotation.name);
  }
  error_ = annotations.error();
}

const char* Annotations::section_of(ctf_id_t declaration) const {
  const auto found = sections_.find(declaration);
  return found != sections_.end() ? found->second : nullptr;
}

} // namespace tools
