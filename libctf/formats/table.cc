#include "formats/table.h"

#include "formats/btf/btf.h"
#include "formats/btf/file.h"
#include "formats/gnu/gnu.h"
#include "formats/sun/sun.h"

namespace ctf {
namespace {

constexpr const char* no_sections[] = {nullptr};

constexpr Format formats[] = {
    {{"gnu", CTF_EXT_DIALECT_GNU, "gnu", "GNU", ".ctf", 1, false, true, true, CTF_EXT_FROM_CTF,
      nullptr, no_sections, CTF_MAX_VLEN},
     &gnu::reader,
     &gnu::writer},
    {{"sun", CTF_EXT_DIALECT_SUN, "sun", "Sun", ".SUNW_ctf", 4, true, false, true, CTF_EXT_FROM_CTF,
      nullptr, no_sections, sun::v2.records.max_vlen()},
     &sun::reader,
     &sun::v2_writer},
    {{"freebsd", CTF_EXT_DIALECT_SUN, "sun", "Sun", ".SUNW_ctf", 4, true, false, true,
      CTF_EXT_FROM_CTF, nullptr, no_sections, sun::v3.records.max_vlen()},
     &sun::reader,
     &sun::v3_writer},
    {{"btf", CTF_EXT_DIALECT_BTF, "btf", "BTF", ".BTF", 4, false, false, false, CTF_EXT_FROM_BTF,
      ".BTF.base", btf::dependent_sections, btf::most_items},
     &btf::reader,
     &btf::writer},
};

} // namespace

std::span<const Format> all_formats() { return formats; }

FormatStamp annotated_stamp() { return {CTF_EXT_FORMAT_BTF, btf::version}; }

const TagSpelling& tag_spelling() { return btf::tag_spelling; }

ctf_sect_t section_of_created_dict() {
  return {default_format().info.section_name, &gnu::blank_header, sizeof gnu::blank_header, 1};
}

const Format* recognise_format(Bytes start) {
  for (const Format& format : formats)
    if (format.reader->recognises(start))
      return &format;
  return nullptr;
}

} // namespace ctf
