#include "formats/table.h"

#include "formats/gnu/gnu.h"
#include "formats/sun/sun.h"

namespace ctf {
namespace {

constexpr Format formats[] = {
    {{"gnu", CTF_EXT_DIALECT_GNU, "gnu", "GNU", ".ctf", 1, false, true},
     &gnu::reader,
     &gnu::writer},
    {{"sun", CTF_EXT_DIALECT_SUN, "sun", "Sun", ".SUNW_ctf", 4, true, false},
     &sun::reader,
     &sun::v2_writer},
    {{"freebsd", CTF_EXT_DIALECT_SUN, "sun", "Sun", ".SUNW_ctf", 4, true, false},
     &sun::reader,
     &sun::v3_writer},
};

} // namespace

std::span<const Format> all_formats() { return formats; }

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
