// Asking for a dict's dialect, and writing it in another.
#include "api/guard.h"
#include "convert/convert.h"
#include "format/sun.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

Result<endian> order_named(int order) {
  if (order == CTF_EXT_ORDER_HOST)
    return endian::native;
  if (order != CTF_EXT_ORDER_LITTLE && order != CTF_EXT_ORDER_BIG)
    return Error{EINVAL};
  return order == CTF_EXT_ORDER_LITTLE ? endian::little : endian::big;
}

Result<const Dialect*> dialect_named(int format) {
  constexpr std::array dialects{&gnu::v3, &sun::v2, &sun::v3};
  if (format < CTF_EXT_FORMAT_GNU_V3 || format > CTF_EXT_FORMAT_FREEBSD_V3)
    return Error{EINVAL};
  return dialects[format];
}

/// Fields that the caller's release lacks are zero. Ones that this release lacks must be.
Result<ctf_ext_write_options_t> read_options(const ctf_ext_write_options_t* given) {
  ctf_ext_write_options_t options{};
  if (!given)
    return options;
  const Bytes bytes = bytes_at(given, given->size);
  const size_t known = std::min(bytes.size(), sizeof options);
  if (known < sizeof given->size ||
      std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{}; }))
    return Error{EINVAL};
  std::memcpy(&options, given, known);
  return options;
}

Result<std::vector<Binding>> read_labels(const Dict& dict, std::span<const ctf_ext_label_t> given) {
  std::vector<Binding> labels;
  ctf_id_t previous = 0;
  for (const auto& [name, last] : given) {
    if (last != 0 && !dict.owns(last))
      return Error{ECTF_BADID};
    const ctf_id_t place = last == 0 ? CTF_ERR : last;
    if (!name || place < std::exchange(previous, place))
      return Error{EINVAL};
    labels.push_back({name, static_cast<TypeId>(last)});
  }
  return labels;
}

} // namespace

CTF_API int ctf_ext_dialect(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) {
    return dict.dialect->is_sun() ? CTF_EXT_DIALECT_SUN : CTF_EXT_DIALECT_GNU;
  });
}

CTF_API int ctf_ext_version(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) { return int{dict.dialect->version}; });
}

CTF_API int ctf_ext_byte_order(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) {
    return dict.header.order == endian::little ? CTF_EXT_ORDER_LITTLE : CTF_EXT_ORDER_BIG;
  });
}

CTF_API int ctf_ext_format(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) {
    return !dict.dialect->is_sun()    ? CTF_EXT_FORMAT_GNU_V3
           : dict.dialect == &sun::v2 ? CTF_EXT_FORMAT_SUN_V2
                                      : CTF_EXT_FORMAT_FREEBSD_V3;
  });
}

CTF_API const ctf_ext_format_info_t* ctf_ext_format_info(int format) {
  static constexpr ctf_ext_format_info_t all[] = {
      {"gnu", CTF_EXT_DIALECT_GNU, "gnu", "GNU", ".ctf", 1, false},
      {"sun", CTF_EXT_DIALECT_SUN, "sun", "Sun", ".SUNW_ctf", 4, true},
      {"freebsd", CTF_EXT_DIALECT_SUN, "sun", "Sun", ".SUNW_ctf", 4, true}};
  return static_cast<size_t>(format) < std::size(all) ? &all[format] : nullptr;
}

CTF_API int ctf_ext_is_compressed(ctf_dict_t* handle) {
  return on_dict<int>(handle,
                      [](const Dict& dict) { return (dict.header.flags & CTF_F_COMPRESS) != 0; });
}

CTF_API int ctf_ext_model_is_known(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) {
    return dict.symbols.exists() || (dict.provenance.elf_model != 0 && !settings().gnu_compatible);
  });
}

CTF_API const char* ctf_ext_parent_label(ctf_dict_t* handle) {
  return on_dict<const char*>(handle, [](const Dict& dict) {
    return dict.header.parent_label != 0 ? dict.strings[dict.header.parent_label] : nullptr;
  });
}

CTF_API unsigned char* ctf_ext_write(ctf_dict_t* handle, const ctf_ext_write_options_t* given,
                                     size_t* size) {
  return on_dict<unsigned char*>(handle, [&](Dict& dict) -> Result<unsigned char*> {
    const ctf_ext_write_options_t options = CTF_TRY(read_options(given));
    Conversion conversion;
    conversion.dialect = CTF_TRY(dialect_named(options.format));
    conversion.order = CTF_TRY(order_named(options.byte_order));
    conversion.compress = options.compress != 0;
    if (options.labels)
      conversion.labels = CTF_TRY(read_labels(dict, {options.labels, options.label_count}));
    if (options.symbols) {
      SymbolSections sections = SymbolSections::of(options.symbols, options.strings);
      sections.order = CTF_TRY(order_named(options.symbol_order));
      conversion.symbols = sections.checked_table();
      const char* name = options.symbols->cts_name;
      conversion.symbols_are_dynamic = name && std::strcmp(name, ".dynsym") == 0;
    }
    conversion.parent = unwrap(options.parent);
    conversion.parent_name = options.parent_name;
    conversion.parent_label = options.parent_label;
    return hand_over(convert(dict, conversion), size);
  });
}
